//! The training rows that a rule or a line is of.

use eciton_data::{Dataset, Schema, mean};
use serde::{Deserialize, Serialize};

/// A number of rows, and how many of them have each class; or for a numeric target, their mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub rows: u32,
    pub classes: Vec<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
}

impl Coverage {
    pub fn of_classes(rows: u32, classes: Vec<u32>) -> Self {
        Self { rows, classes, mean: None }
    }

    pub fn of_rows(dataset: &Dataset, rows: &[u32]) -> Self {
        if dataset.schema.target().is_number() {
            let mean = mean(dataset.numbers_of(rows).into_iter());
            return Self { rows: rows.len() as u32, classes: Vec::new(), mean: Some(mean) };
        }
        Self::of_classes(rows.len() as u32, dataset.labels().select(rows).counts(dataset.schema.class_names().len()))
    }

    /// A class's share of the rows, or else the mean.
    pub fn share(&self, class: usize) -> f64 {
        self.mean.unwrap_or_else(|| f64::from(self.classes[class]) / f64::from(self.rows.max(1)))
    }

    pub fn shares(&self) -> impl Iterator<Item = f64> {
        (0..self.classes.len().max(self.mean.is_some().into())).map(|class| self.share(class))
    }

    pub fn fits(&self, schema: &Schema) -> bool {
        self.mean.is_some() == schema.target().is_number() && self.shares().count() == schema.class_names().len()
    }
}
