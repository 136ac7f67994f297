//! Tab-separated results, with names that stay text in a spreadsheet.

use std::io::{self, Write};

use grn_core::activity::Activities;
use grn_core::{Column, Dataset, Edges, Profiles, Table};
use rayon::prelude::*;

use crate::spreadsheet;

/// Writes a free table.
pub fn table(out: &mut dyn Write, table: &Table) -> io::Result<()> {
    write_rows(out, table.columns.iter().map(|(header, _)| header.as_str()), table.rows(), |line, row| {
        for (_, column) in &table.columns {
            match column {
                Column::Text(cells) => line.text(&cells[row]),
                Column::Numbers(cells) => line.number(cells[row].unwrap_or(f64::NAN)),
            }
        }
    })
}

/// Writes genes in rows and samples in columns.
pub fn matrix<'a>(out: &mut dyn Write, values: &Profiles, samples: impl Iterator<Item = &'a String>) -> io::Result<()> {
    write_rows(out, std::iter::once("gene").chain(samples.map(String::as_str)), values.len(), |line, gene| {
        line.text(&values.names()[gene]);
        values.row(gene).iter().for_each(|&value| line.number(value));
    })
}

/// Writes a row for each regulon or module, with about seven significant digits.
pub fn activities(out: &mut dyn Write, activities: &Activities) -> io::Result<()> {
    let (values, samples) = (&*activities.values(), &activities.samples);
    write_rows(out, std::iter::once("name").chain(samples.iter().map(String::as_str)), values.len(), |line, row| {
        line.text(&values.names()[row]);
        values.row(row).iter().for_each(|&value| line.short_number(value));
    })
}

/// Writes the edge table, with about seven significant digits.
pub fn edges(out: &mut dyn Write, edges: &Edges, data: &Dataset) -> io::Result<()> {
    let header = ["regulator", "target", "score", "sign", "selected"]
        .into_iter()
        .chain(edges.columns.iter().map(|column| column.name.as_str()));
    write_rows(out, header, edges.ranked.len(), |line, rank| {
        let edge = &edges.ranked[rank];
        line.text(data.regulator_name(edge.regulator));
        line.text(&data.genes()[edge.target]);
        line.short_number(edge.score);
        line.cell(edge.sign.symbol());
        line.flag(edge.selected);
        for column in &edges.columns {
            if column.is_flag() { line.flag(column.values[rank] > 0.0) } else { line.short_number(column.values[rank]) }
        }
    })
}

/// A number of the edge table, as it comes back from the file.
pub fn as_written(value: f64) -> f64 {
    shortened(value).map_or(value, |short| fast_float2::parse(zmij::Buffer::new().format(short)).unwrap_or(value))
}

/// The value in single precision, unless it is too small or too large for that.
fn shortened(value: f64) -> Option<f32> {
    Some(value as f32).filter(|short| short.is_normal())
}

/// Writes a GMT from names, descriptions and members.
pub(super) fn gene_sets(out: &mut dyn Write, sets: &[(&str, &str, &[usize])], data: &Dataset) -> io::Result<()> {
    write_rows(out, [], sets.len(), |line, row| {
        let (name, description, members) = sets[row];
        [name, description]
            .into_iter()
            .chain(members.iter().map(|&member| data.regulator_name(member)))
            .for_each(|cell| line.unguarded(cell));
    })
}

/// Formats blocks of rows in parallel, and writes them in order.
pub(crate) fn write_rows<'a>(
    out: &mut dyn Write,
    header: impl IntoIterator<Item = &'a str>,
    rows: usize,
    fill: impl Fn(&mut Lines, usize) + Sync,
) -> io::Result<()> {
    const BLOCK_CELLS: usize = 1 << 14;
    const BLOCKS_AT_ONCE: usize = 16;
    let mut first = Lines::default();
    let width = header.into_iter().map(|name| first.text(name)).count();
    first.end();
    out.write_all(&first.0)?;
    let block_rows = BLOCK_CELLS.div_ceil(width.max(1));
    let starts: Vec<usize> = (0..rows).step_by(block_rows).collect();
    for starts in starts.chunks(BLOCKS_AT_ONCE) {
        let format = |&start: &usize| {
            let mut lines = Lines::default();
            for row in start..rows.min(start + block_rows) {
                fill(&mut lines, row);
                lines.end();
            }
            lines.0
        };
        starts.par_iter().map(format).collect::<Vec<_>>().iter().try_for_each(|block| out.write_all(block))?;
    }
    Ok(())
}

/// Text in the making, with a tab after each cell.
#[derive(Default)]
pub(crate) struct Lines(Vec<u8>);

impl Lines {
    pub fn text(&mut self, text: &str) {
        self.unguarded(&spreadsheet::protect(text));
    }

    /// Text for a program to read, which would take an apostrophe for part of a name.
    pub fn unguarded(&mut self, text: &str) {
        if text.bytes().any(|byte| matches!(byte, b'\t' | b'\n' | b'\r' | b'"')) {
            self.cell(&format!("\"{}\"", text.replace('"', "\"\"")));
        } else {
            self.cell(text);
        }
    }

    /// The shortest text that reads back as the same number; nothing for a missing one.
    pub fn number(&mut self, value: f64) {
        if value.is_nan() { self.cell("") } else { self.digits(zmij::Buffer::new().format(value)) }
    }

    fn flag(&mut self, flag: bool) {
        self.cell(if flag { "true" } else { "false" });
    }

    fn short_number(&mut self, value: f64) {
        match shortened(value) {
            Some(short) => self.digits(zmij::Buffer::new().format(short)),
            None => self.number(value),
        }
    }

    fn digits(&mut self, digits: &str) {
        self.cell(digits.strip_suffix(".0").unwrap_or(digits));
    }

    fn cell(&mut self, cell: &str) {
        self.0.extend_from_slice(cell.as_bytes());
        self.0.push(b'\t');
    }

    fn end(&mut self) {
        if let Some(last) = self.0.last_mut() {
            *last = b'\n';
        }
    }
}
