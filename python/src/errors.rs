//! Python exceptions.

use std::fmt::Display;

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

/// Bad input, in the command's words.
pub fn refusal(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Room for so many numbers. An allocation that fails in any other way would abort the interpreter.
pub fn room_for(numbers: usize) -> PyResult<Vec<f64>> {
    let mut room = Vec::new();
    let lack = |_| PyMemoryError::new_err(format!("there is no room for {numbers} numbers"));
    room.try_reserve_exact(numbers).map_err(lack).map(|()| room)
}
