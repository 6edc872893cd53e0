//! Which classes are taken for which, and the scores that follow from that. They are defined as in scikit-learn.

use std::collections::BTreeMap;

/// Rows count by their weights.
pub struct Confusion {
    /// The rows of each true class and predicted class, where there are any.
    cells: BTreeMap<(usize, usize), f64>,
    /// For each class, the rows that have it, and those that it is predicted for.
    pub actual: Vec<f64>,
    pub predicted: Vec<f64>,
}

/// A share of nothing is 0.
fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

impl Confusion {
    /// From each row's true class, its predicted class and its weight.
    pub fn new(classes: usize, rows: impl Iterator<Item = (usize, usize, f64)>) -> Self {
        let mut confusion = Self { cells: BTreeMap::new(), actual: vec![0.0; classes], predicted: vec![0.0; classes] };
        for (truth, guess, weight) in rows {
            *confusion.cells.entry((truth, guess)).or_default() += weight;
            confusion.actual[truth] += weight;
            confusion.predicted[guess] += weight;
        }
        confusion
    }

    pub fn rows(&self, truth: usize, guess: usize) -> f64 {
        self.cells.get(&(truth, guess)).copied().unwrap_or(0.0)
    }

    /// Each true class and predicted class that have rows, with their count, rounded.
    pub fn cells(&self) -> impl Iterator<Item = [u32; 3]> {
        self.cells.iter().map(|(&(truth, guess), &rows)| [truth as u32, guess as u32, rows.round() as u32])
    }

    fn hits(&self) -> f64 {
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
        share(2.0 * self.rows(class, class), self.actual[class] + self.predicted[class])
    }

    /// Cohen's kappa. `None` if all rows and all predictions have one class.
    pub fn kappa(&self) -> Option<f64> {
        let totals = self.actual.iter().sum::<f64>() * self.predicted.iter().sum::<f64>();
        let chance = share(self.actual.iter().zip(&self.predicted).map(|(a, b)| a * b).sum(), totals);
        (chance < 1.0).then(|| (self.accuracy() - chance) / (1.0 - chance))
    }

    /// Matthews' correlation, for any number of classes (Gorodkin, 2004). It is 0 if either side has only one class.
    pub fn mcc(&self) -> f64 {
        let rows = self.actual.iter().sum::<f64>();
        let products = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let spread = |side: &[f64]| rows * rows - products(side, side);
        let spreads = spread(&self.actual) * spread(&self.predicted);
        let is_varied = |side: &[f64]| side.iter().filter(|&&rows| rows > 0.0).count() > 1;
        let agreement = self.hits() * rows - products(&self.actual, &self.predicted);
        let is_defined = spreads > 0.0 && is_varied(&self.actual) && is_varied(&self.predicted);
        if is_defined { agreement / spreads.sqrt() } else { 0.0 }
    }
}
