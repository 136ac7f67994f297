//! The evidence that pooling averages out: whether a regulator and a gene go together among the cells of each pool.
//!
//! Those cells are of one type, donor and time, so what is left between them is the most direct evidence there is. With y the
//! root of a count, w a cell's sum of y, and S and W the sums of y and w in a pool:
//!
//! ```text
//! z[r,g] = (sum over cells of y[r] y[g] / w - sum over pools of S[r] S[g] / W) / sqrt(sum over pools of V[r] V[g] / (n - 1))
//! ```
//!
//! where V is the pool's scatter, sum of y^2 / w - S^2 / W. Weighing by w takes depth out, as in a table of counts.

mod products;
#[cfg(test)]
mod tests;

use faer::Mat;
use grn_core::linalg::{add_product, product};
use grn_core::simd::{WIDTH, Wide, fast_ln};
use grn_core::spectrum::Spectrum;
use grn_core::{Dataset, FitError, Pools};
use products::CHUNK;
use rayon::prelude::*;

use super::lanes;

/// The share of the dependent pairs that show within pools too, and the variance of their z. Broad guesses.
const SHOWING: f64 = 0.5;
const SHOWING_VARIANCE: f64 = 16.0;
/// From this z on, its sign is that of the edge.
pub const CLEAR: f64 = 4.0;
/// Enough genes to find programmes in.
const SAMPLED_GENES: usize = 500;
/// A programme moves many pairs a little, so it is sought with each z held within this. Single edges then hardly show.
const CLIPPED: f64 = 3.0;
/// It must explain this many times what the strongest direction of noise does. Chosen on `single-cell` simulations.
const OVER_NOISE: f64 = 1.3;
/// Taking one out costs the evidence of about one regulator.
const REGULATORS_PER_PROGRAMME: usize = 10;

pub struct WithinPools {
    /// The row of each target among the cells' genes.
    rows: Vec<usize>,
    /// The regulators that are genes.
    regulators: usize,
    /// For each chunk of rows: tile after tile of regulators, each row's z.
    z: Vec<Vec<Wide>>,
}

impl WithinPools {
    /// None unless the samples are pools. `regulators` are rows of `data`, in ascending order.
    pub fn learn(data: &Dataset, regulators: &[usize]) -> Result<Option<Self>, FitError> {
        let Some(mut this) = Self::raw(data, regulators) else { return Ok(None) };
        this.remove_programmes()?;
        this.narrow();
        Ok(Some(this))
    }

    /// About the most bytes that it takes.
    pub fn memory(data: &Dataset, regulators: usize) -> usize {
        let of_gene = |pools: &Pools| 4 * regulators.next_multiple_of(WIDTH) + 8 * pools.members.len();
        data.context().pools.as_ref().map_or(0, |pools| data.genes().len() * of_gene(pools))
    }

    /// Standard normal where there is no dependence. Zero for a regulator that is no gene.
    #[inline]
    pub fn z(&self, target: usize, regulator: usize) -> f64 {
        let row = self.rows[target];
        if regulator < self.regulators { at(&self.z[row / CHUNK], regulator, row % CHUNK).into() } else { 0.0 }
    }

    /// The log Bayes factor for a dependence.
    #[inline]
    pub fn evidence(&self, target: usize, regulator: usize) -> f64 {
        let exponent = self.z(target, regulator).powi(2) * (1.0 - SHOWING_VARIANCE.recip()) / 2.0;
        let unseen = (1.0 - SHOWING) * f64::from(lanes::exp(-exponent as f32));
        exponent + fast_ln(SHOWING / SHOWING_VARIANCE.sqrt() + unseen)
    }

    fn raw(data: &Dataset, regulators: &[usize]) -> Option<Self> {
        let pools = data.context().pools.as_ref()?;
        let row = |gene: &String| pools.cells.names().binary_search(gene).ok();
        let rows: Vec<usize> = data.genes().iter().map(row).collect::<Option<_>>()?;
        let regulators: Vec<usize> = regulators.iter().map_while(|&gene| rows.get(gene).copied()).collect();
        (!regulators.is_empty()).then(|| Self {
            rows,
            regulators: regulators.len(),
            z: products::z_scores(pools, regulators),
        })
    }

    /// What varies within pools and moves many regulators, as the cell cycle does, is projected out of each gene's z.
    fn remove_programmes(&mut self) -> Result<(), FitError> {
        let (regulators, step) = (self.regulators, self.rows.len().div_ceil(SAMPLED_GENES));
        let clipped = |gene: usize, regulator: usize| self.z(gene * step, regulator).clamp(-CLIPPED, CLIPPED);
        let sampled = Mat::from_fn(self.rows.len().div_ceil(step), regulators, clipped);
        let noise = ((sampled.nrows() as f64).sqrt() + (regulators as f64).sqrt()).powi(2);
        let Spectrum { squares, axes, .. } = Spectrum::of(sampled.as_ref())?;
        let strong = squares.partition_point(|&square| square > OVER_NOISE * noise);
        let axes = axes.subcols(0, strong.min(regulators / REGULATORS_PER_PROGRAMME));
        self.z.par_iter_mut().filter(|_| axes.ncols() > 0).for_each(|chunk| {
            let mut z = Mat::from_fn(regulators, CHUNK, |regulator, row| f64::from(at(chunk, regulator, row)));
            let along = product(axes.transpose(), z.as_ref());
            add_product(z.as_mut(), -1.0, axes, along.as_ref());
            for (place, tile) in chunk.iter_mut().enumerate() {
                let values = &z.col_as_slice(place % CHUNK)[place / CHUNK * WIDTH..];
                tile.iter_mut().zip(values).for_each(|(z, &value)| *z = value as f32);
            }
        });
        Ok(())
    }

    /// Scales down a regulator whose z are still wider than chance. Their mean size is hardly moved by a few true edges.
    fn narrow(&mut self) {
        let by_chance = std::f32::consts::FRAC_2_PI.sqrt() * self.rows.len() as f32;
        let mut sizes = vec![[0.0; WIDTH]; self.regulators.div_ceil(WIDTH)];
        for (place, z) in self.z.iter().flat_map(|chunk| chunk.iter().enumerate()) {
            sizes[place / CHUNK].iter_mut().zip(z).for_each(|(size, z)| *size += z.abs());
        }
        for (place, z) in self.z.iter_mut().flat_map(|chunk| chunk.iter_mut().enumerate()) {
            z.iter_mut().zip(&sizes[place / CHUNK]).for_each(|(z, size)| *z /= (size / by_chance).max(1.0));
        }
    }
}

#[inline]
fn at(chunk: &[Wide], regulator: usize, row: usize) -> f32 {
    chunk[regulator / WIDTH * CHUNK + row][regulator % WIDTH]
}
