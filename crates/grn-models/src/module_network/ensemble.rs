//! Averages trees over resamples. One tree is readable, but it stakes everything on a few regulators and thresholds.

use std::ops::Range;

use grn_core::{Condition, Split, Stream};
use rand::seq::index::sample;

use super::Config;
use super::alterations::Cohort;
use super::candidates::Candidates;
use super::predictor::{Calibration, ModuleModel, soft_chance};
use super::scan::{Evidence, Node};
use super::split::{Search, keep_best};
use super::tree::{Branch, Growth, Tree};

/// The share of the samples that one resample has.
pub(super) const BAG: f64 = 0.7;
/// A tree draws on this many regulators, those that follow the activity most closely in its samples.
const POOL: usize = 60;
/// A node tries this many of them, so that the trees differ.
const TRIED: usize = 12;

/// The pathways were chosen on all samples, which flatters the error of the trees that use them.
const HANDICAP: f64 = 1.1;

pub struct Resampler<'a> {
    pub evidence: &'a Evidence,
    /// The regulators that are not in the module, ascending.
    pub allowed: &'a [usize],
    pub candidates: &'a Candidates,
    pub config: &'a Config,
    pub stream: Stream,
}

/// A tree, with its prediction for each sample that it did not see.
type Tested = (Tree, Vec<(usize, f64)>);

