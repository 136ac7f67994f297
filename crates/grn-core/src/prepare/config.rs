use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Transform;
use crate::SettingError;
use crate::settings::within;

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
    /// Only this many genes are kept, the most variable, beside the listed regulators. By default all are, but 2,000 of
    /// a single-cell file with more than 50 million values.
    pub top_genes: Option<usize>,
    /// A column of the sample sheet, or `none`. Each gene is centred within each of its groups. By default it is a
    /// column called `batch`.
    pub batch: Option<String>,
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
            merge_duplicates: false,
            drop_wild_samples: false,
            ..Self::default()
        }
    }

    /// Checks the ranges of the settings.
    pub fn check(&self) -> Result<(), SettingError> {
        within("max_missing", self.max_missing, 0.0..=1.0)?;
        within("min_variance", self.min_variance, 0.0..)?;
        within("top_genes", self.top_genes.unwrap_or(2), 2..)
    }
}
