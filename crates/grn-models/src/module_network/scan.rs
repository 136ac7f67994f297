//! Scores every threshold of a regulator in one pass. This is where the time goes.

use grn_core::Condition;
use grn_core::simd::{self, fast_ln};
use grn_core::stats::Scale;

use super::candidates::Candidates;
use super::leaf::{Moments, NormalGamma};

/// Cuts are scored in whole SIMD registers, a few past the last, which spares a slow scalar tail.
const PADDING: usize = 8;

/// What a tree is fitted to: a module reduced to moments for each sample.
pub struct Evidence {
    pub prior: NormalGamma,
    pub by_sample: Vec<Moments>,
    /// If every sample has the same number of values: the terms of L for 0, 1, 2... samples.
    terms: Option<Terms>,
}

#[derive(Default)]
struct Terms {
    constant: Vec<f64>,
    shape: Vec<f64>,
    half_over_weight: Vec<f64>,
}

/// A condition, and the gain of the split that it completes.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub condition: Condition,
    pub gain: f64,
}

/// The samples of one node, some of which may already be covered by other conditions.
pub struct Node<'a> {
    pub candidates: &'a Candidates,
    pub samples: &'a [usize],
    evidence: &'a Evidence,
    min_leaf: usize,
    total: Moments,
    score: f64,
    /// The terms of L for the side that has all but 0, 1, 2... samples.
    other_terms: Terms,
    covered: (usize, Moments),
    /// By sample: S, Q and 1 for one that is in the node and not covered, else zeros.
    open: Vec<(f64, f64, usize)>,
    /// Along a regulator's order, for the open samples: the running S and Q, the regulator's value, and a cut's score.
    sums: Vec<f64>,
    squares: Vec<f64>,
    values: Vec<f64>,
    scores: Vec<f64>,
}

impl Evidence {
    /// The module's level in each sample, centred and of unit length.
    pub fn unit_profile(&self) -> Vec<f64> {
        let levels: Vec<f64> = (0..self.by_sample.len()).map(|sample| self.level(sample)).collect();
        let scale = Scale::of(&levels);
        levels.iter().map(|&level| scale.standardise(level) / (levels.len() as f64).sqrt()).collect()
    }

    /// The module's mean level in a sample.
    pub fn level(&self, sample: usize) -> f64 {
        self.by_sample[sample].sum / self.by_sample[sample].count.max(1.0)
    }

    /// The prior's mean must be zero, as it is for standardised values.
    pub fn new(prior: NormalGamma, by_sample: Vec<Moments>) -> Self {
        let each = by_sample[0].count;
        let terms = by_sample.iter().all(|sample| sample.count == each).then(|| {
            let counts = || (0..=by_sample.len() + PADDING).map(|samples| samples as f64 * each);
            Terms {
                constant: counts().map(|count| prior.score_of_count(count)).collect(),
                shape: counts().map(|count| prior.shape + count / 2.0).collect(),
                half_over_weight: counts().map(|count| 0.5 / (prior.weight + count)).collect(),
            }
        });
        Self { prior, by_sample, terms }
    }
}

impl<'a> Node<'a> {
    pub fn new(candidates: &'a Candidates, evidence: &'a Evidence, samples: &'a [usize], min_leaf: usize) -> Self {
        let total = Moments::over(&evidence.by_sample, samples);
        let reversed = |terms: &[f64]| terms[..=samples.len()].iter().rev().copied().chain([0.0; PADDING]).collect();
        let other_terms = evidence.terms.as_ref().map_or_else(Terms::default, |terms| Terms {
            constant: reversed(&terms.constant),
            shape: reversed(&terms.shape),
            half_over_weight: reversed(&terms.half_over_weight),
        });
        let buffer = || vec![0.0; samples.len() + 1 + PADDING];
        let mut node = Self {
            candidates,
            samples,
            evidence,
            min_leaf,
            total,
            score: evidence.prior.score(total),
            other_terms,
            covered: Default::default(),
            open: vec![Default::default(); candidates.samples],
            sums: buffer(),
            squares: buffer(),
            values: buffer(),
            scores: buffer(),
        };
        node.cover(&[]);
        node
    }

    /// Sets the conditions that further rays are added to.
    pub fn cover(&mut self, conditions: &[Condition]) {
        for &sample in self.samples {
            self.open[sample].2 = 1;
        }
        for condition in conditions {
            let values = &self.candidates.rows[condition.regulator].values;
            self.samples
                .iter()
                .for_each(|&sample| self.open[sample].2 &= usize::from(!condition.holds(values[sample])));
        }
        let (mut count, mut open) = (0, Moments::default());
        for &sample in self.samples {
            let (moments, is_open) = (self.evidence.by_sample[sample], self.open[sample].2);
            let kept = Moments {
                count: moments.count * is_open as f64,
                sum: moments.sum * is_open as f64,
                squares: moments.squares * is_open as f64,
            };
            self.open[sample] = (kept.sum, kept.squares, is_open);
            (count, open) = (count + is_open, open + kept);
        }
        self.covered = (self.samples.len() - count, self.total - open);
    }

