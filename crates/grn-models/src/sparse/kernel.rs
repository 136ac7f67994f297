//! The marginal likelihood of a set of parents, and of every set with one more, in SIMD across the columns.

use grn_core::simd::fast_ln;

use super::lanes::{LANES, lanes, larger};
use super::problem::Problem;
use super::window::Window;

/// Far more than a gene has; it bounds the work, and lets factors live on the stack.
pub const MAX_PARENTS: usize = 24;

/// The regression of one target in one cell.
#[derive(Clone, Copy)]
pub struct Regression<'a> {
    pub problem: &'a Problem,
    pub cell: usize,
    pub target: usize,
}

/// Room for [`Regression::extend`], and its results.
pub struct Extensions {
    /// For each parent, what it adds to the span of the earlier ones, as its products with all columns.
    basis: Vec<f32>,
    gathered: Vec<f32>,
    /// For each slot, its sum of squares and its product with the target, once the parents are projected out.
    pub pivots: Vec<f32>,
    pub residuals: Vec<f32>,
    /// For each slot, the tempered log Bayes factor of adding it.
    pub gains: Vec<f32>,
}

impl Extensions {
    pub fn new(width: usize) -> Self {
        Self {
            basis: vec![0.0; MAX_PARENTS * width],
            gathered: vec![0.0; width],
            pivots: vec![0.0; width],
            residuals: vec![0.0; width],
            gains: vec![0.0; width],
        }
    }
}

impl Regression<'_> {
    /// The tempered log marginal likelihood, and the posterior mean of each weight. `parents` are slots of `window`, and
    /// `product` gives a slot's with the target.
    #[inline(always)]
    pub fn solve(
        &self,
        parents: &[usize],
        window: &Window,
        product: impl Fn(usize) -> f32,
    ) -> (f64, [f32; MAX_PARENTS]) {
        /// Clearing the room for every parent would take longer than solving for so few.
        const FEW: usize = 4;
        if parents.len() <= FEW {
            self.solve_in([[0.0; FEW]; FEW], parents, window, product)
        } else {
            self.solve_in([[0.0; MAX_PARENTS]; MAX_PARENTS], parents, window, product)
        }
    }

    #[inline(always)]
    fn solve_in<const ROOM: usize>(
        &self,
        mut root: [[f32; ROOM]; ROOM],
        parents: &[usize],
        window: &Window,
        product: impl Fn(usize) -> f32,
    ) -> (f64, [f32; MAX_PARENTS]) {
        let (problem, cell, mut weights) = (self.problem, &self.problem.cells[self.cell], [0.0f32; MAX_PARENTS]);
        let (mut left, mut determinant) = (cell.totals[self.target], 1.0f64);
        for (a, &parent) in parents.iter().enumerate() {
            let row = problem.gram_row(self.cell, window.columns[parent] as usize);
            for b in 0..=a {
                let rest =
                    row[window.columns[parents[b]] as usize] - (0..b).map(|c| root[a][c] * root[b][c]).sum::<f32>();
                root[a][b] = if a == b { rest.max(1.0).sqrt() } else { rest / root[b][b] };
            }
            weights[a] = (product(parent) - (0..a).map(|b| root[a][b] * weights[b]).sum::<f32>()) / root[a][a];
            (left, determinant) = (left - weights[a] * weights[a], determinant * f64::from(root[a][a]));
        }
        for a in (0..parents.len()).rev() {
            weights[a] =
                (weights[a] - (a + 1..parents.len()).map(|b| root[b][a] * weights[b]).sum::<f32>()) / root[a][a];
        }
        let evidence =
            cell.log_scale - determinant.ln() - f64::from(problem.freedom) / 2.0 * f64::from(left.max(1e-6)).ln();
        (f64::from(problem.power) * evidence, weights)
    }

    /// Scores each slot of `window` as one more parent. `parents` are slots, and `products` those of each slot with the target.
    #[inline(always)]
    pub fn extend(&self, parents: &[usize], window: &Window, products: &[f32], room: &mut Extensions) {
        let (problem, cell, width) = (self.problem, &self.problem.cells[self.cell], window.width());
        let (pivots, residuals) = (&mut room.pivots[..width], &mut room.residuals[..width]);
        pivots.copy_from_slice(window.view(&cell.diagonal, 1.0, &mut room.gathered));
        residuals.copy_from_slice(products);
        let mut left = cell.totals[self.target];
        for (count, &parent) in parents.iter().enumerate() {
            let (earlier, own) = room.basis.split_at_mut(count * width);
            let overlaps: [f32; MAX_PARENTS] =
                std::array::from_fn(|index| if index < count { earlier[index * width + parent] } else { 0.0 });
            let scale = pivots[parent].max(1.0).sqrt().recip();
            let explained = residuals[parent] * scale;
            left -= explained * explained;
            let gram =
                window.view(problem.gram_row(self.cell, window.columns[parent] as usize), 0.0, &mut room.gathered);
            let blocks = own.as_chunks_mut::<LANES>().0.iter_mut().zip(gram.as_chunks::<LANES>().0);
            let blocks =
                blocks.zip(pivots.as_chunks_mut::<LANES>().0.iter_mut().zip(residuals.as_chunks_mut::<LANES>().0));
            let (earlier, stride) = (earlier.as_chunks::<LANES>().0, width / LANES);
            for (block, ((own, gram), (pivots, residuals))) in blocks.enumerate() {
                let mut rest = *gram;
                for (index, &overlap) in overlaps[..count].iter().enumerate() {
                    let other = earlier[index * stride + block];
                    rest = lanes(|lane| rest[lane] - overlap * other[lane]);
                }
                let rest = lanes(|lane| rest[lane] * scale);
                let (old_pivots, old_residuals) = (*pivots, *residuals);
                *own = rest;
                *pivots = lanes(|lane| old_pivots[lane] - rest[lane] * rest[lane]);
                *residuals = lanes(|lane| old_residuals[lane] - rest[lane] * explained);
            }
        }
        let (inverse_left, half_power) = (left.max(1e-6).recip(), -0.5 * problem.power);
        for ((gain, pivot), residual) in room.gains.iter_mut().zip(pivots).zip(residuals) {
            *pivot = larger(*pivot, 1.0);
            let kept = larger(1.0 - *residual * *residual * inverse_left / *pivot, 1e-5);
            *gain = half_power * (fast_ln(*pivot) + problem.freedom * fast_ln(kept));
        }
    }
}