impl Resampler<'_> {
    /// Trees of single conditions. If the module's `own` tree has disjunctions, trees that may start with one of
    /// those pathways join or replace them, where that predicts the unseen samples better.
    pub fn average(mut self, own: &Tree) -> ModuleModel {
        let plain = self.config.resamples;
        let mut trees: Vec<Tested> = (0..plain).map(|_| self.grow(own, &[])).collect();
        let mut pathways: Vec<usize> =
            own.splits().filter(|split| split.significance.is_none()).filter_map(|split| split.pathway).collect();
        pathways.sort_unstable();
        pathways.dedup();
        if !pathways.is_empty() {
            trees.extend((0..plain / 2).map(|_| self.grow(own, &pathways)));
        }
        let option = |(range, handicap): (Range<usize>, f64)| {
            let calibration = self.calibrate(&trees[range.clone()]);
            (calibration.as_ref().map_or(f64::INFINITY, |fitted| fitted.variance * handicap), calibration, range)
        };
        let options =
            [(0..plain, 1.0), (0..trees.len(), HANDICAP), (plain..trees.len(), HANDICAP * HANDICAP)].map(option);
        let (_, calibration, range) =
            options.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are three options");
        ModuleModel { trees: trees.drain(range).map(|(tree, _)| tree).collect(), calibration }
    }

    fn grow(&mut self, own: &Tree, pathways: &[usize]) -> Tested {
        let Self { candidates, evidence, config, .. } = *self;
        let mut bag =
            sample(&mut self.stream, candidates.samples, (BAG * candidates.samples as f64).ceil() as usize).into_vec();
        bag.sort_unstable();
        let (pool, mut for_root) = (self.most_correlated(&bag), pathways);
        let top = self.on_alterations(bag, own.depth_of_alterations());
        let growth = Growth { candidates, evidence, min_leaf: config.min_leaf };
        let tree = growth
            .grow_below(&top, config.max_depth, &mut |node| self.choose(node, &pool, std::mem::take(&mut for_root)));
        let predict = |unseen: usize| {
            let chance = |condition: &Condition| {
                let regulator = &candidates.rows[condition.regulator];
                soft_chance(condition, regulator.values[unseen], config.softness * regulator.sd)
            };
            (unseen, tree.predict(&chance).0)
        };
        let predictions =
            (0..candidates.samples).filter(|sample| tree.samples.binary_search(sample).is_err()).map(predict).collect();
        (tree, predictions)
    }

    /// The best splits on alterations in a bag, as deep as those of the module's own tree.
    fn on_alterations(&self, samples: Vec<usize>, depth: usize) -> Tree {
        let alterations = &self.candidates.alterations;
        let cohort = (depth > 0).then(|| Cohort::new(alterations, self.evidence, &samples));
        let rule = cohort.and_then(|cohort| cohort.best()).filter(|rule| rule.net > 0.0);
        let branch = rule.map(|rule| {
            let mut branch = Branch::new(rule.split(alterations), &samples, self.candidates);
            branch.children = branch.children.map(|child| self.on_alterations(child.samples, depth - 1));
            Box::new(branch)
        });
        Tree { branch, samples, ..Tree::default() }
    }

    /// Averaging guards against chance splits, so any gain will do; a disjunction still pays for its further rays.
    fn choose(&mut self, node: &mut Node, pool: &[usize], pathways: &[usize]) -> Option<Split> {
        let members = pathways.iter().flat_map(|&pathway| &self.candidates.pathways[pathway]).copied();
        let mut regulators: Vec<usize> = members.filter(|member| self.allowed.binary_search(member).is_ok()).collect();
        regulators
            .extend(sample(&mut self.stream, pool.len(), TRIED.min(pool.len())).into_iter().map(|index| pool[index]));
        regulators.sort_unstable();
        regulators.dedup();
        let search = Search { regulators: &regulators, pathways, max_disjuncts: self.config.max_disjuncts, beam: 2 };
        search.best(node).filter(|found| found.1 > -self.candidates.single_charge()).map(|found| found.0)
    }

    fn most_correlated(&self, bag: &[usize]) -> Vec<usize> {
        let activity = |sample: usize| self.evidence.by_sample[sample].sum;
        let mean = bag.iter().map(|&sample| activity(sample)).sum::<f64>() / bag.len() as f64;
        let mut centred = vec![0.0; self.candidates.samples];
        bag.iter().for_each(|&sample| centred[sample] = activity(sample) - mean);
        let mut pool = self.allowed.to_vec();
        keep_best(&mut pool, POOL, |&regulator| {
            let regulator = &self.candidates.rows[regulator];
            grn_core::simd::dot(&centred, &regulator.values).abs() / regulator.sd
        });
        pool
    }

    /// Regresses the activity on the mean prediction of the trees that did not see each sample.
    fn calibrate(&self, trees: &[Tested]) -> Option<Calibration> {
        let mut sums = vec![(0.0, 0.0); self.candidates.samples];
        for &(sample, predicted) in trees.iter().flat_map(|(_, predictions)| predictions) {
            sums[sample] = (sums[sample].0 + predicted, sums[sample].1 + 1.0);
        }
        let pairs = || {
            self.evidence
                .by_sample
                .iter()
                .zip(&sums)
                .filter(|(_, sums)| sums.1 > 0.0)
                .map(|(actual, sums)| (actual, sums.0 / sums.1))
        };
        let count = pairs().count() as f64;
        let mean = pairs().map(|pair| pair.0.sum).sum::<f64>() / count;
        let predicted_mean = pairs().map(|pair| pair.1).sum::<f64>() / count;
        let scatter: f64 = pairs().map(|pair| (pair.1 - predicted_mean).powi(2)).sum();
        let product: f64 = pairs().map(|pair| (pair.0.sum - mean) * (pair.1 - predicted_mean)).sum();
        // One sample's worth of scatter keeps the slope finite where the trees barely split.
        let slope = (product / (scatter + 1.0)).max(0.0);
        let left = pairs().map(|pair| pair.0.squares).sum::<f64>() - count * mean * mean - 2.0 * slope * product
            + slope * slope * scatter;
        let total: f64 = pairs().map(|pair| (pair.0.sum - mean).powi(2)).sum();
        (count > 2.0).then(|| Calibration {
            r_squared: (slope * (2.0 * product - slope * scatter)).abs() / total.max(f64::MIN_POSITIVE),
            offset: mean - slope * predicted_mean,
            slope,
            variance: left / (count - 2.0),
        })
    }
}
