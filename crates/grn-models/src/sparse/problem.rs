//! For each cell of the grid of dynamics, every gene's equation is a plain regression on the same whitened columns.

use faer::{Mat, MatRef};
use grn_core::linalg::product;
use grn_core::{FitError, Profiles};
use rayon::prelude::*;

use super::drivers::Drivers;
use super::dynamics::Dynamics;
use super::factors::Factors;
use super::lanes::{self, LANES};
use super::timeline::Timeline;
use super::whiten::{PRIOR_SQUARES, Whitener, best_grid};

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
    /// The rows, less one for the intercept.
    pub freedom: f32,
    /// The power on the marginal likelihood.
    pub power: f32,
    /// A factor on every driver's slab.
    pub slab: f64,
    /// The cell that chains start in, and each target's products with the columns there.
    pub first_cell: usize,
    pub first_products: Vec<f32>,
}

pub struct Cell {
    pub dynamics: Dynamics,
    /// X'X + I: the weights have a standard normal prior, in units of the noise.
    gram: Vec<f32>,
    pub diagonal: Vec<f32>,
    /// X and Y. They are empty if there is no other cell, since then no further product is taken.
    columns: Vec<f32>,
    targets: Vec<f32>,
    /// Each target's sum of squares, plus the prior's.
    pub totals: Vec<f32>,
    /// The log Jacobian of whitening, and the term of the intercept.
    pub log_scale: f64,
}

/// The regression of one cell, in double precision.
struct Whitened {
    columns: Mat<f64>,
    targets: Mat<f64>,
    log_scale: f64,
}

impl Problem {
    pub fn new(
        targets: &Profiles,
        drivers: &Drivers,
        timeline: &Timeline,
        power: Option<f64>,
    ) -> Result<Self, FitError> {
        let (grid, first_cell) = best_grid(targets, timeline);
        let factors = Factors::learn(Whitener::new(&grid[first_cell], timeline).levels(targets.matrix()))?;
        let mut problem = Self {
            cells: Vec::new(),
            targets: targets.len(),
            width: drivers.columns().next_multiple_of(LANES),
            height: timeline.len().next_multiple_of(LANES),
            freedom: timeline.len() as f32 - 1.0,
            power: power.unwrap_or(FULL_POWER * factors.independence.powf(POWER_EXPONENT)) as f32,
            slab: (factors.independence / FULL_SLAB_INDEPENDENCE).min(1.0).powf(SLAB_EXPONENT),
            first_cell,
            first_products: Vec::new(),
        };
        let drives = MatRef::from_column_major_slice(&drivers.values, timeline.len(), drivers.columns());
        let build = |(index, dynamics): (usize, &Dynamics)| {
            let whitened = Whitened::new(&Whitener::new(dynamics, timeline), drives, problem.slab, targets, &factors);
            let products = (index == first_cell).then(|| problem.products(&whitened));
            (problem.cell(*dynamics, &whitened, grid.len() > 1), products)
        };
        let (cells, mut products): (Vec<Cell>, Vec<Option<Vec<f32>>>) = grid.par_iter().enumerate().map(build).unzip();
        problem.cells = cells;
        problem.first_products = products.swap_remove(first_cell).unwrap_or_default();
        Ok(problem)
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
        lanes::dot(&columns[column * self.height..][..self.height], &targets[target * self.height..][..self.height])
    }

    fn cell(&self, dynamics: Dynamics, whitened: &Whitened, keeps_values: bool) -> Cell {
        let Whitened { columns, targets, log_scale } = whitened;
        let mut gram = padded(&product(columns.transpose(), columns.as_ref()), self.width, self.width);
        gram.iter_mut().step_by(self.width + 1).for_each(|entry| *entry += 1.0);
        let total = |squares: f64| (squares * (1.0 + ROUNDING_ROOM) + PRIOR_SQUARES) as f32;
        let kept = |matrix: &Mat<f64>, count: usize| {
            if keeps_values { padded(matrix, self.height, count) } else { Vec::new() }
        };
        Cell {
            dynamics,
            diagonal: gram.iter().step_by(self.width + 1).copied().collect(),
            gram,
            columns: kept(columns, self.width),
            targets: kept(targets, self.targets),
            totals: targets.col_iter().map(|gene| total(gene.squared_norm_l2())).collect(),
            log_scale: *log_scale,
        }
    }

    /// X'Y, target after target.
    fn products(&self, Whitened { columns, targets, .. }: &Whitened) -> Vec<f32> {
        padded(&product(columns.transpose(), targets.as_ref()), self.width, self.targets)
    }
}

impl Whitened {
    fn new(whitener: &Whitener, drives: MatRef<'_, f64>, slab: f64, targets: &Profiles, factors: &Factors) -> Self {
        let (mut columns, mut targets) = (whitener.drives(drives), whitener.levels(targets.matrix()));
        columns *= faer::Scale(slab);
        factors.remove(&mut columns);
        factors.remove(&mut targets);
        Self { columns, targets, log_scale: whitener.log_scale() }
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
