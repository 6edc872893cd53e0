//! What every table of a validation is made from.

use eciton_data::{Dataset, Truth};
use eciton_stats::Scores;
use eciton_stats::calibration::Predicted;

use crate::evaluation::Judge;
use crate::model_file::ModelFile;

/// A model with its predictions for all rows of a dataset.
pub struct Trial<'a> {
    pub model: &'a ModelFile,
    pub dataset: &'a Dataset,
    pub judge: Judge<'a>,
    pub predictions: Scores,
    /// The outputs that are looked at, each by its number in the dataset and in the model.
    pub outputs: Vec<(usize, usize)>,
}

impl Trial<'_> {
    pub fn name(&self, output: usize) -> String {
        self.dataset.schema.class_names()[output].clone()
    }

    /// Some rows at one of the dataset's outputs, by ascending prediction.
    pub fn sorted(&self, output: usize, rows: &[u32]) -> Vec<Predicted> {
        let weights = self.dataset.weights.select(rows);
        let of_row = |(place, &row): (usize, &u32)| {
            let outcome = match &self.dataset.truth {
                Truth::Numbers(numbers) => numbers[row as usize],
                Truth::Classes(labels) => f64::from(labels.of(row as usize).contains(&(output as u32))),
            };
            Predicted { prediction: self.predictions.row(row as usize)[output], outcome, weight: weights.of(place) }
        };
        let mut all = Vec::from_iter(rows.iter().enumerate().map(of_row));
        all.sort_by(|a, b| a.prediction.total_cmp(&b.prediction));
        all
    }
}
