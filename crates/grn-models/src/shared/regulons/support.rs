//! How well the data support a prior: whether they find its held-out edges better than counting targets does.

use grn_core::Table;
use grn_core::stats::{false_discovery_q, ranks, two_sided_p};
use grn_core::text::count;
use rayon::prelude::*;

use super::calibration::{Calibration, TestPair, TestPairs};
use super::clues::Clues;
use super::examples::Examples;

/// A supported prior is found this many times as well as by counting. Priors of the wrong tissue reached 1.1.
const LEAST_GAIN: f64 = 1.2;
/// So that a small prior is not supported by luck, the gain is also this many standard errors, or some regulator has this q.
const LEAST_Z: f64 = 3.0;
const CLEAR_Q: f64 = 0.005;
/// The false discovery rate among the regulators that are called supported.
const REGULATOR_FDR: f64 = 0.05;
/// Two targets that go together each find the other, which doubles the variance of a cross-validated statistic.
const VARIANCE_INFLATION: f64 = 2.0;

pub struct Support {
    /// The average precision of the held-out prior edges, and that of ranking regulators by their numbers of targets.
    precision: f64,
    by_counting: f64,
    pub is_supported: bool,
    /// Best first.
    regulators: Vec<Regulator>,
}

struct Regulator {
    place: usize,
    targets: usize,
    precision: f64,
    by_counting: f64,
    auroc: f64,
    z: f64,
    p: f64,
    q: f64,
}

impl Support {
    pub fn new(pairs: &TestPairs, calibration: &Calibration, examples: &Examples, clues: &Clues) -> Self {
        let is_example = |pair: &&TestPair| examples.is_narrow || !examples.known[pair.target].is_empty();
        let precision_by = |score: &dyn Fn(&TestPair) -> f64| {
            average_precision(
                pairs.0.iter().filter(is_example).map(|pair| (score(pair), pair.is_known, pair.weight)).collect(),
            )
        };
        let precision = precision_by(&|pair| calibration.log_odds(&clues.of(pair.target, pair.place)));
        let by_share = precision_by(&|pair| examples.share(pair.place));
        let by_counting = by_share.max(precision_by(&|pair| expected(pair.target, pair.place, examples, clues)));

        let is_testable = |place: &usize| (1..examples.genes.len()).contains(&examples.counts[*place]);
        let places = (0..examples.counts.len()).into_par_iter().filter(is_testable);
        let mut regulators: Vec<Regulator> = places.map(|place| Regulator::test(place, examples, clues)).collect();
        regulators.sort_by(|a, b| b.z.total_cmp(&a.z));
        let qs = false_discovery_q(regulators.iter().map(|regulator| regulator.p).collect(), regulators.len());
        regulators.iter_mut().zip(qs).for_each(|(regulator, q)| regulator.q = q);

        // Average precision is a mean over the edges, each of which adds between 0 and 1.
        let tested = pairs.0.iter().filter(|pair| pair.is_known).count();
        let error = (VARIANCE_INFLATION * precision / tested.max(1) as f64).sqrt();
        let is_clear =
            precision - by_counting > LEAST_Z * error || regulators.iter().any(|regulator| regulator.q < CLEAR_Q);
        let is_supported = precision >= LEAST_GAIN * by_counting && is_clear;
        Self { precision, by_counting, is_supported, regulators }
    }

    /// The verdict in words.
    pub fn describe(&self) -> String {
        let verdict = if self.is_supported { "supported" } else { "unsupported" };
        format!(
            "The prior is {verdict} by these data: its held-out edges are found with an average precision of {:.3}, and with \
             {:.3} by counting targets alone. The data support {} of its {}; see support.tsv.",
            self.precision,
            self.by_counting,
            self.regulators.iter().filter(|regulator| regulator.q <= REGULATOR_FDR).count(),
            count(self.regulators.len(), "regulator")
        )
    }

    pub(super) fn table<'a>(&self, name: impl Fn(usize) -> &'a str, new_targets: &[usize]) -> Table {
        let rows = || self.regulators.iter();
        Table::new("support")
            .text("regulator", rows().map(|row| name(row.place)))
            .numbers("known_targets", rows().map(|row| row.targets as f64))
            .numbers("new_targets", rows().map(|row| new_targets[row.place] as f64))
            .numbers("average_precision", rows().map(|row| row.precision))
            .numbers("by_counting", rows().map(|row| row.by_counting))
            .numbers("auroc", rows().map(|row| row.auroc))
            .numbers("p", rows().map(|row| row.p))
            .numbers("q", rows().map(|row| row.q))
            .text("supported", rows().map(|row| row.q <= REGULATOR_FDR))
    }
}

/// A pair's score if all regulators had the same taste. Well-studied genes have many regulators in any prior, of any
/// tissue, and they are co-expressed too.
fn expected(target: usize, place: usize, examples: &Examples, clues: &Clues) -> f64 {
    let usual_total = examples.edges as f64 / examples.genes.len() as f64;
    examples.share(place) * if examples.is_narrow { 1.0 } else { clues.total_score(target) / usual_total }
}

impl Regulator {
    /// Mann and Whitney's test, one-sided, that its targets score above the other examples.
    fn test(place: usize, examples: &Examples, clues: &Clues) -> Self {
        let own_score = |&gene: &usize| clues.score(gene, place) - expected(gene, place, examples, clues);
        let ranks = ranks(&examples.genes.iter().map(own_score).collect::<Vec<_>>());
        let is_known: Vec<bool> = examples.genes.iter().map(|&gene| examples.is_known(gene, place)).collect();
        let (targets, all) = (examples.counts[place] as f64, ranks.len() as f64);
        let rank_sum: f64 = ranks.iter().zip(&is_known).filter(|(_, is_known)| **is_known).map(|(rank, _)| rank).sum();
        let auroc = (rank_sum / targets - (targets + 1.0) / 2.0) / (all - targets);
        let z = (auroc - 0.5) / (VARIANCE_INFLATION * (all + 1.0) / (12.0 * targets * (all - targets))).sqrt();
        Self {
            place,
            targets: examples.counts[place],
            precision: average_precision(
                ranks.into_iter().zip(is_known).map(|(rank, is_known)| (rank, is_known, 1.0)).collect(),
            ),
            by_counting: targets / all,
            auroc,
            z,
            p: if z > 0.0 { two_sided_p(z) / 2.0 } else { 1.0 - two_sided_p(z) / 2.0 },
            q: 1.0,
        }
    }
}

/// Of (score, whether it is true, the number of pairs that it stands for). Ties enter together.
pub(super) fn average_precision(mut pairs: Vec<(f64, bool, f64)>) -> f64 {
    pairs.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let (mut seen, mut found, mut area) = (0.0, 0.0, 0.0);
    for tied in pairs.chunk_by(|a, b| a.0 == b.0) {
        let hits: f64 = tied.iter().filter(|pair| pair.1).map(|pair| pair.2).sum();
        seen += tied.iter().map(|pair| pair.2).sum::<f64>();
        found += hits;
        area += hits * found / seen;
    }
    area / f64::max(found, 1.0)
}
