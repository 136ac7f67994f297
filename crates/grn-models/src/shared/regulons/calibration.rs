//! From the clues about a pair to the odds that a prior like this one would list it.

use grn_core::simd::dot;
use grn_core::stats::median;
use grn_core::{FitError, Run};
use rand::RngExt;
use rayon::prelude::*;

use super::clues::{CLUES, Clues, LOG_SHARE};
use super::examples::Examples;
use super::logistic::{self, Case};
use crate::shared::probable::bounded_log_odds;

/// Every known edge is tested, and every pair that scores above this. Of the many others, a sample stands for all.
const PLAUSIBLE: f64 = 0.1;
const SAMPLED_PAIRS: f64 = 50_000.0;
/// A prior may well know only half of a regulon. So the best genes outside it, as many as it has, count this much as
/// evidence against an edge.
const SUSPECT: f64 = 0.25;
/// Before the data, an edge is as likely as its regulator's share of targets: only the log of that share counts.
const COUNTING: [f64; CLUES] = [0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
/// The regulator at this quantile of size shows how many targets any regulator gets by mistake.
const SMALL: f64 = 0.1;

/// Pairs with the number of pairs that each stands for.
pub struct TestPairs(pub Vec<TestPair>);

pub struct TestPair {
    pub target: usize,
    pub place: usize,
    pub is_known: bool,
    pub weight: f64,
}

impl TestPairs {
    pub fn draw(examples: &Examples, clues: &Clues, run: &Run) -> Self {
        let (genes, regulators) = (examples.known.len(), examples.counts.len());
        let rate = (SAMPLED_PAIRS / (examples.genes.len() * examples.regulators_with_targets()) as f64).min(1.0);
        let suspect_from: Vec<f64> =
            (0..regulators).into_par_iter().map(|place| least_suspect(place, examples, clues)).collect();
        let (mut stream, mut pairs) = (run.stream("test pairs", 0), Vec::new());
        for target in 0..genes {
            for place in (0..regulators).filter(|&place| clues.can_test(target, place)) {
                let (is_known, score) = (examples.is_known(target, place), clues.score(target, place));
                let weight = match (examples.known[target].is_empty(), score >= suspect_from[place]) {
                    (false, _) => 1.0,
                    (true, false) => examples.weight_of_others,
                    (true, true) => SUSPECT * examples.weight_of_others,
                };
                let chance = if is_known || score > PLAUSIBLE { 1.0 } else { rate * weight };
                if stream.random_bool(chance) {
                    pairs.push(TestPair { target, place, is_known, weight: weight / chance });
                }
            }
        }
        Self(pairs)
    }
}

/// The score from which a gene without a known regulator is suspected of being a target that the prior lacks.
fn least_suspect(place: usize, examples: &Examples, clues: &Clues) -> f64 {
    let others = (0..examples.known.len()).filter(|&gene| examples.known[gene].is_empty());
    let mut scores: Vec<f64> = others.map(|gene| clues.score(gene, place)).collect();
    // A narrow prior is tested on those genes, and must not be flattered.
    match examples.counts[place].min(scores.len()).checked_sub(1).filter(|_| !examples.is_narrow) {
        Some(rank) => *scores.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1,
        None => f64::INFINITY,
    }
}

pub struct Calibration {
    coefficients: [f64; CLUES],
    /// What a regulator without a known target loses in log odds, where there are more of those than of the others.
    pub of_unknown: f64,
    /// For each regulator, the log odds that a gene which is not its target is listed as one.
    pub by_mistake: Vec<f64>,
}

impl Calibration {
    pub fn learn(pairs: &TestPairs, examples: &Examples, clues: &Clues) -> Result<Self, FitError> {
        let case = |pair: &TestPair| Case {
            clues: clues.of(pair.target, pair.place),
            is_true: pair.is_known,
            weight: pair.weight,
        };
        let mut cases: Vec<Case<CLUES>> = pairs.0.iter().map(case).collect();
        let mut coefficients = logistic::fit(&cases, COUNTING)?;
        // Among regulators of one size, a share that is low without the cluster shows that the cluster has targets.
        if coefficients[LOG_SHARE] < 0.0 {
            cases.iter_mut().for_each(|case| case.clues[LOG_SHARE] = 0.0);
            coefficients = logistic::fit(&cases, [0.0; CLUES])?;
        }
        let (all, known) = (examples.counts.len(), examples.regulators_with_targets().max(1));
        let of_unknown = (all.saturating_sub(known) as f64 / known as f64).max(1.0).ln();
        Ok(Self { coefficients, of_unknown, by_mistake: mistakes(examples) })
    }

    #[inline]
    pub fn log_odds(&self, clues: &[f64; CLUES]) -> f64 {
        dot(clues, &self.coefficients)
    }
}

/// False edges that fall on all regulators alike make the small ones nearly as large as the typical one, and then what a
/// hub has beyond that is true. Where sizes differ widely, false edges are taken to grow with a regulator's size.
fn mistakes(examples: &Examples) -> Vec<f64> {
    let mut sizes: Vec<usize> = examples.counts.iter().copied().filter(|&count| count > 0).collect();
    sizes.sort_unstable();
    let small = sizes.get((SMALL * sizes.len() as f64) as usize).map_or(1.0, |&size| size as f64);
    let growth = 1.0 - small / median(sizes.iter().map(|&size| size as f64)).max(small);
    let log_odds = |&count: &usize| {
        let size = count.max(1) as f64;
        bounded_log_odds((small + growth * (size - small)).min(size) / examples.genes.len() as f64)
    };
    examples.counts.iter().map(log_odds).collect()
}
