//! For each cell of the grid of dynamics, every gene's equation is a plain regression on the same whitened columns.

use faer::{Mat, MatRef};
use grn_core::linalg::par_product;
use rayon::prelude::*;

use super::drivers::Drivers;
use super::dynamics::Dynamics;
use super::lanes::{self, LANES};
use super::levels::Levels;
use super::nuisance::Nuisance;
use super::whiten::{PRIOR_SQUARES, Whitener};

/// The power on the likelihood where genes are independent. The model is never quite right, so it is below 1.
/// Chosen on DREAM4.
const FULL_POWER: f64 = 0.8;
/// Where genes move together samples repeat each other, so the power falls with independence to this exponent.
/// Chosen on DREAM4 and the B. subtilis compendium, as were the next two.
const POWER_EXPONENT: f64 = 0.08;
/// Below this independence one regulator explains less of a gene, and effects are expected to be smaller.
const FULL_SLAB_INDEPENDENCE: f64 = 0.4;
const SLAB_EXPONENT: f64 = 0.8;
/// A target's sum of squares is raised by this share, so that rounding in single precision cannot use it all up.
const ROUNDING_ROOM: f64 = 1e-4;

pub struct Problem {
    pub cells: Vec<Cell>,
    pub targets: usize,
    /// The numbers of columns and rows, padded with zeros to whole SIMD registers.
    pub width: usize,
    height: usize,
    /// The independent rows, less one for the intercept.
    pub freedom: f32,
    /// The power on the marginal likelihood.
    pub power: f32,
    /// A factor on every driver's slab.
    pub slab: f64,
    /// The cell that chains start in.
    pub first_cell: usize,
}

pub struct Cell {
    pub dynamics: Dynamics,
    /// X'X + I: the weights have a standard normal prior, in units of the noise.
    gram: Vec<f32>,
    pub diagonal: Vec<f32>,
    /// X and Y.
    columns: Vec<f32>,
    targets: Vec<f32>,
    /// Each target's sum of squares, plus the prior's.
    pub totals: Vec<f32>,
    /// The log Jacobian of whitening, and the term of the intercept.
    pub log_scale: f64,
}

/// The regression of one cell, in double precision.
pub struct Whitened {
    pub columns: Mat<f64>,
    pub targets: Mat<f64>,
    log_scale: f64,
}

impl Problem {
    /// Also gives the regression of the first cell.
    pub fn new(levels: &Levels, drivers: &Drivers, nuisance: &Nuisance, power: Option<f64>) -> (Self, Whitened) {
        let (timeline, independence) = (&levels.timeline, nuisance.independence.overall);
        let mut problem = Self {
            cells: Vec::new(),
            targets: levels.targets.len(),
            width: drivers.columns().next_multiple_of(LANES),
            height: timeline.len().next_multiple_of(LANES),
            freedom: nuisance.freedom as f32,
            power: power.unwrap_or(FULL_POWER * independence.powf(POWER_EXPONENT)) as f32,
            slab: (independence / FULL_SLAB_INDEPENDENCE).min(1.0).powf(SLAB_EXPONENT),
            first_cell: nuisance.first_cell,
        };
        let drives = MatRef::from_column_major_slice(&drivers.values, timeline.len(), drivers.columns());
        let build = |(index, dynamics): (usize, &Dynamics)| {
            let whitener = Whitener::new(dynamics, timeline);
            let whitened = Whitened {
                columns: nuisance.remove(whitener.drives(drives) * problem.slab),
                targets: nuisance.remove(whitener.levels(levels.targets.matrix())),
                log_scale: whitener.log_scale(),
            };
            (problem.cell(*dynamics, &whitened), (index == problem.first_cell).then_some(whitened))
        };
        let (cells, mut whitened): (Vec<Cell>, Vec<Option<Whitened>>) =
            nuisance.grid.par_iter().enumerate().map(build).unzip();
        problem.cells = cells;
        (problem, whitened.swap_remove(nuisance.first_cell).expect("the first cell is kept"))
    }

    /// How many rows carry a column's product with a target, in the first cell: (sum of |x y|)^2 / sum of (x y)^2.
    pub fn support(&self, column: usize, target: usize) -> f64 {
        let (x, y) = self.values(self.first_cell, column, target);
        let terms: Vec<f32> = x.iter().zip(y).map(|(x, y)| (x * y).abs()).collect();
        f64::from(lanes::sum(&terms)).powi(2) / f64::from(lanes::dot(&terms, &terms)).max(f64::MIN_POSITIVE)
    }

    /// A column's products with all columns.
    #[inline(always)]
    pub fn gram_row(&self, cell: usize, column: usize) -> &[f32] {
        &self.cells[cell].gram[column * self.width..][..self.width]
    }

    /// A column's product with a target.
    #[inline(always)]
    pub fn product(&self, cell: usize, column: usize, target: usize) -> f32 {
        let (x, y) = self.values(cell, column, target);
        lanes::dot(x, y)
    }

    #[inline(always)]
    fn values(&self, cell: usize, column: usize, target: usize) -> (&[f32], &[f32]) {
        let Cell { columns, targets, .. } = &self.cells[cell];
        (&columns[column * self.height..][..self.height], &targets[target * self.height..][..self.height])
    }

    fn cell(&self, dynamics: Dynamics, whitened: &Whitened) -> Cell {
        let Whitened { columns, targets, log_scale } = whitened;
        let mut gram = padded(&par_product(columns.transpose(), columns.as_ref()), self.width, self.width);
        gram.iter_mut().step_by(self.width + 1).for_each(|entry| *entry += 1.0);
        let total = |squares: f64| (squares * (1.0 + ROUNDING_ROOM) + PRIOR_SQUARES) as f32;
        Cell {
            dynamics,
            diagonal: gram.iter().step_by(self.width + 1).copied().collect(),
            gram,
            columns: padded(columns, self.height, self.width),
            targets: padded(targets, self.height, self.targets),
            totals: targets.col_iter().map(|gene| total(gene.squared_norm_l2())).collect(),
            log_scale: *log_scale,
        }
    }
}

/// Column after column in single precision, each of `height` values.
fn padded(matrix: &Mat<f64>, height: usize, columns: usize) -> Vec<f32> {
    let mut values = vec![0.0; height * columns];
    for (column, padded) in values.chunks_mut(height).enumerate().take(matrix.ncols()) {
        padded.iter_mut().zip(matrix.col_as_slice(column)).for_each(|(to, &from)| *to = from as f32);
    }
    values
}
