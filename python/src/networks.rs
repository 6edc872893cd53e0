//! The pieces of ANN-Miner, on whole batches.

use eciton_colony::Seed;
use eciton_networks::learner::parts::{self, NeuralSettings};
use ndarray::Array2;
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::errors::refusal;
use crate::kinds::REGISTRY;
use crate::rows::Rows;

#[pyclass(frozen, module = "eciton._core")]
pub struct Networks(parts::Networks);

impl Networks {
    fn numbers<'a>(&self, network: &'a PyReadonlyArray1<'_, f32>) -> PyResult<&'a [f32]> {
        let (numbers, count) = (network.as_slice()?, self.0.shape().weights());
        if numbers.len() == count { Ok(numbers) } else { Err(refusal(format!("a network has {count} numbers"))) }
    }
}

#[pymethods]
impl Networks {
    /// `settings` is a JSON list of names with their values.
    #[new]
    fn new(rows: &Rows, settings: &str) -> PyResult<Self> {
        let given: Vec<_> = serde_json::from_str(settings).map_err(refusal)?;
        let algorithm = REGISTRY.algorithm(parts::Networks::KIND, &given).map_err(refusal)?;
        algorithm.estimate(&rows.data.size()).map_err(refusal)?;
        let mut all = serde_json::to_value(NeuralSettings::default()).map_err(refusal)?;
        algorithm.changes().for_each(|(name, value)| all[name] = value.clone());
        let settings = serde_json::from_value(all).map_err(refusal)?;
        Ok(Self(parts::Networks::new(settings, &rows.data, Seed::new(rows.seed.into()))))
    }

    /// The inputs, the hidden neurons and the outputs.
    fn shape(&self) -> (usize, usize, usize) {
        (self.0.shape().inputs, self.0.shape().hidden, self.0.shape().outputs)
    }

    fn connections<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<i64>> {
        Array2::from(Vec::from_iter(self.0.connections().map(|ends| ends.map(|own| own as i64)))).into_pyarray(py)
    }

    fn train<'py>(
        &self,
        topologies: PyReadonlyArray2<'py, bool>,
        seeds: Vec<u64>,
        parent: Option<PyReadonlyArray1<'py, f32>>,
        order: u64,
    ) -> PyResult<(Bound<'py, PyArray2<f32>>, Vec<f64>)> {
        let (shape, count) = (self.0.shape(), seeds.len());
        if topologies.as_array().dim() != (count, shape.possible_connections()) {
            let connections = shape.possible_connections();
            return Err(refusal(format!(
                "each of the {count} ants needs a boolean for each of the {connections} connections"
            )));
        }
        let each = topologies.as_slice()?.chunks(shape.possible_connections());
        let (ants, parent) = (Vec::from_iter(each.zip(seeds.into_iter().map(Seed::new))), parent.as_ref());
        let (numbers, qualities) =
            self.0.train(&ants, parent.map(|own| self.numbers(own)).transpose()?, Seed::new(order));
        Ok((
            Array2::from_shape_vec((count, shape.weights()), numbers).map_err(refusal)?.into_pyarray(topologies.py()),
            qualities,
        ))
    }

    /// The kind whose models have its form, and its JSON.
    fn model(&self, network: PyReadonlyArray1<'_, f32>) -> PyResult<(&'static str, String)> {
        let model = self.0.model(self.numbers(&network)?).map_err(refusal)?;
        Ok((parts::Networks::KIND, serde_json::to_string(&model).map_err(refusal)?))
    }
}
