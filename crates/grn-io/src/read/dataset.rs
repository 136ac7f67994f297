//! Reads all files of a data set, and joins them.

use std::collections::HashSet;

use grn_core::prepare::{Preparation, PrepareConfig, Transform, Transformed};
use grn_core::{Context, Invalid, Measurements, Priors, RegulatorKind, Regulators};

use super::alterations::{self, Alterations, Wanted};
use super::clues::{Clues, NONE};
use super::design::SpareColumns;
use super::expression::{self, Joined};
use super::formats::{matrix, rows};
use super::gmt::listed_sets;
use super::list::GeneList;
use super::matrix::FileFacts;
use super::sheet::Sheet;
use super::{Pairs, extra, gene_sets, priors};
use crate::config::{DatasetConfig, DatasetEntry};
use crate::memory::Source;
use crate::{Error, Result, TemporaryShelf};

/// A data set, and an account of how it was read.
pub struct Loaded {
    /// The data, before any filter.
    pub data: Measurements,
    /// How they are to be prepared: as the user said, and else as the files show.
    pub prepare: PrepareConfig,
    /// What each expression file turned out to be.
    pub files: Vec<FileFacts>,
    /// What the user should know.
    pub notices: Vec<String>,
}

/// Reads every file of a data set. A `model` says which alterations to keep, and its genes help to tell which way round a
/// table is.
pub fn dataset(entry: &DatasetEntry, model: Option<&Preparation>) -> Result<Loaded> {
    let of_model = model.map(|model| matches!(model.transform, Transformed::Counts { .. }));
    read(entry, model, of_model.unwrap_or(entry.prepare.transform == Transform::Auto))
}

/// The same, but normalised cells are not turned back into counts, since no network is to be learnt from them.
pub fn dataset_as_normalised(entry: &DatasetEntry) -> Result<Loaded> {
    read(entry, None, false)
}

fn read(entry: &DatasetEntry, model: Option<&Preparation>, wants_counts: bool) -> Result<Loaded> {
    let (config, mut prepare, mut notices) = (&entry.source, as_given(entry), Vec::new());
    let list = |source: &Option<Source>| source.as_ref().map(|source| GeneList::read(rows(source)?)).transpose();
    let (regulators, targets) = (list(&config.regulators)?, list(&config.targets)?);
    let sheet = config.samples.as_ref().map(|source| Sheet::read(rows(source)?)).transpose()?;
    let listed: Vec<String> = regulators.iter().chain(&targets).flat_map(GeneList::names).collect();
    let model_batch = model.and_then(|model| model.batches.as_ref()).map(|batches| &batches.column);
    let shelf = TemporaryShelf::empty();
    let clues = Clues {
        config,
        sheet: sheet.as_ref(),
        genes: Some(model.map_or(&listed, |model| &model.genes)),
        batch: entry.prepare.batch.as_ref().filter(|batch| *batch != NONE).or(model_batch),
        judges_columns: prepare.drop_wild_samples,
        donor: entry.prepare.donor.as_ref().filter(|donor| *donor != NONE),
        shelf: Some(&shelf),
    };
    let Joined { mut data, files, columns, are_counts } = expression::read(&clues, &mut notices)?;
    if are_counts && prepare.transform == Transform::Auto {
        prepare.transform = Transform::Counts;
    }
    let refuse = |cause| Error::new(config.describe().as_ref(), cause);
    if wants_counts && data.recount(&shelf).map_err(refuse)? {
        notices.push(
            "these cells were normalised, and their counts were recovered exactly; `transform` changes that".into(),
        );
    }
    let data = data.stored(prepare.pools != Some(0)).map_err(refuse)?;
    let mut spare = SpareColumns::new(data.design(), &columns.used, &clues);
    if entry.prepare.donor.is_none() && data.expression().is_of_cells() {
        prepare.donor = spare.take_donor(&mut notices);
    }
    if entry.prepare.batch.is_none() && model.is_none() {
        prepare.batch = spare.take_batch(&mut notices);
    }
    spare.report(sheet.as_ref().map(|_| &columns.written[..]), &mut notices);
    if let Some(batch) = model_batch
        .filter(|batch| batch.split('+').chain([batch.as_str()]).all(|name| data.design().annotation(name).is_none()))
    {
        notices.push(format!(
            "the model was fitted within each `{batch}`, and these samples have none, so they are not centred"
        ));
    }

    let context = context(&data, config, regulators, model, &mut notices)?;
    let refuse = |cause: Invalid| Error::new(config.describe().as_ref(), cause);
    let mut data = data.with_context(context).map_err(refuse)?;
    if let Some(list) = targets {
        let genes = list.find(&data.context().index(data.genes()), "target", &mut notices)?;
        data = data.with_targets(genes).map_err(refuse)?;
    }
    // A hundred files of one kind have the same to say.
    let mut seen = HashSet::new();
    notices.retain(|notice| seen.insert(notice.clone()));
    Ok(Loaded { data, prepare, files, notices })
}

