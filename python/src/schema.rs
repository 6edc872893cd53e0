//! The attributes and the classes of a data file or a model.

use eciton_data::{Target, Unit};
use pyo3::prelude::*;

use crate::errors::refusal;

type Parents<'a> = Vec<&'a [u32]>;

#[pyclass(frozen, module = "eciton._core")]
pub struct Schema(pub eciton_data::Schema);

#[pymethods]
impl Schema {
    /// Each one's name, and its values if it is nominal.
    #[getter]
    fn attributes(&self) -> Vec<(&str, Option<&[String]>)> {
        self.0.attributes.iter().map(|attribute| (&*attribute.name, attribute.values.as_deref())).collect()
    }

    /// The name of each attribute's unit, and last that of the target.
    #[getter]
    fn units(&self) -> Vec<Option<&str>> {
        self.0
            .attributes
            .iter()
            .map(|own| &own.unit)
            .chain([&self.0.target_unit])
            .map(|unit| unit.as_ref().map(Unit::name))
            .collect()
    }

    #[getter]
    fn dates(&self) -> Option<String> {
        self.0.dates.map(|order| order.to_string())
    }

    #[getter]
    fn target_name(&self) -> &str {
        &self.0.target_name
    }

    #[getter]
    fn has_one_class(&self) -> bool {
        self.0.target().has_one_class()
    }

    #[getter]
    fn is_number(&self) -> bool {
        self.0.target().is_number()
    }

    #[getter]
    fn classes(&self) -> &[String] {
        self.0.class_names()
    }

    /// Each class's parents, and the JSON of the whole, with titles. `None` unless the target is a hierarchy.
    #[getter]
    fn hierarchy(&self) -> PyResult<Option<(Parents<'_>, String)>> {
        if self.0.target() != Target::Hierarchy {
            return Ok(None);
        }
        let parents = (0..self.0.class_names().len()).map(|class| self.0.parents(class));
        Ok(Some((parents.collect(), serde_json::to_string(&self.0.classes).map_err(refusal)?)))
    }

    #[getter]
    fn positive(&self) -> Option<usize> {
        self.0.positive_class()
    }

    #[getter]
    fn missing(&self) -> Option<&[String]> {
        self.0.missing.as_deref()
    }
}
