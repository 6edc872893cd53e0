//! Data files, and what Python must know of a study's folder.

use std::path::{Path, PathBuf};

use eciton_data::words::suggest;
use eciton_export::spreadsheet::plain;
use eciton_formats::{Loaded, Rows, Source, catalog, load};
use eciton_study::file::{StudyFile, dataset_block};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::background::interruptible;
use crate::dataset::Dataset;
use crate::errors::refusal;
use crate::model::Model;
use crate::schema::Schema;

fn source(keys: &str, located: Vec<PathBuf>, is_test: bool) -> PyResult<Source> {
    let entries = dataset_block(keys).map_err(|error| refusal(error.message))?;
    let entry = entries.first().expect("a block has a dataset");
    let mut located = located.into_iter();
    let source =
        entry.files.source(entry.options.clone(), |_| located.next().ok_or_else(|| refusal("a file is lacking")))?;
    if is_test {
        source.testing().ok_or_else(|| refusal("the dataset has no test file"))
    } else {
        Ok(source.training())
    }
}

/// Reads the dataset of a study's `[[dataset]]` block. `located` has the files of one that is from the catalog.
#[pyfunction]
pub fn read<'py>(py: Python<'py>, keys: &str, located: Vec<PathBuf>, is_test: bool) -> PyResult<Bound<'py, PyDict>> {
    let source = source(keys, located, is_test)?;
    as_dict(py, interruptible(py, move |_| load(&source).map_err(refusal))?)
}

/// Reads the file of such a block as a model does. Its rows have no truth.
#[pyfunction]
pub fn read_for<'py>(py: Python<'py>, keys: &str, model: &Model) -> PyResult<Bound<'py, PyDict>> {
    let (Source { train, options, .. }, model) = (source(keys, Vec::new(), false)?, model.0.clone());
    as_dict(py, interruptible(py, move |_| Rows::load(&*model, &train[0], &options).map_err(refusal))?)
}

fn as_dict(py: Python<'_>, Loaded { dataset, notices, ids, .. }: Loaded) -> PyResult<Bound<'_, PyDict>> {
    let (labels, loaded) = (dataset.labels(), PyDict::new(py));
    let counts = Vec::from_iter((0..labels.rows()).map(|row| labels.of(row).len() as u32));
    loaded.set_item("labels", labels.all().to_vec().into_pyarray(py))?;
    loaded.set_item("labels_a_row", counts.into_pyarray(py))?;
    loaded.set_item("ids", ids)?;
    loaded.set_item("has_names", !dataset.names.is_empty())?;
    loaded.set_item("numbers", dataset.numbers().to_vec().into_pyarray(py))?;
    loaded.set_item("weights", dataset.weights.unequal())?;
    loaded.set_item("schema", Schema(dataset.schema.clone()))?;
    loaded.set_item("valid_from", dataset.partition.valid_from)?;
    loaded.set_item("dataset", Dataset { data: dataset.into(), notices })?;
    Ok(loaded)
}

/// Refuses a name that starts as the catalog's do, but is none of them.
#[pyfunction]
pub fn is_in_catalog(name: &str) -> PyResult<bool> {
    let names = || catalog::entries().iter().map(|entry| &*entry.id);
    let is_alike = |known: &str| name.split('/').next() == known.split('/').next() && !name.contains('.');
    match names().any(|known| known == name) {
        false if names().any(is_alike) => {
            Err(refusal(format!("the catalog has no `{name}`; {}", suggest(name, names()))))
        }
        is_known => Ok(is_known),
    }
}

/// Where `eciton run` puts the results of a study with this text, and this path if it has one.
#[pyfunction]
pub fn default_folder(text: &[u8], path: Option<PathBuf>) -> PyResult<PathBuf> {
    let name = StudyFile::name(path.as_deref().unwrap_or(Path::new(StudyFile::UNNAMED)), text);
    Ok(eciton_study::folders::default_for(&name.map_err(refusal)?))
}

/// A cell of a study's CSV files, without the apostrophe that keeps it from being a formula.
#[pyfunction]
pub fn plain_cell(cell: &str) -> &str {
    plain(cell)
}