/// Measurements that need no reading, with the `priors` of `entry` if it has any.
pub fn with_priors(data: Measurements, entry: &DatasetEntry) -> Result<Loaded> {
    let mut data = data.stored(entry.prepare.pools != Some(0)).map_err(|cause| Error::new("<data>".as_ref(), cause))?;
    let mut notices = Vec::new();
    if let Some(source) = &entry.source.priors {
        let mut context = Context { priors: Priors::default(), ..data.context().clone() };
        let names = context.names(data.genes());
        let rows = priors::Rows { index: context.index(&names), genes: data.genes().len(), listed: None };
        context.priors = Pairs::read_network(source)?.priors(&rows, &mut notices)?;
        data = data.with_context(context).map_err(|cause| Error::new(source.path(), cause))?;
    }
    Ok(Loaded { data, prepare: as_given(entry), files: Vec::new(), notices })
}

fn as_given(entry: &DatasetEntry) -> PrepareConfig {
    let column = |name: &Option<String>| name.clone().filter(|name| name != NONE);
    PrepareConfig { batch: column(&entry.prepare.batch), donor: column(&entry.prepare.donor), ..entry.prepare.clone() }
}

/// The design of `data`, with what the other files say about its genes.
fn context(
    data: &Measurements,
    config: &DatasetConfig,
    regulators: Option<GeneList>,
    model: Option<&Preparation>,
    notices: &mut Vec<String>,
) -> Result<Context> {
    let (genes, mut context) = (data.genes(), data.context().clone());
    if let Some(source) = &config.extra_regulators {
        let sheet = Sheet::of_names(data.design().samples());
        let mut rows = matrix(source, &Clues { sheet: Some(&sheet), ..Clues::of(&DatasetConfig::default()) })?;
        rows.tidy_genes(config.repeated);
        context.regulators = extra::join(rows, data, notices)?;
    }
    if !config.alterations.is_empty() {
        context.regulators = with_alterations(context.regulators, data, config, model, notices)?;
    }
    let names = context.names(genes);
    let index = context.index(&names);
    if let Some(list) = &regulators {
        let mut found = list.find(&index, "regulator", notices)?;
        found.retain(|&row| row < genes.len());
        context.regulators = context.regulators.with_listed(Some(found));
    }
    if let Some(source) = &config.pathways {
        context.pathways = gene_sets(source, genes, &context, notices)?;
    }
    if let Some(source) = &config.priors {
        let listed = regulators.as_ref().map(GeneList::names);
        let rows = priors::Rows { index, genes: genes.len(), listed: listed.as_deref() };
        context.priors = Pairs::read_network(source)?.priors(&rows, notices)?;
    }
    Ok(context)
}

fn with_alterations(
    regulators: Regulators,
    data: &Measurements,
    config: &DatasetConfig,
    model: Option<&Preparation>,
    notices: &mut Vec<String>,
) -> Result<Regulators> {
    let wanted = if let Some(model) = model {
        let names = model.extra_regulators.iter().map(|label| Regulators::own_name(label).to_owned());
        Wanted::Named(names.filter(|name| !regulators.own_names().contains(name)).collect())
    } else {
        let sets = config.pathways.as_ref().map(|source| listed_sets(rows(source)?)).transpose()?;
        Wanted::ForFitting(
            sets.into_iter().flatten().flat_map(|set| set.members).map(|name| name.to_lowercase()).collect(),
        )
    };
    let Alterations { rows, burdens } = alterations::read(config, data.design(), &wanted, notices)?;
    let regulators = regulators.with_extra(rows, RegulatorKind::Alteration, data.genes());
    regulators
        .and_then(|all| all.with_burdens(burdens))
        .map_err(|cause| Error::new(config.alterations[0].path(), cause))
}
