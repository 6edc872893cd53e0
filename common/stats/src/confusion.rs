//! Which classes are taken for which, and the scores that follow from that. They are defined as in scikit-learn.

use std::collections::BTreeMap;

pub struct Confusion {
    /// The rows of each true class and predicted class, where there are any.
    cells: BTreeMap<(usize, usize), u32>,
    /// For each class, the rows that have it, and those that it is predicted for.
    pub actual: Vec<u32>,
    pub predicted: Vec<u32>,
}

/// A share of nothing is 0.
fn share(part: u32, whole: u32) -> f64 {
    f64::from(part) / f64::from(whole.max(1))
}

impl Confusion {
    /// From each row's true class and its predicted class.
    pub fn new(classes: usize, rows: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut confusion = Self { cells: BTreeMap::new(), actual: vec![0; classes], predicted: vec![0; classes] };
        for (truth, guess) in rows {
            *confusion.cells.entry((truth, guess)).or_default() += 1;
            confusion.actual[truth] += 1;
            confusion.predicted[guess] += 1;
        }
        confusion
    }

    pub fn rows(&self, truth: usize, guess: usize) -> u32 {
        self.cells.get(&(truth, guess)).copied().unwrap_or(0)
    }

    /// Each true class and predicted class that have rows, with their count.
    pub fn cells(&self) -> impl Iterator<Item = [u32; 3]> {
        self.cells.iter().map(|(&(truth, guess), &rows)| [truth as u32, guess as u32, rows])
    }

    fn hits(&self) -> u32 {
        (0..self.actual.len()).map(|class| self.rows(class, class)).sum()
    }

    pub fn accuracy(&self) -> f64 {
        share(self.hits(), self.actual.iter().sum())
    }

    pub fn precision(&self, class: usize) -> f64 {
        share(self.rows(class, class), self.predicted[class])
    }

    pub fn recall(&self, class: usize) -> f64 {
        share(self.rows(class, class), self.actual[class])
    }

    pub fn f1(&self, class: usize) -> f64 {
        share(2 * self.rows(class, class), self.actual[class] + self.predicted[class])
    }

    /// Matthews' correlation, for any number of classes (Gorodkin, 2004). It is 0 if either side has only one class.
    pub fn mcc(&self) -> f64 {
        let rows = f64::from(self.actual.iter().sum::<u32>());
        let products = |a: &[u32], b: &[u32]| a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>();
        let spread = |side: &[u32]| rows * rows - products(side, side);
        let spreads = spread(&self.actual) * spread(&self.predicted);
        let agreement = f64::from(self.hits()) * rows - products(&self.actual, &self.predicted);
        if spreads > 0.0 { agreement / spreads.sqrt() } else { 0.0 }
    }
}
