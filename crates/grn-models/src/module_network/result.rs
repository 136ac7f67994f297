//! From a fitted network to modules, edges and a model.

use std::collections::BTreeMap;

use grn_core::text::{count, shorten, significant, thousands};
use grn_core::{Dataset, Fit, FitError, Module, Run, Signature, Signatures, Significance, Statistic, TreeNode};
use rayon::prelude::*;

use super::candidates::Candidates;
use super::ensemble::Resampler;
use super::genes::Genes;
use super::network::Network;
use super::predictor::{Gene, Model, ModuleModel, Response};
use super::scan::Evidence;
use super::search::Score;
use super::split::keep_best;
use super::tree::Tree;
use super::{Config, ScoreKind};

/// The summary has this many rules, each with so many of its module's genes.
const SHOWN_RULES: usize = 8;
const SHOWN_MARKERS: usize = 5;

/// A module that has genes.
pub struct Fitted {
    pub members: Vec<usize>,
    pub tree: Tree,
    pub evidence: Evidence,
}

impl Fitted {
    /// The regulators that are not among its genes.
    pub fn outsiders(&self, candidates: &Candidates) -> Vec<usize> {
        candidates
            .regulators
            .iter()
            .copied()
            .filter(|regulator| self.members.binary_search(regulator).is_err())
            .collect()
    }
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
        let modules: Vec<Module> = self
            .modules
            .iter()
            .zip(&model.modules)
            .zip(1..)
            .map(|((module, model), number)| describe(module, model, number))
            .collect();
        let assigned: usize = modules.iter().map(|module| module.genes.len()).sum();
        let splits = || self.modules.iter().flat_map(|module| module.tree.splits());
        let mut findings = vec![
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
        findings.extend(
            (!self.candidates.alterations.all.is_empty()).then(|| self.describe_rules(&modules)).into_iter().flatten(),
        );
        let signatures = Some(signatures(&modules, &model));
        Ok(Fit { findings, signatures, modules: Some(modules), ..Fit::new(self.edges(&model)) }.with_predictor(model))
    }

    /// The rules on alterations that predict their modules best.
    fn describe_rules(&self, modules: &[Module]) -> Vec<String> {
        let mut tested: Vec<(&Module, Significance)> =
            modules.iter().filter_map(|module| Some((module, module.node(1)?.split.as_ref()?.significance?))).collect();
        let (all, fdr) = (count(tested.len(), "module"), self.config.fdr);
        keep_best(&mut tested, SHOWN_RULES, |(module, test)| module.held_out_r2.unwrap_or(-test.p));
        let describe = |(module, test): (&Module, Significance)| {
            let markers = module.markers(self.data)?;
            let markers: Vec<String> =
                markers.iter().take(SHOWN_MARKERS).map(|&gene| shorten(&self.data.genes()[gene])).collect();
            Some(format!(
                "{} ({}): {}, q = {}.",
                module.name,
                markers.join(", "),
                module.rule(1, self.data)?,
                significant(test.q, 2)
            ))
        };
        let summary =
            format!("Alterations explain {all} at a false discovery rate of {fdr}; rules.txt has every rule.");
        std::iter::once(summary).chain(tested.into_iter().filter_map(describe)).collect()
    }

    fn model(&self, score: &dyn Score, run: &Run) -> Result<Model, FitError> {
        let Self { candidates, config, .. } = *self;
        let is_textbook = config.score == ScoreKind::Pooled;
        let steps = run.steps("averaging trees", self.modules.len());
        let average = |(index, module @ Fitted { tree, evidence, .. }): (usize, &Fitted)| {
            steps.tick()?;
            if is_textbook || config.resamples == 0 || config.max_depth == 0 {
                return Ok(ModuleModel { trees: vec![tree.clone()], calibration: None });
            }
            let allowed = module.outsiders(candidates);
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

fn describe(module: &Fitted, model: &ModuleModel, number: usize) -> Module {
    let node = |(number, node): (usize, &Tree)| TreeNode {
        number,
        samples: node.samples.clone(),
        mean: node.mean,
        sd: node.variance.sqrt(),
        split: node.branch.as_ref().map(|branch| branch.split.clone()),
    };
    Module {
        name: format!("M{number}"),
        held_out_r2: model.calibration.as_ref().map(|calibration| calibration.r_squared),
        genes: module.members.clone(),
        nodes: module.tree.nodes().into_iter().map(node).collect(),
    }
}
