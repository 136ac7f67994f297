//! Reads all files of a data set, and joins them.

use grn_core::prepare::Preparation;
use grn_core::{Context, Invalid, Measurements, Priors, Profiles, RegulatorKind, Regulators};

use super::alterations::{self, Alterations, Wanted};
use super::clues::Clues;
use super::combine::combine;
use super::formats::{matrix, rows};
use super::gmt::listed_sets;
use super::list::GeneList;
use super::matrix::FileFacts;
use super::sheet::Sheet;
use super::{Pairs, extra, gene_sets, interventions, priors};
use crate::config::{DatasetConfig, DatasetEntry};
use crate::memory::Source;
use crate::{Error, Result};

/// A data set, and an account of how it was read.
pub struct Loaded {
    /// The data, before any filter.
    pub data: Measurements,
    /// What each expression file turned out to be.
    pub files: Vec<FileFacts>,
    /// What the user should know.
    pub notices: Vec<String>,
}

/// Reads every file of a data set. A `model` says which alterations to keep, and its genes help to tell which way round a
/// table is.
pub fn dataset(entry: &DatasetEntry, model: Option<&Preparation>) -> Result<Loaded> {
    let config = &entry.source;
    let list = |source: &Option<Source>| source.as_ref().map(|source| GeneList::read(rows(source)?)).transpose();
    let (regulators, targets) = (list(&config.regulators)?, list(&config.targets)?);
    let sheet = config.samples.as_ref().map(|source| Sheet::read(rows(source)?)).transpose()?;
    let listed: Vec<String> = regulators.iter().chain(&targets).flat_map(GeneList::names).collect();
    let clues = Clues {
        config,
        sheet: sheet.as_ref(),
        genes: Some(model.map_or(&listed, |model| &model.genes)),
        batch: entry.prepare.batch.as_ref(),
    };

    let mut reader = Reader { config, files: Vec::new(), notices: Vec::new() };
    let data = reader.expression(&clues)?;
    let context = reader.context(&data, regulators, model)?;
    let refuse = |cause: Invalid| Error::new(config.describe().as_ref(), cause);
    let mut data = data.with_context(context).map_err(refuse)?;
    if let Some(list) = targets {
        let genes = list.find(data.genes(), "target", &mut reader.notices)?;
        data = data.with_targets(genes).map_err(refuse)?;
    }
    Ok(Loaded { data, files: reader.files, notices: reader.notices })
}

/// Measurements that need no reading, with the `priors` of `config` if it has any.
pub fn with_priors(data: Measurements, config: &DatasetConfig) -> Result<Loaded> {
    let mut notices = Vec::new();
    let Some(source) = &config.priors else { return Ok(Loaded { data, files: Vec::new(), notices }) };
    let mut context = Context { priors: Priors::default(), ..data.context().clone() };
    let rows = priors::Rows { names: &context.names(data.genes()), genes: data.genes().len(), listed: None };
    context.priors = Pairs::read_network(source)?.priors(&rows, &mut notices)?;
    let data = data.with_context(context).map_err(|cause| Error::new(source.path(), cause))?;
    Ok(Loaded { data, files: Vec::new(), notices })
}

struct Reader<'a> {
    config: &'a DatasetConfig,
    files: Vec<FileFacts>,
    notices: Vec<String>,
}

impl Reader<'_> {
    /// The expression files and the knockout screens, side by side.
    fn expression(&mut self, clues: &Clues) -> Result<Measurements> {
        let config = self.config;
        let mut parts =
            config.expression.iter().map(|source| Ok(self.part(source, clues)?.0)).collect::<Result<Vec<_>>>()?;
        for source in config.knockouts.iter() {
            let first = parts.first().map(Measurements::genes);
            parts.push(self.screen(source, first)?);
        }
        let paths: Vec<_> = config.expression.iter().chain(config.knockouts.iter()).map(Source::path).collect();
        combine(parts, &paths, &mut self.notices)
    }

    /// One file, and whether it names its samples.
    fn part(&mut self, source: &Source, clues: &Clues) -> Result<(Measurements, bool)> {
        let mut matrix = matrix(source, clues)?;
        self.files.push(matrix.facts());
        matrix.tidy_genes(self.config.repeated);
        let is_named = matrix.samples.is_some();
        Ok((matrix.into_measurements(clues, &mut self.notices)?, is_named))
    }

    /// A file of knockouts, in which every known input is 0.
    fn screen(&mut self, source: &Source, genes: Option<&[String]>) -> Result<Measurements> {
        let config = DatasetConfig { decimal: self.config.decimal, ..DatasetConfig::default() };
        let (part, is_named) = self.part(source, &Clues { genes, ..Clues::of(&config) })?;
        let hits = interventions::of_screen(&part, is_named, source.path())?;
        let inputs = Profiles::from_fn(self.config.inputs.to_vec(), part.expression().samples(), |_, _| 0.0);
        let design = part.design().clone().with_interventions(hits).and_then(|design| design.with_inputs(inputs));
        design.and_then(|design| part.with_context(design.into())).map_err(|cause| Error::new(source.path(), cause))
    }

    /// The design of `data`, with what the other files say about its genes.
    fn context(
        &mut self,
        data: &Measurements,
        regulators: Option<GeneList>,
        model: Option<&Preparation>,
    ) -> Result<Context> {
        let (config, notices, genes) = (self.config, &mut self.notices, data.genes());
        let mut context = data.context().clone();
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
        if let Some(list) = &regulators {
            let mut found = list.find(&names, "regulator", notices)?;
            found.retain(|&row| row < genes.len());
            context.regulators = context.regulators.with_listed(Some(found));
        }
        if let Some(source) = &config.pathways {
            context.pathways = gene_sets(source, genes, &context.regulators, notices)?;
        }
        if let Some(source) = &config.priors {
            let listed = regulators.as_ref().map(GeneList::names);
            let rows = priors::Rows { names: &names, genes: genes.len(), listed: listed.as_deref() };
            context.priors = Pairs::read_network(source)?.priors(&rows, notices)?;
        }
        Ok(context)
    }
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
