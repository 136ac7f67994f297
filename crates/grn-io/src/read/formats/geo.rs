//! A GEO series matrix: lines of metadata that start with `!`, around a table.

use grn_core::Annotation;
use grn_core::names::groups;

use super::table::read_body;
use crate::read::clues::Clues;
use crate::read::header::Header;
use crate::read::layout::Layout;
use crate::read::matrix::Matrix;
use crate::read::text::Rows;
use crate::{Error, Result};

pub(super) fn read(mut rows: Rows, clues: &Clues) -> Result<Matrix> {
    let path = rows.path.clone();
    let (mut columns, mut second_channel, mut supplements) = (Vec::new(), Vec::new(), Vec::new());
    let names = loop {
        let row = rows.require("its table")?;
        let cells = || row.cells.iter().skip(1).map(|cell| String::from_utf8_lossy(cell).trim().to_owned());
        match row.cell(0) {
            b"!Series_supplementary_file" => supplements.extend(cells().take(1)),
            b"!Sample_title" => columns.push(Annotation { name: "title".into(), labels: cells().collect() }),
            b"!Sample_characteristics_ch2" => add_characteristics(&mut second_channel, cells()),
            key if key.starts_with(b"!Sample_characteristics") => add_characteristics(&mut columns, cells()),
            key if key.eq_ignore_ascii_case(b"ID_REF") => break row,
            _ => {}
        }
    };
    let header = Header { line: names.line, names: names.texts(&path)?[..names.span()].to_vec(), first: 0 };
    let samples = header.names.len() - 1;
    let mut rows = rows.peekable();
    if samples == 0 || rows.peek().is_none_or(|row| row.as_ref().is_ok_and(|row| row.cell(0).starts_with(b"!"))) {
        let remedy = if supplements.is_empty() {
            "Get the counts from its page at GEO".into()
        } else {
            format!("Its supplementary files have the values: {}", supplements.join(", "))
        };
        return Err(Error::at(
            &path,
            header.line,
            format!("this GEO series of {samples} samples has no expression table, as is usual for RNA-seq. {remedy}"),
        ));
    }
    let body =
        Rows::new(&path, "GEO", rows.filter(|row| !row.as_ref().is_ok_and(|row| row.cell(0).starts_with(b"!"))))?;
    let layout = Layout::stated(Vec::new(), 1..samples + 1);
    let mut matrix = read_body(body, &header, &layout, clues)?;
    add_second_channel(&mut columns, second_channel);
    columns.iter_mut().for_each(|column| column.labels.resize(samples, String::new()));
    (matrix.format, matrix.sheet.columns, matrix.sheet.is_incidental) = ("GEO series matrix".into(), columns, true);
    Ok(matrix)
}

/// One channel of a two-colour array is a common reference, so of two columns with one name that which varies is kept.
fn add_second_channel(columns: &mut Vec<Annotation>, second: Vec<Annotation>) {
    for column in second {
        match columns.iter_mut().find(|first| first.name == column.name) {
            Some(first) if groups(&first.labels).len() == 1 => *first = column,
            Some(_) => {}
            None => columns.push(column),
        }
    }
}

/// Each cell is `key: value`, and the keys of one line may differ from sample to sample.
fn add_characteristics(columns: &mut Vec<Annotation>, cells: impl Iterator<Item = String>) {
    const MOST_COLUMNS: usize = 500;
    for (sample, cell) in cells.enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let (key, value) = cell.split_once(':').unwrap_or(("characteristics", &cell));
        if columns.len() < MOST_COLUMNS && columns.iter().all(|column| column.name != key.trim()) {
            columns.push(Annotation { name: key.trim().into(), labels: Vec::new() });
        }
        if let Some(Annotation { labels, .. }) = columns.iter_mut().find(|column| column.name == key.trim()) {
            labels.resize(labels.len().max(sample + 1), String::new());
            labels[sample] = value.trim().into();
        }
    }
}
