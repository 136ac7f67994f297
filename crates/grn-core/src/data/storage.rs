//! Which form values are kept in: dense, sparse, or streamed.

use std::sync::Arc;

use crate::{CellWriter, Expression, Invalid, Shelf, SparseProfiles, StreamedProfiles};

/// Enough genes to tell how full a matrix is.
const SAMPLED_GENES: usize = 200;
/// Droplets show a tenth of the genes, and bulk samples half.
const MOST_FILLED: f64 = 0.25;
const FEWEST_CELLS: usize = 100;
/// Pooling cost sets of up to 1,100 real cells up to a sixth of their accuracy, and they are quick to fit as they are.
const MOST_UNPOOLED_CELLS: usize = 1500;
const MOST_UNPOOLED_VALUES: usize = 10_000_000;
/// In a single-cell file with more values than this, the samples are cells even if few values are zero.
const MOST_FULL_VALUES: usize = 100_000_000;

/// Whether a matrix of cells is too large to be fitted as it is.
pub(super) fn are_many(genes: usize, cells: usize) -> bool {
    cells > MOST_UNPOOLED_CELLS && genes * cells > MOST_UNPOOLED_VALUES
}

impl Expression {
    /// Whether the samples seem to be single cells: they are many, and most values are zero.
    pub fn is_of_cells(&self) -> bool {
        let is_huge = matches!(self, Self::Streamed(_)) && self.names().len() * self.samples() > MOST_FULL_VALUES;
        self.samples() >= FEWEST_CELLS && (is_huge || self.filled() < MOST_FILLED)
    }

    /// Whether there are too many values to fit as they are, if they are of cells.
    pub fn is_large(&self) -> bool {
        are_many(self.names().len(), self.samples())
    }

    /// The same values, with quick access to each gene.
    #[must_use]
    pub fn in_memory(self) -> Self {
        if let Self::Streamed(cells) = &self { cells.to_sparse().into() } else { self }
    }

    /// The same values in memory, stored sparsely if most of them are zero.
    pub(super) fn compacted(self) -> Self {
        if matches!(self, Self::Dense(_)) && self.filled() >= MOST_FILLED { self } else { self.into_sparse().into() }
    }

    pub(super) fn into_sparse(self) -> SparseProfiles {
        match self {
            Self::Dense(rows) => SparseProfiles::from_rows(rows.names().to_vec(), rows.samples(), |row| rows.row(row)),
            Self::Sparse(rows) => rows,
            Self::Streamed(cells) => cells.to_sparse(),
        }
    }

    pub(super) fn into_streamed(self, shelf: &Arc<dyn Shelf>) -> Result<StreamedProfiles, Invalid> {
        if let Self::Streamed(cells) = self {
            return Ok(cells);
        }
        let mut writer = CellWriter::new(shelf.clone(), self.samples());
        for gene in 0..self.names().len() {
            self.row(gene).iter().enumerate().for_each(|(cell, &value)| writer.add(gene, cell, value));
        }
        writer.finish(self.names().to_vec())
    }

    /// The share of the values that are not zero.
    fn filled(&self) -> f64 {
        let (genes, samples) = (self.names().len(), self.samples());
        if let Self::Streamed(cells) = self {
            return cells.census().entries() as f64 / (genes * samples) as f64;
        }
        let sampled: Vec<usize> =
            self.genes_by_name().into_iter().step_by(genes.div_ceil(SAMPLED_GENES).max(1)).collect();
        let filled: usize = sampled.iter().map(|&gene| self.entries(gene).values.len()).sum();
        filled as f64 / (sampled.len() * samples) as f64
    }
}
