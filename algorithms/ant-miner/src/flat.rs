//! Rows with one class each, which may count in part.

use eciton_data::Dataset;
use eciton_data::bins::{Bins, MISSING};
use eciton_trees::{Columns, Criterion, Impurity};
use smallvec::SmallVec;

/// A number of rows, in fixed point. In a tree, a row with a missing value goes down each branch in part.
pub type Weight = u64;
/// The weight of a whole row.
pub const ROW: Weight = 1 << 20;

/// The weight of each class. An ant makes thousands, so a few classes need no allocation.
pub type Weights = SmallVec<[Weight; 8]>;

pub fn in_rows(weight: Weight) -> f64 {
    weight as i64 as f64 / ROW as f64
}

pub struct Flat {
    pub columns: Columns,
    pub bins: Vec<Bins>,
    /// Empty for any other target, for which only the columns are of use.
    pub class_of: Vec<u32>,
    pub classes: usize,
    rows: u32,
    /// For each attribute, whether a row lacks its value.
    pub has_missing: Vec<bool>,
    /// The entropy.
    pub criterion: Criterion,
}

impl Flat {
    /// With `bins` of 0, a number can be cut between any two values. With `fills_ticks`, the gaps of a column of ticks are its second value.
    pub fn new(dataset: &Dataset, bins: u32, fills_ticks: bool) -> Self {
        let (mut columns, bins) = Columns::new(dataset, bins);
        if fills_ticks {
            columns.fill_ticks(&bins);
        }
        let has_missing = (0..bins.len() as u32).map(|attribute| columns.codes(attribute).contains(&MISSING)).collect();
        let class_of =
            if dataset.schema.target().has_one_class() { dataset.labels().all().to_vec() } else { Vec::new() };
        let classes = dataset.schema.class_names().len();
        let criterion = Criterion::new(Impurity::Entropy, dataset, 1.0);
        Self { columns, bins, class_of, classes, rows: dataset.rows() as u32, has_missing, criterion }
    }

    pub fn rows(&self) -> u32 {
        self.rows
    }

    pub fn attributes(&self) -> u32 {
        self.bins.len() as u32
    }

    /// No weight in any class. There are at least two, for a class and the rest.
    #[inline]
    pub fn no_weights(&self) -> Weights {
        match self.classes.max(2) {
            few @ ..=8 => Weights::from_buf_and_len([0; 8], few),
            many => Weights::from_elem(0, many),
        }
    }

    /// Fills in how many of some rows have each class.
    pub fn count(&self, rows: &[u32], counts: &mut [u32]) {
        counts.fill(0);
        rows.iter().for_each(|&row| counts[self.class_of[row as usize] as usize] += 1);
    }

    /// How many rows have another class than is predicted for them.
    pub fn mistakes(&self, predicted: impl IntoIterator<Item = u32>) -> f64 {
        predicted.into_iter().zip(&self.class_of).filter(|&(predicted, &class)| predicted != class).count() as f64
    }

    /// `n ln n` for a weight of `n` rows, in the criterion's fixed point.
    #[inline]
    pub fn n_log_n(&self, weight: Weight) -> i64 {
        if weight.is_multiple_of(ROW) { self.criterion.logs[(weight / ROW) as usize] } else { self.of_fraction(weight) }
    }

    #[cold]
    fn of_fraction(&self, weight: Weight) -> i64 {
        (in_rows(weight) * libm::log(in_rows(weight)) * self.criterion.unit) as i64
    }

    /// The rows times their entropy in bits, from the weight of each class.
    #[inline]
    pub fn bits(&self, classes: impl IntoIterator<Item = Weight>) -> f64 {
        let (all, sum) = classes.into_iter().fold((0, 0), |(all, sum), own| (all + own, sum + self.n_log_n(own)));
        (self.n_log_n(all) - sum).max(0) as f64 / (self.criterion.unit * std::f64::consts::LN_2)
    }
}
