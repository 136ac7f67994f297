//! The thin SVD of a data matrix, through the smaller of its two Gram matrices.

use faer::{Mat, MatRef, Side};
use grn_core::FitError;
use grn_core::linalg::product;

/// X = `scores` `axes`', without the directions in which X is zero.
pub struct Spectrum {
    /// The squared singular values, largest first.
    pub squares: Vec<f64>,
    /// U S: rows x rank.
    pub scores: Mat<f64>,
    /// V: columns x rank, orthonormal.
    pub axes: Mat<f64>,
}

impl Spectrum {
    pub fn of(matrix: MatRef<'_, f64>) -> Result<Self, FitError> {
        let is_wide = matrix.nrows() < matrix.ncols();
        let tall = if is_wide { matrix.transpose() } else { matrix };
        let eigen = product(tall.transpose(), tall).self_adjoint_eigen(Side::Lower);
        let eigen = eigen.map_err(|_| FitError::Numerical("an eigendecomposition did not converge".into()))?;
        let mut squares: Vec<f64> = eigen.S().column_vector().iter().rev().copied().collect();
        let floor = 1e-10 * squares.first().copied().unwrap_or(0.0);
        squares.retain(|&square| square > floor.max(0.0));
        let vectors = eigen.U().reverse_cols().subcols(0, squares.len()).to_owned();
        let mapped = product(tall, vectors.as_ref());
        if !is_wide {
            return Ok(Self { squares, scores: mapped, axes: vectors });
        }
        let scaled = |matrix: &Mat<f64>, power: f64| {
            let factors: Vec<f64> = squares.iter().map(|square| square.powf(power)).collect();
            Mat::from_fn(matrix.nrows(), factors.len(), |row, column| matrix[(row, column)] * factors[column])
        };
        Ok(Self { scores: scaled(&vectors, 0.5), axes: scaled(&mapped, -0.5), squares })
    }
}
