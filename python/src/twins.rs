//! The importances of a model whose training did not measure them.

use std::sync::Arc;

use eciton_learn::contain;
use eciton_runs::{ModelFile, Run};
use pyo3::prelude::*;

use crate::background::interruptible;
use crate::errors::refusal;

/// It holds some of the training rows, and so cannot be pickled.
#[pyclass(frozen, module = "eciton._core")]
pub struct Twins(Arc<eciton_runs::Twins>);

impl Twins {
    /// `None` if the model, which a run has learnt from all of a dataset, has its importances.
    pub fn of(model: &ModelFile, run: &Run, dataset: &eciton_data::Dataset) -> Option<Self> {
        model.importance.is_none().then(|| {
            let read = model.reads.iter().map(|column| column.attribute).collect();
            Self(eciton_runs::Twins::new(run, dataset, &Vec::from_iter(0..dataset.rows() as u32), read).into())
        })
    }
}

#[pymethods]
impl Twins {
    fn importances(&self, py: Python<'_>) -> PyResult<Option<Vec<f64>>> {
        let twins = self.0.clone();
        let measure = move || Ok(twins.importance().map(|measured| measured.shares()));
        interruptible(py, move |cancel| cancel.watch(|| contain(measure)).map_err(refusal))
    }
}
