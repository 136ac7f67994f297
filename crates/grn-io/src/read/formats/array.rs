//! A matrix in memory, such as an AnnData's or one of SciPy's.

use std::path::Path;

use super::cells::{Cells, Visit};
use crate::config::GenesIn;
use crate::memory::Array;
use crate::read::clues::Clues;
use crate::read::layout::orient;
use crate::read::matrix::Matrix;
use crate::{Error, Result};

pub(super) fn read(path: &Path, array: &Array, clues: &Clues) -> Result<Matrix> {
    let Array { numbers, rows, columns, sheet, features } = array;
    if numbers.shape() != (rows.len(), columns.len()) {
        return Err(Error::new(path, "it needs one name for each row and each column"));
    }
    let (genes_in, reason) = match clues.config.genes_in {
        _ if sheet.is_some() => (GenesIn::Columns, "the format"),
        GenesIn::Auto => orient(rows, columns, clues),
        given => (given, "`genes_in`"),
    };
    let by_rows = genes_in == GenesIn::Rows;
    let (genes, cells, side) = if by_rows { (rows, columns, "rows") } else { (columns, rows, "columns") };
    let source = |visit: Visit| {
        numbers.visit(|row, column, value| if by_rows { visit(row, column, value) } else { visit(column, row, value) })
    };
    let cells = Cells {
        format: "in-memory matrix",
        genes: genes.clone(),
        cells: cells.clone(),
        columns: sheet.clone().unwrap_or_default(),
        features: features.clone(),
        source: &source,
    };
    Ok(Matrix { orientation: format!("genes in {side}, by {reason}"), ..cells.into_matrix(path, clues)? })
}
