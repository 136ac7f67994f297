use std::path::Path;

use grn_core::Expression;
use serde::Serialize;

use super::sheet::Sheet;
use super::text::Decimal;

/// One expression file as it was read, whatever its format.
pub(crate) struct Matrix {
    /// The format, in words.
    pub format: String,
    /// Which way round the file is, and how that was decided.
    pub orientation: String,
    pub expression: Expression,
    /// The line of each gene, where the file has lines.
    pub gene_lines: Vec<usize>,
    /// The names of the samples, if the file gives any.
    pub samples: Option<Vec<String>>,
    /// What the file itself says about its samples.
    pub sheet: Sheet,
    /// Whether a person may have written times into the names of the samples.
    pub names_may_hold_times: bool,
    /// Other ways to name the genes, such as by symbol. A name is empty where a gene has none.
    pub other_names: Vec<Vec<String>>,
    /// Whether the format says that the values are counts.
    pub are_counts: bool,
    /// Whether it is the file of one sample, which it does not name.
    pub is_one_sample: bool,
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

impl Matrix {
    pub fn new(path: &Path, format: impl Into<String>) -> Self {
        Self {
            format: format.into(),
            orientation: "genes in rows, by the format".into(),
            expression: Expression::default(),
            gene_lines: Vec::new(),
            samples: None,
            sheet: Sheet::empty(path, Decimal::Auto),
            names_may_hold_times: false,
            other_names: Vec::new(),
            are_counts: false,
            is_one_sample: false,
            notices: Vec::new(),
        }
    }

    /// The file before repeated genes are merged.
    pub fn facts(&self) -> FileFacts {
        let (expression, first_gene) = (&self.expression, self.expression.names().first());
        FileFacts {
            format: self.format.clone(),
            orientation: self.orientation.clone(),
            genes: expression.names().len(),
            missing: expression.missing(),
            first_gene: first_gene.cloned().unwrap_or_default(),
            first_value: expression.first_value(),
        }
    }
}
