//! The posterior of a weight matrix, [A B] or [C D]. Its columns are the states, then the inputs.

use std::ops::Range;

use faer::{Mat, MatRef};
use grn_core::linalg::{add_product, product, row_dots, scale_rows};
use serde::{Deserialize, Serialize};

use crate::shared::stored;

/// Independent Gaussian rows that share one covariance, up to each row's noise variance.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weights {
    /// Written out.
    Primal {
        #[serde(with = "stored")]
        mean: Mat<f64>,
        #[serde(with = "stored")]
        covariance: Mat<f64>,
    },
    /// The mean is `left * right'`, and the covariance is `diag(prior) - right * right'`.
    Dual {
        #[serde(with = "stored")]
        left: Mat<f64>,
        #[serde(with = "stored")]
        right: Mat<f64>,
        prior: Vec<f64>,
    },
}

impl Weights {
    /// The rows and columns of the mean.
    pub fn shape(&self) -> (usize, usize) {
        match self {
            Self::Primal { mean, .. } => mean.shape(),
            Self::Dual { left, right, .. } => (left.nrows(), right.nrows()),
        }
    }

    /// Whether the parts match, which those from a file may not.
    pub fn is_sound(&self) -> bool {
        match self {
            Self::Primal { mean, covariance } => covariance.shape() == (mean.ncols(), mean.ncols()),
            Self::Dual { left, right, prior } => right.shape() == (prior.len(), left.ncols()),
        }
    }

    /// A block of the mean.
    pub fn block(&self, rows: Range<usize>, columns: Range<usize>) -> Mat<f64> {
        match self {
            Self::Primal { mean, .. } => mean.get(rows, columns).to_owned(),
            Self::Dual { left, right, .. } => product(left.get(rows, ..), right.get(columns, ..).transpose()),
        }
    }

    /// Whole columns of the mean.
    pub fn columns(&self, columns: Range<usize>) -> Mat<f64> {
        self.block(0..self.shape().0, columns)
    }

    /// The mean times `values`.
    pub fn times(&self, values: MatRef<'_, f64>) -> Mat<f64> {
        match self {
            Self::Primal { mean, .. } => product(mean.as_ref(), values),
            Self::Dual { left, right, .. } => product(left.as_ref(), product(right.transpose(), values).as_ref()),
        }
    }

    /// The transposed mean times `values`.
    pub fn transposed_times(&self, values: MatRef<'_, f64>) -> Mat<f64> {
        match self {
            Self::Primal { mean, .. } => product(mean.transpose(), values),
            Self::Dual { left, right, .. } => product(right.as_ref(), product(left.transpose(), values).as_ref()),
        }
    }

    /// The covariance times `values`.
    pub fn covariance_times(&self, values: MatRef<'_, f64>) -> Mat<f64> {
        match self {
            Self::Primal { covariance, .. } => product(covariance.as_ref(), values),
            Self::Dual { right, prior, .. } => {
                let mut result = scale_rows(values, prior);
                add_product(result.as_mut(), -1.0, right.as_ref(), product(right.transpose(), values).as_ref());
                result
            }
        }
    }

    /// The covariance of every column with the first `states`.
    pub fn covariance_with_states(&self, states: usize) -> Mat<f64> {
        self.covariance_times(Mat::identity(self.shape().1, states).as_ref())
    }

    /// The diagonal of the covariance.
    pub fn variances(&self) -> Vec<f64> {
        match self {
            Self::Primal { covariance, .. } => covariance.diagonal().column_vector().iter().copied().collect(),
            Self::Dual { right, prior, .. } => {
                row_dots(right, right).iter().zip(prior).map(|(explained, prior)| prior - explained).collect()
            }
        }
    }

    /// For each column, the sum over rows of the squared mean times the row's noise precision.
    pub fn squares(&self, precisions: &[f64]) -> Vec<f64> {
        match self {
            Self::Primal { mean, .. } => (0..mean.ncols())
                .map(|column| mean.col_as_slice(column).iter().zip(precisions).map(|(w, p)| w * w * p).sum())
                .collect(),
            Self::Dual { left, right, .. } => {
                let inner = product(left.transpose(), scale_rows(left.as_ref(), precisions).as_ref());
                row_dots(&product(right.as_ref(), inner.as_ref()), right)
            }
        }
    }
}
