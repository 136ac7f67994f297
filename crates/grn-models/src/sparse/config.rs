//! The settings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Timing;

/// A few regulators for each gene, with their posterior probabilities. For time series, steady states and knockouts.
///
/// A continuous-time state-space model that also finds each gene's half-life, and the unknown stimulus of each series.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Config {
    /// Selects edges at this Bayesian false discovery rate.
    pub fdr: f64,
    /// The number of regulators that a gene is expected to have, before the data.
    pub parents: f64,
    /// Whether each series may have an unknown stimulus.
    pub stimuli: bool,
    /// When regulators act. Here `auto` is `steady` also for a compendium: one in which a third of the samples are plain
    /// steady states, and the typical series has fewer than 8 time points.
    pub timing: Timing,
    /// The power on the likelihood, which allows for a model that is never quite right. By default it falls as the
    /// samples become less independent.
    pub power: Option<f64>,
    /// Without a regulator list, only this many genes may regulate: the most variable. By default 1,500, and fewer
    /// beyond 6,666 genes, down to 300.
    pub max_regulators: Option<usize>,
    /// The number of Markov chains.
    pub chains: usize,
    /// The sweeps of each chain in one round. By default 16 to 400, as the size of the data allows.
    pub sweeps: Option<usize>,
    /// The most rounds. A further one runs while the chains disagree.
    pub max_rounds: usize,
    /// The chains agree when the standard error of the probabilities above 0.1 is less than this.
    pub tolerance: f64,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            fdr: 0.1,
            parents: 2.0,
            stimuli: true,
            timing: Timing::Auto,
            power: None,
            max_regulators: None,
            chains: 4,
            sweeps: None,
            max_rounds: 3,
            tolerance: 0.06,
        }
    }
}
