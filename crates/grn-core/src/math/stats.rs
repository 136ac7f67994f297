//! Summary statistics and tests. Missing values are skipped.

use serde::{Deserialize, Serialize};

/// The mean and standard deviation of a row, which map it to standard units and back.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    /// The mean.
    pub mean: f64,
    /// The root mean square about the mean; 1 for a row that does not vary.
    pub sd: f64,
}

impl Scale {
    /// The scale of the values that are present.
    pub fn of(values: &[f64]) -> Self {
        let present = || values.iter().filter(|value| !value.is_nan());
        let count = present().count().max(1) as f64;
        let mean = present().sum::<f64>() / count;
        let sd = (present().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
        Self { mean, sd: if varies(values) { sd } else { 1.0 } }
    }

    /// From the data's units to standard units.
    #[inline]
    pub fn standardise(&self, value: f64) -> f64 {
        (value - self.mean) / self.sd
    }

    /// The same, with 0 for a missing value.
    #[inline]
    pub fn standardise_or_zero(&self, value: f64) -> f64 {
        if value.is_nan() { 0.0 } else { self.standardise(value) }
    }

    /// From standard units to the data's.
    #[inline]
    pub fn restore(&self, value: f64) -> f64 {
        self.mean + self.sd * value
    }
}

/// Whether the values differ by more than rounding.
pub fn varies(values: &[f64]) -> bool {
    let Some(first) = values.iter().find(|value| !value.is_nan()) else { return false };
    values.iter().any(|value| (value - first).abs() > 1e-12 * value.abs().max(first.abs()) + 1e-100)
}

/// The lowest and the highest value, unless none is present.
///
/// ```
/// assert_eq!(grn_core::stats::range([2.0, f64::NAN, -1.0]), Some((-1.0, 2.0)));
/// ```
pub fn range(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
    Some(values.into_iter().fold((f64::INFINITY, f64::NEG_INFINITY), widen)).filter(|(low, high)| low <= high)
}

/// At most `most` of the items, evenly spread.
pub fn thinned<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    (0..items.len().min(most)).map(|index| items[index * items.len() / items.len().min(most)]).collect()
}

/// The median, or NaN if no value is present.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut present: Vec<f64> = values.into_iter().filter(|value| !value.is_nan()).collect();
    let count = present.len();
    if count == 0 {
        return f64::NAN;
    }
    let (below, &mut middle, _) = present.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 { middle } else { middle.midpoint(below.iter().copied().fold(f64::NEG_INFINITY, f64::max)) }
}

/// The mean cube of the standardised values: above 0 where the upper tail is the longer.
pub fn skewness(values: &[f64]) -> f64 {
    let (scale, present) = (Scale::of(values), || values.iter().filter(|value| !value.is_nan()));
    present().map(|&value| scale.standardise(value).powi(3)).sum::<f64>() / present().count().max(1) as f64
}

/// The rank of each value, from 1 for the lowest. Ties share their mean rank, and a missing value stays missing.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).filter(|&index| !values[index].is_nan()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below) = (vec![f64::NAN; values.len()], 0);
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        tied.iter().for_each(|&index| ranks[index] = below as f64 + (tied.len() + 1) as f64 / 2.0);
        below += tied.len();
    }
    ranks
}

/// The mean of some values and their sample standard deviation, which one value does not have.
pub fn mean_and_sd(values: &[f64]) -> (f64, Option<f64>) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let scatter: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (values.len() > 1).then(|| (scatter / (values.len() - 1) as f64).sqrt()))
}

/// The log density of a normal distribution at a distance `error` from its mean.
pub fn normal_log_density(error: f64, variance: f64) -> f64 {
    -0.5 * ((std::f64::consts::TAU * variance).ln() + error * error / variance)
}

/// The chance that a standard normal value is further from zero than `z`.
pub fn two_sided_p(z: f64) -> f64 {
    statrs::function::erf::erfc(z.abs() / std::f64::consts::SQRT_2)
}

/// The |z| whose [`two_sided_p`] is `p`.
pub fn two_sided_z(p: f64) -> f64 {
    std::f64::consts::SQRT_2 * statrs::function::erf::erfc_inv(p)
}

/// Benjamini and Hochberg's q for the smallest p-values of `tests` tests, given in ascending order.
/// If some are left out, q can only be too large.
///
/// ```
/// assert_eq!(grn_core::stats::false_discovery_q(vec![0.01, 0.2, 0.25, 0.5], 4), [0.04, 1.0 / 3.0, 1.0 / 3.0, 0.5]);
/// ```
pub fn false_discovery_q(mut ascending: Vec<f64>, tests: usize) -> Vec<f64> {
    let mut least = 1.0_f64;
    for (index, value) in ascending.iter_mut().enumerate().rev() {
        least = least.min(*value * tests as f64 / (index + 1) as f64);
        *value = least;
    }
    ascending
}
