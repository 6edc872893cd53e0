//! Bins a column. The work follows the cells that are listed, and the result does not depend on their layout.

use std::cmp::Reverse;

use super::column::{Bins, MISSING};
use super::cuts::{Cuts, Runs};
use crate::cells::SparseColumn;
use crate::schema::Attribute;
use crate::weights::Weights;

/// A weight of 1 counts as so many units. Sums of whole units are exact in any order.
const UNITS: f64 = 256.0;

/// Bins the columns of one set of rows.
pub struct Binner {
    cuts: Cuts,
    most_values: Option<usize>,
    /// The weight of each row, and of all.
    units: Vec<u64>,
    total: u64,
}

/// A column's bins, and the bin of each of its rows.
pub struct Binned {
    pub bins: Bins,
    /// (bin, row) of the listed cells, by bin. Missing cells come last.
    pub listed: Vec<(u32, u32)>,
    /// The bin of all other rows.
    pub usual: u32,
    rows: usize,
}

impl Binner {
    /// For so many rows, whose weights have a mean of 1. Each nominal value is its own bin.
    pub fn new(cuts: Cuts, rows: usize, weights: &Weights) -> Self {
        let in_units = |weights: &[f64]| weights.iter().map(|weight| (weight * UNITS).ceil() as u64).collect();
        let units: Vec<u64> = weights.unequal().map_or_else(|| vec![1; rows], in_units);
        Self { cuts, most_values: None, total: units.iter().sum(), units }
    }

    /// Gives a bin only to the commonest nominal values that occur, and one more to all others.
    #[must_use]
    pub fn with_most_values(self, most: usize) -> Self {
        Self { most_values: Some(most), ..self }
    }

    /// The column comes from [`Cells::listed`](crate::Cells::listed).
    pub fn bin(&self, attribute: &Attribute, column: &SparseColumn) -> Binned {
        let mut sorted = Vec::from_iter(column.cells.iter().copied().zip(column.rows.iter().copied()));
        sorted.sort_unstable_by_key(|&(cell, _)| sort_key(cell));
        let (rows, unlisted) = (self.units.len(), (self.units.len() - sorted.len()) as u32);
        let runs = self.runs(&sorted, column.usual);
        let has_missing = column.values(rows).any(f64::is_nan);
        let (gaps, values, count) = match (&attribute.values, self.most_values) {
            (None, _) => {
                let gaps = self.cuts.gaps(&runs);
                let count = gaps.len() + 1;
                (gaps, Vec::new(), count)
            }
            (Some(all), None) => (Vec::new(), (0..all.len() as u32).map(f64::from).collect(), all.len()),
            (Some(_), Some(most)) => (Vec::new(), commonest(&runs, most), runs.len().min(most + 1)),
        };
        let (is_numeric, tick) = (attribute.values.is_none(), (has_missing && runs.len() == 1).then(|| runs[0].0));
        let mut bins = Bins { is_numeric, gaps, values, sizes: vec![0; count], has_missing, tick };

        let (mut listed, mut bin) = (Vec::with_capacity(sorted.len()), 0);
        for run in sorted.chunk_by(|a, b| a.0 == b.0) {
            if is_numeric && !run[0].0.is_nan() {
                bin += bins.gaps[bin as usize..].iter().take_while(|gap| gap.0 < run[0].0).count() as u32;
            } else {
                bin = bins.of(run[0].0);
            }
            listed.extend(run.iter().map(|&(_, row)| (bin, row)));
        }
        // Only the bin of the rare nominal values can be out of order.
        listed.sort_by_key(|&(bin, _)| bin);
        let usual = bins.of(column.usual);
        for (bin, rows) in listed.iter().map(|&(bin, _)| (bin, 1)).chain([(usual, unlisted)]) {
            if bin != MISSING && rows > 0 {
                bins.sizes[bin as usize] += rows;
            }
        }
        Binned { bins, listed, usual, rows }
    }

    fn runs(&self, sorted: &[(f64, u32)], usual: f64) -> Vec<(f64, u64)> {
        let run = |cells: &[(f64, u32)]| (cells[0].0, cells.iter().map(|&(_, row)| self.units[row as usize]).sum());
        let mut runs: Vec<(f64, u64)> = sorted.chunk_by(|a, b| a.0 == b.0).map(run).collect();
        let unlisted = self.total - runs.iter().map(|run| run.1).sum::<u64>();
        runs.insert(runs.partition_point(|run| run.0 < usual), (usual, unlisted));
        runs.retain(|&(value, weight)| weight > 0 && !value.is_nan());
        runs
    }
}

impl Binned {
    /// The bin of each row.
    pub fn by_row(&self) -> Vec<u32> {
        let mut bins = vec![self.usual; self.rows];
        self.listed.iter().for_each(|&(bin, row)| bins[row as usize] = bin);
        bins
    }

    /// (bin, row) of all rows, by bin. Missing cells come last.
    pub fn by_bin(&self) -> Vec<(u32, u32)> {
        let (before, after) = self.listed.split_at(self.listed.partition_point(|&(bin, _)| bin < self.usual));
        let usual = self.by_row().into_iter().zip(0..).filter(|&(bin, _)| bin == self.usual);
        before.iter().copied().chain(usual).chain(after.iter().copied().filter(|&(bin, _)| bin != self.usual)).collect()
    }
}

/// An integer that sorts as the cell does, with NaN last.
fn sort_key(cell: f64) -> u64 {
    if cell.is_nan() { u64::MAX } else { cell.to_bits() ^ ((cell.to_bits() as i64 >> 63) as u64 | 1 << 63) }
}

fn commonest(runs: &Runs, most: usize) -> Vec<f64> {
    let mut runs = runs.to_vec();
    runs.sort_by_key(|run| Reverse(run.1));
    let mut values = Vec::from_iter(runs.iter().take(most).map(|run| run.0));
    values.sort_by(f64::total_cmp);
    values
}
