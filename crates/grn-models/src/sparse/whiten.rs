//! Turns series into independent innovations, and finds the dynamics that do so best.

use faer::{Mat, MatRef};
use grn_core::Profiles;
use grn_core::simd::{dot, position_of_max};
use rayon::prelude::*;

use super::dynamics::{Dynamics, Filter};
use super::timeline::Timeline;

/// The further variance at the start of a series, in units of a gene's noise: at rest, somewhat off, and far off.
const DISPLACEMENTS: [f64; 3] = [0.0, 2.0, 10.0];
/// Enough genes to choose two numbers from.
const SAMPLED_GENES: usize = 100;
/// The prior's sum of squares, which keeps a gene that is fitted exactly from having infinite evidence.
pub const PRIOR_SQUARES: f64 = 1e-3;

/// A filter, with the intercept projected out of all that it whitens.
pub struct Whitener {
    filter: Filter,
    intercept: Vec<f64>,
}

impl Whitener {
    pub fn new(dynamics: &Dynamics, timeline: &Timeline) -> Self {
        let filter = dynamics.filter(timeline, |_| true);
        Self { intercept: filter.whitened(vec![1.0; timeline.len()]), filter }
    }

    /// The innovations of each column of levels.
    pub fn levels(&self, columns: MatRef<'_, f64>) -> Mat<f64> {
        self.innovations(columns, |levels| levels)
    }

    /// The innovations of the response to each column of drives.
    pub fn drives(&self, columns: MatRef<'_, f64>) -> Mat<f64> {
        self.innovations(columns, |drive| self.filter.response(drive))
    }

    /// The log Jacobian of whitening, and the term from integrating the intercept out.
    pub fn log_scale(&self) -> f64 {
        self.filter.log_scale() - dot(&self.intercept, &self.intercept).ln() / 2.0
    }

    fn innovations(&self, columns: MatRef<'_, f64>, to_levels: impl Fn(Vec<f64>) -> Vec<f64>) -> Mat<f64> {
        let (mut result, length) = (columns.to_owned(), dot(&self.intercept, &self.intercept));
        for column in 0..result.ncols() {
            let values = self.filter.whitened(to_levels(result.col_as_slice(column).to_vec()));
            let share = dot(&values, &self.intercept) / length;
            for (to, (value, intercept)) in
                result.col_as_slice_mut(column).iter_mut().zip(values.iter().zip(&self.intercept))
            {
                *to = value - share * intercept;
            }
        }
        result
    }

    /// The log likelihood of genes without any driver, each with its own noise.
    fn evidence(&self, genes: MatRef<'_, f64>) -> f64 {
        let half_rows = genes.nrows() as f64 / 2.0;
        let of_gene = |squares: f64| self.filter.log_scale() - half_rows * (squares + PRIOR_SQUARES).ln();
        self.levels(genes).col_iter().map(|gene| of_gene(gene.squared_norm_l2())).sum()
    }
}

/// The grid whose displacement has most evidence without any drivers, and its best cell.
pub fn best_grid(targets: &Profiles, timeline: &Timeline) -> (Vec<Dynamics>, usize) {
    let genes: Vec<usize> = (0..targets.len()).step_by(targets.len().div_ceil(SAMPLED_GENES)).collect();
    let sampled = targets.select(&genes, &(0..timeline.len()).collect::<Vec<_>>());
    let grids = DISPLACEMENTS.map(|displacement| Dynamics::grid(timeline, displacement));
    let evidence = |dynamics: &Dynamics| Whitener::new(dynamics, timeline).evidence(sampled.matrix());
    let evidences: Vec<f64> = grids.concat().par_iter().map(evidence).collect();
    let (best, cells) = (position_of_max(&evidences).unwrap_or(0), grids[0].len());
    (grids[best / cells].clone(), best % cells)
}
