//! The sums and ranges of the columns of some rows, against which a row may prove to be their total.

use crate::Decimal;
use crate::notation::{Stored, Written};
use crate::table::Record;

/// With fewer rows above it, a row may be their sum by chance.
pub(super) const FEWEST: usize = 5;

/// A cell's amount if the decimal mark is a point, and if it is a comma. The mark is not settled yet.
pub(super) type Amounts = [Option<f64>; 2];

pub(super) fn written(text: &str) -> Amounts {
    let Some(Written::Amount(amount)) = Written::of(text) else { return [None; 2] };
    [Decimal::Point, Decimal::Comma].map(|mark| amount.number(mark))
}

pub(super) fn amounts(record: &Record) -> Vec<Amounts> {
    let of =
        |column| record.stored(column).map_or_else(|| written(record.cell(column)), |own| [Stored::number(own); 2]);
    (0..record.spans.len()).map(of).collect()
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub cells: usize,
    pub sum: f64,
    pub least: f64,
    pub most: f64,
}

/// The tallies of each column of some rows, under each decimal mark.
#[derive(Clone, Default)]
pub(super) struct Tallies {
    pub rows: usize,
    columns: Vec<[Tally; 2]>,
}

impl Tallies {
    pub fn add(&mut self, row: &[Amounts]) {
        self.rows += 1;
        self.columns.resize(self.columns.len().max(row.len()), Default::default());
        for (tally, &amount) in self.columns.as_flattened_mut().iter_mut().zip(row.as_flattened()) {
            let Some(own) = amount else { continue };
            let (least, most) = if tally.cells == 0 { (own, own) } else { (tally.least.min(own), tally.most.max(own)) };
            *tally = Tally { cells: tally.cells + 1, sum: tally.sum + own, least, most };
        }
    }

    /// The share of a row's numbers that pass a test against their columns.
    pub fn share(&self, row: &[Amounts], test: impl Fn(f64, &Tally) -> bool) -> f64 {
        let columns = || row.iter().zip(&self.columns).filter(|(amounts, _)| **amounts != [None; 2]);
        let passes = |(amounts, tallies): &(&Amounts, &[Tally; 2])| {
            amounts.iter().zip(*tallies).any(|(amount, tally)| amount.is_some_and(|own| test(own, tally)))
        };
        columns().filter(passes).count() as f64 / columns().count().max(1) as f64
    }

    /// The share that are sums of at least so many cells. The cells may have been rounded.
    pub fn sums(&self, row: &[Amounts], cells: usize) -> f64 {
        self.share(row, |own, tally| tally.cells >= cells && tally.is_sum(own))
    }

    /// Whether some number is a sum, and most others are rates or means.
    pub fn is_total(&self, row: &[Amounts]) -> bool {
        self.sums(row, 2) > 0.0
            && self.share(row, |own, tally| tally.is_sum(own) || (tally.least..=tally.most).contains(&own)) >= 0.5
    }

    pub fn is_mean(&self, row: &[Amounts]) -> bool {
        self.share(row, |own, tally| {
            tally.cells >= FEWEST && (own - tally.sum / tally.cells as f64).abs() <= 0.01 * (tally.most - tally.least)
        }) > 0.5
    }
}

impl Tally {
    pub fn is_sum(&self, number: f64) -> bool {
        (number - self.sum).abs() <= 0.002 * self.sum.abs() && self.sum != self.most && self.sum != self.least
    }
}
