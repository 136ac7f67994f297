//! Reads an expression table with genes in rows or in columns.

mod label_rows;
mod measures;
mod odd_columns;
mod summaries;

use grn_core::names::{NameIndex, groups};
use grn_core::text::{count, examples};
use grn_core::{Annotation, Profiles};

use self::label_rows::LabelRows;
use super::long::Long;
use super::quantifier::Quantifier;
use crate::config::GenesIn;
use crate::read::alterations;
use crate::read::clues::Clues;
use crate::read::grid::{Columns, Grid};
use crate::read::header::{Header, title_rows};
use crate::read::layout::{Layout, orient};
use crate::read::matrix::Matrix;
use crate::read::sheet::Sheet;
use crate::read::text::{Decimal, Rows};
use crate::read::words::{Role, key, role};
use crate::{Error, Result};

pub(super) fn read(mut rows: Rows, clues: &Clues) -> Result<Matrix> {
    if let Some((quantifier, header)) = Quantifier::without_header(&rows) {
        return quantifier.read(rows, &header, clues);
    }
    if let Some(header) = missing_header(&rows, clues) {
        let layout = Layout::stated(Vec::new(), 1..header.names.len());
        rows.discard(title_rows(&rows));
        let mut matrix = read_body(rows, &header, &layout, clues)?;
        matrix.notices.push("took the first row for a gene, since the table has no header".into());
        return Ok(Matrix { samples: None, ..matrix });
    }
    let mut header = Header::take(&mut rows)?;
    if let Some(format) = alterations::format_of(&header) {
        return Err(
            rows.error(header.line, format!("this is {format}, and no matrix of values. Give it with --alterations"))
        );
    }
    if let Some(quantifier) = Quantifier::of(&header) {
        return quantifier.read(rows, &header, clues);
    }
    if let Some(long) = Long::of(&header, &rows, clues) {
        return long.read(rows, &header, clues);
    }
    let label_rows = LabelRows::take(&mut rows, &mut header)?;
    let mut layout = Layout::of(&header, &rows, clues)?;
    let measure = measures::keep_one(&mut header, &mut layout);
    let mut matrix = read_body(rows, &header, &layout, clues)?;
    if let Some(measure) = measure {
        matrix.notices.push(measure.notice);
        matrix.are_counts = measure.is_count;
    }
    label_rows.describe(&mut matrix, &header);
    Ok(matrix)
}

/// A header for PANDA's layout, in which each row has a name and values. Whole numbers may be the names of samples, so
/// then the first name must be a known gene.
fn missing_header(rows: &Rows, clues: &Clues) -> Option<Header> {
    let row = &rows.ahead()[title_rows(rows)];
    let cells = row.texts(&rows.path).ok()?;
    let (name, values) = cells[..row.span()].split_first()?;
    let is_corner = is_labelled(name) || Decimal::Auto.parse(name.as_bytes()).is_ok_and(|value| !value.is_nan());
    if is_corner || values.is_empty() || !holds_measurements(values, true) {
        return None;
    }
    let fractions: Vec<&String> = values.iter().filter(|value| value.contains(['.', ','])).collect();
    let is_gene = clues.genes.is_some_and(|genes| NameIndex::new(genes).find(name).is_some());
    let names = std::iter::once("gene".into()).chain((1..=values.len()).map(|number| format!("sample{number}")));
    (is_gene || 2 * groups(fractions).len() > values.len()).then(|| Header {
        line: row.line,
        names: names.collect(),
        first: 0,
    })
}

