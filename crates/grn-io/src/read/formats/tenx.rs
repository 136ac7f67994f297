//! A 10x folder: a Matrix Market file, with its features and barcodes beside it.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::cells::{Cells, Visit};
use crate::read::limits;
use crate::read::matrix::Matrix;
use crate::read::text::{self, Rows};
use crate::{Error, Result};

/// The matrix, features and barcodes, if `path` is a folder or a `matrix.mtx`. GEO puts a prefix before their names.
pub(super) fn files(path: &Path) -> Result<Option<[PathBuf; 3]>> {
    let endings = || std::iter::once("").chain(text::ENDINGS);
    let prefix_of = |path: &Path| {
        let name = path.file_name()?.to_str()?;
        endings().find_map(|ending| name.strip_suffix(ending)?.strip_suffix("matrix.mtx")).map(String::from)
    };
    let matrix = if path.is_dir() {
        let entries = path.read_dir().map_err(Error::cannot("read", path))?.flatten().map(|entry| entry.path());
        let mut found: Vec<PathBuf> = entries.filter(|entry| prefix_of(entry).is_some()).collect();
        found.sort();
        found.dedup_by_key(|entry| prefix_of(entry));
        let [only] = &found[..] else {
            return Err(Error::new(
                path,
                format!(
                    "this folder has {} files called matrix.mtx. Name a file, or a 10x folder with one",
                    found.len()
                ),
            ));
        };
        only.clone()
    } else {
        path.into()
    };
    let Some(prefix) = prefix_of(&matrix) else { return Ok(None) };
    let beside = |names: &[&str]| {
        let mut paths = names
            .iter()
            .flat_map(|name| endings().map(move |ending| format!("{name}{ending}")))
            .map(|name| matrix.with_file_name(format!("{prefix}{name}")));
        paths
            .find(|path| path.is_file())
            .ok_or_else(|| Error::new(&matrix, format!("{prefix}{} is not beside it. A 10x matrix needs it", names[0])))
    };
    Ok(Some([matrix.clone(), beside(&["features.tsv", "genes.tsv"])?, beside(&["barcodes.tsv"])?]))
}

pub(super) fn read(path: &Path, [matrix, features, barcodes]: &[PathBuf; 3]) -> Result<Matrix> {
    let lines = |path: &Path| Rows::open(path)?.map(|row| row?.texts(path)).collect::<Result<Vec<Vec<String>>>>();
    let (features, barcodes) = (lines(features)?, lines(barcodes)?);
    let column = |rows: &[Vec<String>], index: usize| {
        rows.iter().map(|cells| cells[index.min(cells.len() - 1)].clone()).collect()
    };
    let entries = entries(matrix, [features.len(), barcodes.len()])?;
    let source = |visit: Visit| {
        entries.iter().for_each(|&(gene, cell, value)| visit(gene as usize, cell as usize, value));
        Ok(())
    };
    let kinds = features.iter().map(|cells| cells.get(2).cloned().unwrap_or_default()).collect();
    let (genes, ids, cells) = (column(&features, 1), column(&features, 0), column(&barcodes, 0));
    Cells { format: "10x folder", genes, ids, kinds, cells, columns: Vec::new(), source: &source }.into_matrix(path)
}

/// Each entry as (gene, cell, value). Nothing is allocated on the word of the header.
fn entries(path: &Path, shape: [usize; 2]) -> Result<Vec<(u32, u32, f64)>> {
    limits::check_shape(shape[0], shape[1]).map_err(|problem| Error::new(path, problem))?;
    let mut text = BufReader::with_capacity(1 << 16, text::open(path).map_err(Error::cannot("open", path))?);
    let (mut bytes, mut line, mut claimed, mut entries) = (Vec::new(), 0, None, Vec::new());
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
        let is_place = |number: f64, size: usize| number >= 1.0 && number <= size as f64 && number.fract() == 0.0;
        match claimed {
            None if [row, column] == shape.map(|size| size as f64) => claimed = Some((value, line)),
            None => {
                return Err(refuse(format!(
                    "it claims {row} genes x {column} cells, and the files beside it list {} x {}",
                    shape[0], shape[1]
                )));
            }
            Some(_) if is_place(row, shape[0]) && is_place(column, shape[1]) => {
                entries.push((row as u32 - 1, column as u32 - 1, value))
            }
            Some(_) => return Err(refuse(format!("this entry lies outside the {} x {} matrix", shape[0], shape[1]))),
        }
    }
    let (claimed, line) = claimed.unwrap_or((1.0, 1));
    if claimed != entries.len() as f64 {
        return Err(Error::at(
            path,
            line,
            format!("it claims {claimed} entries, and the file has {}. Check that it was copied whole", entries.len()),
        ));
    }
    Ok(entries)
}
