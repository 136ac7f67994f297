//! The settings.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Modules of co-expressed genes, each with a regression tree that can split on a disjunction within a pathway.
///
/// For many samples, such as tumours. Give it alterations, a regulator list or both, and pathways for the disjunctions.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Config {
    /// The most modules; those that the data do not support are dissolved. By default, twice the square root of the
    /// number of genes.
    pub modules: Option<usize>,
    /// What counts as evidence.
    pub score: ScoreKind,
    /// The most conditions in one split; 1 turns disjunctions off.
    pub max_disjuncts: usize,
    /// The most splits from the root to a leaf; 0 gives trees with no split.
    pub max_depth: usize,
    /// The fewest samples in a leaf.
    pub min_leaf: usize,
    /// Keeps splits on alterations at this false discovery rate.
    pub fdr: f64,
    /// Multiplies the prior's charge for each split. Larger values give smaller trees.
    pub complexity: f64,
    /// Prior weights by regulator, such as `{ EGFR = 10 }`. Others have weight 1.
    pub regulator_weights: BTreeMap<String, f64>,
    /// Prior weights by pathway. Others have weight 1.
    pub pathway_weights: BTreeMap<String, f64>,
    /// The number of disjunctions that the search keeps at each size.
    pub beam: usize,
    /// The resamples of each module. Predictions and edge scores average over their trees, and they give each split its
    /// stability. With 0, or the pooled score, the module's one tree stands alone.
    pub resamples: usize,
    /// The width of a threshold in prediction, in standard deviations of its regulator. With 0, or the pooled score,
    /// thresholds are sharp.
    pub softness: f64,
    /// Random sets, matched on size and variance, that each pathway is tested against.
    pub controls: usize,
    /// The most iterations of hard EM.
    pub max_iterations: usize,
    /// It has converged when an iteration gains less than this for each value.
    pub tolerance: f64,
}

/// What counts as evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ScoreKind {
    /// Each sample, through the module's hidden activity.
    Sample,
    /// Each value, as in the papers. It overfits, since a module's genes share each sample's noise.
    Pooled,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            modules: None,
            score: ScoreKind::Sample,
            max_disjuncts: 4,
            max_depth: 5,
            min_leaf: 5,
            fdr: 0.05,
            complexity: 1.0,
            regulator_weights: BTreeMap::new(),
            pathway_weights: BTreeMap::new(),
            beam: 8,
            resamples: 24,
            softness: 0.4,
            controls: 0,
            max_iterations: 200,
            tolerance: 2e-5,
        }
    }
}
