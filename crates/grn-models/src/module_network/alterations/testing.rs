//! Grows the tops of all trees a level at a time, and keeps the splits that shuffled samples do not match.

use grn_core::stats::false_discovery_q;
use grn_core::{FitError, Run, Significance, Stream};
use rayon::prelude::*;

use super::Alterations;
use super::search::{Cohort, Rule};
use crate::module_network::Config;
use crate::module_network::candidates::Candidates;
use crate::module_network::scan::Evidence;
use crate::module_network::tree::{Branch, Tree};

/// A node is shuffled until this many shuffles have matched it (Besag and Clifford), or its q is clear.
const MATCHES: usize = 20;
/// A q is clear at this share of the false discovery rate.
const CLEAR: f64 = 0.2;
const FIRST_SHUFFLES: usize = 200;
const MOST_SHUFFLES: usize = 51_200;

/// One leaf that may split.
struct Trial<'a> {
    leaf: &'a mut Tree,
    evidence: &'a Evidence,
    rule: Option<Rule>,
    stream: Stream,
    shuffles: usize,
    matches: usize,
    q: f64,
}

/// For each module that has `evidence`, a tree of significant splits on alterations, or a stump.
pub fn significant_trees(
    evidence: &[Option<Evidence>],
    candidates: &Candidates,
    config: &Config,
    run: &Run,
) -> Result<Vec<Tree>, FitError> {
    let (alterations, mut trees) = (&candidates.alterations, vec![Tree::stump(candidates.samples); evidence.len()]);
    let mut leaves: Vec<(&mut Tree, &Evidence)> =
        trees.iter_mut().zip(evidence).filter_map(|(tree, evidence)| Some((tree, evidence.as_ref()?))).collect();
    for depth in (0..config.max_depth).filter(|_| !alterations.all.is_empty()) {
        let mut trials: Vec<Trial> = (leaves.into_par_iter().enumerate())
            .filter(|(_, (leaf, _))| leaf.samples.len() >= 2 * config.min_leaf)
            .map(|(index, (leaf, evidence))| {
                Trial::new(leaf, evidence, alterations, run.stream(&format!("shuffles at depth {depth}"), index))
            })
            .collect();
        test(&mut trials, alterations, config.fdr, run)?;
        leaves = trials
            .into_iter()
            .filter(|trial| trial.q <= config.fdr)
            .flat_map(|trial| trial.split(candidates))
            .collect();
    }
    Ok(trees)
}

/// Doubles the shuffles of the trials that are still open, until none is.
fn test(trials: &mut [Trial], alterations: &Alterations, fdr: f64, run: &Run) -> Result<(), FitError> {
    let mut shuffles = FIRST_SHUFFLES;
    while shuffles <= MOST_SHUFFLES {
        let is_open = |trial: &&mut Trial| trial.rule.is_some() && trial.matches < MATCHES && trial.q > CLEAR * fdr;
        let open: Vec<&mut Trial> = trials.iter_mut().filter(is_open).collect();
        let steps = run.steps("shuffling samples", open.len());
        open.into_par_iter().try_for_each(|trial| steps.tick().map(|()| trial.shuffle_up_to(shuffles, alterations)))?;

        let mut ascending: Vec<&mut Trial> = trials.iter_mut().collect();
        ascending.sort_by(|a, b| a.p().total_cmp(&b.p()));
        let qs = false_discovery_q(ascending.iter().map(|trial| trial.p()).collect(), ascending.len());
        ascending.into_iter().zip(qs).for_each(|(trial, q)| trial.q = q);
        shuffles *= 2;
    }
    Ok(())
}

impl<'a> Trial<'a> {
    fn new(leaf: &'a mut Tree, evidence: &'a Evidence, alterations: &Alterations, stream: Stream) -> Self {
        let cohort = Cohort::new(alterations, evidence, &leaf.samples);
        Self { rule: cohort.best(), leaf, evidence, stream, shuffles: 0, matches: 0, q: 1.0 }
    }

    fn shuffle_up_to(&mut self, shuffles: usize, alterations: &Alterations) {
        // Sums of the same scores in another order may differ in their last digits.
        let observed = self.rule.as_ref().map_or(f64::NEG_INFINITY, |rule| rule.net - 1e-9);
        let cohort = Cohort::new(alterations, self.evidence, &self.leaf.samples);
        while self.shuffles < shuffles && self.matches < MATCHES {
            let nets = cohort.best_in_shuffles(&mut self.stream);
            self.matches += nets.iter().filter(|&&net| net >= observed).count();
            self.shuffles += nets.len();
        }
    }

    fn p(&self) -> f64 {
        (self.matches + 1) as f64 / (self.shuffles + 1) as f64
    }

    /// Splits the leaf, and gives its children.
    fn split(self, candidates: &Candidates) -> Vec<(&'a mut Tree, &'a Evidence)> {
        let Some(mut split) = self.rule.as_ref().map(|rule| rule.split(&candidates.alterations)) else {
            return Vec::new();
        };
        split.significance = Some(Significance { p: self.p(), q: self.q });
        let branch = Branch::new(split, &self.leaf.samples, candidates);
        self.leaf.branch.insert(Box::new(branch)).children.iter_mut().map(|child| (child, self.evidence)).collect()
    }
}
