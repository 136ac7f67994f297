//! `grn._grn`: runs commands in this process, and moves tables between Python and files.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use grn_core::{Column, Observer, Table};
use pyo3::exceptions::{PyException, PyOSError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

pyo3::create_exception!(
    grn,
    GrnError,
    PyException,
    "Bad data, a bad setting or a failed fit, with the command's message."
);

fn raise(error: impl ToString) -> PyErr {
    GrnError::new_err(error.to_string())
}

#[derive(Default)]
struct Listener {
    notices: Mutex<Vec<String>>,
    interrupted: AtomicBool,
}

impl Observer for Listener {
    fn notice(&self, text: String) {
        self.notices.lock().unwrap_or_else(PoisonError::into_inner).push(text);
    }

    fn interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }
}

/// Runs a command without the GIL, passes its notices to `notice`, and returns what it would print.
#[pyfunction]
fn call(py: Python<'_>, words: Vec<String>, notice: Bound<'_, PyAny>) -> PyResult<String> {
    let (listener, caller) = (Arc::new(Listener::default()), std::thread::current());
    let (observer, (sender, receiver)) = (listener.clone(), std::sync::mpsc::channel());
    let worker = std::thread::spawn(move || {
        let _ = sender.send(grn_cli::call(words, grn_models::builtin(), observer));
        caller.unpark();
    });
    loop {
        let outcome = receiver.try_recv();
        let notices = std::mem::take(&mut *listener.notices.lock().unwrap_or_else(PoisonError::into_inner));
        // Only this thread can see Ctrl-C.
        if let Err(stop) =
            notices.into_iter().try_for_each(|text| notice.call1((text,)).map(drop)).and_then(|()| py.check_signals())
        {
            listener.interrupted.store(true, Ordering::Relaxed);
            py.detach(|| drop(worker.join()));
            return Err(stop);
        }
        match outcome {
            Err(std::sync::mpsc::TryRecvError::Empty) => {
                py.detach(|| std::thread::park_timeout(Duration::from_millis(50)))
            }
            outcome => return outcome.map_err(raise)?.map_err(raise),
        }
    }
}

/// The `grn` command itself. Returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| grn_cli::exit_status(arguments, grn_models::builtin()))
}

/// The keys of a data set, as opposed to the settings of a learner.
#[pyfunction]
fn dataset_keys() -> Vec<String> {
    grn_core::settings::properties(&grn_io::config::DatasetEntry::schema()).map(|(key, _)| key.clone()).collect()
}

/// A column from Python: the bytes of an array of doubles, or text.
#[derive(FromPyObject)]
enum Cells<'py> {
    Numbers(Bound<'py, PyBytes>),
    Text(Vec<String>),
}

/// Writes a TSV, much faster than pandas does.
#[pyfunction]
fn write_table(py: Python<'_>, path: PathBuf, columns: Vec<(String, Cells<'_>)>) -> PyResult<()> {
    let table = columns.into_iter().fold(Table::new("data"), |table, (header, cells)| match cells {
        Cells::Numbers(bytes) => {
            table.numbers(&header, bytes.as_bytes().as_chunks().0.iter().map(|&number| f64::from_ne_bytes(number)))
        }
        Cells::Text(cells) => table.text(&header, cells),
    });
    let write = || {
        let mut out = BufWriter::new(File::create(&path)?);
        grn_io::write::table(&mut out, &table).and_then(|()| out.flush())
    };
    py.detach(write).map_err(PyOSError::new_err)
}

/// Reads a TSV of grn's as columns like those of `write_table`.
#[pyfunction]
fn read_table(py: Python<'_>, path: PathBuf) -> PyResult<Vec<(String, Bound<'_, PyAny>)>> {
    let convert = |(header, column)| match column {
        Column::Text(cells) => Ok((header, cells.into_pyobject(py)?)),
        Column::Numbers(cells) => Ok((
            header,
            PyBytes::new(py, &cells.iter().flat_map(|cell| cell.unwrap_or(f64::NAN).to_ne_bytes()).collect::<Vec<_>>())
                .into_any(),
        )),
    };
    py.detach(|| grn_io::saved::read_table(&path)).map_err(raise)?.columns.into_iter().map(convert).collect()
}

/// Copies a job's folder, as safely as the command writes one.
#[pyfunction]
fn copy_job(py: Python<'_>, source: PathBuf, destination: PathBuf) -> PyResult<()> {
    py.detach(|| grn_io::write::Folder::copy(&source, &destination, grn_cli::engine::RECORD)).map_err(raise)
}

#[pymodule]
mod _grn {
    #[pymodule_export]
    use super::{GrnError, call, copy_job, dataset_keys, main, read_table, write_table};

    #[pymodule_export]
    const VERSION: &str = grn_cli::engine::VERSION;
}
