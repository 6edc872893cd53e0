//! The rows that are searched, in the forms that the search reads.

use eciton_data::{Bulk, Dataset};

use super::lanes::{Column, LANES, Lanes};
use super::numbers::{Number, Numbers};
use crate::bins::Bins;
use crate::terms::{Term, Terms};

pub struct Table {
    pub bins: Bins,
    pub terms: Terms,
    /// For each attribute.
    numbers: Vec<Option<Numbers>>,
    /// Where each attribute's bins start in a histogram, and last its length.
    pub starts: Vec<u32>,
    /// The bins of the cells, row by row.
    by_row: Vec<u8>,
}

impl Table {
    pub fn new(dataset: &Dataset, bins: Bins, term_price: f64, has_numbers: bool) -> Self {
        let number = |attribute: usize| {
            if !has_numbers || bins.columns[attribute].is_nominal {
                return None;
            }
            let cells = Vec::from_iter(bins.rows.iter().map(|&row| dataset.row(row as usize)[attribute]));
            Numbers::new(
                &cells,
                Bulk::of(dataset.cells.column(attribute).iter().copied())?,
                dataset.schema.target().is_number(),
            )
        };
        let (attributes, mut starts) = (0..bins.columns.len(), vec![0]);
        let numbers: Vec<Option<Numbers>> = attributes.clone().map(number).collect();
        let terms =
            Terms::new(&bins, term_price, |attribute| numbers[attribute].as_ref().map_or(0, |own| own.all.len() as u8));
        bins.columns.iter().for_each(|column| starts.push(starts[starts.len() - 1] + column.rows.len() as u32));
        let cells = (0..bins.rows.len()).flat_map(|row| attributes.clone().map(move |attribute| (row, attribute)));
        let by_row = cells.map(|(row, attribute)| bins.of(attribute)[row]).collect();
        Self { bins, terms, numbers, starts, by_row }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u8] {
        &self.by_row[row * self.numbers.len()..][..self.numbers.len()]
    }

    /// For each row, 1 if all terms hold and otherwise 0.
    #[inline(always)]
    pub fn holds(&self, rule: &[Term]) -> Vec<u8> {
        let mut holds = vec![1; self.bins.rows.len()];
        for &term in rule {
            let test = self.terms.test(term);
            for (holds, &bin) in holds.iter_mut().zip(self.bins.of(test.attribute)) {
                *holds &= u8::from(test.passes(bin) != term.fails());
            }
        }
        holds
    }

    /// The factor of a line for each row.
    #[inline(always)]
    pub fn column(&self, line: &[Term]) -> Column {
        if let Some((numbers, number)) = self.numbers_of(line) {
            return numbers.column(number);
        }
        let mut holds = self.holds(line);
        holds.resize(holds.len().next_multiple_of(LANES), 0);
        let mut column = vec![Lanes::default(); holds.len() / LANES];
        for (lanes, holds) in column.iter_mut().zip(holds.as_chunks::<LANES>().0) {
            lanes.0 = holds.map(f64::from);
        }
        column
    }

    /// What a line is, unless it is a rule.
    pub fn number(&self, line: &[Term]) -> Option<&Number> {
        self.numbers_of(line).map(|(numbers, number)| &numbers.all[number])
    }

    #[inline(always)]
    fn numbers_of(&self, line: &[Term]) -> Option<(&Numbers, usize)> {
        let test = self.terms.is_number(line).then(|| self.terms.test(line[0]))?;
        Some((self.numbers[test.attribute].as_ref()?, test.bin.into()))
    }
}
