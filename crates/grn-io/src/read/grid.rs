//! Parses the body of a table, in parallel and without holding its text.

use std::path::Path;

use grn_core::Annotation;
use grn_core::text::shorten;
use rayon::prelude::*;

use super::header::Header;
use super::limits;
use super::text::{Decimal, FIRST_BODY_LINE, Row, Rows};
use super::words::is_summary;
use crate::memory::Frame;
use crate::{Error, Result};

/// Which columns to read, and how. Any other column is skipped.
pub(crate) struct Columns {
    pub labels: Vec<usize>,
    pub numbers: Vec<usize>,
    pub decimal: Decimal,
}

/// The body of a table.
pub(crate) struct Grid {
    pub labels: Vec<Annotation>,
    /// The numbers, row after row.
    pub values: Vec<f64>,
    /// The line of each row.
    pub lines: Vec<usize>,
    /// The names of the rows that were skipped as totals or counters.
    pub summaries: Vec<String>,
}

impl Grid {
    pub fn read(mut rows: Rows, header: &Header, columns: &Columns) -> Result<Self> {
        const BATCH_CELLS: usize = 1 << 17;
        if let Some(grid) =
            rows.frame.as_ref().and_then(|frame| Self::copy(frame, header, columns, rows.ahead().front()?.line))
        {
            return Ok(grid);
        }
        let path = rows.path.clone();
        let labels =
            columns.labels.iter().map(|&column| Annotation { name: header.names[column].clone(), labels: Vec::new() });
        let mut grid = Self { labels: labels.collect(), values: Vec::new(), lines: Vec::new(), summaries: Vec::new() };
        let batch_rows = BATCH_CELLS.div_ceil(header.names.len());
        let mut summaries = Vec::new();
        let mut next_batch = || {
            let mut is_skipped = |row: &Row| {
                let name = row.cell(columns.labels.first().copied().unwrap_or(header.first));
                summaries.extend(is_summary(name).then(|| String::from_utf8_lossy(name).into()));
                is_summary(name) || (row.is_comment() && row.span() < header.names.len())
            };
            rows.by_ref()
                .filter(|row| !row.as_ref().is_ok_and(&mut is_skipped))
                .take(batch_rows)
                .collect::<Result<Vec<Row>>>()
        };
        let mut batch = next_batch()?;
        while !batch.is_empty() {
            let (next, added) = rayon::join(&mut next_batch, || grid.add(&batch, header, columns, &path));
            added?;
            batch = next?;
        }
        Ok(Self { summaries, ..grid })
    }

    /// Takes the numbers of a table in memory as they are, from `first_line` on. If any needs parsing or is refused,
    /// there is no result, and the table is read as text.
    fn copy(frame: &Frame, header: &Header, columns: &Columns, first_line: usize) -> Option<Self> {
        let width = Some(frame.headers().len()).filter(|&width| header.line == 1 && width == header.names.len())?;
        let name = |row: usize| frame.text(row, columns.labels.first().copied().unwrap_or(header.first));
        let is_filled = |row: &usize| (0..width).any(|column| !frame.text(*row, column).trim().is_empty());
        let (summaries, rows): (Vec<usize>, Vec<usize>) = (first_line - FIRST_BODY_LINE..frame.rows())
            .filter(is_filled)
            .partition(|&row| is_summary(name(row).trim().as_bytes()));
        limits::check(rows.len() * columns.numbers.len(), limits::VALUES, "values").ok()?;
        Some(Self {
            values: frame.numbers(&rows, &columns.numbers)?,
            labels: columns.labels.iter().map(|&column| frame.annotation(column, rows.iter().copied())).collect(),
            lines: rows.iter().map(|row| FIRST_BODY_LINE + row).collect(),
            summaries: summaries.iter().map(|&row| name(row).into()).collect(),
        })
    }

    fn add(&mut self, batch: &[Row], header: &Header, columns: &Columns, path: &Path) -> Result<()> {
        let (start, width) = (self.values.len(), columns.numbers.len());
        let refuse = |problem| Error::at(path, batch[0].line, problem);
        limits::check(self.lines.len() + batch.len(), limits::SAMPLES, "rows").map_err(refuse)?;
        limits::check(start + batch.len() * width, limits::VALUES, "values").map_err(refuse)?;
        self.values.resize(start + batch.len() * width, 0.0);
        let failure = self.values[start..]
            .par_chunks_mut(width)
            .zip(batch)
            .find_map_first(|(values, row)| parse_row(row, header, columns, path, values).err());
        failure.map_or(Ok(()), Err)?;
        for row in batch {
            self.lines.push(row.line);
            for (labels, &column) in self.labels.iter_mut().zip(&columns.labels) {
                labels.labels.push(row.text(column, path)?);
            }
        }
        Ok(())
    }
}

fn parse_row(row: &Row, header: &Header, columns: &Columns, path: &Path, values: &mut [f64]) -> Result<()> {
    header.check_width(row, path)?;
    for (value, &column) in values.iter_mut().zip(&columns.numbers) {
        *value = columns.decimal.parse(&row.cells[column]).map_err(|problem| {
            let cell = shorten(&String::from_utf8_lossy(row.cell(column)));
            Error::at(
                path,
                row.line,
                format!("`{cell}` in column {} ({}) {problem}", column + 1, shorten(&header.names[column])),
            )
        })?;
    }
    Ok(())
}
