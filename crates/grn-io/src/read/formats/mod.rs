//! Tells the formats apart by their content. A new format is one module and one case here.

mod array;
mod cells;
mod gct;
mod geo;
mod hdf5;
mod long;
mod quantifier;
mod table;
mod tenx;
mod xlsx;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::clues::Clues;
use super::matrix::Matrix;
use super::text::Rows;
use crate::memory::{Content, Source};
use crate::saved::EDGES_FILE;
use crate::{Error, Result, checksum, checksum_of};

const HDF5: &[u8] = b"\x89HDF";
const ZIP: &[u8] = b"PK\x03\x04";

/// Reads one expression file.
pub(super) fn matrix(source: &Source, clues: &Clues) -> Result<Matrix> {
    let path = source.path();
    if let Some(Content::Array(array)) = &source.content {
        return array::read(path, array, clues);
    }
    if source.is_file() {
        if let Some(files) = tenx::files(path)? {
            return tenx::read(path, &files, clues);
        } else if start(path)?.starts_with(HDF5) {
            return hdf5::read(path, clues);
        }
    }
    let rows = rows_of(source, clues.config.worksheet.as_deref())?;
    match rows.ahead()[0].cell(0) {
        b"#1.2" | b"#1.3" => gct::read(rows, clues),
        first if first.starts_with(b"!Series_") => geo::read(rows, clues),
        _ => table::read(rows, clues),
    }
}

/// The rows of anything that holds a table.
pub(super) fn rows(source: &Source) -> Result<Rows> {
    rows_of(source, None)
}

/// The SHA-256 of a data set's file, which may be a folder or have companions.
pub fn input_checksum(path: &Path) -> Result<String> {
    let of_file = |file: &Path| if file.is_file() { checksum(file) } else { Ok(String::new()) };
    if path.join(EDGES_FILE).is_file() {
        return checksum(&path.join(EDGES_FILE));
    }
    let Some(files) = tenx::files(path)? else { return of_file(path) };
    Ok(checksum_of(files.iter().map(|file| of_file(file)).collect::<Result<String>>()?.as_bytes()))
}

fn rows_of(source: &Source, worksheet: Option<&str>) -> Result<Rows> {
    let path = source.path();
    match &source.content {
        Some(Content::Table(frame)) => Rows::of_frame(path, frame),
        Some(Content::Lines(lines) | Content::Sets(lines)) => Rows::of_lines(path, lines.clone()),
        Some(Content::Array(_)) => Err(Error::new(path, "this must be a table, not a sparse matrix or an AnnData")),
        None if start(path)?.starts_with(ZIP) => xlsx::rows(path, worksheet),
        None => Rows::open(path),
    }
}

/// The first bytes, which name a binary format.
fn start(path: &Path) -> Result<Vec<u8>> {
    if path.exists() && !path.is_file() {
        return Err(Error::new(path, "it is a folder, a pipe or a device. Name a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(HDF5.len() as u64).read_to_end(&mut bytes))
        .map_err(Error::cannot("open", path))?;
    Ok(bytes)
}