    /// The regulator's best ray above a threshold, and its best below one.
    pub fn rays(&mut self, regulator: usize) -> [Option<Ray>; 2] {
        simd::dispatch(
            #[inline(always)]
            || {
                self.accumulate(regulator);
                // The open samples below a cut stand alone against a ray above it, and join the covered ones in a ray below.
                let above = self.best_cut(regulator, Default::default());
                let below = if self.covered.0 == 0 { above } else { self.best_cut(regulator, self.covered) };
                let ray = |above: bool| {
                    move |(threshold, gain)| Ray { condition: Condition { regulator, above, threshold }, gain }
                };
                [above.map(ray(true)), below.map(ray(false))]
            },
        )
    }

    #[inline(always)]
    fn accumulate(&mut self, regulator: usize) {
        let regulator = &self.candidates.rows[regulator];
        let slots = self.sums.len();
        let (sums, all_squares, values) =
            (&mut self.sums[..slots], &mut self.squares[..slots], &mut self.values[..slots]);
        let (open, by_sample) = (&self.open[..], &regulator.values[..self.open.len()]);
        let (mut sum, mut squares, mut next) = (0.0, 0.0, 0);
        // No branch: a sample that is not open adds zeros, and its slot is written again.
        for &sample in &regulator.order {
            let (own_sum, own_squares, step) = open[sample as usize];
            (sum, squares) = (sum + own_sum, squares + own_squares);
            (sums[next], all_squares[next], values[next]) = (sum, squares, by_sample[sample as usize]);
            next += step;
        }
    }

    /// The threshold and gain of the best cut, where one side is `base` and the open samples below the cut.
    #[inline(always)]
    fn best_cut(&mut self, regulator: usize, base: (usize, Moments)) -> Option<(f64, f64)> {
        let open = self.samples.len() - self.covered.0;
        // Cut i has i + 1 open samples below it.
        let start = self.min_leaf.saturating_sub(base.0).max(1) - 1;
        let end = open.checked_sub(1)?.min(self.samples.len().checked_sub(self.min_leaf + base.0)?);
        if start >= end {
            return None;
        }
        match &self.evidence.terms {
            Some(terms) => self.score_cuts(terms, base, start, (end - start).next_multiple_of(PADDING)),
            None => self.score_uneven_cuts(regulator, base.1, end),
        }
        let cut = start + simd::position_of_max(&self.scores[start..end])?;
        Some((self.values[cut].midpoint(self.values[cut + 1]), self.scores[cut] - self.score))
    }

    #[inline(always)]
    fn score_cuts(&mut self, terms: &Terms, base: (usize, Moments), start: usize, cuts: usize) {
        let size = base.0 + start + 1;
        let (constant, other_constant) = (&terms.constant[size..][..cuts], &self.other_terms.constant[size..][..cuts]);
        let (shape, other_shape) = (&terms.shape[size..][..cuts], &self.other_terms.shape[size..][..cuts]);
        let (shrink, other_shrink) =
            (&terms.half_over_weight[size..][..cuts], &self.other_terms.half_over_weight[size..][..cuts]);
        let (sums, all_squares) = (&self.sums[start..][..cuts], &self.squares[start..][..cuts]);
        let (values, next_values) = (&self.values[start..][..cuts], &self.values[start + 1..][..cuts]);
        let (scores, rate, total) = (&mut self.scores[start..][..cuts], self.evidence.prior.rate, self.total);
        for i in 0..cuts {
            let (sum, squares) = (base.1.sum + sums[i], base.1.squares + all_squares[i]);
            let (other_sum, other_squares) = (total.sum - sum, total.squares - squares);
            let score = constant[i] - shape[i] * fast_ln(rate + 0.5 * squares - sum * sum * shrink[i]);
            let other = other_constant[i]
                - other_shape[i] * fast_ln(rate + 0.5 * other_squares - other_sum * other_sum * other_shrink[i]);
            scores[i] = if values[i] < next_values[i] { score + other } else { f64::NEG_INFINITY };
        }
    }

    /// For the pooled score with missing values, where the number of values is no function of the number of samples.
    fn score_uneven_cuts(&mut self, regulator: usize, mut side: Moments, cuts: usize) {
        let Evidence { prior, by_sample, .. } = self.evidence;
        let order = self.candidates.rows[regulator].order.iter().map(|&sample| sample as usize);
        for (cut, sample) in order.filter(|&sample| self.open[sample].2 == 1).take(cuts).enumerate() {
            side = side + by_sample[sample];
            let splits = self.values[cut] < self.values[cut + 1];
            self.scores[cut] =
                if splits { prior.score(side) + prior.score(self.total - side) } else { f64::NEG_INFINITY };
        }
    }
}
