//! `grn._grn`: hands arrays to the library, and its results back as arrays.

mod engine;
mod error;
mod inputs;
mod listener;
mod outputs;

use std::path::PathBuf;

use pyo3::prelude::*;

use error::raise;

/// The `grn` command itself. Returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| grn_cli::exit_status(arguments, grn_models::builtin()))
}

/// Copies a job's folder, as safely as the command writes one.
#[pyfunction]
fn copy_job(py: Python<'_>, source: PathBuf, destination: PathBuf) -> PyResult<()> {
    py.detach(|| grn::Engine::default().copy_job(&source, &destination)).map_err(raise)
}

#[pymodule]
mod _grn {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{copy_job, main};
    #[pymodule_export]
    use crate::engine::Engine;
    #[pymodule_export]
    use crate::error::GrnError;
    #[pymodule_export]
    use crate::inputs::{Data, Source, dataset_keys};
    #[pymodule_export]
    use crate::outputs::{Fit, read_edges, read_table};

    #[pymodule_export]
    const VERSION: &str = grn::VERSION;

    /// The running program is Python, which says nothing about which grn this is.
    #[pymodule_init]
    fn name_the_program(module: &Bound<'_, PyModule>) -> PyResult<()> {
        grn::set_program(module.filename()?.extract()?);
        Ok(())
    }
}
