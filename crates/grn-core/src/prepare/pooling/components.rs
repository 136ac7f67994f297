//! The principal components of cells, from a sample of them, by subspace iteration.

use faer::Mat;
use rayon::prelude::*;

use crate::data::streamed::census::{CellTally, mix, name_hash};
use crate::linalg::{product, scale_columns};
use crate::prepare::Screened;
use crate::simd::{WIDTH, Wide, add_multiple, combine, dispatch};
use crate::spectrum::{Spectrum, symmetric_eigen};
use crate::stats::median;
use crate::{Block, FitError, StreamedProfiles};

/// The values that are not zero in the sample, which takes 8 bytes for each.
const SAMPLED_ENTRIES: usize = 10_000_000;
const ITERATIONS: usize = 4;
/// Cells or genes that one task takes.
const CHUNK: usize = 256;

/// A cell's place on each component, or a gene's loading.
pub type Place = Wide;

pub struct Components {
    /// For each gene, in its own units. A component that is no stronger than noise has none.
    loadings: Vec<Place>,
}

/// Some cells, each with its genes in ascending order and their transformed values.
struct Sample {
    cells: Vec<Vec<(u32, f32)>>,
    /// For each gene, its mean in these cells and the factor that standardises it.
    means: Vec<f64>,
    factors: Vec<f64>,
    /// Each gene's standardised variance.
    variances: Vec<f64>,
}

impl Components {
    pub fn learn(cells: &StreamedProfiles, screened: &Screened, tallies: &[CellTally]) -> Result<Self, FitError> {
        let sample = Sample::draw(cells, screened, tallies);
        let keys: Vec<u64> = cells.names().iter().map(|name| name_hash(name)).collect();
        let coin = |gene: usize, component: usize| if mix(keys[gene]) >> component & 1 == 0 { 1.0 } else { -1.0 };
        let mut axes = Mat::from_fn(keys.len(), WIDTH, coin);
        for _ in 0..ITERATIONS {
            let mapped = sample.loadings_of(&sample.scores(&axes));
            let Spectrum { squares, scores, .. } = Spectrum::of(mapped.as_ref())?;
            axes = scores;
            scale_columns(&mut axes, squares.iter().map(|square| square.sqrt().recip()));
        }
        let scores = sample.scores(&axes);
        let scores = Mat::from_fn(scores.len(), axes.ncols(), |cell, component| f64::from(scores[cell][component]));
        let (squares, rotation) = symmetric_eigen(product(scores.transpose(), scores.as_ref()).as_ref())?;
        // Pooling along a direction of noise would make its genes correlate.
        let strong = squares.partition_point(|square| square / scores.nrows() as f64 > sample.noise_edge());
        Ok(Self { loadings: sample.in_own_units(&product(axes.as_ref(), rotation.subcols(0, strong))) })
    }

    /// The place of every cell, up to a shift that all share.
    pub fn places(&self, cells: &StreamedProfiles, screened: &Screened) -> Vec<Place> {
        let of_block = |mut block: Block| {
            screened.transform.apply_to_block(&mut block, &screened.factors);
            let entries = |genes: &[u32], values: &[f64]| {
                combine(genes.iter().zip(values).map(|(&gene, &value)| (gene, value as f32)), &self.loadings)
            };
            block.cells().map(|(cell, genes, values)| (cell, entries(genes, values))).collect::<Vec<_>>()
        };
        let mut places = vec![[0.0; WIDTH]; cells.samples()];
        cells.scan(of_block, |found| found.into_iter().for_each(|(cell, place)| places[cell] = place));
        places
    }
}

