//! How much each row counts. Only the ratios of the weights matter.

use serde::{Deserialize, Serialize};

use crate::error::short;

/// A positive weight for each row. The default is for rows that all count the same.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weights(Vec<f64>);

impl Weights {
    pub const EQUAL: &Self = &Self(Vec::new());

    /// Weights that are all the same are no weights, so they give the same results to the bit.
    pub fn new(weights: Vec<f64>) -> Self {
        Self(if weights.windows(2).all(|pair| pair[0] == pair[1]) { Vec::new() } else { weights })
    }

    /// Refuses a number that is no weight. A row whose weight is 0 is left out of its dataset.
    pub fn check(weight: f64) -> Result<f64, String> {
        match weight {
            _ if weight.is_nan() => Err("the weight is missing".into()),
            0.0 | 1e-100..=1e100 => Ok(weight),
            _ => Err(format!("the weight is {}; it must be 0, or from 1e-100 to 1e100", short(weight))),
        }
    }

    /// `None` if all rows count the same.
    #[inline]
    pub fn unequal(&self) -> Option<&[f64]> {
        (!self.0.is_empty()).then_some(&self.0)
    }

    #[inline]
    pub fn of(&self, row: usize) -> f64 {
        self.0.get(row).copied().unwrap_or(1.0)
    }

    /// Those of some rows, scaled to a mean of 1. So a sum of them is a number of rows.
    #[must_use]
    pub fn select(&self, rows: &[u32]) -> Self {
        let Some(all) = self.unequal() else { return Self::default() };
        let own = || rows.iter().map(|&row| all[row as usize]);
        let mean = own().sum::<f64>() / rows.len() as f64;
        Self::new(own().map(|weight| weight / mean).collect())
    }

    /// The sum for so many rows.
    pub fn total(&self, rows: usize) -> f64 {
        self.unequal().map_or(rows as f64, |all| all.iter().sum())
    }

    /// The mean of a number for each row; 0 if there are none. It is summed as a distance from the first, so a large
    /// offset costs no digits, and equal numbers have exactly their value.
    pub fn mean(&self, mut numbers: impl ExactSizeIterator<Item = f64>) -> f64 {
        let (total, first) = (self.total(numbers.len()), numbers.next().unwrap_or(0.0));
        first + numbers.zip(1..).map(|(number, row)| (number - first) / total * self.of(row)).sum::<f64>()
    }

    /// The root of the mean square of a number for each row. No square overflows.
    pub fn root_mean_square(&self, numbers: impl ExactSizeIterator<Item = f64> + Clone) -> f64 {
        let (total, largest) = (self.total(numbers.len()), numbers.clone().fold(0.0, |most, own| own.abs().max(most)));
        let squares = numbers.enumerate().map(|(row, number)| (number / largest) * (number / largest) * self.of(row));
        if largest > 0.0 { largest * (squares.sum::<f64>() / total).sqrt() } else { 0.0 }
    }

    pub(crate) fn is_sound(&self, rows: usize) -> bool {
        self.unequal().is_none_or(|all| all.len() == rows && all.iter().all(|&own| own > 0.0 && own.is_finite()))
    }
}
