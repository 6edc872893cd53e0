//! The rows that are searched, in the forms that the search reads.
//!
//! In a large table, a column that has nearly always the same value is kept sparse. The values alone decide that, so
//! dense and sparse cells give the same card.

use std::borrow::Cow;

use super::lanes::{Column, LANES, Lanes};
use super::numbers::Numbers;
use crate::extended::Extended;
use crate::sample::{Sample, byte};
use crate::shape::Shape;
use crate::terms::{TermId, Terms};

/// A table is large with so many cells. Tests take fewer, to be quick.
const MANY_CELLS: usize = if cfg!(test) { 1 << 19 } else { 1 << 24 };
/// A sparse column has its usual value in all but at most one of so many rows.
const SPARSITY: usize = 8;

/// The bins of a column's rows, as bytes.
pub enum Stored {
    Dense(Vec<u8>),
    Sparse { usual: u8, others: Vec<(u32, u8)> },
}

#[derive(Default)]
pub struct Table {
    pub rows: usize,
    pub terms: Terms,
    /// For each attribute.
    pub columns: Vec<Stored>,
    pub numbers: Vec<Option<Numbers>>,
    /// Where each attribute's bins start in a histogram, and last its length.
    pub starts: Vec<u32>,
    /// The starts of the dense columns, and their bins row by row.
    pub dense_starts: Vec<u32>,
    by_row: Vec<u8>,
    /// For each row, the places in a histogram of its unusual cells in sparse columns. Empty if no column is sparse.
    pub listed: Vec<Vec<u32>>,
}

impl Table {
    pub fn new(all: &Extended, sample: &Sample, shape: &Shape, least_rows: usize, has_numbers: bool) -> Self {
        let (rows, attributes) = (sample.rows.len(), all.columns());
        let is_sparse = |unusual: usize| rows * attributes >= MANY_CELLS && unusual * SPARSITY <= rows;
        let (mut table, mut all_bins) = (Self { rows, starts: vec![0], ..Self::default() }, Vec::new());
        for attribute in 0..attributes {
            let ((cells, bins, bytes), start) = (sample.column(all, attribute), table.starts[attribute]);
            let numbers = || Numbers::new(all, attribute, sample, &cells, is_sparse(cells.rows.len()));
            table
                .numbers
                .push((has_numbers && bins.is_numeric() && all.ranking(attribute).is_none()).then(numbers).flatten());
            let missing = rows as u32 - bins.sizes.iter().sum::<u32>();
            if let Some(usual) = bins.sizes.iter().chain([&missing]).position(|&size| is_sparse(rows - size as usize)) {
                let others = Vec::from_iter((0..).zip(bytes).filter(|&(_, bin)| usize::from(bin) != usual));
                table.listed.resize(rows, Vec::new());
                others.iter().for_each(|&(row, bin)| table.listed[row as usize].push(start + u32::from(bin)));
                table.columns.push(Stored::Sparse { usual: usual as u8, others });
            } else {
                table.dense_starts.push(start);
                table.columns.push(Stored::Dense(bytes));
            }
            table.starts.push(start + bins.count() + 1);
            all_bins.push(bins);
        }
        let dense =
            table.columns.iter().filter_map(|own| if let Stored::Dense(bytes) = own { Some(bytes) } else { None });
        let dense = Vec::from_iter(dense);
        table.by_row = (0..rows).flat_map(|row| dense.iter().map(move |bytes| bytes[row])).collect();
        let numbers = |attribute: usize| table.numbers[attribute].as_ref().map_or(0, |own| own.all.len() as u8);
        table.terms = Terms::new(all, all_bins, shape, least_rows, numbers);
        table
    }

    /// A row's bins in the dense columns.
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u8] {
        &self.by_row[row * self.dense_starts.len()..][..self.dense_starts.len()]
    }

    /// Each row's bin of an attribute.
    #[inline(always)]
    pub fn bytes(&self, attribute: usize) -> Cow<'_, [u8]> {
        match &self.columns[attribute] {
            Stored::Dense(bytes) => Cow::Borrowed(bytes),
            Stored::Sparse { usual, others } => {
                let mut bytes = vec![*usual; self.rows];
                others.iter().for_each(|&(row, bin)| bytes[row as usize] = bin);
                Cow::Owned(bytes)
            }
        }
    }

    /// For each row, 1 if all terms hold and otherwise 0.
    #[inline(always)]
    pub fn holds(&self, rule: &[TermId]) -> Vec<u8> {
        let mut holds = vec![1; self.rows];
        for &id in rule {
            let passes = self.terms.tests[id.test()].term;
            let bytes = self.bytes(passes.attribute as usize);
            // This is `Term::holds` on bytes, four times as many of which fit in a vector.
            let [low, high] =
                [passes.low, passes.high].map(|bin| byte(&self.terms.bins[passes.attribute as usize], bin));
            for (holds, &bin) in holds.iter_mut().zip(bytes.iter()) {
                *holds &= u8::from((bin.wrapping_sub(low) <= high.wrapping_sub(low)) != id.fails());
            }
        }
        holds
    }

    /// The factor of a line for each row.
    #[inline(always)]
    pub fn column(&self, line: &[TermId]) -> Column {
        if let Some((attribute, number)) = self.terms.number(line)
            && let Some(numbers) = &self.numbers[attribute]
        {
            return numbers.column(number, self.rows);
        }
        let mut holds = self.holds(line);
        holds.resize(holds.len().next_multiple_of(LANES), 0);
        let mut column = vec![Lanes::default(); holds.len() / LANES];
        for (lanes, holds) in column.iter_mut().zip(holds.as_chunks::<LANES>().0) {
            lanes.0 = holds.map(f64::from);
        }
        column
    }
}
