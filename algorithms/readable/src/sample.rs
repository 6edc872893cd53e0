//! The training rows that are searched, and their bins.

use eciton_colony::{Purpose, Seed};
use eciton_data::bins::{Binner, Bins, Cuts};
use eciton_data::{Dataset, SparseColumn, Weights};

use crate::extended::Extended;
use crate::shape::Shape;

/// Only so many values of a nominal attribute, the commonest, can be named by a term. So a bin fits in a byte.
const MOST_VALUES: usize = 250;

pub struct Sample {
    /// The places of the sample's rows among the training rows.
    pub rows: Vec<u32>,
    pub weights: Weights,
    binner: Binner,
}

impl Sample {
    pub fn new(dataset: &Dataset, shape: &Shape, seed: Seed) -> Self {
        let share = (f64::from(shape.search_rows) / dataset.rows() as f64).min(1.0);
        let rows = seed.child(Purpose::Sample, 0).stream().sample(dataset.rows(), share);
        let weights = dataset.weights.select(&rows);
        let binner = Binner::new(Cuts::Round(shape.bins), rows.len(), &weights).with_most_values(MOST_VALUES);
        Self { rows, weights, binner }
    }

    /// A column's cells, its bins, and the [`byte`] of each row.
    pub fn column(&self, rows: &Extended, column: usize) -> (SparseColumn, Bins, Vec<u8>) {
        eciton_learn::stop_if_cancelled();
        let cells = rows.listed(column, Some(&self.rows));
        let binned = self.binner.bin(rows.attribute(column), &cells);
        if let Some(ranking) = rows.ranking(column) {
            let bytes = self.rows.iter().map(|&row| byte(&binned.bins, binned.bins.of(ranking.held_out[row as usize])));
            let bytes = bytes.collect();
            return (cells, binned.bins, bytes);
        }
        let mut bytes = vec![byte(&binned.bins, binned.usual); self.rows.len()];
        binned.listed.iter().for_each(|&(bin, row)| bytes[row as usize] = byte(&binned.bins, bin));
        (cells, binned.bins, bytes)
    }
}

/// A bin as a byte. That of missing cells comes straight after the others.
#[inline(always)]
pub fn byte(bins: &Bins, bin: u32) -> u8 {
    bin.min(bins.count()) as u8
}
