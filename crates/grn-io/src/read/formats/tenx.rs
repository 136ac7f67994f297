//! A 10x folder: a Matrix Market file, with its features and barcodes beside it.

use std::cell::Cell;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use grn_core::Annotation;

use super::cells::{Cells, Visit};
use crate::read::clues::Clues;
use crate::read::matrix::Matrix;
use crate::read::text::{self, Rows};
use crate::read::words::words;
use crate::{Error, Result};

/// The matrix, features and barcodes, if `path` is a folder or an `.mtx` file.
pub(super) fn files(path: &Path) -> Result<Option<[PathBuf; 3]>> {
    let matrix = if path.is_dir() { only_matrix(path)? } else { path.into() };
    if !is_matrix(&matrix) || !matrix.exists() {
        return Ok(None);
    }
    Ok(Some([matrix.clone(), companion(&matrix, ["features", "genes"])?, companion(&matrix, ["barcodes", "cells"])?]))
}

/// The name of a file, without the ending of its compression.
fn plain_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    text::ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name).into()
}

fn is_matrix(path: &Path) -> bool {
    plain_name(path).ends_with(".mtx")
}

fn listing(folder: &Path) -> Result<Vec<PathBuf>> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let mut paths: Vec<PathBuf> =
        folder.read_dir().map_err(Error::cannot("read", folder))?.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths.dedup_by_key(|path| plain_name(path));
    Ok(paths)
}

fn only_matrix(folder: &Path) -> Result<PathBuf> {
    let mut found = listing(folder)?;
    found.retain(|path| is_matrix(path));
    // STARsolo puts other counts beside the usual ones.
    let is_usual = |path: &PathBuf| plain_name(path).ends_with("matrix.mtx");
    if found.iter().any(is_usual) {
        found.retain(is_usual);
    }
    match <[PathBuf; 1]>::try_from(found) {
        Ok([only]) => Ok(only),
        Err(found) => Err(Error::new(
            folder,
            format!("this folder has {} .mtx files. Name a file, or a 10x folder with one", found.len()),
        )),
    }
}

/// The table beside a matrix that has one of these words in its name, and otherwise only words of the matrix's name.
fn companion(matrix: &Path, kinds: [&str; 2]) -> Result<PathBuf> {
    let own = words(&plain_name(matrix).replace("matrix", " "));
    let shared_words = |path: &PathBuf, kind: &str| {
        let name = plain_name(path);
        let stem = [".tsv", ".txt", ".csv"].iter().find_map(|ending| name.strip_suffix(ending))?;
        let (before, after) = stem.rsplit_once(kind)?;
        let rest = words(&format!("{before} {after}"));
        rest.iter().all(|word| own.contains(word)).then_some(rest.len())
    };
    let beside = listing(matrix.parent().unwrap_or(matrix))?;
    let fits =
        kinds.iter().rev().flat_map(|kind| beside.iter().filter_map(|path| Some((shared_words(path, kind)?, path))));
    let absent = || {
        Error::new(
            matrix,
            format!("no {}.tsv with a name like its own is beside it. A Matrix Market file needs one", kinds[0]),
        )
    };
    fits.max_by_key(|fit| fit.0).map(|fit| fit.1.clone()).ok_or_else(absent)
}

pub(super) fn read(path: &Path, [matrix, features, barcodes]: &[PathBuf; 3], clues: &Clues) -> Result<Matrix> {
    let lines = |path: &Path| Rows::open(path)?.map(|row| row?.texts(path)).collect::<Result<Vec<Vec<String>>>>();
    let (features, barcodes) = (lines(features)?, lines(barcodes)?);
    let column = |rows: &[Vec<String>], index: usize| {
        rows.iter().map(|cells| cells[index.min(cells.len() - 1)].clone()).collect()
    };
    let (shape, fault) = ([features.len(), barcodes.len()], Cell::new(None));
    let source = |visit: Visit| {
        entries(matrix, shape, visit).map_err(|error| fault.set(Some(error))).map_err(|()| String::new())
    };
    let kinds = features.iter().map(|cells| cells.get(2).cloned().unwrap_or_default()).collect();
    let (genes, cells) = (column(&features, 1), column(&barcodes, 0));
    let features = [("id", column(&features, 0)), ("feature_type", kinds)]
        .map(|(name, labels)| Annotation { name: name.into(), labels });
    let cells =
        Cells { format: "10x folder", genes, cells, columns: Vec::new(), features: features.into(), source: &source };
    let read = cells.into_matrix(path, clues).map_err(|error| fault.take().unwrap_or(error))?;
    // STARsolo shares out the reads that map to several genes.
    Ok(Matrix { are_counts: plain_name(matrix).starts_with("UniqueAndMult"), ..read })
}

/// Visits each entry.
fn entries(path: &Path, shape: [usize; 2], visit: Visit) -> Result<()> {
    let mut text = BufReader::with_capacity(1 << 16, text::open(path).map_err(Error::cannot("open", path))?);
    let (mut bytes, mut line, mut claimed, mut entries) = (Vec::new(), 0, None, 0);
    // kallisto writes a row for each cell.
    let mut is_turned = plain_name(path).starts_with("cells_x_");
    while {
        bytes.clear();
        line += 1;
        text.read_until(b'\n', &mut bytes).map_err(Error::cannot("read", path))? > 0
    } {
        let refuse = |problem: String| Error::at(path, line, problem);
        if line == 1
            && !bytes
                .to_ascii_lowercase()
                .trim_ascii()
                .strip_prefix(b"%%matrixmarket matrix coordinate")
                .is_some_and(|rest| rest.ends_with(b"general"))
        {
            return Err(refuse("a 10x matrix starts with `%%MatrixMarket matrix coordinate integer general`".into()));
        }
        if bytes.starts_with(b"%") || bytes.trim_ascii().is_empty() {
            continue;
        }
        let mut numbers = bytes
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty())
            .map(|word| fast_float2::parse::<f64, _>(word).ok());
        let [Some(Some(row)), Some(Some(column)), Some(Some(value)), None] = std::array::from_fn(|_| numbers.next())
        else {
            return Err(refuse("this line needs three numbers".into()));
        };
        let is_place =
            |number: f64, size: usize| number >= 1.0 && number <= size as f64 && number == (number as usize) as f64;
        if claimed.is_none() && row != column {
            is_turned = [column, row] == shape.map(|size| size as f64);
        }
        let (row, column) = if is_turned { (column, row) } else { (row, column) };
        match claimed {
            None if [row, column] == shape.map(|size| size as f64) => claimed = Some((value, line)),
            None => {
                return Err(refuse(format!(
                    "it claims {row} genes x {column} cells, and the files beside it list {} x {}",
                    shape[0], shape[1]
                )));
            }
            Some(_) if is_place(row, shape[0]) && is_place(column, shape[1]) => {
                visit(row as usize - 1, column as usize - 1, value);
                entries += 1;
            }
            Some(_) => return Err(refuse(format!("this entry lies outside the {} x {} matrix", shape[0], shape[1]))),
        }
    }
    let (claimed, line) = claimed.unwrap_or((1.0, 1));
    if claimed != entries as f64 {
        return Err(Error::at(
            path,
            line,
            format!("it claims {claimed} entries, and the file has {entries}. Check that it was copied whole"),
        ));
    }
    Ok(())
}
