//! How much genes are like independent ones. That decides how far a sparse regression can be trusted.

use std::ops::Range;

use grn_core::Profiles;
use rayon::prelude::*;

use super::levels::is_mostly_seen;

/// In a series, lags tell regulators from this many hidden causes, or from the one stimulus of each series.
const TOLERATED_CAUSES: usize = 5;
/// Unless those causes carry most of the data: independence without them counts at most this many times that with them.
const MOST_GAIN: f64 = 3.5;
/// The independence over which the sampler goes from its least weight to its most, in steady states and in series.
/// All these constants were chosen on the suites `real`, `dream4` and `simulated`.
const STEADY_RAMP: Range<f64> = 0.2..0.45;
const SERIES_RAMP: Range<f64> = 0.42..0.68;
const WEIGHTS: Range<f64> = 0.05..0.98;

#[derive(Clone, Copy)]
pub struct Independence {
    /// The participation ratio of the genes' correlations, over that of independent genes: from 0 to 1.
    pub overall: f64,
    /// How far that is along its ramp, from 0 to 1.
    trust: f64,
}

impl Independence {
    /// From the eigenvalues of the correlations of so many `genes`, largest first.
    pub fn new(squares: &[f64], genes: usize, freedom: f64, series: usize) -> Self {
        let without = |causes: usize| {
            let (rest, genes, freedom) =
                (&squares[causes..], (genes - causes) as f64, (freedom - causes as f64).max(1.0));
            let directions = rest.iter().sum::<f64>().powi(2) / rest.iter().map(|square| square * square).sum::<f64>();
            (directions * (1.0 + (genes - 1.0) / freedom) / genes).min(1.0)
        };
        let overall = without(0);
        let (independence, ramp) = if series > 0 {
            (without(TOLERATED_CAUSES.max(series).min(squares.len() / 2)).min(MOST_GAIN * overall), SERIES_RAMP)
        } else {
            (overall, STEADY_RAMP)
        };
        let place = along(ramp, independence);
        Self { overall, trust: place * place * (3.0 - 2.0 * place) }
    }

    /// The weight of the sampler's evidence. That of co-expression has the rest.
    ///
    /// Genes that most cells do not show look independent because they are noisy. Such regulators cannot tell a direct
    /// effect from an indirect one.
    pub fn sampler_weight(&self, genes: &Profiles) -> f64 {
        let mostly_seen = (0..genes.len()).into_par_iter().filter(|&gene| is_mostly_seen(genes.row(gene))).count();
        WEIGHTS.start + (WEIGHTS.end - WEIGHTS.start) * self.trust * mostly_seen as f64 / genes.len() as f64
    }
}

/// How far a value is along a ramp, from 0 to 1.
pub fn along(ramp: Range<f64>, value: f64) -> f64 {
    ((value - ramp.start) / (ramp.end - ramp.start)).clamp(0.0, 1.0)
}
