//! The posterior of the missing values: a Gaussian of its own for each.

use std::f64::consts::TAU;

use grn_core::stats::normal_log_density;

use super::steps::{Gap, Steps, Table};

/// Small enough that the first regressions are not drowned in doubt.
const FIRST_VARIANCE: f64 = 0.1;

/// A mean and a variance for each gap. One at the start of a series is no step's output, and has the prior N(0, 1).
#[derive(Clone)]
pub struct Missing {
    pub means: Vec<f64>,
    pub variances: Vec<f64>,
}

impl Missing {
    /// Each value near its gene's mean.
    pub fn initial(steps: &Steps) -> Self {
        Self { means: vec![0.0; steps.gaps.len()], variances: vec![FIRST_VARIANCE; steps.gaps.len()] }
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
}
