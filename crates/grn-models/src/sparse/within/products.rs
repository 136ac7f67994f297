//! One pass over the cells, which gives each regulator and gene their z.

use faer::Mat;
use grn_core::linalg::product;
use grn_core::simd::{WIDTH, Wide, add_multiple, combine};
use grn_core::{Block, ByGene, Pools};
use rayon::prelude::*;

use crate::sparse::coexpression::unskewed;

/// Beyond this many products of a value with `WIDTH` regulators, which take seconds, a part of each pool will do.
const AFFORDABLE: f64 = 1e9;
const LEAST_SHARE: f64 = 1.0 / 3.0;
/// Pairs that never meet in a pool have a standard deviation that is rounding error.
const LEAST_SD: f64 = 1e-3;
const TAIL: f64 = 2.0;
/// Genes that one task takes.
pub const CHUNK: usize = 256;

/// For each chunk of genes: tile after tile of regulators, each gene's z. `regulators` are rows of the cells.
pub fn z_scores(pools: &Pools, regulators: Vec<usize>) -> Vec<Vec<Wide>> {
    let layout = Layout::new(pools, regulators);
    let (sums, weights) = layout.sums(pools);
    layout.z_scores(sums, &weights)
}

/// The sums over all cells for a chunk of genes.
struct Sums {
    /// Tile after tile, each gene's product with the regulators.
    products: Vec<Wide>,
    /// Gene after gene, for each pool: the sums of y and of y^2 / w.
    moments: Vec<[f32; 2]>,
}

/// A block with y / sqrt(w) for its values.
struct Weighed {
    by_gene: ByGene,
    /// The pool of each cell, and the root of its w.
    cells: Vec<(usize, f32)>,
    /// Tile after tile, each cell's regulators times the number of samples that its pool is.
    regulators: Vec<Wide>,
}

/// The pools, as the sums need them.
struct Layout {
    genes: usize,
    /// The rows of the regulators.
    regulators: Vec<usize>,
    /// None for a cell that is passed over.
    pool_of: Vec<Option<usize>>,
    sizes: Vec<usize>,
    /// The number of samples that each pool is.
    draws: Vec<f64>,
    are_unlogged: bool,
}

impl Layout {
    fn new(pools: &Pools, regulators: Vec<usize>) -> Self {
        let work = (pools.entries * regulators.len().div_ceil(WIDTH)) as f64;
        let share = (AFFORDABLE / work).clamp(LEAST_SHARE, 1.0);
        let mut draws = vec![0.0; pools.members.len()];
        pools.of_samples.iter().for_each(|&pool| draws[pool] += 1.0);
        let (mut pool_of, mut sizes) = (vec![None; pools.cells.samples()], Vec::new());
        for (pool, members) in pools.members.iter().enumerate() {
            sizes.push(if draws[pool] > 0.0 { (share * members.len() as f64).ceil() as usize } else { 0 });
            members[..sizes[pool]].iter().for_each(|&cell| pool_of[cell] = Some(pool));
        }
        Self { genes: pools.cells.names().len(), regulators, pool_of, sizes, draws, are_unlogged: pools.are_unlogged }
    }

    fn tiles(&self) -> usize {
        self.regulators.len().div_ceil(WIDTH)
    }

    /// Those of each chunk of genes, and the W of each pool.
    fn sums(&self, pools: &Pools) -> (Vec<Sums>, Vec<f64>) {
        let zeros = |_| Sums {
            products: vec![[0.0; WIDTH]; self.tiles() * CHUNK],
            moments: vec![[0.0; 2]; CHUNK * self.sizes.len()],
        };
        let mut sums: Vec<Sums> = (0..self.genes).step_by(CHUNK).map(zeros).collect();
        let mut weights = vec![0.0; self.sizes.len()];
        let taken: Vec<usize> = (0..self.pool_of.len()).filter(|&cell| self.pool_of[cell].is_some()).collect();
        let pool_of: Vec<usize> = self.pool_of.iter().flatten().copied().collect();
        pools.cells.select_samples(&taken).expect("no cell is taken twice").scan(
            |block| self.weigh(block, &pool_of),
            |block| {
                block.cells.iter().for_each(|&(pool, root)| weights[pool] += f64::from(root).powi(2));
                sums.par_iter_mut().enumerate().for_each(|(chunk, sums)| self.add(&block, chunk * CHUNK, sums));
            },
        );
        (sums, weights)
    }

