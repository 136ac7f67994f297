//! The thin SVD of a data matrix, through the smaller of its two Gram matrices.

use faer::{Mat, MatRef, Side};

use crate::FitError;
use crate::linalg::{par_product, scale_columns};

/// A direction whose squared singular value is below this share of the largest is rounding error.
const NEGLIGIBLE: f64 = 1e-10;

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
    /// Decomposes `matrix`.
    pub fn of(matrix: MatRef<'_, f64>) -> Result<Self, FitError> {
        let is_wide = matrix.nrows() < matrix.ncols();
        let tall = if is_wide { matrix.transpose() } else { matrix };
        let (mut squares, vectors) = symmetric_eigen(par_product(tall.transpose(), tall).as_ref())?;
        let floor = NEGLIGIBLE * squares.first().copied().unwrap_or(0.0);
        squares.retain(|&square| square > floor.max(0.0));
        let mut vectors = vectors.subcols(0, squares.len()).to_owned();
        let mut mapped = par_product(tall, vectors.as_ref());
        if !is_wide {
            return Ok(Self { squares, scores: mapped, axes: vectors });
        }
        scale_columns(&mut vectors, squares.iter().map(|square| square.sqrt()));
        scale_columns(&mut mapped, squares.iter().map(|square| square.sqrt().recip()));
        Ok(Self { scores: vectors, axes: mapped, squares })
    }
}

/// The eigenvalues of a symmetric matrix, largest first, and their eigenvectors as columns.
pub fn symmetric_eigen(matrix: MatRef<'_, f64>) -> Result<(Vec<f64>, Mat<f64>), FitError> {
    let failure = |_| FitError::Numerical("an eigendecomposition did not converge".into());
    let eigen = matrix.self_adjoint_eigen(Side::Lower).map_err(failure)?;
    Ok((eigen.S().column_vector().iter().rev().copied().collect(), eigen.U().reverse_cols().to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rebuilds_wide_and_tall_matrices_of_low_rank() {
        for (rows, columns) in [(9, 4), (4, 9)] {
            // sin(a + b) is a sum of two products.
            let matrix = Mat::from_fn(rows, columns, |row, column| (row as f64 + 2.0 * column as f64).sin());
            let Spectrum { squares, scores, axes } = Spectrum::of(matrix.as_ref()).unwrap();
            assert!(squares.len() == 2 && squares[0] >= squares[1]);
            assert!((&scores * axes.transpose() - &matrix).norm_max() < 1e-12);
            assert!((axes.transpose() * &axes - Mat::<f64>::identity(2, 2)).norm_max() < 1e-12);
        }
    }
}
