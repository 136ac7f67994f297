use std::collections::HashMap;
use std::path::Path;

use grn_core::{Edge, EdgeColumn, Edges, Sign};

use super::format::{RECORD, damaged};
use crate::read::text::Rows;
use crate::write::Folder;
use crate::{Error, Result};

/// Reads the best `limit` rows of an `edges.tsv` of grn's. Genes are positions in `names`, which grows as needed.
pub fn read_edges(path: &Path, names: &mut Vec<String>, limit: usize) -> Result<Edges> {
    read_with_selected(path, names, limit, 0)
}

/// The same, and from the later rows the rest of so many `selected` edges.
pub(super) fn read_with_selected(
    path: &Path,
    names: &mut Vec<String>,
    limit: usize,
    mut selected: usize,
) -> Result<Edges> {
    let mut rows = Rows::open(path)?;
    if Folder::is_changed(path, RECORD) {
        let remedy = "Fit again or, if you edited it, copy it into a folder of its own";
        return Err(Error::new(path, format!("it is cut short, or has been changed since the fit. {remedy}")));
    }
    let header = rows.require("its header")?.texts(path)?;
    if header.len() < 5 || header[..5] != ["regulator", "target", "score", "sign", "selected"] {
        return Err(damaged(path, "its header is wrong"));
    }
    let mut edges = Edges {
        columns: header[5..].iter().map(|name| EdgeColumn { name: name.clone(), values: Vec::new() }).collect(),
        ..Edges::default()
    };
    let mut index: HashMap<String, usize> = names.iter().cloned().zip(0..).collect();
    for (rank, row) in rows.enumerate() {
        if rank >= limit && selected == 0 {
            break;
        }
        let row = row?;
        if row.len() < header.len() || ![&b"true"[..], b"false"].contains(&row.cell(4)) {
            return Err(Error { line: Some(row.line), ..damaged(path, "this row is cut short") });
        }
        if row.cell(4) == b"true" {
            selected = selected.saturating_sub(1);
        } else if rank >= limit {
            continue;
        }
        let number = |column: usize| {
            fast_float2::parse::<f64, _>(row.cell(column))
                .map_err(|_| Error { line: Some(row.line), ..damaged(path, "a number is missing") })
        };
        let mut gene = |column: usize| {
            let known = index.entry(row.text(column, path)?).or_insert_with_key(|name| {
                names.push(name.clone());
                names.len() - 1
            });
            Ok::<_, Error>(*known)
        };
        let sign = [Sign::Plus, Sign::Minus]
            .into_iter()
            .find(|sign| sign.symbol().as_bytes() == row.cell(3))
            .unwrap_or(Sign::Unknown);
        edges.ranked.push(Edge {
            regulator: gene(0)?,
            target: gene(1)?,
            score: number(2)?,
            sign,
            selected: row.cell(4) == b"true",
        });
        for (column, own) in edges.columns.iter_mut().enumerate() {
            own.values.push(if own.is_flag() { (row.cell(5 + column) == b"true").into() } else { number(5 + column)? });
        }
    }
    edges.scored = edges.ranked.len();
    Ok(edges)
}
