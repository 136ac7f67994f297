//! The genes in standard units, ready for matrix products.

use faer::Mat;
use grn_core::Profiles;
use grn_core::stats::Scale;
use rayon::prelude::*;

pub struct Genes {
    /// Zero where a value is missing.
    pub standard: Profiles,
    pub scales: Vec<Scale>,
    /// For each gene, the samples in which it is missing.
    pub missing: Vec<Vec<usize>>,
}

impl Genes {
    pub fn new(expression: &Profiles) -> Self {
        let (standard, scales) = expression.standardised();
        let missing =
            expression.rows().map(|row| (0..row.len()).filter(|&sample| row[sample].is_nan()).collect()).collect();
        Self { standard, scales, missing }
    }

    pub fn len(&self) -> usize {
        self.standard.len()
    }

    pub fn samples(&self) -> usize {
        self.standard.samples()
    }

    /// The number of a gene's values that are present, which is also their sum of squares.
    pub fn count(&self, gene: usize) -> f64 {
        (self.samples() - self.missing[gene].len()) as f64
    }

    /// The log likelihood of every value under a standard normal, which is the model of a gene in no module.
    pub fn null_score(&self) -> f64 {
        (0..self.len()).map(|gene| self.count(gene)).sum::<f64>() * grn_core::stats::normal_log_density(1.0, 1.0)
    }

    /// Calls `each(gene, products)` with the gene's inner products with the columns of `profiles`.
    pub fn map_products<T: Send>(&self, profiles: &Mat<f64>, each: impl Fn(usize, &[f64]) -> T + Sync) -> Vec<T> {
        const BLOCK: usize = 256;
        let block = |start: usize| {
            let products = profiles.transpose() * self.standard.matrix().subcols(start, BLOCK.min(self.len() - start));
            (0..products.ncols()).map(|gene| each(start + gene, products.col_as_slice(gene))).collect::<Vec<T>>()
        };
        (0..self.len()).into_par_iter().step_by(BLOCK).flat_map_iter(block).collect()
    }
}
