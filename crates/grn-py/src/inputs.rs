//! From Python's values to the library's.

use std::path::PathBuf;

use grn::{Array, Frame, Numbers, Order};
use grn_core::Annotation;
use grn_core::settings::{Settings, properties};
use numpy::{PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::error::raise;

/// A contiguous array, or the parts of a CSR or CSC matrix: its shape, whether it is CSR, `indptr`, `indices` and `data`.
#[derive(FromPyObject)]
enum Matrix<'py> {
    Dense(PyReadonlyArray2<'py, f64>),
    Compressed(
        (usize, usize),
        bool,
        PyReadonlyArray1<'py, usize>,
        PyReadonlyArray1<'py, u32>,
        PyReadonlyArray1<'py, f64>,
    ),
}

impl Matrix<'_> {
    /// A copy, since other threads may change the original once the GIL is released.
    fn numbers(&self) -> PyResult<Numbers> {
        let order = |by_rows: bool| if by_rows { Order::Rows } else { Order::Columns };
        match self {
            Self::Dense(values) => Numbers::dense(
                (values.shape()[0], values.shape()[1]),
                order(values.is_c_contiguous()),
                values.to_vec()?,
            ),
            Self::Compressed(shape, by_rows, starts, indices, values) => {
                Numbers::compressed(*shape, order(*by_rows), starts.to_vec()?, indices.to_vec()?, values.to_vec()?)
            }
        }
        .map_err(raise)
    }
}

/// A file, or values in its place.
#[pyclass(frozen)]
pub struct Source(pub grn::Source);

#[pymethods]
impl Source {
    #[staticmethod]
    fn path(path: PathBuf) -> Self {
        Self(path.into())
    }

    #[staticmethod]
    fn names(names: Vec<String>) -> Self {
        Self(grn::Source::names(names))
    }

    #[staticmethod]
    fn gene_sets(sets: Vec<(String, Vec<String>)>) -> Self {
        Self(grn::Source::gene_sets(sets))
    }

    /// Columns of numbers, and those of text, each with its position and header, from left to right.
    #[staticmethod]
    fn frame(headers: Vec<String>, numbers: Matrix<'_>, texts: Vec<(usize, String, Vec<String>)>) -> PyResult<Self> {
        let mut frame = Frame::new(headers, numbers.numbers()?).map_err(raise)?;
        for (position, header, cells) in texts {
            frame = frame.with_text(position, &header, cells).map_err(raise)?;
        }
        Ok(Self(frame.into()))
    }

    /// `band(first)` gives some rows from `first` on.
    #[staticmethod]
    fn array(
        band: Py<PyAny>,
        rows: Vec<String>,
        columns: Vec<String>,
        sheet: Option<Vec<(String, Vec<String>)>>,
        features: Vec<(String, Vec<String>)>,
    ) -> PyResult<Self> {
        let annotations = |table: Vec<_>| table.into_iter().map(|(name, labels)| Annotation { name, labels }).collect();
        let (sheet, features) = (sheet.map(annotations), annotations(features));
        let read =
            move |first: usize| Python::attach(|py| band.bind(py).call1((first,))?.extract::<Matrix>()?.numbers());
        let numbers =
            Numbers::in_bands((rows.len(), columns.len()), move |first| read(first).map_err(|cause| cause.to_string()));
        Ok(Self(Array { numbers, rows, columns, sheet, features }.into()))
    }
}

/// A data set, which the first call that uses it takes away, so that its copy of the values is freed early.
#[pyclass]
pub struct Data(grn::Data);

#[pymethods]
impl Data {
    #[new]
    fn new(settings: &str, sources: Vec<(String, Bound<'_, Source>)>) -> PyResult<Self> {
        let data = grn::Data::from(parse_settings(settings)?);
        Ok(Self(sources.iter().fold(data, |data, (key, source)| data.with(key, source.get().0.clone()))))
    }
}

impl Data {
    pub fn take(&mut self) -> grn::Data {
        std::mem::take(&mut self.0)
    }
}

/// Settings come as JSON.
pub fn parse_settings(json: &str) -> PyResult<Settings> {
    serde_json::from_str(json).map_err(|_| raise(format!("a setting is not a finite number: {json}")))
}

/// Each key of a data set, and whether it takes files.
#[pyfunction]
pub fn dataset_keys() -> Vec<(String, bool)> {
    properties(&grn_io::config::DatasetEntry::schema())
        .map(|(key, schema)| (key.clone(), schema["x-file"] == true))
        .collect()
}
