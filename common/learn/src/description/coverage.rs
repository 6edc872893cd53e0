//! The training rows that a rule or a line covers.

use eciton_data::{Dataset, Schema, Truth};
use serde::{Deserialize, Serialize};

use super::prediction::Prediction;

/// Some training rows: how many they are, and the weight of each class among them or the mean of their numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub rows: u32,
    /// The sum of their weights. `None` if each counts as 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weight: Option<f64>,
    /// (class, weight), by class. Classes without rows are left out, as a hierarchy may have thousands.
    pub classes: Vec<(u32, f64)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
}

impl Coverage {
    /// Of rows that each count as 1, from how many have each class.
    pub fn of_classes(rows: u32, counts: Vec<u32>) -> Self {
        Self { rows, classes: without_zeros(counts.into_iter().map(f64::from)), ..Self::default() }
    }

    pub fn of_rows(dataset: &Dataset, rows: &[u32]) -> Self {
        let weight = dataset.weights.unequal().map(|all| rows.iter().fold(0.0, |sum, &row| sum + all[row as usize]));
        let mut coverage = Self { rows: rows.len() as u32, weight, ..Self::default() };
        match &dataset.truth {
            Truth::Numbers(numbers) => {
                coverage.mean = Some(dataset.weights.select(rows).mean(rows.iter().map(|&row| numbers[row as usize])));
            }
            Truth::Classes(labels) => {
                let mut sums = vec![0.0; dataset.schema.outputs()];
                for row in rows.iter().map(|&row| row as usize) {
                    labels.of(row).iter().for_each(|&class| sums[class as usize] += dataset.weights.of(row));
                }
                coverage.classes = without_zeros(sums.into_iter());
            }
        }
        coverage
    }

    /// The weight of all its rows.
    #[inline]
    pub fn weight(&self) -> f64 {
        self.weight.unwrap_or(self.rows.into())
    }

    /// The weight of its rows that have a class.
    pub fn weight_of(&self, class: usize) -> f64 {
        self.classes.binary_search_by_key(&class, |own| own.0 as usize).map_or(0.0, |place| self.classes[place].1)
    }

    /// A class's share of the weight, or else the mean.
    pub fn share(&self, class: usize) -> f64 {
        self.mean.unwrap_or_else(|| if self.rows == 0 { 0.0 } else { self.weight_of(class) / self.weight() })
    }

    /// Each class that has rows, with its share of the weight. A mean is the share of output 0.
    pub fn shares(&self) -> impl Iterator<Item = (usize, f64)> {
        let shares = self.classes.iter().map(|&(class, weight)| (class as usize, weight / self.weight()));
        shares.chain(self.mean.map(|mean| (0, mean)))
    }

    /// A share for each output of the schema.
    pub fn all_shares(&self, schema: &Schema) -> Vec<f64> {
        (0..schema.outputs()).map(|class| self.share(class)).collect()
    }

    /// Describes a rule or a leaf that covers these rows, and predicts these outputs.
    pub fn predicting(&self, outputs: &[f64]) -> Prediction {
        let prediction = Prediction::new(outputs.iter().copied(), self.rows as usize);
        prediction.with_shares(self.shares()).with_weight(self.weight())
    }

    pub fn fits(&self, schema: &Schema) -> bool {
        let fits = |&(class, weight): &(u32, f64)| {
            (class as usize) < schema.classes().names.len() && 0.0 < weight && weight <= self.weight()
        };
        self.mean.is_some() == schema.target().is_number()
            && (self.weight() > 0.0) == (self.rows > 0)
            && self.classes.is_sorted_by(|a, b| a.0 < b.0)
            && self.classes.iter().all(fits)
    }
}

fn without_zeros(weights: impl Iterator<Item = f64>) -> Vec<(u32, f64)> {
    (0..).zip(weights).filter(|&(_, weight)| weight > 0.0).collect()
}