    fn weigh(&self, mut block: Block, pool_of: &[usize]) -> Weighed {
        if self.are_unlogged {
            block.values.iter_mut().for_each(|value| *value = value.sqrt());
        }
        let mut cells = Vec::new();
        for (&cell, span) in block.samples.iter().zip(block.starts.windows(2)) {
            let values = &mut block.values[span[0]..span[1]];
            let root = values.iter().map(|value| value.abs()).sum::<f64>().sqrt();
            let factor = root.recip();
            values.iter_mut().for_each(|value| *value *= factor);
            cells.push((pool_of[cell as usize], root as f32));
        }
        let (by_gene, mut regulators) = (block.by_gene(self.genes), vec![[0.0; WIDTH]; self.tiles() * cells.len()]);
        for (place, &row) in self.regulators.iter().enumerate() {
            for &(cell, value) in by_gene.of(row) {
                let draws = self.draws[cells[cell as usize].0] as f32;
                regulators[place / WIDTH * cells.len() + cell as usize][place % WIDTH] = draws * value;
            }
        }
        Weighed { by_gene, cells, regulators }
    }

    /// Adds a block to the chunk that starts with the gene `first`.
    fn add(&self, block: &Weighed, first: usize, sums: &mut Sums) {
        let genes = first..self.genes.min(first + CHUNK);
        for (gene, moments) in genes.clone().zip(sums.moments.chunks_mut(self.sizes.len())) {
            for &(cell, value) in block.by_gene.of(gene) {
                let (pool, root) = block.cells[cell as usize];
                moments[pool] = [moments[pool][0] + value * root, moments[pool][1] + value * value];
            }
        }
        for (products, tile) in sums.products.chunks_mut(CHUNK).zip(block.regulators.chunks(block.cells.len().max(1))) {
            for (product, gene) in products.iter_mut().zip(genes.clone()) {
                add_multiple(product, 1.0, &combine(block.by_gene.of(gene).iter().copied(), tile));
            }
        }
    }

    /// Turns each product into its z.
    fn z_scores(&self, sums: Vec<Sums>, weights: &[f64]) -> Vec<Vec<Wide>> {
        let pools = self.sizes.len();
        let inverse = |pool: usize| if weights[pool] > 0.0 { weights[pool].recip() } else { 0.0 };
        let total_and_scatter = |sums: &Sums, gene: usize, pool: usize| {
            let [total, squares] = sums.moments[gene * pools + pool].map(f64::from);
            [total, if self.sizes[pool] > 1 { (squares - total * total * inverse(pool)).max(0.0) } else { 0.0 }]
        };
        let [means, variances] = [0, 1].map(|moment| {
            Mat::from_fn(self.regulators.len(), pools, |place, pool| {
                let (row, freedom) = (self.regulators[place], (self.sizes[pool].max(2) - 1) as f64);
                let factor = [inverse(pool), freedom.recip()][moment] * self.draws[pool];
                factor * total_and_scatter(&sums[row / CHUNK], row % CHUNK, pool)[moment]
            })
        });
        let usual_weight = weights.iter().sum::<f64>() / self.sizes.iter().sum::<usize>() as f64;
        // A gene's scatter over its total, which for a rare gene is what one read adds to it.
        let step = |sums: &Sums, gene: usize| {
            let of_pools = (0..pools).map(|pool| total_and_scatter(sums, gene, pool));
            let [total, scatter] = of_pools.fold([0.0; 2], |sum, own| [sum[0] + own[0].abs(), sum[1] + own[1]]);
            scatter / total.max(f64::MIN_POSITIVE)
        };
        let steps: Vec<f64> = self.regulators.iter().map(|row| step(&sums[row / CHUNK], row % CHUNK)).collect();
        let of_chunk = |(chunk, mut sums): (usize, Sums)| {
            let of_genes =
                |moment: usize| Mat::from_fn(pools, CHUNK, |pool, gene| total_and_scatter(&sums, gene, pool)[moment]);
            let expected = product(means.as_ref(), of_genes(0).as_ref());
            let variance = product(variances.as_ref(), of_genes(1).as_ref());
            for gene in 0..CHUNK {
                let (expected, variance) = (expected.col_as_slice(gene), variance.col_as_slice(gene));
                let own_step = usual_weight * step(&sums, gene);
                for (place, &row) in self.regulators.iter().enumerate() {
                    let z = &mut sums.products[place / WIDTH * CHUNK + gene][place % WIDTH];
                    let (excess, sd) = (f64::from(*z) - expected[place], variance[place].sqrt());
                    let is_told = row != chunk * CHUNK + gene && sd * usual_weight > LEAST_SD;
                    *z = if is_told { standard(excess / sd, own_step * steps[place] / sd) as f32 } else { 0.0 };
                }
            }
            sums.products
        };
        sums.into_par_iter().enumerate().map(of_chunk).collect()
    }
}

/// Two rare genes meet in a few cells or in none, which is far from normal. That matters only in the tail.
#[inline]
fn standard(z: f64, skewness: f64) -> f64 {
    if z > TAIL { unskewed(z, skewness).max(TAIL) } else { z }
}
