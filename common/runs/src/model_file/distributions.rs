//! How a model's training rows were spread, coarsely: so that later rows can be compared with them.

use eciton_data::bins::{Binner, Cuts};
use eciton_data::{Attribute, Schema, SparseColumn, Weights};
use serde::{Deserialize, Serialize};

/// The most ranges of a number or named values, and the fewest rows that one has on average.
const RANGES: usize = 10;
const ROWS_A_RANGE: usize = 10;

/// The shares of some ranges. The last range has the missing cells, and the values that are not named.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Distribution {
    /// The attribute or the output that it is of.
    pub of: usize,
    /// A number's cuts, or the named values of a nominal attribute, in ascending order.
    pub marks: Vec<f64>,
    pub shares: Vec<f32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Distributions {
    pub attributes: Vec<Distribution>,
    pub outputs: Vec<Distribution>,
}

impl Distribution {
    pub(super) fn new(of: usize, attribute: &Attribute, cells: &[f64], weights: &Weights) -> Self {
        let most = RANGES.min(cells.len() / ROWS_A_RANGE);
        let binner = Binner::new(Cuts::Round(most.max(1) as u32), cells.len(), weights).with_most_values(most);
        let bins = binner.bin(attribute, &SparseColumn::from_iter(cells.iter().copied())).bins;
        let marks = if bins.is_numeric() {
            (0..bins.count() - 1).map(|bin| bins.highest(bin)).collect()
        } else {
            bins.values()
                .iter()
                .zip(&bins.sizes)
                .filter(|own| *own.1 as usize >= ROWS_A_RANGE)
                .map(|own| *own.0)
                .collect()
        };
        let mut own = Self { of, marks, shares: Vec::new() };
        own.shares = own
            .shares_of(bins.is_numeric(), cells, weights)
            .iter()
            .map(|share| ((share * 1e4).round() / 1e4) as f32)
            .collect();
        own
    }

    /// The shares of its ranges among some cells.
    pub fn shares_of(&self, is_numeric: bool, cells: &[f64], weights: &Weights) -> Vec<f64> {
        let (last, total) = (self.marks.len() + usize::from(is_numeric), weights.total(cells.len()));
        let mut shares = vec![0.0; last + 1];
        for (row, &cell) in cells.iter().enumerate() {
            let range = self.marks.partition_point(|&mark| mark < cell);
            let is_within = if is_numeric { !cell.is_nan() } else { self.marks.get(range) == Some(&cell) };
            shares[if is_within { range } else { last }] += weights.of(row) / total;
        }
        shares
    }

    fn fits(&self, attribute: Option<&Attribute>) -> bool {
        let is_value = |values: &Vec<String>| self.marks.iter().all(|&mark| (mark as usize) < values.len());
        attribute.is_some_and(|Attribute { values, .. }| {
            values.as_ref().is_none_or(is_value)
                && self.shares.len() == self.marks.len() + 1 + usize::from(values.is_none())
        })
    }
}

impl Distributions {
    pub(super) fn fits(&self, schema: &Schema) -> bool {
        self.attributes.iter().all(|own| own.fits(schema.attributes.get(own.of)))
            && self.outputs.iter().all(|own| own.of < schema.outputs() && own.fits(Some(&number())))
    }
}

pub(crate) fn number() -> Attribute {
    Attribute::new(String::new(), None)
}
