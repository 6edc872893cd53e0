//! `eciton._core`, the compiled part of the Python package. It is private to that package, and `_core.pyi` has its types.

mod algorithm;
mod background;
mod dataset;
mod files;
mod kinds;
mod model;
mod schema;
mod table;
mod twins;

use std::fmt::Display;

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

/// Bad input, in the command's words.
fn refusal(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Room for so many numbers. An allocation that fails in any other way would abort the interpreter.
fn room_for(numbers: usize) -> PyResult<Vec<f64>> {
    let mut room = Vec::new();
    let lack = |_| PyMemoryError::new_err(format!("there is no room for {numbers} numbers"));
    room.try_reserve_exact(numbers).map_err(lack).map(|()| room)
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::algorithm::Algorithm;
    #[pymodule_export]
    use super::background::cores;
    #[pymodule_export]
    use super::dataset::{Dataset, check_shape, identifier_notice, is_named_as_identifier, spelling};
    #[pymodule_export]
    use super::files::{default_folder, is_in_catalog, plain_cell, read};
    #[pymodule_export]
    use super::kinds::kinds;
    #[pymodule_export]
    use super::model::Model;
    #[pymodule_export]
    use super::schema::Schema;
    #[pymodule_export]
    use super::twins::Twins;

    #[pymodule_export]
    const VERSION: &str = eciton_learn::VERSION;
}
