//! `eciton._core`, the compiled part of the Python package. It is private to that package, and `_core.pyi` has its types.

mod algorithm;
mod answers;
mod background;
mod colony;
mod dataset;
mod errors;
mod files;
mod kinds;
mod model;
mod networks;
mod rows;
mod schema;
mod table;
mod terms;
mod twins;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::algorithm::Algorithm;
    #[pymodule_export]
    use super::background::cores;
    #[pymodule_export]
    use super::colony::{Search, lay, uniform};
    #[pymodule_export]
    use super::dataset::{Dataset, check_shape, identifier_notice, is_named_as_identifier, spelling};
    #[pymodule_export]
    use super::files::{default_folder, is_in_catalog, plain_cell, read, read_for};
    #[pymodule_export]
    use super::kinds::{is_size_name, kinds};
    #[pymodule_export]
    use super::model::Model;
    #[pymodule_export]
    use super::networks::Networks;
    #[pymodule_export]
    use super::rows::Rows;
    #[pymodule_export]
    use super::schema::Schema;
    #[pymodule_export]
    use super::table::write_parquet;
    #[pymodule_export]
    use super::terms::Terms;
    #[pymodule_export]
    use super::twins::Twins;

    #[pymodule_export]
    const VERSION: &str = eciton_learn::VERSION;
}
