use std::borrow::Cow;

use grn_core::prepare::LARGEST_VALUE;
use grn_core::{Annotation, Invalid};
use rayon::prelude::*;

use super::array::Numbers;

/// Rows are copied this many at a time, so that a block in either order is read in whole cache lines.
const ROWS_AT_ONCE: usize = 16;

/// A table with a header, such as a data frame: one block of numbers, and columns of text among them.
#[derive(Clone, Debug)]
pub struct Frame {
    headers: Vec<String>,
    columns: Vec<Cells>,
    block: Numbers,
}

#[derive(Clone, Debug)]
enum Cells {
    Text(Vec<String>),
    /// A column of the block.
    Numbers(usize),
}

impl Frame {
    /// A dense matrix with a header for each column. It may have no column.
    pub fn new(headers: Vec<String>, block: Numbers) -> Result<Self, Invalid> {
        if headers.len() != block.shape().1 || !block.is_dense() {
            return Err(Invalid("a table needs a dense matrix, and one header for each of its columns".into()));
        }
        Ok(Self { columns: (0..headers.len()).map(Cells::Numbers).collect(), headers, block })
    }

    /// The same table, with a column of text at `position`.
    pub fn with_text(mut self, position: usize, header: &str, cells: Vec<String>) -> Result<Self, Invalid> {
        if cells.len() != self.rows() || position > self.columns.len() {
            return Err(Invalid(format!("column `{header}` does not fit a table of {} rows", self.rows())));
        }
        self.headers.insert(position, header.into());
        self.columns.insert(position, Cells::Text(cells));
        Ok(self)
    }

    pub(crate) fn annotation(&self, column: usize, rows: impl Iterator<Item = usize>) -> Annotation {
        let labels = rows.map(|row| self.text(row, column).trim().into()).collect();
        Annotation { name: self.headers[column].trim().into(), labels }
    }

    pub(crate) fn headers(&self) -> &[String] {
        &self.headers
    }

    pub(crate) fn rows(&self) -> usize {
        self.block.shape().0
    }

    /// A cell as a file would have it.
    pub(crate) fn text(&self, row: usize, column: usize) -> Cow<'_, str> {
        match &self.columns[column] {
            Cells::Text(cells) => cells[row].as_str().into(),
            Cells::Numbers(column) => match self.block.at(row, *column) {
                missing if missing.is_nan() => "".into(),
                value => zmij::Buffer::new().format(value).trim_end_matches(".0").to_owned().into(),
            },
        }
    }

    /// These cells, row after row, if all are numbers of a size that can be fitted.
    pub(crate) fn numbers(&self, rows: &[usize], columns: &[usize]) -> Option<Vec<f64>> {
        let in_block = |&column: &usize| if let Cells::Numbers(own) = self.columns[column] { Some(own) } else { None };
        let columns: Vec<usize> = columns.iter().map(in_block).collect::<Option<_>>()?;
        let copy = |(values, rows): (&mut [f64], &[usize])| {
            for (place, &column) in columns.iter().enumerate() {
                for (offset, &row) in rows.iter().enumerate() {
                    values[offset * columns.len() + place] = self.block.at(row, column);
                }
            }
            !values.iter().any(|value| value.abs() > LARGEST_VALUE)
        };
        let mut values = vec![0.0; rows.len() * columns.len()];
        let chunks = values.par_chunks_mut(ROWS_AT_ONCE * columns.len().max(1)).zip(rows.par_chunks(ROWS_AT_ONCE));
        chunks.all(copy).then_some(values)
    }
}
