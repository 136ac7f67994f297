//! How well a model predicts data that it has not seen.

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::stats::{Scale, normal_log_density};
use crate::{Dataset, Measurements, Prediction, Run, Unit};

/// Sums over predicted values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    /// The number of values.
    pub values: usize,
    /// The sum of their log densities.
    pub log_density: f64,
    /// The same, under each gene's normal distribution in the training data.
    pub null_log_density: f64,
    /// The sum of squared errors.
    pub squared_error: f64,
    /// The same, for each gene's mean in the training data.
    pub null_squared_error: f64,
}

impl Accuracy {
    /// Compares a prediction of `data` with what was measured, for the given genes. `scales` are those of the training data.
    pub fn of(prediction: &Prediction, data: &Dataset, scales: &[Scale], genes: impl Iterator<Item = usize>) -> Self {
        let mut total = Self::default();
        for gene in genes {
            let (row, scale) = (data.expression.row(gene), scales[gene]);
            for (column, &sample) in prediction.samples.iter().enumerate().filter(|(_, sample)| !row[**sample].is_nan())
            {
                total.values += 1;
                total.log_density += prediction.log_density.row(gene)[column];
                total.null_log_density += normal_log_density(row[sample] - scale.mean, scale.sd.powi(2));
                total.squared_error += (row[sample] - prediction.mean.row(gene)[column]).powi(2);
                total.null_squared_error += (row[sample] - scale.mean).powi(2);
            }
        }
        total
    }

    /// The log density per value.
    pub fn mean_log_density(&self) -> f64 {
        self.log_density / self.values as f64
    }

    /// The log density per value, over that of a normal distribution for each gene. It has no units.
    pub fn density_gain(&self) -> f64 {
        (self.log_density - self.null_log_density) / self.values as f64
    }

    /// The share of the squared error about the training means that the model removes.
    pub fn r_squared(&self) -> f64 {
        1.0 - self.squared_error / self.null_squared_error.max(f64::MIN_POSITIVE)
    }

    /// The root mean squared error.
    pub fn rmse(&self) -> f64 {
        (self.squared_error / self.values as f64).sqrt()
    }
}

impl std::iter::Sum for Accuracy {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |a, b| Self {
            values: a.values + b.values,
            log_density: a.log_density + b.log_density,
            null_log_density: a.null_log_density + b.null_log_density,
            squared_error: a.squared_error + b.squared_error,
            null_squared_error: a.null_squared_error + b.null_squared_error,
        })
    }
}

/// Deals whole series and steady-state samples into `count` folds, or into one each if there are fewer.
/// The folds depend on the seed and the values, not on the learner or the order in the file.
pub fn folds(data: &Measurements, count: usize, run: &Run) -> Vec<Vec<Unit>> {
    let mut units = data.canonical_units(&data.expression().genes_by_name());
    units.shuffle(&mut run.stream("folds", 0));
    // Series first, so that every fold gets its share of them.
    units.sort_by_key(|unit| matches!(unit, Unit::Sample(_)));
    (0..count.min(units.len())).map(|fold| units.iter().copied().skip(fold).step_by(count).collect()).collect()
}
