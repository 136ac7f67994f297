//! A job's result as it is kept for drawing again: `fit.json`, `prepared.f32` and `edges.tsv`.

use std::collections::HashMap;
use std::path::Path;

use grn_core::prepare::Transformed;
use grn_core::score::Scores;
use grn_core::{Column, Dataset, Edge, EdgeColumn, Edges, Fit, Profiles, Sign, Table};
use serde::{Deserialize, Serialize};

use crate::model::{FORMAT_VERSION, damaged, read_versioned};
use crate::read::text::Rows;
use crate::write::Folder;
use crate::{Error, Result};

const FIT: &str = "fit.json";
const VALUES: &str = "prepared.f32";
/// Larger tables are in their own files only.
const KEPT_CELLS: usize = 50_000;

/// What a report says first, beside the fit itself.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    /// The name of the data set.
    pub dataset: String,
    /// Its shape and design as read.
    pub read: String,
    /// The kind of learner.
    pub kind: String,
    /// What was done to the values.
    pub transform: Transformed,
    /// What the user should know.
    pub notices: Vec<String>,
    /// The number of edges that were scored.
    pub edges: usize,
    /// The number of those that are selected.
    pub selected: usize,
    /// The scores against a gold standard.
    pub scores: Option<Scores>,
}

/// A finished job.
pub struct SavedJob {
    /// Its description.
    pub about: About,
    /// The prepared data, in single precision.
    pub data: Dataset,
    /// Its result, without the predictor and the large tables.
    pub fit: Fit,
}

#[derive(Serialize, Deserialize)]
struct Stored<F, T> {
    format_version: u32,
    about: About,
    /// Its genes have no values.
    data: Dataset,
    fit: F,
    tables: Vec<T>,
}

/// Whether a table is small enough to keep and to show.
pub(crate) fn is_small(table: &Table) -> bool {
    table.rows() * table.columns.len() <= KEPT_CELLS
}

pub(crate) fn write(folder: &mut Folder, about: &About, data: &Dataset, fit: &Fit) -> Result<()> {
    let tables = fit.tables.iter().filter(|table| is_small(table)).collect();
    let stored =
        Stored { format_version: FORMAT_VERSION, about: about.clone(), data: data.without_values(), fit, tables };
    folder.write(FIT, |out| Ok(serde_json::to_writer(out, &stored)?))?;
    let bytes = |row: &[f64]| row.iter().flat_map(|&value| (value as f32).to_le_bytes()).collect::<Vec<u8>>();
    folder.write(VALUES, |out| data.expression.rows().try_for_each(|row| out.write_all(&bytes(row))))
}

impl SavedJob {
    /// Loads a job's folder, with its best `limit` edges.
    pub fn load(folder: &Path, limit: usize) -> Result<Self> {
        let Stored::<Fit, Table> { about, mut data, fit, tables, .. } = read_versioned(&folder.join(FIT))?;
        let path = folder.join(VALUES);
        let bytes = std::fs::read(&path).map_err(Error::cannot("read", &path))?;
        if bytes.len() != 4 * data.genes().len() * data.samples.len() {
            return Err(damaged(&path, "its size is wrong"));
        }
        let values = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes).into()).collect();
        data.expression = Profiles::new(data.genes().to_vec(), data.samples.len(), values);
        let edges =
            read_edges(&folder.join("edges.tsv"), &mut [data.genes(), data.extra_regulators.names()].concat(), limit)?;
        Ok(Self { about, data, fit: Fit { edges, tables, ..fit } })
    }
}

/// Reads the best `limit` rows of an `edges.tsv` of grn's. Genes are positions in `names`, which grows as needed.
pub fn read_edges(path: &Path, names: &mut Vec<String>, limit: usize) -> Result<Edges> {
    let mut rows = Rows::open(path)?;
    let header = rows.require("its header")?.texts(path)?;
    if header.len() < 5 || header[..5] != ["regulator", "target", "score", "sign", "selected"] {
        return Err(damaged(path, "its header is wrong"));
    }
    let mut edges = Edges {
        columns: header[5..].iter().map(|name| EdgeColumn { name: name.clone(), values: Vec::new() }).collect(),
        ..Edges::default()
    };
    let mut index: HashMap<String, usize> = names.iter().cloned().zip(0..).collect();
    for row in rows.take(limit) {
        let row = row?;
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
            own.values.push(number(5 + column)?);
        }
    }
    edges.scored = edges.ranked.len();
    Ok(edges)
}

/// Reads any table of grn's. Columns of names stay text, whatever they look like.
pub fn read_table(path: &Path) -> Result<Table> {
    const NAMES: [&str; 18] = [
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
    ];
    let mut rows = Rows::open(path)?;
    let headers = rows.require("its header")?.texts(path)?;
    let number = |cell: &[u8]| fast_float2::parse::<f64, _>(cell).ok();
    let holds_text = |column: usize| {
        rows.ahead().iter().any(|row| !row.cell(column).is_empty() && number(row.cell(column)).is_none())
    };
    let empty = |column: usize| {
        if NAMES.contains(&headers[column].as_str()) || holds_text(column) {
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