impl Sample {
    /// Takes the cells with the lowest fingerprints, which is a draw that their order does not change.
    fn draw(all: &StreamedProfiles, screened: &Screened, tallies: &[CellTally]) -> Self {
        let mut drawn: Vec<usize> = (0..tallies.len()).collect();
        drawn.sort_by_key(|&cell| tallies[cell].fingerprint);
        let mut entries = 0;
        drawn.retain(|&cell| {
            entries += tallies[cell].genes as usize;
            entries <= SAMPLED_ENTRIES
        });
        let factors: Vec<f64> = drawn.iter().map(|&cell| screened.factors[cell]).collect();
        let of_block = |mut block: Block| {
            screened.transform.apply_to_block(&mut block, &factors);
            let sorted = |(cell, genes, values): (usize, &[u32], &[f64])| {
                let mut entries: Vec<(u32, f32)> =
                    genes.iter().zip(values).map(|(&gene, &value)| (gene, value as f32)).collect();
                entries.sort_unstable_by_key(|entry| entry.0);
                (cell, entries)
            };
            block.cells().map(sorted).collect::<Vec<_>>()
        };
        let mut cells = vec![Vec::new(); drawn.len()];
        let sampled = all.select_samples(&drawn).expect("no cell is drawn twice");
        sampled.scan(of_block, |found| found.into_iter().for_each(|(cell, entries)| cells[cell] = entries));

        let (mut means, mut squares) = (vec![0.0; all.names().len()], vec![0.0; all.names().len()]);
        for &(gene, value) in cells.iter().flatten() {
            means[gene as usize] += f64::from(value) / cells.len() as f64;
            squares[gene as usize] += f64::from(value * value) / cells.len() as f64;
        }
        let variances: Vec<f64> =
            squares.iter().zip(&means).map(|(square, mean)| (square - mean * mean).max(0.0)).collect();
        // A rare gene is not blown up, since each cell that shows it would stand out.
        let least = median(variances.iter().copied()).max(f64::EPSILON);
        let factors: Vec<f64> = variances.iter().map(|variance| variance.max(least).sqrt().recip()).collect();
        let variances = variances.iter().map(|variance| variance / variance.max(least)).collect();
        Self { cells, means, factors, variances }
    }

    /// About the largest variance along any direction, if the genes were independent (Marchenko and Pastur).
    fn noise_edge(&self) -> f64 {
        let total: f64 = self.variances.iter().sum();
        let typical = self.variances.iter().map(|variance| variance * variance).sum::<f64>() / total;
        (typical.sqrt() + (total / self.cells.len() as f64).sqrt()).powi(2)
    }

    fn in_own_units(&self, axes: &Mat<f64>) -> Vec<Place> {
        let loading = |gene: usize, component: usize| {
            if component < axes.ncols() { axes[(gene, component)] * self.factors[gene] } else { 0.0 }
        };
        (0..axes.nrows()).map(|gene| std::array::from_fn(|component| loading(gene, component) as f32)).collect()
    }

    /// The standardised cells times `axes`.
    fn scores(&self, axes: &Mat<f64>) -> Vec<Place> {
        let loadings = self.in_own_units(axes);
        let centre = combine((0..).zip(self.means.iter().map(|&mean| mean as f32)), &loadings);
        let centred = |cell: &Vec<(u32, f32)>| {
            let place = combine(cell.iter().copied(), &loadings);
            std::array::from_fn(|component| place[component] - centre[component])
        };
        self.cells.par_iter().with_min_len(CHUNK).map(centred).collect()
    }

    /// The standardised genes times `scores`. Those have mean zero, so the genes need no centring.
    fn loadings_of(&self, scores: &[Place]) -> Mat<f64> {
        let mut sums = vec![[0.0_f32; WIDTH]; self.means.len()];
        let genes_at_once = 8 * CHUNK;
        sums.par_chunks_mut(genes_at_once).enumerate().for_each(|(chunk, sums)| {
            let first = chunk * genes_at_once;
            for (cell, score) in self.cells.iter().zip(scores) {
                let [start, end] =
                    [first, first + sums.len()].map(|gene| cell.partition_point(|entry| (entry.0 as usize) < gene));
                dispatch(
                    #[inline(always)]
                    || {
                        cell[start..end]
                            .iter()
                            .for_each(|&(gene, value)| add_multiple(&mut sums[gene as usize - first], value, score))
                    },
                );
            }
        });
        Mat::from_fn(sums.len(), WIDTH, |gene, component| f64::from(sums[gene][component]) * self.factors[gene])
    }
}
