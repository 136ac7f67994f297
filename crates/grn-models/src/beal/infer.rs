//! The state step: the best q(x), given the parameters and the missing values.
//!
//! It is the Kalman smoother at the mean parameters, where their uncertainty acts as a further observation.

use std::iter::{once, repeat_n};

use faer::Mat;
use grn_core::kalman::Chain;
use grn_core::linalg::{NotPositiveDefinite, add_product, product, scale_rows, scaled_identity, select_columns};

use super::posterior::Posterior;
use super::states::States;
use super::steps::{Batch, Steps};

impl States {
    /// The best q(x) over the `kept` states.
    pub fn infer(steps: &Steps, posterior: &Posterior<'_>, kept: &[usize]) -> Result<Self, NotPositiveDefinite> {
        Ok(Self::with_variances(steps, posterior, kept)?.0)
    }

    /// As [`Self::infer`], with the variance beside each mean.
    pub fn with_variances(
        steps: &Steps,
        posterior: &Posterior<'_>,
        kept: &[usize],
    ) -> Result<(Self, Mat<f64>), NotPositiveDefinite> {
        let zeros = || Mat::zeros(kept.len(), steps.samples.len());
        let (mut states, mut variances) = (Self::independent(steps, zeros(), 1.0), zeros());
        if kept.is_empty() {
            return Ok((states, variances));
        }
        let smoother = Smoother::new(steps, posterior, kept);
        for sum in [&mut states.initial, &mut states.earlier, &mut states.later] {
            sum.fill(0.0);
        }
        for batch in &steps.batches {
            smoother.add_batch(batch, &mut states, &mut variances)?;
        }
        Ok((states, variances))
    }
}

/// The model of the kept states, in information form.
struct Smoother {
    /// E[A], transposed.
    transition: Mat<f64>,
    /// E[A' A] - E[A]' E[A]: the precision that doubt about A puts on a state that starts a step.
    doubt: Mat<f64>,
    /// E[C' R^-1 C]: the precision that the genes put on a state that ends a step.
    observed: Mat<f64>,
    /// For each time point, E[B] u of the step that leads to it.
    drift: Mat<f64>,
    /// For each time point, the linear term that goes with its precision.
    information: Mat<f64>,
    initial_variance: f64,
}

impl Smoother {
    fn new(steps: &Steps, posterior: &Posterior<'_>, kept: &[usize]) -> Self {
        let (all, k) = (posterior.hidden(), kept.len());
        let (table, dynamics, emission) = (posterior.table(), &posterior.dynamics, &posterior.emission);

        // Each of these three has a column for each kept state, and a row for each state and then each input.
        // E[A B]'
        let mean = select_columns(&dynamics.columns(0..dynamics.shape().1).transpose().to_owned(), kept);
        // E[[A B]' A] - E[A B]' E[A]
        let doubt = select_columns(&dynamics.covariance_with_states(all), kept) * k as f64;
        // E[[C D]' R^-1 C]
        let weighted =
            scale_rows(select_columns(&emission.columns(0..all), kept).as_ref(), &posterior.noise_precisions);
        let observed = emission.transposed_times(weighted.as_ref())
            + select_columns(&emission.covariance_with_states(all), kept) * steps.genes() as f64;
        let on_states = |matrix: &Mat<f64>| Mat::from_fn(k, k, |row, state| matrix[(kept[row], state)]);
        let on_inputs = |matrix: &Mat<f64>| product(matrix.get(all.., ..).transpose(), table.inputs.as_ref());

        // E[C' R^-1] y - E[C' R^-1 D] u
        let mut from_outputs = -on_inputs(&observed);
        add_product(from_outputs.as_mut(), 1.0, weighted.transpose(), table.outputs.as_ref());
        let (from_doubt, feedback) = (on_inputs(&doubt), on_inputs(&mean));
        let mut information = Mat::zeros(k, steps.samples.len());
        let mut drift = information.clone();
        for (step, (&earlier, &later)) in steps.earlier.iter().zip(&steps.later).enumerate() {
            for state in 0..k {
                information[(state, later)] += from_outputs[(state, step)];
                information[(state, earlier)] -= from_doubt[(state, step)];
                drift[(state, later)] = feedback[(state, step)];
            }
        }
        Self {
            transition: on_states(&mean),
            doubt: on_states(&doubt),
            observed: on_states(&observed),
            drift,
            information,
            initial_variance: posterior.initial_variance,
        }
    }

    /// Smooths series of one length, which share their covariances, and adds their moments to `states`.
    fn add_batch(
        &self,
        batch: &Batch,
        states: &mut States,
        variances: &mut Mat<f64>,
    ) -> Result<(), NotPositiveDefinite> {
        let k = self.transition.nrows();
        let (noise, initial) = (Mat::identity(k, k), scaled_identity(k, self.initial_variance));
        // The first time point only starts a step, and the last only ends one.
        let both = &self.doubt + &self.observed;
        let precisions = once(&self.doubt).chain(repeat_n(&both, batch.times - 2)).chain(once(&self.observed));
        let chain = Chain { transition: self.transition.transpose(), noise: noise.as_ref() };
        let forward = chain.forward(initial.as_ref(), precisions)?;
        let backward = forward.backward();

        let columns = batch.first..batch.first + batch.times * batch.series;
        let filtered = forward.filter(self.drift.get(.., columns.clone()), self.information.get(.., columns.clone()));
        states.means.get_mut(.., columns.clone()).copy_from(backward.smooth(&filtered));
        for (offset, column) in columns.enumerate() {
            let covariance = &backward.covariances[offset / batch.series];
            (0..k).for_each(|state| variances[(state, column)] = covariance[(state, state)]);
        }

        let series = batch.series as f64;
        states.initial += &*backward.covariances[0] * series;
        for (time, lag_one) in backward.lag_one.iter().enumerate() {
            states.earlier += &*backward.covariances[time] * series;
            states.later += &*backward.covariances[time + 1] * series;
            states.lag_one += &**lag_one * series;
        }
        states.entropy += 0.5 * series * (k as f64 * self.initial_variance.ln() - forward.contraction());
        Ok(())
    }
}
