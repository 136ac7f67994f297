//! Tells the formats apart by their content. A new format is one module and one case here.

mod cells;
mod gct;
mod geo;
mod hdf5;
mod long;
mod table;
mod tenx;
mod xlsx;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use cells::Cells;
use cells::Visit;

use super::text::Rows;
use super::{Clues, Matrix};
use crate::{Error, Result};

const HDF5: &[u8] = b"\x89HDF";
const ZIP: &[u8] = b"PK\x03\x04";

/// Reads one expression file.
pub(super) fn matrix(path: &Path, clues: &Clues) -> Result<Matrix> {
    if let Some(files) = tenx::files(path)? {
        return tenx::read(path, &files, clues);
    }
    if start(path)? == HDF5 {
        return hdf5::read(path, clues);
    }
    let rows = rows_of(path, clues.config.worksheet.as_deref())?;
    match rows.ahead()[0].cell(0) {
        b"#1.2" | b"#1.3" => gct::read(rows, clues),
        first if first.starts_with(b"!Series_") => geo::read(rows, clues),
        _ => table::read(rows, clues),
    }
}

/// The rows of any file that holds a table.
pub(super) fn rows(path: &Path) -> Result<Rows> {
    rows_of(path, None)
}

/// The files that reading `path` opens.
pub fn files_behind(path: &Path) -> Result<Vec<PathBuf>> {
    Ok(tenx::files(path)?.map_or_else(|| vec![path.into()], Vec::from))
}

fn rows_of(path: &Path, worksheet: Option<&str>) -> Result<Rows> {
    if start(path)? == ZIP { xlsx::rows(path, worksheet) } else { Rows::open(path) }
}

/// The first bytes, which name a binary format.
fn start(path: &Path) -> Result<Vec<u8>> {
    if path.exists() && !path.is_file() {
        return Err(Error::new(path, "it is a folder, a pipe or a device. Name a file"));
    }
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(4).read_to_end(&mut bytes)).map_err(Error::cannot("open", path))?;
    Ok(bytes)
}
