//! The rows that are searched, in the forms that the search reads.

use eciton_data::Dataset;

use super::lanes::{Column, LANES, Lanes, column};
use crate::bins::Bins;
use crate::terms::{Term, Terms};

/// A numeric attribute as the factor of a line.
pub struct Number {
    pub mean: f64,
    pub deviation: f64,
    /// In deviations from the mean. A missing cell is 0.
    pub column: Column,
}

impl Number {
    /// `None` if it has fewer than three values, since a cut says as much, or if its scale is out of all proportion.
    pub fn new(cells: &[f64]) -> Option<Self> {
        let known = || cells.iter().copied().filter(|cell| !cell.is_nan());
        let (least, most) = (known().reduce(f64::min)?, known().reduce(f64::max)?);
        let mean = known().sum::<f64>() / known().count() as f64;
        let deviation =
            (known().map(|cell| (cell - mean) * (cell - mean)).sum::<f64>() / known().count() as f64).sqrt();
        let standard = cells.iter().map(|cell| if cell.is_nan() { 0.0 } else { (cell - mean) / deviation });
        (known().any(|cell| least < cell && cell < most) && (1e-100..1e100).contains(&deviation)).then(|| Self {
            mean,
            deviation,
            column: column(standard),
        })
    }
}

pub struct Table {
    pub bins: Bins,
    pub terms: Terms,
    /// For each attribute.
    pub numbers: Vec<Option<Number>>,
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
            Number::new(&Vec::from_iter(bins.rows.iter().map(|&row| dataset.row(row as usize)[attribute])))
        };
        let (attributes, mut starts) = (0..bins.columns.len(), vec![0]);
        let numbers: Vec<Option<Number>> = attributes.clone().map(number).collect();
        let terms = Terms::new(&bins, term_price, |attribute| numbers[attribute].is_some());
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
        if let Some(number) = self.number(line) {
            return number.column.clone();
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
        self.terms.is_number(line).then(|| self.numbers[self.terms.test(line[0]).attribute].as_ref())?
    }
}