/// Reads the rows below a header whose layout is known.
pub(super) fn read_body(rows: Rows, header: &Header, layout: &Layout, clues: &Clues) -> Result<Matrix> {
    let column_names: Vec<String> = layout.numbers.iter().map(|&column| header.names[column].clone()).collect();
    let corner = layout.names.map(|column| header.names[column].as_str());
    if !corner.is_some_and(is_labelled) && holds_measurements(&column_names, corner.is_some()) {
        let problem = "the first row holds values, not names. Add a header or, if these are names, write `gene` in the corner cell";
        return Err(rows.error(header.line, problem));
    }
    let mut matrix = Matrix::new(&rows.path, format!("{} table", rows.dialect));
    matrix.notices.extend(rows.notice.clone());
    matrix.sheet.decimal = decimal_mark(&rows, header, layout, clues)?;

    let by_rows = matches!(layout.genes_in, Some((GenesIn::Rows, _)));
    let naming: Vec<usize> = layout.details.iter().copied().filter(|&column| holds_names(&rows, column)).collect();
    let details = if by_rows { &naming } else { &layout.details };
    let labels = layout.names.iter().chain(details).copied().collect();
    let columns = Columns { labels, numbers: layout.numbers.clone(), decimal: matrix.sheet.decimal };
    let Grid { mut labels, values, lines, summaries } = Grid::read(rows, header, &columns)?;
    let row_names = layout.names.map(|_| labels.remove(0).labels);
    if !summaries.is_empty() {
        let rows = count(summaries.len(), "row");
        matrix.notices.push(format!("skipped {rows} of totals or counters: {}", examples(&summaries)));
    }
    if lines.is_empty() {
        return Err(Error::at(&matrix.sheet.path, header.line, "no row of values follows this header"));
    }
    if let Some(row) = row_names.iter().flatten().position(String::is_empty) {
        return Err(Error::at(&matrix.sheet.path, lines[row], "this row has values but no name. Name it or remove it"));
    }

    let (genes_in, reason) =
        layout.genes_in.unwrap_or_else(|| orient(row_names.as_deref().unwrap_or_default(), &column_names, clues));
    if genes_in == GenesIn::Rows {
        let values = Profiles::new(row_names.unwrap_or_default(), column_names.len(), values);
        let odd = if clues.judges_columns && !layout.is_stated {
            odd_columns::find(&values, &column_names, clues)
        } else {
            Vec::new()
        };
        let by_name = layout.details.iter().filter(|_| !layout.is_stated).map(|&column| &header.names[column]);
        matrix.notices.extend(skipped(by_name.collect(), "without expression values"));
        matrix.notices.extend(skipped(
            odd.iter().map(|&column| &column_names[column]).collect(),
            "whose values are not those of a sample",
        ));
        let kept: Vec<usize> = (0..column_names.len()).filter(|column| !odd.contains(column)).collect();
        let other_names = details.iter().zip(labels).filter(|(column, _)| naming.contains(column));
        matrix.other_names = other_names.map(|(_, Annotation { labels, .. })| labels).collect();
        matrix.expression = if odd.is_empty() { values } else { values.select_samples(&kept) }.into();
        matrix.samples = Some(kept.iter().map(|&column| column_names[column].clone()).collect());
        matrix.orientation = format!("genes in rows, by {reason}");
        (matrix.sheet.is_incidental, matrix.names_may_hold_times, matrix.gene_lines) = (true, true, lines);
    } else {
        let genes = column_names.len();
        matrix.orientation = format!("genes in columns, by {reason}");
        matrix.expression =
            Profiles::from_fn(column_names, lines.len(), |gene, sample| values[sample * genes + gene]).into();
        matrix.sheet = Sheet { columns: labels, lines, is_stacked: true, ..matrix.sheet };
        matrix.samples = row_names.or_else(|| matrix.sheet.with_role(Role::Sample).map(|column| column.labels.clone()));
        matrix.gene_lines = vec![header.line; genes];
    }
    Ok(matrix)
}

fn skipped(columns: Vec<&String>, reason: &str) -> Option<String> {
    (!columns.is_empty()).then(|| format!("skipped {} {reason}: {}", count(columns.len(), "column"), examples(columns)))
}

fn decimal_mark(rows: &Rows, header: &Header, layout: &Layout, clues: &Clues) -> Result<Decimal> {
    let cells = rows.ahead().iter().flat_map(|row| layout.numbers.iter().map(|&column| row.cell(column)));
    let decimal = clues.config.decimal.detect(cells.clone());
    // Programs write no separators, and many write three decimals.
    let is_by_hand = rows.frame.is_none() && !layout.is_stated;
    if decimal == Decimal::Auto && is_by_hand && Decimal::may_group_by_points(cells) {
        let problem = "the points in these numbers may separate thousands. Say which mark is the decimal one, with `decimal`: comma or point";
        return Err(rows.error(header.line + 1, problem));
    }
    Ok(decimal)
}

/// Whether a column may name genes: its cells are single words, and most of them differ.
fn holds_names(rows: &Rows, column: usize) -> bool {
    let cells = || rows.ahead().iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty() && *cell != b"NA");
    let is_word = |cell: &[u8]| cell.iter().all(u8::is_ascii_graphic) && !cell.contains(&b';');
    let is_fraction = |cell: &[u8]| Decimal::Auto.parse(cell).is_ok_and(|value| value.fract() > 0.0);
    2 * groups(cells().filter(|cell| is_word(cell) && !is_fraction(cell))).len() > cells().count()
}

fn is_labelled(corner: &str) -> bool {
    role(corner).is_some() || ["", "id"].contains(&key(corner).as_str())
}

/// Whether names look like a row of measurements. Numbers that rise are times or positions. Others are values if the
/// corner holds a name like a gene's, or if most are fractions.
fn holds_measurements(names: &[String], has_corner: bool) -> bool {
    let values: Option<Vec<f64>> = names.iter().map(|name| Decimal::Auto.parse(name.as_bytes()).ok()).collect();
    values.is_some_and(|values| {
        let rise = values.is_sorted_by(|a, b| a < b) && (!has_corner || values[0] <= 1.0);
        !rise && (has_corner || 2 * values.iter().filter(|value| value.fract() != 0.0).count() > values.len())
    })
}
