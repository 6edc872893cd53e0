//! Predictions for many rows.

use ndarray::{Array2, ArrayView1};

use crate::{Confusion, Threshold, decide};

/// A probability for each row and class. Rows that one rule or leaf predicts share their probabilities, which keeps
/// thousands of classes cheap to hold and to score.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    /// Groups by classes.
    pub groups: Array2<f64>,
    pub group_of_row: Vec<u32>,
}

impl Scores {
    pub fn row(&self, row: usize) -> ArrayView1<'_, f64> {
        self.groups.row(self.group_of_row[row] as usize)
    }

    /// For one class a row.
    pub fn confusion(&self, truths: &[u32], threshold: Option<Threshold>) -> Confusion {
        let guesses = Vec::from_iter(self.groups.rows().into_iter().map(|group| decide(&group.to_vec(), threshold)));
        let rows =
            truths.iter().zip(&self.group_of_row).map(|(&truth, &group)| (truth as usize, guesses[group as usize]));
        Confusion::new(self.groups.ncols(), rows)
    }
}

/// The class with the highest probability, or the most rows; the first of equals.
pub fn most_likely<'a, T: PartialOrd + 'a>(probabilities: impl IntoIterator<Item = &'a T>) -> usize {
    let best = probabilities.into_iter().enumerate().reduce(|best, next| if next.1 > best.1 { next } else { best });
    best.map_or(0, |(class, _)| class)
}
