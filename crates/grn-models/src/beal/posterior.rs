//! q(A, B) q(C, D, noise) and the lower bound. Both follow in closed form from the rest of the posterior.

use std::f64::consts::TAU;

use faer::Mat;
use grn_core::FitError;
use grn_core::linalg::{row_dots, select_columns};
use statrs::function::gamma::ln_gamma;

use super::missing::Missing;
use super::regression::{Regression, Solution};
use super::relevance::{Relevance, Usage};
use super::states::States;
use super::steps::{Steps, Table};
use super::weights::Weights;

/// The Gamma prior of a gene's noise precision is worth two steps, with a twentieth of the gene's variance as noise.
pub const NOISE_SHAPE: f64 = 1.0;
pub const NOISE_RATE: f64 = 0.05;

/// What the iteration moves.
#[derive(Clone)]
pub struct Point {
    pub states: States,
    pub missing: Missing,
    /// Of [A B].
    pub dynamics: Relevance,
    /// Of [C D].
    pub emission: Relevance,
}

/// A point with the best parameters for it.
pub struct Posterior<'a> {
    pub steps: &'a Steps,
    pub point: Point,
    filled: Option<Table>,
    /// [A B].
    pub dynamics: Weights,
    /// [C D].
    pub emission: Weights,
    pub dynamics_usage: Usage,
    pub emission_usage: Usage,
    /// The expected noise precision of each gene.
    pub noise_precisions: Vec<f64>,
    /// The prior variance of each state at the start of a series.
    pub initial_variance: f64,
    /// The factor for each state that would raise the bound most.
    pub best_scales: Vec<f64>,
    /// The lower bound on the log density of the standardised data.
    pub bound: f64,
}

impl<'a> Posterior<'a> {
    pub fn new(steps: &'a Steps, point: Point) -> Result<Self, FitError> {
        let filled = point.missing.fill(steps);
        let table = filled.as_ref().unwrap_or(&steps.table);
        let states = &point.states;
        let later = select_columns(&states.means, &steps.later);
        let dynamics = solve_dynamics(steps, table, &point, &later)?;
        let emission = Regression {
            table,
            states: &later,
            state_covariance: &states.later,
            outputs: &table.outputs,
            output_squares: &table.output_squares,
            cross_covariance: None,
            outputs_by_inputs: table.products.as_ref().map(|products| &products.outputs_by_inputs),
        }
        .solve(&point.emission.precisions)?;

        let (k, genes, count) = (later.nrows() as f64, steps.genes() as f64, steps.count() as f64);
        let shape = noise_shape(steps);
        let rates = || emission.residuals.iter().map(|residual| NOISE_RATE + 0.5 * residual);
        let constant = ln_gamma(shape) - ln_gamma(NOISE_SHAPE) + NOISE_SHAPE * NOISE_RATE.ln() - 0.5 * count * TAU.ln();
        let of_outputs = genes * (constant - 0.5 * emission.contraction) - shape * rates().map(f64::ln).sum::<f64>();
        let of_steps = -0.5 * (k * (count * TAU.ln() + dynamics.contraction) + dynamics.residuals.iter().sum::<f64>());

        // A state varies at least as much as the noise of one step.
        let initial_squares: Vec<f64> =
            states.initial_moment(steps).diagonal().column_vector().iter().copied().collect();
        let (starts, total) = (k * steps.series() as f64, initial_squares.iter().sum::<f64>());
        let initial_variance = (total / starts.max(1.0)).max(1.0);
        let of_starts = -0.5 * (starts * (TAU * initial_variance).ln() + total / initial_variance);
        let of_priors = point.emission.log_prior() + if k > 0.0 { point.dynamics.log_prior() } else { 0.0 };
        let bound = of_outputs + of_steps + of_starts + of_priors + states.entropy + point.missing.bound(steps);
        if !bound.is_finite() {
            return Err(FitError::Numerical("the lower bound is not finite".into()));
        }

        let best_scale =
            |(moves, start): (&f64, &f64)| (steps.samples.len() as f64 / (moves + start / initial_variance)).sqrt();
        let noise_precisions: Vec<f64> = rates().map(|rate| shape / rate).collect();
        Ok(Self {
            best_scales: dynamics.residuals.iter().zip(&initial_squares).map(best_scale).collect(),
            dynamics_usage: Usage::new(&dynamics.weights, &vec![1.0; later.nrows()]),
            emission_usage: Usage::new(&emission.weights, &noise_precisions),
            dynamics: dynamics.weights,
            emission: emission.weights,
            steps,
            point,
            filled,
            noise_precisions,
            initial_variance,
            bound,
        })
    }

    /// The number of hidden states.
    pub fn hidden(&self) -> usize {
        self.point.states.means.nrows()
    }

    /// The data, with the posterior of each missing value.
    pub fn table(&self) -> &Table {
        self.filled.as_ref().unwrap_or(&self.steps.table)
    }

    /// The expected noise variance of each gene.
    pub fn noise_variances(&self) -> Vec<f64> {
        let shape = noise_shape(self.steps);
        self.noise_precisions.iter().map(|precision| shape / (shape - 1.0) / precision).collect()
    }
}

/// The shape of the Gamma posterior of each noise precision.
pub fn noise_shape(steps: &Steps) -> f64 {
    NOISE_SHAPE + 0.5 * steps.count() as f64
}

fn solve_dynamics(steps: &Steps, table: &Table, point: &Point, later: &Mat<f64>) -> Result<Solution, FitError> {
    let (states, columns) = (&point.states, point.dynamics.precisions.len());
    if later.nrows() == 0 {
        let weights = Weights::Dual { left: Mat::new(), right: Mat::zeros(columns, 0), prior: vec![0.0; columns] };
        return Ok(Solution { weights, residuals: Vec::new(), contraction: 0.0 });
    }
    let mut squares = row_dots(later, later);
    squares.iter_mut().enumerate().for_each(|(state, sum)| *sum += states.later[(state, state)]);
    let regression = Regression {
        table,
        states: &select_columns(&states.means, &steps.earlier),
        state_covariance: &states.earlier,
        outputs: later,
        output_squares: &squares,
        cross_covariance: Some(&states.lag_one),
        outputs_by_inputs: None,
    };
    Ok(regression.solve(&point.dynamics.precisions)?)
}
