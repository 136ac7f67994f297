//! q(x), the posterior of the hidden states.

use std::f64::consts::TAU;

use faer::Mat;
use grn_core::linalg::{add_product, product, sandwich, scaled_identity};

use super::steps::Steps;

/// The moments of the states. Covariances are summed over steps.
#[derive(Clone)]
pub struct States {
    /// States x columns.
    pub means: Mat<f64>,
    /// Of the state at the start of a series, summed over series.
    pub initial: Mat<f64>,
    /// Of the state at the beginning of a step.
    pub earlier: Mat<f64>,
    /// Of the state at its end.
    pub later: Mat<f64>,
    /// Of the later state with the earlier.
    pub lag_one: Mat<f64>,
    pub entropy: f64,
}

impl States {
    /// States that are independent, with one variance.
    pub fn independent(steps: &Steps, means: Mat<f64>, variance: f64) -> Self {
        let (k, columns) = means.shape();
        let sum = scaled_identity(k, variance * steps.count() as f64);
        Self {
            means,
            initial: scaled_identity(k, variance * steps.series() as f64),
            earlier: sum.clone(),
            later: sum,
            lag_one: Mat::zeros(k, k),
            entropy: 0.5 * (k * columns) as f64 * (1.0 + (TAU * variance).ln()),
        }
    }

    /// The sum of E\[x x'\] over the starts of the series.
    pub fn initial_moment(&self, steps: &Steps) -> Mat<f64> {
        let mut sum = self.initial.clone();
        for starts in steps.batches.iter().map(|batch| self.means.subcols(batch.first, batch.series)) {
            add_product(sum.as_mut(), 1.0, starts, starts.transpose());
        }
        sum
    }

    /// The posterior of `basis * x`.
    pub fn transform(&self, basis: &Mat<f64>) -> Self {
        let [initial, earlier, later, lag_one] = [&self.initial, &self.earlier, &self.later, &self.lag_one]
            .map(|sum| sandwich(basis.as_ref(), sum.as_ref()));
        let stretch = if basis.nrows() == 0 { 0.0 } else { basis.determinant().abs().ln() };
        let entropy = self.entropy + self.means.ncols() as f64 * stretch;
        Self { means: product(basis.as_ref(), self.means.as_ref()), initial, earlier, later, lag_one, entropy }
    }
}
