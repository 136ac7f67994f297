use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Transform;
use super::batches::decides_treatment;
use crate::settings::within;
use crate::{Design, SettingError};

const FEWEST_POOLS: usize = 10;

/// How a data set is prepared for fitting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PrepareConfig {
    /// What is done to the values.
    pub transform: Transform,
    /// Genes with a larger share of missing values are left out.
    pub max_missing: f64,
    /// Genes with less variance, after the transform, are left out. Listed regulators stay.
    pub min_variance: f64,
    /// Only this many genes are kept, the most variable, beside the listed regulators. By default all are.
    pub top_genes: Option<usize>,
    /// A column of the sample sheet, or `none`. Each gene is centred within each of its groups. By default it is a
    /// column called `batch`.
    pub batch: Option<String>,
    /// The column that names the donor or sample of each cell, or `none`. Genes are centred within each donor, and tests
    /// count donors. For single cells it is by default a column such as `donor`, `patient` or `sample`.
    pub donor: Option<String>,
    /// Genes that are seen in fewer samples are left out. For single cells it is by default 1% of them, from 20 to 200.
    pub min_cells: Option<usize>,
    /// Samples that show fewer genes are left out. For single cells it is by default a fifth of the usual number, up to 200.
    pub min_genes: Option<usize>,
    /// The number of pools of similar cells that many cells are fitted as; 0 fits each cell. By default it is from 400 to
    /// 2,000, the more the fewer genes there are.
    pub pools: Option<usize>,
    /// Duplicates and technical replicates are merged into one sample, or one series.
    pub merge_duplicates: bool,
    /// Empty samples are left out. So are those that are far from all others in most genes, and columns whose values
    /// are unlike those of a sample.
    pub drop_wild_samples: bool,
}

impl Default for PrepareConfig {
    fn default() -> Self {
        Self {
            transform: Transform::Auto,
            max_missing: 0.5,
            min_variance: 0.0,
            top_genes: None,
            batch: None,
            donor: None,
            min_cells: None,
            min_genes: None,
            pools: None,
            merge_duplicates: true,
            drop_wild_samples: true,
        }
    }
}

impl PrepareConfig {
    /// For data that have been prepared once: only genes that no longer vary are left out.
    pub fn as_it_is() -> Self {
        Self {
            transform: Transform::None,
            max_missing: 1.0,
            min_cells: Some(0),
            min_genes: Some(0),
            merge_duplicates: false,
            drop_wild_samples: false,
            ..Self::default()
        }
    }

    /// The column within whose groups genes are centred. Several are joined by `+`.
    pub(super) fn centring(&self, design: &Design) -> Option<String> {
        let donor = self.donor.as_ref().filter(|donor| !decides_treatment(donor, design));
        let columns: Vec<&str> = self.batch.iter().chain(donor).map(String::as_str).collect();
        (!columns.is_empty()).then(|| columns.join("+"))
    }

    /// Checks the ranges of the settings.
    pub fn check(&self) -> Result<(), SettingError> {
        within("max_missing", self.max_missing, 0.0..=1.0)?;
        within("min_variance", self.min_variance, 0.0..)?;
        if self.pools.is_some_and(|pools| (1..FEWEST_POOLS).contains(&pools)) {
            return Err(SettingError::new("pools", format!("must be 0, or at least {FEWEST_POOLS}")));
        }
        within("top_genes", self.top_genes.unwrap_or(2), 2..)
    }
}
