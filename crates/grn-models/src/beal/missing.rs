//! The posterior of the missing values: a Gaussian of its own for each.

use std::f64::consts::TAU;

use faer::{Mat, concat};
use grn_core::linalg::{scale_rows, select_columns};
use grn_core::stats::normal_log_density;

use super::posterior::Posterior;
use super::states::States;
use super::steps::{Gap, Steps, Table};
use super::weights::Weights;

/// A mean and a variance for each gap. One at the start of a series is no step's output, and has the prior N(0, 1).
#[derive(Clone)]
pub struct Missing {
    pub means: Vec<f64>,
    pub variances: Vec<f64>,
}

impl Missing {
    /// Each value near its gene's mean.
    pub fn initial(steps: &Steps) -> Self {
        Self { means: vec![0.0; steps.gaps.len()], variances: vec![0.1; steps.gaps.len()] }
    }

    /// The table with its gaps filled, if it has any.
    pub fn fill(&self, steps: &Steps) -> Option<Table> {
        if steps.gaps.is_empty() {
            return None;
        }
        let (mut inputs, mut outputs) = (steps.table.inputs.clone(), steps.table.outputs.clone());
        steps.fill(&self.means, &mut inputs, &mut outputs);
        let mut table = Table::new(inputs, outputs);
        for (gap, variance) in steps.gaps.iter().zip(&self.variances) {
            gap.input.inspect(|&(row, _)| table.input_variances[row] += variance);
            gap.output.inspect(|_| table.output_squares[gap.gene] += variance);
        }
        Some(table)
    }

    /// The entropy, and the expected log prior of the gaps that have one.
    pub fn bound(&self, steps: &Steps) -> f64 {
        let term = |(gap, (&mean, variance)): (&Gap, (&f64, &f64))| {
            let prior = if gap.output.is_none() { normal_log_density(mean, 1.0) - 0.5 * variance } else { 0.0 };
            prior + 0.5 * (1.0 + (TAU * variance).ln())
        };
        steps.gaps.iter().zip(self.means.iter().zip(&self.variances)).map(term).sum()
    }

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
