//! A model with known parameters, and series with missing values.

use std::collections::BTreeMap;
use std::sync::Arc;

use faer::{Mat, MatRef};

use super::{Chain, Forward, Means};
use crate::linalg::{NotPositiveDefinite, add_product, product, scale_rows};

/// The parameters of the [model](super).
#[derive(Clone, Debug)]
pub struct StateSpace {
    /// A, states x states.
    pub transition: Mat<f64>,
    /// B, states x inputs.
    pub control: Mat<f64>,
    /// C, outputs x states.
    pub emission: Mat<f64>,
    /// D, outputs x inputs.
    pub direct: Mat<f64>,
    /// Q, symmetric. It may be singular as long as every predicted covariance is positive definite.
    pub state_noise: Mat<f64>,
    /// The diagonal of R: a positive variance for each output.
    pub output_noise: Vec<f64>,
    /// The mean of x\[0\].
    pub initial_mean: Vec<f64>,
    /// The covariance of x\[0\], symmetric and positive definite.
    pub initial_covariance: Mat<f64>,
}

/// One series, with a column for each time.
#[derive(Clone, Copy, Debug)]
pub struct Sequence<'a> {
    /// y, outputs x times. NaN marks a missing value.
    pub outputs: MatRef<'a, f64>,
    /// u, inputs x times.
    pub inputs: MatRef<'a, f64>,
}

/// The states of one series, each given the outputs up to its time.
#[derive(Clone, Debug)]
pub struct Filtered {
    /// States x times.
    pub means: Mat<f64>,
    /// The covariance at each time.
    pub covariances: Vec<Arc<Mat<f64>>>,
    /// The log density of the outputs that are present.
    pub log_likelihood: f64,
}

/// The states of one series, given all its outputs.
#[derive(Clone, Debug)]
pub struct Smoothed {
    /// States x times.
    pub means: Mat<f64>,
    /// The covariance at each time.
    pub covariances: Vec<Arc<Mat<f64>>>,
    /// The covariance of x\[t+1\] (rows) with x\[t\] (columns); one fewer than there are times.
    pub lag_one: Vec<Arc<Mat<f64>>>,
    /// The log density of the outputs that are present.
    pub log_likelihood: f64,
}

