//! For each cell of the grid of dynamics, every gene's equation is a plain regression on the same whitened columns.

use faer::{Mat, MatRef};
use grn_core::linalg::product;
use grn_core::simd::dot;
use grn_core::{FitError, Profiles};
use rayon::prelude::*;

use super::drivers::Drivers;
use super::dynamics::{Dynamics, Filter};
use super::factors::Factors;
use super::timeline::Timeline;

/// Rows and columns are padded with zeros to whole SIMD registers.
pub const LANES: usize = 16;

pub struct Problem {
    pub cells: Vec<Cell>,
    pub targets: usize,
    /// The padded numbers of columns and rows.
    pub width: usize,
    height: usize,
    /// The rows, less one for the intercept.
    pub freedom: f32,
    /// The power on the marginal likelihood.
    pub power: f32,
    /// A factor on every driver's slab.
    pub slab: f64,
    /// The cell that chains start in, and each target's products with the columns there.
    pub start: (usize, Vec<f32>),
}

pub struct Cell {
    pub dynamics: Dynamics,
    /// X'X + I: the weights have a standard normal prior, in units of the noise.
    gram: Vec<f32>,
    pub diagonal: Vec<f32>,
    columns: Vec<f32>,
    targets: Vec<f32>,
    /// Each target's sum of squares, plus the prior's.
    pub totals: Vec<f32>,
    /// The log Jacobian of whitening, and the term of the intercept.
    pub log_scale: f64,
}

impl Problem {
    pub fn new(
        targets: &Profiles,
        drivers: &Drivers,
        timeline: &Timeline,
        power: Option<f64>,
    ) -> Result<Self, FitError> {
        let (rows, width) = (timeline.len(), drivers.columns().next_multiple_of(LANES));
        let height = rows.next_multiple_of(LANES);
        let (grid, start) = best_grid(targets, timeline);
        let mut typical = whitened(targets.matrix(), &grid[start].filter(timeline, |_| true), false);
        typical.col_iter_mut().for_each(|mut gene| gene /= faer::Scale(gene.as_ref().norm_l2().max(1e-9)));
        let factors = Factors::learn(&typical)?;
        drop(typical);
        // Where genes move together, samples repeat each other, and one regulator explains less of a gene.
        let power = power.unwrap_or(0.8 * factors.independence.powf(0.08)) as f32;
        let slab = (factors.independence * 2.5).min(1.0).powf(0.8);

        let drives = MatRef::from_column_major_slice(&drivers.values, rows, drivers.columns());
        let cell = |(index, dynamics): (usize, &Dynamics)| {
            let filter = dynamics.filter(timeline, |_| true);
            let (mut columns, mut outputs) =
                (whitened(drives, &filter, true), whitened(targets.matrix(), &filter, false));
            columns *= faer::Scale(slab);
            [&mut columns, &mut outputs].into_iter().for_each(|matrix| factors.remove(matrix));
            let mut gram = padded(&product(columns.transpose(), columns.as_ref()), width, width);
            gram.iter_mut().step_by(width + 1).for_each(|entry| *entry += 1.0);
            let products =
                (index == start).then(|| padded(&product(columns.transpose(), outputs.as_ref()), width, targets.len()));
            let cell = Cell {
                dynamics: *dynamics,
                diagonal: gram.iter().step_by(width + 1).copied().collect(),
                gram,
                totals: outputs.col_iter().map(|gene| (gene.squared_norm_l2() * (1.0 + 1e-4) + 1e-3) as f32).collect(),
                // With one cell there are no further products to take.
                columns: if grid.len() > 1 { padded(&columns, height, width) } else { Vec::new() },
                targets: if grid.len() > 1 { padded(&outputs, height, targets.len()) } else { Vec::new() },
                log_scale: filter.log_scale()
                    - filter.whitened(vec![1.0; rows]).iter().map(|value| value * value).sum::<f64>().ln() / 2.0,
            };
            (cell, products)
        };
        let (cells, mut products): (Vec<Cell>, Vec<Option<Vec<f32>>>) = grid.par_iter().enumerate().map(cell).unzip();
        let start = (start, products[start].take().unwrap_or_default());
        Ok(Self { cells, targets: targets.len(), width, height, freedom: rows as f32 - 1.0, power, slab, start })
    }

    /// A column's products with all columns.
    #[inline(always)]
    pub fn gram_row(&self, cell: usize, column: usize) -> &[f32] {
        &self.cells[cell].gram[column * self.width..][..self.width]
    }

    /// A column's product with a target.
    #[inline(always)]
    pub fn product(&self, cell: usize, column: usize, target: usize) -> f32 {
        let Cell { columns, targets, .. } = &self.cells[cell];
        super::kernel::dot(
            &columns[column * self.height..][..self.height],
            &targets[target * self.height..][..self.height],
        )
    }
}

/// The grid whose displacement has most evidence without any drivers, and its best cell.
fn best_grid(targets: &Profiles, timeline: &Timeline) -> (Vec<Dynamics>, usize) {
    const SAMPLED_GENES: usize = 100;
    let genes: Vec<usize> = (0..targets.len()).step_by(targets.len().div_ceil(SAMPLED_GENES)).collect();
    let sampled = targets.select(&genes, &(0..timeline.len()).collect::<Vec<_>>());
    let evidence = |dynamics: &Dynamics| {
        let filter = dynamics.filter(timeline, |_| true);
        let innovations = whitened(sampled.matrix(), &filter, false);
        innovations
            .col_iter()
            .map(|gene| filter.log_scale() - timeline.len() as f64 / 2.0 * (gene.squared_norm_l2() + 1e-3).ln())
            .sum::<f64>()
    };
    let best = |displacement: f64| {
        let grid = Dynamics::grid(timeline, displacement);
        let evidences: Vec<f64> = grid.par_iter().map(evidence).collect();
        let cell = grn_core::simd::position_of_max(&evidences).unwrap_or(0);
        (evidences[cell], grid, cell)
    };
    let (_, grid, cell) =
        [0.0, 2.0, 10.0].into_iter().map(best).min_by(|a, b| b.0.total_cmp(&a.0)).expect("there are choices");
    (grid, cell)
}

/// The innovations of each column, or of the response to it, with the intercept projected out.
fn whitened(columns: MatRef<'_, f64>, filter: &Filter, are_drives: bool) -> Mat<f64> {
    let intercept = filter.whitened(vec![1.0; columns.nrows()]);
    let (mut result, length) = (columns.to_owned(), dot(&intercept, &intercept));
    for column in 0..result.ncols() {
        let values = result.col_as_slice(column).to_vec();
        let values = filter.whitened(if are_drives { filter.response(values) } else { values });
        let share = dot(&values, &intercept) / length;
        result
            .col_as_slice_mut(column)
            .iter_mut()
            .zip(values.iter().zip(&intercept))
            .for_each(|(to, (value, intercept))| *to = value - share * intercept);
    }
    result
}

/// Column after column in single precision, each of `height` values.
fn padded(matrix: &Mat<f64>, height: usize, columns: usize) -> Vec<f32> {
    let mut values = vec![0.0; height * columns];
    for (column, padded) in values.chunks_mut(height).enumerate().take(matrix.ncols()) {
        padded.iter_mut().zip(matrix.col_as_slice(column)).for_each(|(to, &from)| *to = from as f32);
    }
    values
}
