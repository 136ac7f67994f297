//! From the library's results to arrays.

use std::path::PathBuf;
use std::sync::Arc;

use grn::{FitResult, Sign, TestedActivities};
use grn_core::activity::Activities;
use grn_core::{Column, Edge, EdgeColumn, Edges, Profiles, Table};
use grn_io::saved;
use grn_io::write::as_written;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::error::raise;

/// The cells of a column.
#[derive(IntoPyObject)]
pub enum Cells<'py> {
    Text(Vec<String>),
    /// Labels, and the position among them of each cell's.
    Coded(Vec<String>, Bound<'py, PyArray1<usize>>),
    Numbers(Bound<'py, PyArray1<f64>>),
    Flags(Bound<'py, PyArray1<bool>>),
}

pub type Columns<'py> = Vec<(String, Cells<'py>)>;
/// The names of the rows and of the columns, and the values.
pub type Labelled<'py, T = f64> = (Vec<String>, Vec<String>, Bound<'py, PyArray2<T>>);

/// A result in memory.
#[pyclass(frozen)]
pub struct Fit(pub Arc<FitResult>);

#[pymethods]
impl Fit {
    /// The content of `run.json`.
    fn record(&self) -> PyResult<String> {
        serde_json::to_string(&self.0.record).map_err(raise)
    }

    /// With the digits that `edges.tsv` has, so that a result is the same before and after saving.
    fn edges<'py>(&self, py: Python<'py>) -> Columns<'py> {
        edge_columns(py, self.0.fitted.data.names(), &self.0.fitted.fit.edges, as_written)
    }

    fn tables<'py>(&self, py: Python<'py>) -> Vec<(String, Columns<'py>)> {
        let tables = py.detach(|| self.0.tables());
        tables.into_iter().map(|table| (table.name.clone(), columns(py, table.into_owned()))).collect()
    }

    fn has_activities(&self) -> bool {
        self.0.fitted.activities.is_some()
    }

    fn activities<'py>(&self, py: Python<'py>) -> PyResult<Option<Labelled<'py, f32>>> {
        self.0.fitted.activities.as_ref().map(|tested| activities(py, tested)).transpose()
    }

    fn save(&self, py: Python<'_>, folder: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(folder)).map_err(raise)
    }
}

/// Reads a saved table other than the edges.
#[pyfunction]
pub fn read_table(py: Python<'_>, path: PathBuf) -> PyResult<Columns<'_>> {
    Ok(columns(py, py.detach(|| saved::read_table(&path)).map_err(raise)?))
}

/// Reads a saved `edges.tsv`.
#[pyfunction]
pub fn read_edges(py: Python<'_>, path: PathBuf) -> PyResult<Columns<'_>> {
    let mut names = Vec::new();
    let edges = py.detach(|| saved::read_edges(&path, &mut names, usize::MAX)).map_err(raise)?;
    Ok(edge_columns(py, names, &edges, std::convert::identity))
}

pub fn labelled<'py, 'a>(
    py: Python<'py>,
    rows: &Profiles,
    samples: impl Iterator<Item = &'a String>,
) -> PyResult<Labelled<'py>> {
    let values = PyArray1::from_slice(py, rows.values()).reshape([rows.len(), rows.samples()])?;
    Ok((rows.names().to_vec(), samples.cloned().collect(), values))
}

/// With a row for each sample.
pub fn activities<'py>(py: Python<'py>, tested: &TestedActivities) -> PyResult<Labelled<'py, f32>> {
    let Activities { samples, .. } = &tested.activities;
    let (names, values) = (tested.activities.names(), py.detach(|| tested.activities.of_samples(0..samples.len())));
    Ok((samples.clone(), names.to_vec(), values.into_pyarray(py).reshape([samples.len(), names.len()])?))
}

pub fn columns(py: Python<'_>, table: Table) -> Columns<'_> {
    let cells = |column: Column| match column {
        Column::Text(cells) => Cells::Text(cells),
        Column::Numbers(cells) => {
            Cells::Numbers(PyArray1::from_iter(py, cells.into_iter().map(|cell| cell.unwrap_or(f64::NAN))))
        }
    };
    table.columns.into_iter().map(|(header, column)| (header, cells(column))).collect()
}

fn edge_columns<'py>(py: Python<'py>, names: Vec<String>, edges: &Edges, round: fn(f64) -> f64) -> Columns<'py> {
    const SIGNS: [Sign; 3] = [Sign::Plus, Sign::Minus, Sign::Unknown];
    let coded = |labels: Vec<String>, code: fn(&Edge) -> usize| {
        Cells::Coded(labels, PyArray1::from_iter(py, edges.ranked.iter().map(code)))
    };
    let numbers =
        |values: &[f64]| Cells::Numbers(values.iter().copied().map(round).collect::<Vec<_>>().into_pyarray(py));
    let sign = |edge: &Edge| SIGNS.iter().position(|&sign| sign == edge.sign).unwrap_or_default();
    let common = [
        ("regulator", coded(names.clone(), |edge| edge.regulator)),
        ("target", coded(names, |edge| edge.target)),
        ("score", numbers(&edges.ranked.iter().map(|edge| edge.score).collect::<Vec<_>>())),
        ("sign", coded(SIGNS.map(|sign| sign.symbol().into()).into(), sign)),
        ("selected", Cells::Flags(PyArray1::from_iter(py, edges.ranked.iter().map(|edge| edge.selected)))),
    ];
    let cells = |column: &EdgeColumn| match column.is_flag() {
        true => Cells::Flags(PyArray1::from_iter(py, column.values.iter().map(|&value| value > 0.0))),
        false => numbers(&column.values),
    };
    let own = edges.columns.iter().map(|column| (column.name.as_str(), cells(column)));
    common.into_iter().chain(own).map(|(header, cells)| (header.into(), cells)).collect()
}
