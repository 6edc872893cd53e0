//! The classes of each row.

use serde::{Deserialize, Serialize};

use crate::Weights;

/// Each row's classes, ascending and closed under ancestors. A flat row has exactly one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Labels {
    pub(crate) ends: Vec<u32>,
    pub(crate) classes: Vec<u32>,
}

impl Labels {
    /// For any number of rows that have no class.
    pub const NONE: &Self = &Self { ends: Vec::new(), classes: Vec::new() };

    pub fn push(&mut self, classes: &[u32]) {
        self.classes.extend_from_slice(classes);
        self.ends.push(self.classes.len() as u32);
    }

    #[inline]
    pub fn of(&self, row: usize) -> &[u32] {
        let Some(&end) = self.ends.get(row) else { return &[] };
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.classes[start as usize..end as usize]
    }

    pub fn rows(&self) -> usize {
        self.ends.len()
    }

    /// The labels of all rows, one after another.
    pub fn all(&self) -> &[u32] {
        &self.classes
    }

    #[must_use]
    pub fn select(&self, rows: &[u32]) -> Self {
        let mut selected = Self { ends: Vec::with_capacity(rows.len()), classes: Vec::with_capacity(rows.len()) };
        rows.iter().for_each(|&row| selected.push(self.of(row as usize)));
        selected
    }

    /// The number of rows in each class.
    pub fn counts(&self, classes: usize) -> Vec<u32> {
        let mut counts = vec![0; classes];
        self.classes.iter().for_each(|&class| counts[class as usize] += 1);
        counts
    }

    /// The weight of the rows in each class.
    pub fn weighted_counts(&self, classes: usize, weights: &Weights) -> Vec<f64> {
        let mut counts = vec![0.0; classes];
        (0..self.rows())
            .for_each(|row| self.of(row).iter().for_each(|&class| counts[class as usize] += weights.of(row)));
        counts
    }

    pub(crate) fn renumber(&mut self, numbers: &[u32]) {
        self.classes.iter_mut().for_each(|class| *class = numbers[*class as usize]);
    }

    pub fn is_sound(&self, classes: usize) -> bool {
        self.ends.is_sorted()
            && self.ends.last().map_or(0, |&end| end as usize) == self.classes.len()
            && self.classes.iter().all(|&class| (class as usize) < classes)
    }
}

impl<T: AsRef<[u32]>> FromIterator<T> for Labels {
    fn from_iter<I: IntoIterator<Item = T>>(rows: I) -> Self {
        let mut labels = Self::default();
        rows.into_iter().for_each(|row| labels.push(row.as_ref()));
        labels
    }
}
