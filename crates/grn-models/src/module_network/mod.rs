//! Module networks (Segal et al. 2003) whose regression trees can split on a disjunction within a pathway.

mod activity;
mod alterations;
mod candidates;
mod cluster;
mod config;
mod edges;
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
mod stability;
mod study;
#[cfg(test)]
mod tests;
mod tree;

use candidates::Candidates;
pub use config::{Config, ScoreKind};
use genes::Genes;
use grn_core::settings::within;
use grn_core::{
    Dataset, Fit, FitError, Input, Learner, LearnerConfig, Needs, PathwayClass, Predictor, Run, SettingError,
    load_predictor,
};
use pooled::Pooled;
use result::{Outcome, fitted_modules};
use search::{HardEm, Score};

impl LearnerConfig for Config {
    const KIND: &'static str = "module-network";

    fn build(self) -> Result<Box<dyn Learner>, SettingError> {
        within("modules", self.modules.unwrap_or(1), 1..=5000)?;
        within("max_disjuncts", self.max_disjuncts, 1..=10)?;
        within("max_depth", self.max_depth, 0..=16)?;
        within("min_leaf", self.min_leaf, 1..=1_000_000)?;
        within("fdr", self.fdr, 0.0..=1.0)?;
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

/// The default limit on modules, over the square root of the number of genes. It is generous, since those that the
/// data do not support are dissolved.
const MODULES_PER_ROOT: f64 = 2.0;

struct ModuleNetwork(Config);

impl Learner for ModuleNetwork {
    fn needs(&self) -> Needs {
        Needs { samples: 2 * self.0.min_leaf.max(2), ..Needs::default() }
    }

    fn uses(&self) -> Vec<Input> {
        vec![Input::ExtraRegulators, Input::Pathways]
    }

    fn fit(&self, data: &Dataset, run: &Run) -> Result<Fit, FitError> {
        let config = &self.0;
        let (genes, candidates) = (Genes::new(&data.expression), Candidates::new(data, config, run));
        let limit = config.modules.unwrap_or((MODULES_PER_ROOT * (genes.len() as f64).sqrt()) as usize);
        let (mut activities, mut network) = cluster::cluster(&genes, limit, run)?;
        let score: &mut dyn Score = match config.score {
            ScoreKind::Sample => &mut activities,
            ScoreKind::Pooled => &mut Pooled { genes: &genes, charge: (network.trees.len().max(1) as f64).ln() },
        };
        // Before any tree has shaped the activities, which would flatter its own splits.
        let members = network.members().into_iter().enumerate();
        let evidence: Vec<_> =
            members.map(|(module, genes)| (!genes.is_empty()).then(|| score.evidence(module, &genes))).collect();
        let tops = alterations::significant_trees(&evidence, &candidates, config, run)?;
        alterations::merge_alike(&mut network, &tops, &evidence);
        let (trace, stop) = HardEm { config, candidates: &candidates, tops, run }.run(score, &mut network)?;
        let mut modules = fitted_modules(network, score);
        stability::weigh_members(&mut modules, &candidates, config, run)?;
        let outcome = Outcome { data, genes: &genes, candidates: &candidates, config, modules };
        let study = (!data.pathways().is_empty() && !run.is_part()).then(|| outcome.study(run)).transpose()?;
        let (tables, pathway_classes) = study.map_or_else(Default::default, |(sets, classes)| (vec![sets], classes));
        let mut fit = outcome.fit(score, run)?;
        // A disjunction of alterations has passed a test of its own.
        let splits =
            fit.modules.iter().flatten().flat_map(|module| &module.nodes).filter_map(|node| node.split.as_ref());
        if splits.filter(|split| split.pathway.is_some()).any(|split| split.significance.is_none()) {
            fit.findings.extend(PathwayClass::describe(&pathway_classes));
        }
        Ok(Fit { trace, stop, tables, pathway_classes, ..fit })
    }
}
