//! Module networks (Segal et al. 2003) whose regression trees can split on a disjunction within a pathway.

mod activity;
mod candidates;
mod cluster;
mod ensemble;
mod genes;
mod leaf;
mod network;
mod pooled;
mod predictor;
mod result;
mod scan;
mod search;
mod split;
mod study;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::BTreeMap;

use candidates::Candidates;
use genes::Genes;
use grn_core::settings::within;
use grn_core::{Dataset, Fit, FitError, Learner, LearnerConfig, Needs, Predictor, Run, SettingError, load_predictor};
use pooled::Pooled;
use result::{Outcome, fitted_modules};
use schemars::JsonSchema;
use search::{HardEm, Score};
use serde::{Deserialize, Serialize};

/// Modules of co-expressed genes, each with a regression tree that can split on a disjunction within a pathway.
///
/// For many samples, such as tumours. Give it a regulator list, and pathways for the disjunctions.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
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
    /// Multiplies the prior's charge for each split. Larger values give smaller trees.
    pub complexity: f64,
    /// Prior weights by regulator, such as `{ EGFR = 10 }`. Others have weight 1.
    pub regulator_weights: BTreeMap<String, f64>,
    /// Prior weights by pathway. Others have weight 1.
    pub pathway_weights: BTreeMap<String, f64>,
    /// The number of disjunctions that the search keeps at each size.
    pub beam: usize,
    /// Trees grown on resamples of each module, which predictions and edge scores average over. With 0, or the pooled
    /// score, they use the module's one tree.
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

impl LearnerConfig for Config {
    const KIND: &'static str = "module-network";

    fn build(self) -> Result<Box<dyn Learner>, SettingError> {
        within("modules", self.modules.unwrap_or(1), 1..=5000)?;
        within("max_disjuncts", self.max_disjuncts, 1..=10)?;
        within("max_depth", self.max_depth, 0..=16)?;
        within("min_leaf", self.min_leaf, 1..=1_000_000)?;
        within("complexity", self.complexity, 0.0..=1e6)?;
        within("beam", self.beam, 2..=1000)?;
        within("resamples", self.resamples, 0..=1000)?;
        within("softness", self.softness, 0.0..=10.0)?;
        within("controls", self.controls, 0..=100_000)?;
        within("max_iterations", self.max_iterations, 1..)?;
        within("tolerance", self.tolerance, 1e-12..=1.0)?;
        for (key, weights) in
            [("regulator_weights", &self.regulator_weights), ("pathway_weights", &self.pathway_weights)]
        {
            weights.iter().try_for_each(|(name, &weight)| {
                within(name, weight, 1e-12..=1e12).map_err(|error| error.inside(key))
            })?;
        }
        Ok(Box::new(ModuleNetwork(self)))
    }

    fn load(json: &str) -> Result<Box<dyn Predictor>, String> {
        load_predictor::<predictor::Model>(json)
    }
}

struct ModuleNetwork(Config);

impl Learner for ModuleNetwork {
    fn needs(&self) -> Needs {
        Needs { samples: 2 * self.0.min_leaf.max(2), ..Needs::default() }
    }

    fn fit(&self, data: &Dataset, run: &Run) -> Result<Fit, FitError> {
        let config = &self.0;
        let (genes, candidates) = (Genes::new(&data.expression), Candidates::new(data, config, run));
        let limit = config.modules.unwrap_or((2.0 * (genes.len() as f64).sqrt()) as usize);
        let (mut activities, mut network) = cluster::cluster(&genes, limit, run)?;
        let score: &mut dyn Score = match config.score {
            ScoreKind::Sample => &mut activities,
            ScoreKind::Pooled => &mut Pooled { genes: &genes, charge: (network.trees.len().max(1) as f64).ln() },
        };
        let (trace, stop) = HardEm { config, candidates: &candidates, run }.run(score, &mut network)?;
        let outcome =
            Outcome { data, genes: &genes, candidates: &candidates, config, modules: fitted_modules(network, score) };
        let tables = if data.pathways.is_empty() || run.is_part() { Vec::new() } else { outcome.study(run)? };
        Ok(Fit { trace, stop, tables, ..outcome.fit(score, run)? })
    }
}
