//! Puts each gene on a scale on which its noise is about even, and then in standard units.

use grn_core::Profiles;
use grn_core::stats::Scale;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::timeline::Timeline;

/// A Box-Cox transform of `value / unit + OFFSET`, followed by standardising.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Transform {
    pub power: f64,
    unit: f64,
    scale: Scale,
}

/// Keeps zeros, and the noise near them, finite.
const OFFSET: f64 = 0.05;
/// Stronger transforms would blow up the noise of genes that are nearly off.
const POWERS: [f64; 3] = [1.0, 0.75, 0.5];
/// Enough genes to choose one number from.
const SAMPLED_GENES: usize = 300;

impl Transform {
    /// One transform for each row, with one power for all. It is 1 if any value is negative.
    pub fn learn(rows: &Profiles, timeline: &Timeline) -> Vec<Self> {
        let is_positive = |row: &[f64]| !row.iter().any(|&value| value < 0.0);
        let power = if !rows.is_empty() && rows.rows().all(is_positive) { best_power(rows, timeline) } else { 1.0 };
        (0..rows.len()).into_par_iter().map(|row| Self::new(rows.row(row), power)).collect()
    }

    fn new(values: &[f64], power: f64) -> Self {
        let unit = if power == 1.0 { 1.0 } else { Scale::of(values).mean };
        let unscaled = Self { power, unit, scale: Scale { mean: 0.0, sd: 1.0 } };
        Self { scale: Scale::of(&values.iter().map(|&value| unscaled.apply(value)).collect::<Vec<_>>()), ..unscaled }
    }

    pub fn apply(&self, value: f64) -> f64 {
        if self.power == 1.0 || value.is_nan() {
            return self.scale.standardise(value);
        }
        // The other two `POWERS` come from square roots, which are several times quicker than `powf`.
        let root = self.base(value).sqrt();
        self.scale.standardise(if self.power == 0.5 { root } else { root * root.sqrt() })
    }

    pub fn invert(&self, standard: f64) -> f64 {
        let value = self.scale.restore(standard);
        if self.power == 1.0 { value } else { (value.max(0.0).powf(self.power.recip()) - OFFSET).max(0.0) * self.unit }
    }

    /// The log of the slope of `apply`.
    pub fn log_slope(&self, value: f64) -> f64 {
        let of_power = if self.power == 1.0 {
            0.0
        } else {
            (self.power / self.unit).ln() + (self.power - 1.0) * self.base(value).ln()
        };
        of_power - self.scale.sd.ln()
    }

    fn base(&self, value: f64) -> f64 {
        value.max(0.0) / self.unit + OFFSET
    }
}

/// The power under which the changes from step to step, and the steady states, are most like Gaussian noise.
fn best_power(rows: &Profiles, timeline: &Timeline) -> f64 {
    let likelihood = |power: f64| {
        let of_gene = |values: &[f64]| {
            let transform = Transform::new(values, power);
            let standard: Vec<f64> = timeline.samples.iter().map(|&sample| transform.apply(values[sample])).collect();
            let (mut count, mut squares, mut slopes) = (0.0, 1e-9, 0.0);
            for (row, &sample) in timeline.samples.iter().enumerate() {
                let change = standard[row] - timeline.steps[row].map_or(0.0, |_| standard[row - 1]);
                if !change.is_nan() {
                    (count, squares, slopes) =
                        (count + 1.0, squares + change * change, slopes + transform.log_slope(values[sample]));
                }
            }
            slopes - count / 2.0 * f64::ln(squares)
        };
        (rows.rows().step_by(rows.len().div_ceil(SAMPLED_GENES)).map(of_gene).sum::<f64>(), power)
    };
    let likelihoods: Vec<(f64, f64)> = POWERS.into_par_iter().map(likelihood).collect();
    likelihoods.into_iter().min_by(|a, b| b.0.total_cmp(&a.0)).map_or(1.0, |best| best.1)
}
