//! Single-cell matrices, which are never made dense.

use std::collections::HashSet;
use std::path::Path;

use grn_core::prepare::LARGEST_VALUE;
use grn_core::text::{count, examples};
use grn_core::{Annotation, CellWriter, Expression, StreamedProfiles};

use crate::read::clues::Clues;
use crate::read::limits;
use crate::read::matrix::Matrix;
use crate::read::words::key;
use crate::{Error, Result, TemporaryShelf};

/// Takes a gene, a cell and its value.
pub type Visit<'a> = &'a mut dyn FnMut(usize, usize, f64);

/// Calls its argument for every value that is not zero.
pub type CellSource<'a> = &'a dyn Fn(Visit) -> std::result::Result<(), String>;

/// The columns about features that are used, by their [`key`]s.
const IDS: [&str; 5] = ["geneids", "geneid", "accession", "ensemblid", "id"];
const SYMBOLS: [&str; 6] = ["featurename", "genesymbols", "genesymbol", "genename", "symbol", "genenames"];
const KINDS: [&str; 2] = ["featuretypes", "featuretype"];
const GENE_KINDS: [&str; 3] = ["Gene Expression", "GEX", "RNA"];

/// Whether a column about features is worth reading.
pub(super) fn is_used(name: &str) -> bool {
    [&IDS[..], &SYMBOLS, &KINDS].concat().contains(&key(name).as_str())
}

/// A matrix with its names.
pub(crate) struct Cells<'a> {
    pub format: &'a str,
    pub genes: Vec<String>,
    pub cells: Vec<String>,
    pub columns: Vec<Annotation>,
    /// What the file says about its features, such as their IDs, symbols and types.
    pub features: Vec<Annotation>,
    pub source: CellSource<'a>,
}

impl Cells<'_> {
    pub fn into_matrix(mut self, path: &Path, clues: &Clues) -> Result<Matrix> {
        let refuse = |problem: String| Error::new(path, problem);
        limits::check_shape(self.genes.len(), self.cells.len()).map_err(refuse)?;
        let mut matrix = Matrix::new(path, self.format);
        self.features.retain(|column| column.labels.len() == self.genes.len());
        let kept = self.gene_rows(&mut matrix.notices);
        let other_names = self.name_by_symbols(&kept, &mut matrix.notices);
        let of_kept = |names: Vec<String>| kept.iter().map(|&row| names[row].clone()).collect();
        matrix.other_names = other_names.into_iter().map(of_kept).collect();
        if kept.is_empty() || self.cells.is_empty() {
            return Err(refuse("it holds no gene, or no cell".into()));
        }
        let values = Expression::from(self.values(&kept, clues).map_err(refuse)?);
        // Many small files may make a large whole.
        matrix.expression =
            if values.is_large() || clues.config.expression.len() > 1 { values } else { values.in_memory() };
        self.columns.retain(|column| column.labels.len() == self.cells.len());
        (matrix.samples, matrix.sheet.columns, matrix.sheet.is_incidental) = (Some(self.cells), self.columns, true);
        Ok(matrix)
    }

    /// The rows of the `kept` features, after checking each value.
    fn values(&self, kept: &[usize], clues: &Clues) -> std::result::Result<StreamedProfiles, String> {
        let mut rows = vec![None; self.genes.len()];
        kept.iter().zip(0..).for_each(|(&gene, row)| rows[gene] = Some(row));
        let mut writer = CellWriter::new(clues.shelf.cloned().unwrap_or_else(TemporaryShelf::empty), self.cells.len());
        let mut problem = None;
        (self.source)(&mut |gene, cell, value| match rows.get(gene).filter(|_| cell < self.cells.len()) {
            None => problem = Some("an entry lies outside the matrix, so the file is damaged"),
            Some(_) if value.abs() > LARGEST_VALUE => problem = Some("it holds an infinite value. Replace it"),
            Some(&Some(row)) => writer.add(row, cell, value),
            Some(None) => {}
        })?;
        problem.map_or(Ok(()), Err)?;
        writer.finish(kept.iter().map(|&gene| self.genes[gene].clone()).collect()).map_err(|cause| cause.0)
    }

    /// The features that are genes. Where no type is that of gene expression, the types are biotypes.
    fn gene_rows(&self, notices: &mut Vec<String>) -> Vec<usize> {
        let is_gene = |kind: &String| kind.is_empty() || GENE_KINDS.contains(&kind.as_str());
        let kinds = self.feature(&KINDS).filter(|kinds| kinds.iter().any(|kind| !kind.is_empty() && is_gene(kind)));
        let (kept, others): (Vec<usize>, Vec<usize>) =
            (0..self.genes.len()).partition(|&row| kinds.is_none_or(|kinds| is_gene(&kinds[row])));
        if !others.is_empty() {
            let (features, names) =
                (count(others.len(), "feature"), examples(others.iter().map(|&row| &self.genes[row])));
            notices.push(format!("skipped {features} of other types than gene expression: {names}"));
        }
        kept
    }

    /// Lets genes go by their symbols, and gives their other names. Two genes with one symbol are not repeats, so the
    /// later one goes by its ID.
    fn name_by_symbols(&mut self, kept: &[usize], notices: &mut Vec<String>) -> Vec<Vec<String>> {
        let index = self.genes.clone();
        let are_ids =
            2 * index.iter().filter(|name| name.starts_with("ENS") || name.starts_with("FBgn")).count() > index.len();
        let symbols = self.feature(&SYMBOLS).cloned();
        let ids = if are_ids && symbols.is_some() { Some(index.clone()) } else { self.feature(&IDS).cloned() };
        if let Some(symbols) = symbols.as_ref().filter(|_| are_ids) {
            self.genes
                .iter_mut()
                .zip(symbols)
                .filter(|(_, symbol)| !symbol.is_empty())
                .for_each(|(name, symbol)| name.clone_from(symbol));
        }
        if let Some(ids) = &ids {
            let mut seen = HashSet::new();
            let renamed: Vec<usize> = kept.iter().copied().filter(|&row| !seen.insert(&self.genes[row])).collect();
            if !renamed.is_empty() {
                let (genes, names) =
                    (count(renamed.len(), "gene"), examples(renamed.iter().map(|&row| &self.genes[row])));
                notices.push(format!("{genes} with the symbol of an earlier one go by their IDs: {names}"));
            }
            renamed.into_iter().for_each(|row| self.genes[row].clone_from(&ids[row]));
        }
        ids.into_iter().chain(symbols).collect()
    }

    fn feature(&self, keys: &[&str]) -> Option<&Vec<String>> {
        let column = keys.iter().find_map(|wanted| self.features.iter().find(|column| key(&column.name) == *wanted));
        column.map(|column| &column.labels)
    }
}
