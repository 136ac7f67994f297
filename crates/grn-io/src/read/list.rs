//! Reads a list of genes, and finds them in the data.

use std::path::{Path, PathBuf};

use grn_core::text::{count, examples, thousands};

use super::limits;
use super::text::Rows;
use super::words::{Role, key, role};
use crate::{Error, Result};
use grn_core::names::NameIndex;

/// Names from a file: one a line, all on one line, or a column of a table.
pub(crate) struct GeneList {
    path: PathBuf,
    /// The file's columns. Which of them names the genes shows only against the data.
    columns: Vec<Vec<String>>,
}

impl GeneList {
    pub fn read(rows: Rows) -> Result<Self> {
        let path = rows.path.clone();
        let mut lines = Vec::new();
        for row in rows {
            let row = row?;
            limits::check(lines.len(), limits::GENES, "rows").map_err(|problem| Error::at(&path, row.line, problem))?;
            if !row.is_comment() {
                lines.push(row.texts(&path)?);
            }
        }
        if let [only] = &mut lines[..] {
            return Ok(Self { path, columns: vec![std::mem::take(only)] });
        }
        // A table of all genes may say which of them belong, as the catalogue of human transcription factors does.
        let answer = |cells: &[String], column: usize| {
            ["no", "false", "yes", "true"]
                .iter()
                .position(|word| cells.get(column).is_some_and(|cell| cell.eq_ignore_ascii_case(word)))
        };
        let asks = |column: &usize| lines.len() > 1 && lines[1..].iter().all(|cells| answer(cells, *column).is_some());
        if let Some(column) = (1..lines.first().map_or(0, Vec::len)).find(asks) {
            lines.retain(|cells| answer(cells, column) >= Some(2));
        }
        let column = |index: usize| lines.iter().filter_map(|cells| cells.get(index).cloned()).collect();
        let mut columns: Vec<Vec<String>> =
            (0..lines.iter().map(Vec::len).max().unwrap_or(0).min(50)).map(column).collect();
        // Names with spaces in them look like several columns.
        columns.push(lines.iter().map(|cells| cells.join(" ")).collect());
        Ok(Self { path, columns })
    }

    /// Every name in the file.
    pub fn names(&self) -> Vec<String> {
        self.columns.concat()
    }

    /// The positions in `index` of the listed names, ascending. `what` is the singular noun for them.
    pub fn find(&self, index: &NameIndex, what: &str, notices: &mut Vec<String>) -> Result<Vec<usize>> {
        let column = self.columns.iter().rev().max_by_key(|column| index.count(column)).expect("a list has a column");
        let is_header = |name: &str| {
            role(name) == Some(Role::Gene)
                || ["", "x", "tf", "tfs", "regulator", "regulators", "name", "target"].contains(&key(name).as_str())
        };
        let absent: Vec<&String> =
            column.iter().filter(|name| index.find(name).is_none() && !is_header(name)).collect();
        let mut found: Vec<usize> = column.iter().filter_map(|name| index.find(name)).collect();
        found.sort_unstable();
        found.dedup();
        if found.is_empty() {
            return Err(no_match(&self.path, what, column, index.names()));
        }
        if !absent.is_empty() {
            let listed = count(found.len() + absent.len(), what);
            notices.push(format!(
                "{} of {listed} are in the data. Not found: {}",
                thousands(found.len()),
                examples(absent)
            ));
        }
        Ok(found)
    }
}

/// The error for a file none of whose names is in the data.
pub(crate) fn no_match(
    path: &Path,
    what: &str,
    listed: impl IntoIterator<Item = impl AsRef<str>>,
    genes: &[String],
) -> Error {
    let sides = format!("This file has {}. The data have {}", examples(listed), examples(genes));
    Error::new(path, format!("no {what} is in the data. {sides}. Use the same kind of name in both"))
}
