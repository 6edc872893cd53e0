//! The training rows of a learner that is written in Python, and the file of its model.

use std::sync::{Arc, LazyLock};

use eciton_colony::{Purpose, Seed};
use eciton_data::{ReadColumn, folds};
use eciton_runs::{GivenModel, ModelFile, Registry, Run};
use numpy::{IntoPyArray, PyArray1, PyArray2};
use pyo3::prelude::*;

use crate::dataset::Dataset;
use crate::errors::refusal;
use crate::kinds::REGISTRY;
use crate::model::Model;
use crate::schema::Schema;

static WITH_PROGRAMS: LazyLock<Registry> =
    LazyLock::new(|| eciton_external::kinds().into_iter().fold(REGISTRY.clone(), Registry::with));

type Places<'py> = Bound<'py, PyArray1<u32>>;

#[pyclass(frozen, module = "eciton._core")]
pub struct Rows {
    pub data: Arc<eciton_data::Dataset>,
    #[pyo3(get)]
    pub seed: u32,
}

/// `settings` is a JSON list of names with their values.
fn run(dataset: &Dataset, settings: &str, seed: u64) -> PyResult<Run> {
    let settings: Vec<_> = serde_json::from_str(settings).map_err(refusal)?;
    Ok(Run::training_on(&dataset.data, &WITH_PROGRAMS.algorithm("python", &settings).map_err(refusal)?, seed))
}

impl Rows {
    fn dense(mut data: eciton_data::Dataset, seed: u32) -> Self {
        data.cells = data.cells.into_dense();
        Self { data: data.into(), seed }
    }
}

#[pymethods]
impl Rows {
    /// As a worker sends them.
    #[new]
    fn new(bytes: &[u8], seed: u32) -> PyResult<Self> {
        Ok(Self::dense(eciton_data::Dataset::from_bytes(bytes).map_err(refusal)?, seed))
    }

    /// Those of a run that trains on all of a dataset.
    #[staticmethod]
    fn all_of(dataset: &Dataset, settings: &str, seed: u64) -> PyResult<Self> {
        let training = dataset.data.training(&Vec::from_iter(0..dataset.data.rows() as u32));
        Ok(Self::dense(training, run(dataset, settings, seed)?.program_seed()))
    }

    /// The file of the model of such a run.
    #[staticmethod]
    fn model(dataset: &Dataset, settings: &str, seed: u64, form: String, json: String) -> PyResult<Model> {
        let file = GivenModel { form, json }.into_file(run(dataset, settings, seed)?, dataset.data.clone());
        Ok(Model(file.map_err(refusal)?.into()))
    }

    /// A model of these rows, changed to read every column and value. It then stands in for one that is Python code.
    fn standing_in(&self, model: &Model) -> Model {
        let mut model = ModelFile::clone(&model.0);
        model.schema = self.data.schema.clone();
        model.reads =
            (0..model.schema.attributes.len()).map(|attribute| ReadColumn { attribute, usual: None }).collect();
        Model(model.into())
    }

    #[getter]
    fn schema(&self) -> Schema {
        Schema(self.data.schema.clone())
    }

    fn cells<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<f64>> {
        self.data.cells.dense().clone().into_pyarray(py)
    }

    fn numbers<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        self.data.numbers().to_vec().into_pyarray(py)
    }

    /// The classes of all rows, one row after another, and how many each has.
    fn labels<'py>(&self, py: Python<'py>) -> (Places<'py>, Places<'py>) {
        let labels = self.data.labels();
        let counts = Vec::from_iter((0..labels.rows()).map(|row| labels.of(row).len() as u32));
        (labels.all().to_vec().into_pyarray(py), counts.into_pyarray(py))
    }

    fn weights(&self) -> Option<&[f64]> {
        self.data.weights.unequal()
    }

    /// Each fold's training rows and test rows.
    fn folds<'py>(&self, py: Python<'py>, count: u32) -> Vec<(Places<'py>, Places<'py>)> {
        let tested_in = folds::tested_in(&self.data, count, Seed::new(self.seed.into()).child(Purpose::Folds, 0));
        let both = (0..count).map(|fold| folds::rows_of(&self.data, &tested_in, fold));
        both.map(|(train, test)| (train.into_pyarray(py), test.into_pyarray(py))).collect()
    }
}
