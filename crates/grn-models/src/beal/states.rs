//! q(x), the posterior of the hidden states.

use std::f64::consts::TAU;

use faer::Mat;
use grn_core::kalman::Chain;
use grn_core::linalg::{NotPositiveDefinite, add_product, product, sandwich, scale_rows, scaled_identity};

use super::posterior::Posterior;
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

    /// The best q(x) over the `kept` states, given the parameters and the missing values.
    pub fn infer(steps: &Steps, posterior: &Posterior<'_>, kept: &[usize]) -> Result<Self, NotPositiveDefinite> {
        Ok(Self::with_variances(steps, posterior, kept)?.0)
    }

    /// As [`Self::infer`], with the variance beside each mean.
    ///
    /// It is the Kalman smoother at the mean parameters, where their uncertainty acts as a further observation.
    pub fn with_variances(
        steps: &Steps,
        posterior: &Posterior<'_>,
        kept: &[usize],
    ) -> Result<(Self, Mat<f64>), NotPositiveDefinite> {
        let (all, k, columns) = (posterior.hidden(), kept.len(), steps.samples.len());
        let mut states = Self::independent(steps, Mat::zeros(k, columns), 1.0);
        let mut variances = Mat::zeros(k, columns);
        if k == 0 {
            return Ok((states, variances));
        }
        let (table, dynamics, emission) = (posterior.table(), &posterior.dynamics, &posterior.emission);
        let of_kept = |matrix: &Mat<f64>| Mat::from_fn(matrix.nrows(), k, |row, state| matrix[(row, kept[state])]);
        let square = |matrix: &Mat<f64>| Mat::from_fn(k, k, |row, state| matrix[(kept[row], state)]);
        let on_inputs = |matrix: &Mat<f64>| product(matrix.get(all.., ..).transpose(), table.inputs.as_ref());

        // E[[C D]' R^-1 C], and E[[A B]' A] less the product of the means.
        let weighted = scale_rows(of_kept(&emission.columns(0..all)).as_ref(), &posterior.noise_precisions);
        let observed = emission.transposed_times(weighted.as_ref())
            + of_kept(&emission.covariance_with_states(all)) * steps.genes() as f64;
        let doubt = of_kept(&dynamics.covariance_with_states(all)) * k as f64;
        let mean = of_kept(&dynamics.columns(0..dynamics.shape().1).transpose().to_owned());

        let mut from_outputs = -on_inputs(&observed);
        add_product(from_outputs.as_mut(), 1.0, weighted.transpose(), table.outputs.as_ref());
        let (from_doubt, feedback) = (on_inputs(&doubt), on_inputs(&mean));
        let (mut information, mut drift) = (Mat::zeros(k, columns), Mat::zeros(k, columns));
        for (step, (&earlier, &later)) in steps.earlier.iter().zip(&steps.later).enumerate() {
            for state in 0..k {
                information[(state, later)] += from_outputs[(state, step)];
                information[(state, earlier)] -= from_doubt[(state, step)];
                drift[(state, later)] = feedback[(state, step)];
            }
        }

        let (first, last, transition, noise) = (square(&doubt), square(&observed), square(&mean), Mat::identity(k, k));
        let middle = &first + &last;
        let chain = Chain { transition: transition.transpose(), noise: noise.as_ref() };
        let initial = scaled_identity(k, posterior.initial_variance);
        states.initial.fill(0.0);
        states.earlier.fill(0.0);
        states.later.fill(0.0);
        for batch in &steps.batches {
            let precisions =
                std::iter::once(&first).chain(std::iter::repeat_n(&middle, batch.times - 2)).chain([&last]);
            let forward = chain.forward(initial.as_ref(), precisions)?;
            let backward = forward.backward();
            let (span, series) = (batch.first..batch.first + batch.times * batch.series, batch.series as f64);
            let means = forward.filter(drift.get(.., span.clone()), information.get(.., span.clone()));
            states.means.get_mut(.., span.clone()).copy_from(backward.smooth(&means));
            for (offset, column) in span.enumerate() {
                let covariance = &backward.covariances[offset / batch.series];
                (0..k).for_each(|state| variances[(state, column)] = covariance[(state, state)]);
            }
            states.initial += &*backward.covariances[0] * series;
            for (time, lag_one) in backward.lag_one.iter().enumerate() {
                states.earlier += &*backward.covariances[time] * series;
                states.later += &*backward.covariances[time + 1] * series;
                states.lag_one += &**lag_one * series;
            }
            states.entropy += 0.5 * series * (k as f64 * posterior.initial_variance.ln() - forward.contraction());
        }
        Ok((states, variances))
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
