//! Conversion of errors and unsuccessful outcomes to exceptions.

use std::fmt::Display;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use wayfront::{Error, Outcome};

pyo3::import_exception!(wayfront._errors, InputError);
pyo3::import_exception!(wayfront._errors, NoRouteError);
pyo3::import_exception!(wayfront._errors, UndecidedError);

pub fn to_input_error(error: Error) -> PyErr {
    let (line, column) = error.position().unzip();
    InputError::new_err((error.to_string(), line, column))
}

pub fn create_type_error(expected: &str, actual: &Bound<'_, PyAny>) -> PyErr {
    match actual.py().import("reprlib").and_then(|reprlib| reprlib.call_method1("repr", (actual,))) {
        Ok(repr) => PyTypeError::new_err(format!("expected {expected}, not {repr}")),
        Err(error) => error,
    }
}

/// Adds a note with the argument's `name`, as PyO3 does for the arguments that it extracts.
pub fn add_argument_note(py: Python<'_>, name: impl Display, error: PyErr) -> PyErr {
    // Before Python 3.11 there are no notes.
    _ = error.value(py).call_method1("add_note", (format!("while processing {name}"),));
    error
}

/// Returns the found value, or raises `NoRouteError` or `UndecidedError`.
pub fn require_found<T>(outcome: &Outcome<T>) -> PyResult<&T> {
    require_decided(outcome)?.ok_or_else(|| NoRouteError::new_err(outcome.reason()))
}

/// Returns the found value, or `None` if there is no route. Raises `UndecidedError` if the search was stopped.
pub fn require_decided<T>(outcome: &Outcome<T>) -> PyResult<Option<&T>> {
    match outcome {
        Outcome::Undecided(limit) => Err(UndecidedError::new_err(limit.to_string())),
        _ => Ok(outcome.as_found()),
    }
}
