//! A worksheet as rows of text, so that it is read like any other table.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use calamine::{DataRef, Reader, Xlsx};
use csv::ByteRecord;
use grn_core::text::unknown;

use crate::read::limits;
use crate::read::text::{Row, Rows};
use crate::{Error, Result};

/// The named worksheet, or else the first that holds a table.
pub(super) fn rows(path: &Path, worksheet: Option<&str>) -> Result<Rows> {
    let refuse = |cause: String| Error::new(path, format!("cannot read it as an xlsx workbook: {cause}"));
    let open = || File::open(path).map(BufReader::new).map_err(Error::cannot("open", path));
    let unpacked =
        zip::ZipArchive::new(open()?).map_err(|cause| refuse(cause.to_string()))?.decompressed_size().unwrap_or(0);
    limits::check((unpacked >> 20) as usize, limits::WORKBOOK_MB, "MB in a workbook, unpacked").map_err(refuse)?;
    let mut workbook = Xlsx::new(open()?).map_err(|cause| refuse(cause.to_string()))?;
    let names = workbook.sheet_names();
    if let Some(wanted) = worksheet.filter(|wanted| names.iter().all(|name| name != wanted)) {
        return Err(Error::new(
            path,
            unknown("worksheet", wanted, &names.iter().map(String::as_str).collect::<Vec<_>>()),
        ));
    }
    let mut fallback = None;
    for name in names.iter().filter(|name| worksheet.is_none_or(|wanted| *name == wanted)) {
        let rows = read_sheet(&mut workbook, name).map_err(refuse)?;
        // A sheet of notes has no numbers.
        if rows.iter().take(50).filter(|row| row.cells.iter().any(crate::read::text::is_number)).count() > 1 {
            return Rows::new(path, "xlsx", rows.into_iter().map(Ok))
                .map(|rows| rows.with_notice(choice(name, &names, worksheet)));
        }
        fallback = fallback.or(Some(rows).filter(|rows| !rows.is_empty()));
    }
    Rows::new(path, "xlsx", fallback.unwrap_or_default().into_iter().map(Ok))
}

fn choice(name: &str, names: &[String], wanted: Option<&str>) -> Option<String> {
    (names.len() > 1 && wanted.is_none())
        .then(|| format!("read the worksheet `{name}` of {}; `worksheet` picks another", names.join(", ")))
}

fn read_sheet(workbook: &mut Xlsx<BufReader<File>>, name: &str) -> std::result::Result<Vec<Row>, String> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(|cause| cause.to_string())?;
    let (mut rows, mut width): (Vec<Row>, usize) = (Vec::new(), 0);
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(|cause| cause.to_string())? {
        let ((line, column), text) = (cell.pos, text(&cell.value));
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            return Err(format!(
                "cell {}{} of `{name}` is a formula that was never calculated. Open the workbook in a spreadsheet program, and save it",
                column_letters(column),
                line + 1
            ));
        }
        if text.is_empty() {
            continue;
        }
        if rows.last().is_none_or(|row| row.line != line as usize + 1) {
            rows.push(Row { line: line as usize + 1, cells: ByteRecord::new() });
        }
        width = width.max(column as usize + 1);
        limits::check(rows.len().saturating_mul(width), limits::WORKSHEET_CELLS, "cells in a worksheet")?;
        let last = rows.len() - 1;
        rows[last].pad(column as usize);
        rows[last].cells.push_field(text.as_bytes());
    }
    rows.iter_mut().for_each(|row| row.pad(width));
    Ok(rows)
}

/// `A` for 0, and `AA` for 26.
fn column_letters(column: u32) -> String {
    let before = if column < 26 { String::new() } else { column_letters(column / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

fn text(value: &DataRef) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            format!("0:0:{}", (time.as_f64() * 86_400.0).round())
        }
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let whole = format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
            whole.trim_end_matches(" 00:00:00").into()
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}
