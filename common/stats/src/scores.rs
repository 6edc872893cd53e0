//! Predictions for many rows.

use std::borrow::Cow;

use eciton_data::{Labels, Weights};
use ndarray::{Array2, ArrayView1};

use crate::{Confusion, Threshold, decide};

/// The outputs for each row: a probability for each class, or one number. Rows that one rule or leaf predicts share
/// their probabilities, which keeps thousands of classes cheap to hold and to score.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    /// Groups by outputs.
    pub groups: Array2<f64>,
    pub group_of_row: Vec<u32>,
}

/// Outputs in groups, as in [`Scores`], that need not all be in memory at once.
pub trait Groups {
    fn group_of_row(&self) -> &[u32];

    /// Gives `each` the number and the probabilities of each group, in order.
    fn each(&self, each: &mut dyn FnMut(usize, &[f64]));

    fn whole(&self) -> Cow<'_, Scores> {
        let (mut all, mut shape) = (Vec::new(), (0, 0));
        self.each(&mut |group, own| {
            all.extend_from_slice(own);
            shape = (group + 1, own.len());
        });
        let groups = Array2::from_shape_vec(shape, all).expect("each group has all classes");
        Cow::Owned(Scores { groups, group_of_row: self.group_of_row().to_vec() })
    }
}

impl Groups for Scores {
    fn group_of_row(&self) -> &[u32] {
        &self.group_of_row
    }

    fn each(&self, each: &mut dyn FnMut(usize, &[f64])) {
        for (group, own) in self.groups.rows().into_iter().enumerate() {
            each(group, own.to_slice().expect("groups are stored row by row"));
        }
    }

    fn whole(&self) -> Cow<'_, Scores> {
        Cow::Borrowed(self)
    }
}

/// A row's true classes, and its weight.
pub type Labelled<'a> = (&'a [u32], f64);

/// The rows of each group.
pub fn by_group<'a>(groups: &dyn Groups, labels: &'a Labels, weights: &Weights) -> Vec<Vec<Labelled<'a>>> {
    let mut all = vec![Vec::new(); groups.group_of_row().iter().max().map_or(0, |&last| last as usize + 1)];
    for (row, &group) in groups.group_of_row().iter().enumerate() {
        all[group as usize].push((labels.of(row), weights.of(row)));
    }
    all
}

impl Scores {
    pub fn row(&self, row: usize) -> ArrayView1<'_, f64> {
        self.groups.row(self.group_of_row[row] as usize)
    }

    /// For a numeric target: each row's prediction.
    pub fn numbers(&self) -> Vec<f64> {
        self.group_of_row.iter().map(|&group| self.groups[[group as usize, 0]]).collect()
    }

    /// For one class a row.
    pub fn confusion(&self, truths: &[u32], weights: &Weights, threshold: Option<Threshold>) -> Confusion {
        let guesses = Vec::from_iter(self.groups.rows().into_iter().map(|group| decide(&group.to_vec(), threshold)));
        let rows = truths.iter().zip(&self.group_of_row).enumerate();
        let rows = rows.map(|(row, (&truth, &group))| (truth as usize, guesses[group as usize], weights.of(row)));
        Confusion::new(self.groups.ncols(), rows)
    }
}
