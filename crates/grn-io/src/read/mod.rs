//! Reads users' files into a [`Dataset`].
//!
//! Each format gives a `Matrix`: values, names, and what the file says about its samples. The design, the joins with
//! other files and the checks are the same for all formats.

mod combine;
mod design;
mod extra;
mod formats;
mod genes;
mod gmt;
mod grid;
mod header;
mod interventions;
mod layout;
mod linked;
mod list;
mod matrix;
mod names;
mod networks;
mod pairs;
mod pseudotime;
mod sheet;
pub(crate) mod text;
mod time;
mod words;

pub mod limits;

use std::path::PathBuf;

use grn_core::Dataset;
use serde::Serialize;

pub use formats::files_behind;
use formats::{matrix, rows};
pub use genes::Repeated;
pub use layout::GenesIn;
use list::GeneList;
use matrix::Matrix;
pub use names::NameIndex;
pub use pairs::{PairRow, Pairs};
use sheet::Sheet;
pub use text::Decimal;

use crate::Result;
use crate::config::{DatasetConfig, DatasetEntry};

/// A data set, and an account of how it was read.
pub struct Loaded {
    /// The data, before preparation.
    pub data: Dataset,
    /// What each expression file turned out to be.
    pub files: Vec<FileFacts>,
    /// What the user should know.
    pub notices: Vec<String>,
}

/// An expression file as it was read, before any filter or transform.
#[derive(Clone, Debug, Default, Serialize)]
pub struct FileFacts {
    /// The format, in words.
    pub format: String,
    /// Which way round it is, and how that was decided.
    pub orientation: String,
    /// The number of genes, repeated ones included.
    pub genes: usize,
    /// The number of missing values.
    pub missing: usize,
    /// The first gene.
    pub first_gene: String,
    /// Its value in the first sample.
    pub first_value: Option<f64>,
}

/// What the config and the other files tell a reader.
struct Clues<'a> {
    config: &'a DatasetConfig,
    sheet: Option<&'a Sheet>,
    /// Names that are known to be genes.
    genes: Option<&'a [String]>,
    top_genes: Option<usize>,
    batch: Option<&'a String>,
}

/// Reads every file of a data set. `known_genes`, such as a saved model's, help to tell which way round a table is,
/// and are never filtered out.
pub fn dataset(entry: &DatasetEntry, known_genes: Option<&[String]>) -> Result<Loaded> {
    let config = &entry.source;
    let list = |path: &Option<PathBuf>| path.as_deref().map(|path| GeneList::read(rows(path)?)).transpose();
    let (regulators, targets) = (list(&config.regulators)?, list(&config.targets)?);
    let sheet = config.samples.as_deref().map(|path| Sheet::read(rows(path)?)).transpose()?;
    let listed: Vec<String> = regulators.iter().chain(&targets).flat_map(GeneList::names).collect();
    let clues = Clues {
        config,
        sheet: sheet.as_ref(),
        genes: known_genes.or(Some(&listed)),
        top_genes: entry.prepare.top_genes,
        batch: entry.prepare.batch.as_ref(),
    };

    let (mut parts, mut files, mut notices) = (Vec::new(), Vec::new(), Vec::new());
    for path in config.expression.iter() {
        let mut matrix = matrix(path, &clues)?;
        files.push(FileFacts::of(&matrix));
        matrix.tidy_genes(config.repeated);
        parts.push(matrix.into_dataset(&clues, &mut notices)?);
    }
    for path in config.knockouts.iter() {
        let clues = Clues {
            sheet: None,
            genes: Some(parts[0].genes()),
            config: &DatasetConfig { decimal: config.decimal, ..DatasetConfig::default() },
            top_genes: None,
            batch: None,
        };
        let mut matrix = matrix(path, &clues)?;
        files.push(FileFacts::of(&matrix));
        matrix.tidy_genes(config.repeated);
        let named = matrix.samples.is_some();
        let mut part = matrix.into_dataset(&clues, &mut notices)?;
        part.interventions = interventions::of_screen(&part, named, path)?;
        part.inputs = grn_core::Profiles::from_fn(config.inputs.to_vec(), part.samples.len(), |_, _| 0.0);
        parts.push(part);
    }
    let mut data = combine::combine(parts, &[&config.expression[..], &config.knockouts].concat(), &mut notices)?;
    if let Some(path) = &config.extra_regulators {
        let sheet = Sheet::of_names(&data.samples);
        let mut extra = matrix(
            path,
            &Clues {
                config: &DatasetConfig::default(),
                sheet: Some(&sheet),
                genes: None,
                top_genes: None,
                batch: None,
            },
        )?;
        extra.tidy_genes(config.repeated);
        data.extra_regulators = extra::join(extra, &data, &mut notices)?;
    }
    if let Some(list) = regulators {
        let mut found =
            list.find(&[data.genes(), data.extra_regulators.names()].concat(), "regulator", &mut notices)?;
        found.retain(|&row| row < data.genes().len());
        data.regulators = Some(found);
    }
    data.targets = targets.map(|list| list.find(data.genes(), "target", &mut notices)).transpose()?;
    if let Some(path) = &config.pathways {
        data.pathways = gene_sets(path, &data, &mut notices)?;
    }
    if let Some(path) = &config.priors {
        data.priors = Pairs::read(path)?.priors(&data, &mut notices)?;
    }
    Ok(Loaded { data, files, notices })
}

/// Reads a GMT, with those members of its sets that are in `data`.
pub fn gene_sets(path: &std::path::Path, data: &Dataset, notices: &mut Vec<String>) -> Result<Vec<grn_core::Pathway>> {
    gmt::read(rows(path)?, data, notices)
}

impl FileFacts {
    fn of(matrix: &Matrix) -> Self {
        let expression = &matrix.expression;
        let as_read = matrix.as_read.clone().unwrap_or_else(|| Self {
            genes: expression.len(),
            missing: expression.missing(),
            first_gene: expression.names().first().cloned().unwrap_or_default(),
            first_value: expression.values().first().copied().filter(|value| !value.is_nan()),
            ..Self::default()
        });
        Self { format: matrix.format.clone(), orientation: matrix.orientation.clone(), ..as_read }
    }
}
