//! From a fitted network to modules, edges and a model.

use std::collections::BTreeMap;

use grn_core::simd::dot;
use grn_core::text::{count, thousands};
use grn_core::{Dataset, Edge, Edges, Fit, FitError, Module, Run, Sign, Signature, Signatures, Statistic, TreeNode};
use rayon::prelude::*;

use super::candidates::Candidates;
use super::ensemble::Resampler;
use super::genes::Genes;
use super::network::Network;
use super::predictor::{Gene, Model, ModuleModel, Response};
use super::scan::Evidence;
use super::search::Score;
use super::tree::Tree;
use super::{Config, ScoreKind};

/// The part of an edge's score that comes from the module's own tree. The resampled trees give the rest.
const OWN_TREE_SHARE: f64 = 0.5;

/// The weight of plain correlation, which orders the regulators that no tree tests.
const TIE_BREAK: f64 = 0.01;

/// A module that has genes.
pub struct Fitted {
    pub members: Vec<usize>,
    pub tree: Tree,
    pub evidence: Evidence,
}

pub struct Outcome<'a> {
    pub data: &'a Dataset,
    pub genes: &'a Genes,
    pub candidates: &'a Candidates,
    pub config: &'a Config,
    /// Largest first.
    pub modules: Vec<Fitted>,
}

/// The modules that have genes, largest first, with their trees fitted to the final evidence.
pub fn fitted_modules(network: Network, score: &dyn Score) -> Vec<Fitted> {
    let all = network
        .members()
        .into_par_iter()
        .zip(network.trees)
        .enumerate()
        .filter(|(_, (members, _))| !members.is_empty());
    let fit = |(module, (members, mut tree)): (usize, (Vec<usize>, Tree))| {
        let evidence = score.evidence(module, &members);
        tree.refit(&evidence);
        Fitted { members, tree, evidence }
    };
    let mut modules: Vec<Fitted> = all.map(fit).collect();
    modules.sort_by_key(|module| (std::cmp::Reverse(module.members.len()), module.members[0]));
    modules
}

impl Outcome<'_> {
    pub fn fit(&self, score: &dyn Score, run: &Run) -> Result<Fit, FitError> {
        let model = self.model(score, run)?;
        let modules: Vec<Module> =
            self.modules.iter().zip(1..).map(|(module, number)| describe(module, number)).collect();
        let assigned: usize = modules.iter().map(|module| module.genes.len()).sum();
        let splits = || self.modules.iter().flat_map(|module| module.tree.splits());
        let findings = vec![
            format!(
                "{} hold {}; {} fit none.",
                count(modules.len(), "module"),
                count(assigned, "gene"),
                thousands(self.genes.len() - assigned)
            ),
            format!(
                "Their trees have {}, with {}.",
                count(splits().count(), "split"),
                count(splits().filter(|split| split.pathway.is_some()).count(), "pathway disjunction")
            ),
        ];
        let signatures = Some(signatures(&modules, &model));
        Ok(Fit { findings, signatures, modules: Some(modules), ..Fit::new(self.edges(&model)) }.with_predictor(model))
    }

    fn model(&self, score: &dyn Score, run: &Run) -> Result<Model, FitError> {
        let Self { candidates, config, .. } = *self;
        let is_textbook = config.score == ScoreKind::Pooled;
        let steps = run.steps("averaging trees", self.modules.len());
        let average = |(index, Fitted { members, tree, evidence }): (usize, &Fitted)| {
            steps.tick()?;
            if is_textbook || config.resamples == 0 || config.max_depth == 0 {
                return Ok(ModuleModel { trees: vec![tree.clone()], calibration: None });
            }
            let allowed: Vec<usize> = candidates
                .regulators
                .iter()
                .copied()
                .filter(|regulator| members.binary_search(regulator).is_err())
                .collect();
            Ok(Resampler { evidence, allowed: &allowed, candidates, config, stream: run.stream("resample", index) }
                .average(tree))
        };
        let modules: Vec<ModuleModel> =
            self.modules.par_iter().enumerate().map(average).collect::<Result<_, FitError>>()?;
        let mut genes: Vec<Gene> = self
            .genes
            .scales
            .iter()
            .map(|&scale| Gene { scale, module: None, response: Response::UNEXPLAINED })
            .collect();
        for (index, module) in self.modules.iter().enumerate() {
            for &gene in &module.members {
                (genes[gene].module, genes[gene].response) = (Some(index), score.response(gene));
            }
        }
        let softness = if is_textbook { 0.0 } else { config.softness };
        let tested = modules.iter().flat_map(|module| &module.trees).flat_map(Tree::regulators);
        let widths: BTreeMap<usize, f64> =
            tested.map(|regulator| (regulator, softness * candidates.rows[regulator].sd)).collect();
        Ok(Model { genes, modules, widths })
    }

    /// An edge's score is the share of the target's variance that the regulator explains through the target's module.
    fn edges(&self, model: &Model) -> Edges {
        let regulators = &self.candidates.regulators;
        let describe = |(module, model): (&Fitted, &ModuleModel)| {
            let profile = unit_profile(&module.evidence);
            (self.influences(module, model, &profile), profile)
        };
        let modules: Vec<(Vec<Edge>, Vec<f64>)> = self.modules.par_iter().zip(&model.modules).map(describe).collect();
        let unexplained: Vec<Edge> = regulators.iter().map(|&regulator| Edge::signed(regulator, 0, 0.0)).collect();
        Edges::collect(self.genes.len(), |target| {
            let (influences, share) = model.genes[target].module.map_or((&unexplained, 0.0), |module| {
                let (influences, profile) = &modules[module];
                (influences, dot(self.genes.standard.row(target), profile).powi(2) / self.genes.count(target))
            });
            influences.iter().map(move |edge| Edge { target, score: edge.score * share, ..*edge })
        })
    }

    /// One edge from each regulator to a module: half from the module's own tree, and half from those that are averaged.
    fn influences(&self, module: &Fitted, model: &ModuleModel, profile: &[f64]) -> Vec<Edge> {
        let mut explained = vec![(0.0, 0.0); self.candidates.rows.len()];
        add_explained(&module.tree, OWN_TREE_SHARE, &mut explained);
        let is_tested: Vec<bool> = explained.iter().map(|(share, _)| *share > 0.0).collect();
        model
            .trees
            .iter()
            .for_each(|tree| add_explained(tree, (1.0 - OWN_TREE_SHARE) / model.trees.len() as f64, &mut explained));
        let influence = |&regulator: &usize| {
            let (row, (share, direction)) = (&self.candidates.rows[regulator], explained[regulator]);
            let correlation = dot(&row.values, profile) / (row.sd * (profile.len() as f64).sqrt());
            if module.members.binary_search(&regulator).is_ok() {
                return Edge::signed(regulator, 0, 0.0);
            }
            let sign = Sign::of(if share > 0.0 { direction } else { correlation });
            Edge {
                regulator,
                target: 0,
                score: share + TIE_BREAK * correlation.powi(2),
                sign,
                selected: is_tested[regulator],
            }
        };
        self.candidates.regulators.iter().map(influence).collect()
    }
}

