//! A kind with checked settings, and training with it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use eciton_learn::Cancel;
use eciton_learn::settings::Value;
use eciton_runs::{Run, Runner, run_locally};
use eciton_stats::Metric;
use pyo3::prelude::*;

use crate::background::with_ticks;
use crate::dataset::Dataset;
use crate::errors::refusal;
use crate::kinds::REGISTRY;
use crate::model::Model;
use crate::twins::Twins;

/// For each iteration, the quality of the best-so-far and the mean of the ants; and the evaluations, if it counts them.
type Course = (Vec<(f32, f32)>, Option<u64>);

#[pyclass(frozen, module = "eciton._core")]
pub struct Algorithm(eciton_runs::Algorithm);

#[pymethods]
impl Algorithm {
    /// `settings` is a JSON list of names with their values.
    #[new]
    fn new(kind: &str, settings: &str) -> PyResult<Self> {
        let settings: Vec<(String, Value)> = serde_json::from_str(settings).map_err(refusal)?;
        REGISTRY.algorithm(kind, &settings).map(Self).map_err(refusal)
    }

    /// Refuses data that it cannot take, and gives notices of settings that do nothing.
    fn check(&self, dataset: &Dataset) -> PyResult<Vec<String>> {
        REGISTRY.check(&self.0, &dataset.data).map_err(refusal)?;
        Ok(self.0.idle_notices(&dataset.data.size()))
    }

    /// `progress` is told the estimated share of the work that is done.
    fn fit(
        &self,
        py: Python<'_>,
        dataset: &Dataset,
        seed: u64,
        threads: usize,
        progress: Option<Bound<'_, PyAny>>,
    ) -> PyResult<(Model, Course, Option<Twins>)> {
        let runs = [(Run::training_on(&dataset.data, &self.0, seed), dataset.data.clone())];
        let share = Arc::new(AtomicU64::default());
        let reported = share.clone();
        let runner = Runner::new().threads(threads);
        let runner = runner.on_progress(move |now| reported.store(now.share.to_bits(), Ordering::Relaxed));
        let train = move |cancel: &Cancel| {
            let outcome =
                run_locally(&runner.cancelled_by(cancel), &runs).map_err(refusal)?.remove(0).map_err(refusal)?;
            let model = outcome.read_model(&runs[0].0).map_err(refusal)?.expect("a training run keeps its model");
            let [(mut run, dataset)] = runs;
            run.algorithm = outcome.found.clone().unwrap_or(run.algorithm);
            let twins = Twins::of(&model, &run, &dataset);
            let trace = outcome.trace.iter().map(|point| (point.best, point.mean)).collect();
            let evaluations = Metric::EVALUATIONS.among(&outcome.metrics).map(|count| count as u64);
            Ok((Model(model.into()), (trace, evaluations), twins))
        };
        let tell =
            |progress: &Bound<'_, PyAny>| progress.call1((f64::from_bits(share.load(Ordering::Relaxed)),)).map(drop);
        with_ticks(py, train, || progress.as_ref().map_or(Ok(()), tell))
    }
}
