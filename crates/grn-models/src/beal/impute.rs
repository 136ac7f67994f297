//! Moves the posterior of the missing values.

use faer::{Mat, concat};
use grn_core::linalg::{scale_rows, select_columns};

use super::missing::Missing;
use super::posterior::Posterior;
use super::states::States;
use super::steps::{Gap, Steps};
use super::weights::Weights;

impl Missing {
    /// Moves all means at once. Each heads for its own optimum, and as the bound is quadratic in them, an exact line
    /// search keeps them from overshooting together.
    pub fn update(&self, steps: &Steps, posterior: &Posterior<'_>, states: &States) -> Self {
        if steps.gaps.is_empty() {
            return self.clone();
        }
        let variance = |gap: &Gap| {
            let column = gap.input.map(|(row, _)| posterior.hidden() + row);
            let as_input = column.map(|at| posterior.dynamics_usage.energy(at) + posterior.emission_usage.energy(at));
            (gap.output.map_or(1.0, |_| posterior.noise_precisions[gap.gene]) + as_input.unwrap_or(0.0)).recip()
        };
        let variances: Vec<f64> = steps.gaps.iter().map(variance).collect();
        let table = posterior.table();
        let slope = gradient(steps, posterior, &states.means, &table.inputs, &table.outputs, &self.means);
        let direction: Vec<f64> = slope.iter().zip(&variances).map(|(slope, variance)| slope * variance).collect();

        let zeros = |like: &Mat<f64>| Mat::zeros(like.nrows(), like.ncols());
        let (mut inputs, mut outputs) = (zeros(&table.inputs), zeros(&table.outputs));
        steps.fill(&direction, &mut inputs, &mut outputs);
        let curvature = gradient(steps, posterior, &zeros(&states.means), &inputs, &outputs, &direction);
        let along = |values: &[f64]| values.iter().zip(&direction).map(|(value, step)| value * step).sum::<f64>();
        let length = along(&slope) / along(&curvature).max(f64::MIN_POSITIVE);
        Self { means: self.means.iter().zip(&direction).map(|(mean, step)| mean - length * step).collect(), variances }
    }
}

/// The gradient of minus the bound in each gap's mean. It is linear in the last four arguments together.
fn gradient(
    steps: &Steps,
    posterior: &Posterior<'_>,
    states: &Mat<f64>,
    inputs: &Mat<f64>,
    outputs: &Mat<f64>,
    means: &[f64],
) -> Vec<f64> {
    let k = states.nrows();
    let equation = |weights: &Weights, states: &Mat<f64>, outputs: &Mat<f64>, precisions: &[f64]| {
        let design = concat![[states], [inputs]];
        let errors = scale_rows((outputs - weights.times(design.as_ref())).as_ref(), precisions);
        let doubt = weights.covariance_times(design.as_ref()) * precisions.len() as f64;
        (doubt - weights.transposed_times(errors.as_ref()), errors)
    };
    let (earlier, later) = (select_columns(states, &steps.earlier), select_columns(states, &steps.later));
    let (by_dynamics, _) = equation(&posterior.dynamics, &earlier, &later, &vec![1.0; k]);
    let (by_emission, errors) = equation(&posterior.emission, &later, outputs, &posterior.noise_precisions);
    let slope = |(gap, &mean): (&Gap, &f64)| {
        let as_input = gap.input.map(|(row, step)| by_dynamics[(k + row, step)] + by_emission[(k + row, step)]);
        gap.output.map_or(mean, |step| errors[(gap.gene, step)]) + as_input.unwrap_or(0.0)
    };
    steps.gaps.iter().zip(means).map(slope).collect()
}
