//! Single-cell matrices, which are filtered before they are made dense.

use std::collections::HashSet;
use std::path::Path;

use grn_core::prepare::LARGEST_VALUE;
use grn_core::stats::median;
use grn_core::text::{count, examples, thousands};
use grn_core::{Annotation, Profiles};

use crate::read::{Clues, FileFacts, Matrix, NameIndex, limits};
use crate::{Error, Result};

/// Past this many values, only the most variable genes are kept.
const DENSE_VALUES: usize = 50_000_000;
const DEFAULT_GENES: usize = 2000;

/// Takes a gene, a cell and its value.
pub type Visit<'a> = &'a mut dyn FnMut(usize, usize, f64);

/// Calls its argument for every value that is not zero, as often as it is asked to.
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
    pub fn into_matrix(mut self, path: &Path, clues: &Clues) -> Result<Matrix> {
        let refuse = |problem: String| Error::new(path, problem);
        limits::check_shape(self.genes.len(), self.cells.len()).map_err(refuse)?;
        let mut matrix = Matrix::new(path, self.format);
        let mut kept = self.tidy_features(&mut matrix.notices);
        let Some(&first) = kept.first().filter(|_| !self.cells.is_empty()) else {
            return Err(refuse("it holds no gene, or no cell".into()));
        };
        if kept.len() * self.cells.len() > DENSE_VALUES {
            let (mut facts, totals) = self.survey(&kept).map_err(refuse)?;
            (facts.first_gene, facts.genes) = (self.genes[first].clone(), kept.len());
            kept = self.most_variable(kept, &totals, clues).map_err(refuse)?;
            matrix.notices.push(format!(
                "kept {} of {}: the most variable, and those that are listed. `top_genes` changes that",
                thousands(kept.len()),
                count(facts.genes, "gene")
            ));
            (matrix.as_read, matrix.totals) = (Some(facts), Some(totals));
        }
        limits::check_dense(kept.len(), self.cells.len()).map_err(refuse)?;
        let mut rows = vec![None; self.genes.len()];
        kept.iter().zip(0..).for_each(|(&gene, row)| rows[gene] = Some(row));
        let mut values = vec![0.0; kept.len() * self.cells.len()];
        self.visit(|gene, cell, value| {
            rows[gene].into_iter().for_each(|row: usize| values[row * self.cells.len() + cell] += value)
        })
        .map_err(refuse)?;
        matrix.expression =
            Profiles::new(kept.iter().map(|&gene| self.genes[gene].clone()).collect(), self.cells.len(), values);
        self.columns.retain(|column| column.labels.len() == self.cells.len());
        (matrix.samples, matrix.sheet.columns, matrix.sheet.is_incidental) = (Some(self.cells), self.columns, true);
        Ok(matrix)
    }

    /// Visits the values, after checking each.
    fn visit(&self, mut each: impl FnMut(usize, usize, f64)) -> std::result::Result<(), String> {
        let mut problem = None;
        (self.source)(&mut |gene, cell, value| match (
            gene < self.genes.len() && cell < self.cells.len(),
            value.abs() > LARGEST_VALUE,
        ) {
            (true, false) => each(gene, cell, value),
            (true, true) => problem = Some("it holds an infinite value. Replace it"),
            (false, _) => problem = Some("an entry lies outside the matrix, so the file is damaged"),
        })?;
        problem.map_or(Ok(()), |problem| Err(problem.into()))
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

    /// The facts of the whole matrix, and each cell's total.
    fn survey(&self, kept: &[usize]) -> std::result::Result<(FileFacts, Vec<f64>), String> {
        let (mut facts, mut totals, mut counts) = (
            FileFacts { first_value: Some(0.0), ..FileFacts::default() },
            vec![0.0; self.cells.len()],
            vec![0.0; self.genes.len()],
        );
        kept.iter().for_each(|&gene| counts[gene] = 1.0);
        self.visit(|gene, cell, value| {
            totals[cell] += counts[gene] * value.max(0.0);
            facts.missing += usize::from(value.is_nan());
            if (gene, cell) == (kept[0], 0) {
                facts.first_value = Some(value).filter(|value| !value.is_nan());
            }
        })?;
        Ok((facts, totals))
    }

    /// Whole numbers are judged as the counts that they are, normalised and logged.
    fn most_variable(
        &self,
        mut genes: Vec<usize>,
        totals: &[f64],
        clues: &Clues,
    ) -> std::result::Result<Vec<usize>, String> {
        let usual = median(totals.iter().copied()).max(1.0);
        let are_counts = totals.iter().all(|total| total.fract() == 0.0);
        let mut moments = vec![(0.0, 0.0); self.genes.len()];
        self.visit(|gene, cell, value| {
            let value = if are_counts {
                grn_core::simd::fast_ln(1.0 + value.max(0.0) * usual / totals[cell].max(1.0))
            } else {
                value
            };
            if !value.is_nan() {
                moments[gene] = (moments[gene].0 + value, moments[gene].1 + value * value);
            }
        })?;
        let scatter = |gene: usize| moments[gene].1 - moments[gene].0.powi(2) / self.cells.len() as f64;
        genes.sort_by(|&a, &b| scatter(b).total_cmp(&scatter(a)).then(self.genes[a].cmp(&self.genes[b])));
        genes.truncate(clues.top_genes.unwrap_or(DEFAULT_GENES));
        let index = NameIndex::new(&self.genes);
        genes.extend(clues.genes.into_iter().flatten().filter_map(|name| index.find(name)));
        genes.sort_unstable();
        genes.dedup();
        Ok(genes)
    }
}
