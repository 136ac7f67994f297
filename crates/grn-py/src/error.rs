use pyo3::exceptions::PyException;
use pyo3::prelude::*;

pyo3::create_exception!(
    grn,
    GrnError,
    PyException,
    "Bad data, a bad setting or a failed fit, with the command's message."
);

pub fn raise(error: impl ToString) -> PyErr {
    GrnError::new_err(error.to_string())
}