/// Why a model cannot be run on some series.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum KalmanError {
    /// A matrix does not match the others.
    #[error("`{name}` is {} x {}, and must be {} x {}", found.0, found.1, expected.0, expected.1)]
    Shape {
        /// The field.
        name: &'static str,
        /// Its rows and columns.
        found: (usize, usize),
        /// The rows and columns that would match.
        expected: (usize, usize),
    },
    /// The named field has a value that is not finite, or a variance that is not positive.
    #[error("`{0}` has a value that is out of range")]
    Value(&'static str),
    /// The initial or a predicted covariance is singular.
    #[error(transparent)]
    Singular(#[from] NotPositiveDefinite),
}

impl<'a> Sequence<'a> {
    /// A series without inputs.
    pub fn new(outputs: MatRef<'a, f64>) -> Self {
        Self { outputs, inputs: MatRef::from_column_major_slice(&[], 0, outputs.ncols()) }
    }

    /// The missing outputs at each time.
    fn gaps(&self) -> Vec<Vec<usize>> {
        let missing = |time| (0..self.outputs.nrows()).filter(|&row| self.outputs[(row, time)].is_nan()).collect();
        (0..self.outputs.ncols()).map(missing).collect()
    }
}

impl StateSpace {
    /// A model without inputs, with Q = I and x\[0\] ~ N(0, I). Set the other fields to change that.
    pub fn new(transition: Mat<f64>, emission: Mat<f64>, output_noise: Vec<f64>) -> Self {
        let states = transition.nrows();
        Self {
            control: Mat::zeros(states, 0),
            direct: Mat::zeros(emission.nrows(), 0),
            state_noise: Mat::identity(states, states),
            initial_mean: vec![0.0; states],
            initial_covariance: Mat::identity(states, states),
            transition,
            emission,
            output_noise,
        }
    }

    /// Filters each series. Those of one length and one pattern of missing values share their covariances.
    pub fn filter(&self, series: &[Sequence<'_>]) -> Result<Vec<Filtered>, KalmanError> {
        self.in_batches(series, |forward, means, log_likelihoods| {
            let result = |(index, &log_likelihood)| Filtered {
                means: one_series(&means.filtered, index, log_likelihoods.len()),
                covariances: forward.updates.iter().map(|update| Arc::clone(&update.covariance)).collect(),
                log_likelihood,
            };
            log_likelihoods.iter().enumerate().map(result).collect()
        })
    }

    /// Smooths each series. Those of one length and one pattern of missing values share their covariances.
    pub fn smooth(&self, series: &[Sequence<'_>]) -> Result<Vec<Smoothed>, KalmanError> {
        self.in_batches(series, |forward, means, log_likelihoods| {
            let backward = forward.backward();
            let smoothed = backward.smooth(means);
            let result = |(index, &log_likelihood)| Smoothed {
                means: one_series(&smoothed, index, log_likelihoods.len()),
                covariances: backward.covariances.clone(),
                lag_one: backward.lag_one.clone(),
                log_likelihood,
            };
            log_likelihoods.iter().enumerate().map(result).collect()
        })
    }

    /// Filters series with equal gaps together, and puts what `finish` makes of each batch back in the given order.
    fn in_batches<T>(
        &self,
        series: &[Sequence<'_>],
        finish: impl Fn(&Forward<'_>, &Means, &[f64]) -> Vec<T>,
    ) -> Result<Vec<T>, KalmanError> {
        self.check(series)?;
        let mut batches: BTreeMap<Vec<Vec<usize>>, Vec<usize>> = BTreeMap::new();
        for (index, sequence) in series.iter().enumerate() {
            batches.entry(sequence.gaps()).or_default().push(index);
        }
        let weights: Vec<f64> = self.output_noise.iter().map(|variance| variance.recip()).collect();
        let weighted = scale_rows(self.emission.as_ref(), &weights);
        let chain = Chain { transition: self.transition.as_ref(), noise: self.state_noise.as_ref() };
        let mut results = Vec::with_capacity(series.len());
        for (gaps, members) in &batches {
            let mut precisions = BTreeMap::new();
            for missing in gaps {
                precisions.entry(missing).or_insert_with(|| {
                    let mut present = weighted.clone();
                    missing.iter().for_each(|&row| present.row_mut(row).fill(0.0));
                    product(present.transpose(), self.emission.as_ref())
                });
            }
            let forward = chain.forward(self.initial_covariance.as_ref(), gaps.iter().map(|gap| &precisions[gap]))?;
            let batch: Vec<Sequence<'_>> = members.iter().map(|&index| series[index]).collect();
            let (means, log_likelihoods) = self.filter_batch(&forward, &weighted, &batch);
            results.extend(members.iter().zip(finish(&forward, &means, &log_likelihoods)));
        }
        results.sort_by_key(|(index, _)| **index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// The means and log-likelihoods of series that share `forward`. `weighted` is R⁻¹ C.
    fn filter_batch(&self, forward: &Forward<'_>, weighted: &Mat<f64>, batch: &[Sequence<'_>]) -> (Means, Vec<f64>) {
        let (series, columns) = (batch.len(), batch.len() * forward.updates.len());
        let mut inputs = Mat::zeros(self.direct.ncols(), columns);
        let mut errors = Mat::zeros(self.emission.nrows(), columns);
        for column in 0..columns {
            inputs.col_mut(column).copy_from(batch[column % series].inputs.col(column / series));
            errors.col_mut(column).copy_from(batch[column % series].outputs.col(column / series));
        }
        add_product(errors.as_mut(), -1.0, self.direct.as_ref(), inputs.as_ref());
        let mut present = errors.clone();
        for column in 0..columns {
            present
                .col_as_slice_mut(column)
                .iter_mut()
                .for_each(|error| *error = if error.is_nan() { 0.0 } else { *error });
        }
        let mut drift = product(self.control.as_ref(), inputs.as_ref());
        (0..series.min(columns)).for_each(|column| drift.col_as_slice_mut(column).copy_from_slice(&self.initial_mean));
        let means = forward.filter(drift.as_ref(), product(weighted.transpose(), present.as_ref()).as_ref());

        // The innovation's quadratic form is the misfit at the filtered mean plus the cost of moving there.
        add_product(errors.as_mut(), -1.0, self.emission.as_ref(), means.filtered.as_ref());
        let moves = &means.filtered - &means.predicted;
        let log_scales: Vec<f64> = self.output_noise.iter().map(|noise| (std::f64::consts::TAU * noise).ln()).collect();
        let mut deviances = vec![forward.contraction(); series];
        for column in 0..columns {
            let cells = errors.col_as_slice(column).iter().zip(&self.output_noise).zip(&log_scales);
            let misfit =
                cells.map(|((error, noise), scale)| if error.is_nan() { 0.0 } else { error * error / noise + scale });
            let (step, precision) = (moves.col(column), &forward.updates[column / series].predicted_precision);
            deviances[column % series] += misfit.sum::<f64>() + step.transpose() * (precision * step);
        }
        (means, deviances.iter().map(|deviance| -0.5 * deviance).collect())
    }

    fn check(&self, series: &[Sequence<'_>]) -> Result<(), KalmanError> {
        let (states, outputs, inputs) = (self.transition.nrows(), self.emission.nrows(), self.control.ncols());
        let column = |values| MatRef::from_column_major_slice(values, <[f64]>::len(values), 1);
        let finite = |name, matrix, expected| check(name, matrix, expected, f64::is_finite);
        finite("transition", self.transition.as_ref(), (states, states))?;
        finite("control", self.control.as_ref(), (states, inputs))?;
        finite("emission", self.emission.as_ref(), (outputs, states))?;
        finite("direct", self.direct.as_ref(), (outputs, inputs))?;
        finite("state_noise", self.state_noise.as_ref(), (states, states))?;
        finite("initial_mean", column(&self.initial_mean), (states, 1))?;
        finite("initial_covariance", self.initial_covariance.as_ref(), (states, states))?;
        check("output_noise", column(&self.output_noise), (outputs, 1), |noise| noise.is_normal() && noise > 0.0)?;
        series.iter().try_for_each(|sequence| {
            let times = sequence.outputs.ncols();
            check("outputs", sequence.outputs, (outputs, times), |value| !value.is_infinite())?;
            check("inputs", sequence.inputs, (inputs, times), f64::is_finite)
        })
    }
}

fn check(
    name: &'static str,
    matrix: MatRef<'_, f64>,
    expected: (usize, usize),
    valid: impl Fn(f64) -> bool,
) -> Result<(), KalmanError> {
    if matrix.shape() != expected {
        return Err(KalmanError::Shape { name, found: matrix.shape(), expected });
    }
    let sound = matrix.col_iter().all(|column| column.iter().all(|&value| valid(value)));
    if sound { Ok(()) } else { Err(KalmanError::Value(name)) }
}

fn one_series(batch: &Mat<f64>, index: usize, series: usize) -> Mat<f64> {
    Mat::from_fn(batch.nrows(), batch.ncols() / series, |state, time| batch[(state, time * series + index)])
}
