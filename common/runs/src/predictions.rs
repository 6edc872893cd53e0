//! A run's predictions for its test rows, as `study.db` holds them in JSON.

use eciton_data::{Dataset, Truth};
use eciton_learn::Invalid;
use eciton_stats::Scores;
use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Predictions {
    Classes(PredictedClasses),
    Numbers(PredictedNumbers),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PredictedClasses {
    pub classes: Vec<String>,
    /// Each test row's place in the dataset, its true classes, and which of the `probabilities` it got.
    pub rows: Vec<u32>,
    pub labels: Vec<Vec<u32>>,
    pub group_of_row: Vec<u32>,
    pub probabilities: Vec<Vec<f64>>,
    /// The classes that a program has named for each test row, if it gave those beside its probabilities.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decided: Vec<Vec<u32>>,
}

/// Each test row's place in the dataset, its true number, and the predicted one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PredictedNumbers {
    pub rows: Vec<u32>,
    pub truths: Vec<f64>,
    pub predicted: Vec<f64>,
}

impl Predictions {
    pub(crate) fn new(scores: &Scores, decided: Option<&Scores>, dataset: &Dataset, test: &[u32]) -> Self {
        let rows = test.to_vec();
        match dataset.truth.select(test) {
            Truth::Numbers(truths) => Self::Numbers(PredictedNumbers { rows, truths, predicted: scores.numbers() }),
            Truth::Classes(labels) => {
                let named =
                    |marks: ArrayView1<'_, f64>| (0..).zip(marks).filter(|own| *own.1 > 0.0).map(|own| own.0).collect();
                Self::Classes(PredictedClasses {
                    classes: dataset.schema.class_names().to_vec(),
                    rows,
                    labels: (0..test.len()).map(|row| labels.of(row).to_vec()).collect(),
                    group_of_row: scores.group_of_row.clone(),
                    probabilities: scores.groups.rows().into_iter().map(|row| row.to_vec()).collect(),
                    decided: decided.iter().flat_map(|own| own.groups.rows()).map(named).collect(),
                })
            }
        }
    }

    /// Refuses text that names a class or a group which it lacks.
    pub fn from_json(json: &str) -> Result<Self, Invalid> {
        let is_sound =
            |PredictedClasses { classes, labels, group_of_row, probabilities, decided, .. }: &PredictedClasses| {
                labels.iter().chain(decided).flatten().all(|&class| (class as usize) < classes.len())
                    && group_of_row.iter().all(|&group| (group as usize) < probabilities.len())
                    && probabilities.iter().all(|shares| shares.len() == classes.len())
            };
        let classes = || serde_json::from_str(json).ok().filter(is_sound).map(Self::Classes);
        let read = serde_json::from_str(json).ok().map(Self::Numbers).or_else(classes);
        read.ok_or_else(|| Invalid("the predictions are damaged".into()))
    }
}
