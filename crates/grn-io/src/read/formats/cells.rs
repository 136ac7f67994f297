//! Single-cell matrices, which stay sparse.

use std::collections::HashSet;
use std::path::Path;

use grn_core::prepare::LARGEST_VALUE;
use grn_core::text::{count, examples};
use grn_core::{Annotation, SparseProfiles};

use crate::read::limits;
use crate::read::matrix::Matrix;
use crate::{Error, Result};

/// Takes a gene, a cell and its value.
pub type Visit<'a> = &'a mut dyn FnMut(usize, usize, f64);

/// Calls its argument for every value that is not zero.
pub type CellSource<'a> = &'a dyn Fn(Visit) -> std::result::Result<(), String>;

/// A matrix with its names.
pub(crate) struct Cells<'a> {
    pub format: &'a str,
    pub genes: Vec<String>,
    pub cells: Vec<String>,
    pub columns: Vec<Annotation>,
    /// For 10x: each feature's ID and type, where the file gives them.
    pub ids: Vec<String>,
    pub kinds: Vec<String>,
    pub source: CellSource<'a>,
}

impl Cells<'_> {
    pub fn into_matrix(mut self, path: &Path) -> Result<Matrix> {
        let refuse = |problem: String| Error::new(path, problem);
        limits::check_shape(self.genes.len(), self.cells.len()).map_err(refuse)?;
        let mut matrix = Matrix::new(path, self.format);
        let kept = self.tidy_features(&mut matrix.notices);
        if kept.is_empty() || self.cells.is_empty() {
            return Err(refuse("it holds no gene, or no cell".into()));
        }
        matrix.expression = self.values(&kept).map_err(refuse)?.into();
        self.columns.retain(|column| column.labels.len() == self.cells.len());
        (matrix.samples, matrix.sheet.columns, matrix.sheet.is_incidental) = (Some(self.cells), self.columns, true);
        Ok(matrix)
    }

    /// The rows of the `kept` features, after checking each value.
    fn values(&self, kept: &[usize]) -> std::result::Result<SparseProfiles, String> {
        let mut rows = vec![None; self.genes.len()];
        kept.iter().zip(0..).for_each(|(&gene, row)| rows[gene] = Some(row));
        let mut values =
            SparseProfiles::zeros(kept.iter().map(|&gene| self.genes[gene].clone()).collect(), self.cells.len());
        let (mut problem, mut stored) = (None, 0);
        (self.source)(&mut |gene, cell, value| {
            stored += usize::from(value != 0.0);
            match rows.get(gene).filter(|_| cell < self.cells.len()) {
                None => problem = Some("an entry lies outside the matrix, so the file is damaged"),
                Some(_) if value.abs() > LARGEST_VALUE => problem = Some("it holds an infinite value. Replace it"),
                Some(&Some(row)) if stored <= limits::VALUES => values.add(row, cell, value),
                Some(_) => {}
            }
        })?;
        limits::check(stored, limits::VALUES, "values that are not zero")?;
        problem.map_or(Ok(values), |problem| Err(problem.into()))
    }

    /// The features that are genes. Two genes with one symbol are not repeats, so the later one goes by its ID.
    fn tidy_features(&mut self, notices: &mut Vec<String>) -> Vec<usize> {
        let (kept, others): (Vec<usize>, Vec<usize>) = (0..self.genes.len())
            .partition(|&row| self.kinds.get(row).is_none_or(|kind| kind.is_empty() || kind == "Gene Expression"));
        if !others.is_empty() {
            notices.push(format!(
                "skipped {} of other types than gene expression: {}",
                count(others.len(), "feature"),
                examples(others.iter().map(|&row| &self.genes[row]))
            ));
        }
        let mut seen = HashSet::new();
        let renamed: Vec<usize> =
            kept.iter().copied().filter(|&row| row < self.ids.len() && !seen.insert(&self.genes[row])).collect();
        if !renamed.is_empty() {
            notices.push(format!(
                "{} with the symbol of an earlier one go by their IDs: {}",
                count(renamed.len(), "gene"),
                examples(renamed.iter().map(|&row| &self.genes[row]))
            ));
        }
        renamed.into_iter().for_each(|row| self.genes[row] = self.ids[row].clone());
        kept
    }
}
