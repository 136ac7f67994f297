use std::path::Path;

use grn_core::{Column, Table};

use super::format::ACTIVITIES_FILE;
use crate::Result;
use crate::read::text::Rows;

/// Reads any table of grn's but the edges. Columns of names stay text, whatever they look like.
pub fn read_table(path: &Path) -> Result<Table> {
    const NAMES: [&str; 24] = [
        "gene",
        "regulator",
        "target",
        "module",
        "pathway",
        "class",
        "set",
        "sample",
        "series",
        "input",
        "sign",
        "dataset",
        "group",
        "learner",
        "other",
        "minus",
        "note",
        "op",
        "used_as",
        "reason",
        "name",
        "trait",
        "level",
        "rule",
    ];
    let mut rows = Rows::open(path)?;
    let headers = rows.require("its header")?.texts(path)?;
    let number = |cell: &[u8]| fast_float2::parse::<f64, _>(cell).ok();
    let holds_text = |column: usize| {
        rows.ahead().iter().any(|row| !row.cell(column).is_empty() && number(row.cell(column)).is_none())
    };
    let is_sample = |column: usize| column > 0 && path.ends_with(ACTIVITIES_FILE);
    let empty = |column: usize| {
        if !is_sample(column) && (NAMES.contains(&headers[column].as_str()) || holds_text(column)) {
            Column::Text(Vec::new())
        } else {
            Column::Numbers(Vec::new())
        }
    };
    let mut columns: Vec<Column> = (0..headers.len()).map(empty).collect();
    for row in rows {
        let row = row?;
        for (index, column) in columns.iter_mut().enumerate() {
            match column {
                Column::Text(cells) => cells.push(row.text(index, path)?),
                Column::Numbers(cells) => cells.push(number(row.cell(index))),
            }
        }
    }
    Ok(Table {
        name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
        columns: headers.into_iter().zip(columns).collect(),
    })
}
