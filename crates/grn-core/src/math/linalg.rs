//! The few matrix operations that the learners share.
//!
//! All but one run on the calling thread. None is generic, so that faer's kernels are compiled once.

use faer::linalg::matmul::matmul;
use faer::linalg::triangular_inverse::invert_lower_triangular;
use faer::{Accum, Mat, MatMut, MatRef, Par, Side};
use rayon::prelude::*;

use crate::FitError;

/// The product `left * right`.
pub fn product(left: MatRef<'_, f64>, right: MatRef<'_, f64>) -> Mat<f64> {
    let mut result = Mat::zeros(left.nrows(), right.ncols());
    add_product(result.as_mut(), 1.0, left, right);
    result
}

/// The same product on all threads, for large matrices. Its bits do not depend on their number.
pub fn par_product(left: MatRef<'_, f64>, right: MatRef<'_, f64>) -> Mat<f64> {
    const BLOCK: usize = 256;
    let mut result = Mat::zeros(left.nrows(), right.ncols());
    let (mut rest, mut blocks) = (result.as_mut(), Vec::new());
    for first in (0..right.ncols()).step_by(BLOCK) {
        let width = BLOCK.min(right.ncols() - first);
        let (block, after) = rest.split_at_col_mut(width);
        blocks.push((block, right.subcols(first, width)));
        rest = after;
    }
    blocks.into_par_iter().for_each(|(block, columns)| add_product(block, 1.0, left, columns));
    result
}

/// Adds `factor * left * right` to `sum`.
pub fn add_product(sum: MatMut<'_, f64>, factor: f64, left: MatRef<'_, f64>, right: MatRef<'_, f64>) {
    matmul(sum, Accum::Add, left, right, factor, Par::Seq);
}

/// `outer * inner * outer'`: the covariance `inner` after the linear map `outer`.
pub fn sandwich(outer: MatRef<'_, f64>, inner: MatRef<'_, f64>) -> Mat<f64> {
    product(product(outer, inner).as_ref(), outer.transpose())
}

/// A copy with each row multiplied by its factor.
pub fn scale_rows(matrix: MatRef<'_, f64>, factors: &[f64]) -> Mat<f64> {
    let mut scaled = matrix.to_owned();
    for column in 0..scaled.ncols() {
        scaled.col_as_slice_mut(column).iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
    }
    scaled
}

/// Multiplies each column by its factor.
pub fn scale_columns(matrix: &mut Mat<f64>, factors: impl IntoIterator<Item = f64>) {
    for (column, factor) in (0..matrix.ncols()).zip(factors) {
        matrix.col_as_slice_mut(column).iter_mut().for_each(|value| *value *= factor);
    }
}

/// The same columns, each scaled to length 1. One of zeros stays so.
pub fn unit_columns(mut matrix: Mat<f64>) -> Mat<f64> {
    const SHORTEST: f64 = 1e-9;
    let factors: Vec<f64> = matrix.col_iter().map(|column| column.norm_l2().max(SHORTEST).recip()).collect();
    scale_columns(&mut matrix, factors);
    matrix
}

/// The dot product of each row of `left` with the same row of `right`.
pub fn row_dots(left: &Mat<f64>, right: &Mat<f64>) -> Vec<f64> {
    let mut dots = vec![0.0; left.nrows()];
    for column in 0..left.ncols() {
        let pairs = left.col_as_slice(column).iter().zip(right.col_as_slice(column));
        dots.iter_mut().zip(pairs).for_each(|(dot, (left, right))| *dot += left * right);
    }
    dots
}

/// A copy of the given columns, in the given order.
pub fn select_columns(matrix: &Mat<f64>, columns: &[usize]) -> Mat<f64> {
    let mut selected = Mat::zeros(matrix.nrows(), columns.len());
    for (place, &column) in columns.iter().enumerate() {
        selected.col_as_slice_mut(place).copy_from_slice(matrix.col_as_slice(column));
    }
    selected
}

/// The square matrix with `value` on its diagonal.
pub fn scaled_identity(size: usize, value: f64) -> Mat<f64> {
    Mat::from_fn(size, size, |row, column| if row == column { value } else { 0.0 })
}

/// A matrix that has no Cholesky factor. Nothing is ever added to its diagonal to make one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a covariance matrix is not positive definite")]
pub struct NotPositiveDefinite;

impl From<NotPositiveDefinite> for FitError {
    fn from(error: NotPositiveDefinite) -> Self {
        Self::Numerical(error.to_string())
    }
}

/// A positive definite matrix as L L'.
///
/// ```
/// use grn_core::{faer::mat, linalg::Cholesky};
/// let factor = Cholesky::new(mat![[4.0, 2.0], [2.0, 2.0]].as_ref())?;
/// assert!((factor.log_det - 4f64.ln()).abs() < 1e-12);
/// assert!((factor.inverse() - mat![[0.5, -0.5], [-0.5, 1.0]]).norm_max() < 1e-12);
/// # Ok::<(), grn_core::linalg::NotPositiveDefinite>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cholesky {
    /// L, lower triangular.
    pub root: Mat<f64>,
    /// The inverse of L.
    pub inverse_root: Mat<f64>,
    /// The logarithm of the matrix's determinant.
    pub log_det: f64,
}

impl Cholesky {
    /// Factors a symmetric matrix, of which only the lower triangle is read.
    pub fn new(matrix: MatRef<'_, f64>) -> Result<Self, NotPositiveDefinite> {
        let size = matrix.nrows();
        let root = matrix.llt(Side::Lower).map_err(|_| NotPositiveDefinite)?.L().to_owned();
        let log_det = 2.0 * (0..size).map(|index| root[(index, index)].ln()).sum::<f64>();
        let mut inverse_root = Mat::zeros(size, size);
        invert_lower_triangular(inverse_root.as_mut(), root.as_ref(), Par::Seq);
        if log_det.is_finite() { Ok(Self { root, inverse_root, log_det }) } else { Err(NotPositiveDefinite) }
    }

    /// The inverse of the matrix.
    pub fn inverse(&self) -> Mat<f64> {
        product(self.inverse_root.transpose(), self.inverse_root.as_ref())
    }
}
