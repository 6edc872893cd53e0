//! Predictions for many rows.

use std::borrow::Cow;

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

/// Likewise, but they need not all be in memory at once.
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

/// For each group, the labels of its rows.
pub(crate) fn by_group<'a>(groups: &dyn Groups, labels: impl Iterator<Item = &'a [u32]>) -> Vec<Vec<&'a [u32]>> {
    let mut all = vec![Vec::new(); groups.group_of_row().iter().max().map_or(0, |&last| last as usize + 1)];
    labels.zip(groups.group_of_row()).for_each(|(own, &group)| all[group as usize].push(own));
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
