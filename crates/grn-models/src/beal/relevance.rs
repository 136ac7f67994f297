//! Automatic relevance determination: a prior precision for each column of [A B] or [C D].
//!
//! The regulators' precisions share a Gamma prior whose mean is learnt. Without it, chance keeps about half of the
//! useless columns of B and wipes out the columns of D that have one weak edge. The other columns are free.

use std::ops::Range;

use super::weights::Weights;

/// The shape of the regulators' Gamma prior. At 1 the prior variances have a heavy tail, which leaves room for hubs.
const SHAPE: f64 = 1.0;
/// A column at the upper limit is switched off, yet its Z scores still have an order.
const LIMITS: (f64, f64) = (1e-6, 1e8);

/// The prior precisions of one weight matrix.
#[derive(Clone, Debug)]
pub struct Relevance {
    pub precisions: Vec<f64>,
    /// The regulators' columns. Those before them are the states'.
    regulators: Range<usize>,
}

/// What the posterior says of each column.
pub struct Usage {
    rows: f64,
    /// The squared means, weighted by the rows' noise precisions.
    squares: Vec<f64>,
    variances: Vec<f64>,
}

impl Usage {
    pub fn new(weights: &Weights, noise_precisions: &[f64]) -> Self {
        Self {
            rows: noise_precisions.len() as f64,
            squares: weights.squares(noise_precisions),
            variances: weights.variances(),
        }
    }

    /// The expected sum of a column's squares, weighted by the rows' noise precisions.
    pub fn energy(&self, column: usize) -> f64 {
        self.squares[column] + self.rows * self.variances[column]
    }
}

impl Relevance {
    /// One precision for the states' columns, and one for all inputs.
    pub fn new(states: usize, regulators: usize, inputs: usize, of_states: f64, of_inputs: f64) -> Self {
        let precisions = (0..states + inputs).map(|column| if column < states { of_states } else { of_inputs });
        Self { precisions: precisions.collect(), regulators: states..states + regulators }
    }

    /// The log prior of the regulators' log precisions, less its peak. It is never positive, so the bound stays one.
    pub fn log_prior(&self) -> f64 {
        let mean = self.regulator_mean();
        SHAPE * self.precisions[self.regulators.clone()].iter().map(|precision| (precision / mean).ln()).sum::<f64>()
    }

    /// The share of a column's prior variance that the data removed.
    pub fn determined(&self, usage: &Usage, column: usize) -> f64 {
        (1.0 - self.precisions[column] * usage.variances[column]).max(1e-12)
    }

    /// The EM update. It cannot lower the bound, but it creeps.
    pub fn safe_update(&self, usage: &Usage) -> Self {
        self.update(|column| (usage.rows, usage.energy(column))).limited()
    }

    /// MacKay's fixed-point update, which is much faster and may overshoot.
    pub fn bold_update(&self, usage: &Usage) -> Self {
        let evidence = |column: usize| (usage.rows * self.determined(usage, column), usage.squares[column]);
        let mut next = self.update(evidence);
        // The shared prior holds each regulator near the others, so their common level takes a step of its own.
        let (mut determined, mut energy, mut moved) = (f64::MIN_POSITIVE, f64::MIN_POSITIVE, 0.0);
        for column in self.regulators.clone() {
            determined += evidence(column).0;
            energy += self.precisions[column] * usage.squares[column];
            moved += (next.precisions[column] / self.precisions[column]).ln();
        }
        let level = determined / energy / (moved / self.regulators.len() as f64).exp();
        next.precisions[self.regulators.clone()].iter_mut().for_each(|precision| *precision *= level);
        next.limited()
    }

    /// Goes on in the direction from `before`, by `momentum` times that distance.
    pub fn extrapolate(&self, before: &Self, momentum: f64) -> Self {
        let precisions =
            self.precisions.iter().zip(&before.precisions).map(|(now, then)| now * (now / then).powf(momentum));
        Self { precisions: precisions.collect(), regulators: self.regulators.clone() }.limited()
    }

    /// A copy with `precision(state)` for each state's column.
    pub fn with_states(&self, precision: impl Fn(usize) -> f64) -> Self {
        let mut next = self.clone();
        (0..self.regulators.start).for_each(|state| next.precisions[state] = precision(state));
        next.limited()
    }

    /// Leaves out the columns of all other states.
    pub fn keep_states(&self, kept: &[usize]) -> Self {
        let columns = kept.iter().copied().chain(self.regulators.start..self.precisions.len());
        let precisions = columns.map(|column| self.precisions[column]).collect();
        Self { precisions, regulators: kept.len()..kept.len() + self.regulators.len() }
    }

    /// Sets each precision to a count over a sum of squares, to both of which the regulators' prior adds.
    fn update(&self, evidence: impl Fn(usize) -> (f64, f64)) -> Self {
        let rate = SHAPE / self.regulator_mean();
        let precision = |column| match evidence(column) {
            (count, squares) if self.regulators.contains(&column) => (count + 2.0 * SHAPE) / (squares + 2.0 * rate),
            (count, squares) => count / squares.max(f64::MIN_POSITIVE),
        };
        Self { precisions: (0..self.precisions.len()).map(precision).collect(), regulators: self.regulators.clone() }
    }

    fn limited(mut self) -> Self {
        self.precisions.iter_mut().for_each(|precision| *precision = precision.clamp(LIMITS.0, LIMITS.1));
        self
    }

    fn regulator_mean(&self) -> f64 {
        self.precisions[self.regulators.clone()].iter().sum::<f64>() / self.regulators.len() as f64
    }
}