/// A module's activity is the mean of its standardised genes, each weighted by its loading over its noise.
fn signatures(modules: &[Module], model: &Model) -> Signatures {
    let member = |&gene: &usize| {
        let Gene { scale, response: Response { loading, noise, .. }, .. } = model.genes[gene];
        // The pooled score gives genes no noise of their own.
        (gene, if noise > 0.0 { loading / noise } else { loading } / scale.sd)
    };
    let set =
        |module: &Module| Signature { name: module.name.clone(), members: module.genes.iter().map(member).collect() };
    Signatures { statistic: Statistic::Sum, sets: modules.iter().map(set).collect() }
}

/// Adds to each regulator the share of the root's variance that its conditions explain, and that share with its sign.
fn add_explained(tree: &Tree, weight: f64, explained: &mut [(f64, f64)]) {
    for (_, node) in tree.nodes() {
        let Some(branch) = &node.branch else { continue };
        let [none, any] = &branch.children;
        let (step, size) = (any.mean - none.mean, |node: &Tree| node.samples.len() as f64);
        let share =
            (step * step * size(none) * size(any) / size(node) / (size(tree) * tree.variance)).max(f64::EPSILON);
        for (condition, fires) in branch.split.conditions.iter().zip(&branch.shares) {
            let part = weight * share * fires / branch.shares.iter().sum::<f64>();
            explained[condition.regulator].0 += part;
            explained[condition.regulator].1 += if (step > 0.0) == condition.above { part } else { -part };
        }
    }
}

/// A module's level in each sample, centred and of unit length.
fn unit_profile(evidence: &Evidence) -> Vec<f64> {
    let levels: Vec<f64> = evidence.by_sample.iter().map(|moments| moments.sum / moments.count.max(1.0)).collect();
    let scale = grn_core::stats::Scale::of(&levels);
    levels.iter().map(|&level| scale.standardise(level) / (levels.len() as f64).sqrt()).collect()
}

fn describe(module: &Fitted, number: usize) -> Module {
    let node = |(number, node): (usize, &Tree)| TreeNode {
        number,
        samples: node.samples.clone(),
        mean: node.mean,
        sd: node.variance.sqrt(),
        split: node.branch.as_ref().map(|branch| branch.split.clone()),
    };
    Module {
        name: format!("M{number}"),
        genes: module.members.clone(),
        nodes: module.tree.nodes().into_iter().map(node).collect(),
    }
}
