//! `min_rows`: which terms have enough rows on both sides, and which cuts are too near each other.

use eciton_data::bins::{Bins, MISSING};
use eciton_learn::Term;

/// The training rows in each of a column's bins.
pub struct Widths {
    known: Vec<usize>,
    missing: usize,
    /// Whether its cuts part it into ranges, which must each have their rows too.
    has_ranges: bool,
}

impl Widths {
    pub fn new(cells: &[f64], bins: &Bins, is_additive: bool) -> Self {
        let mut known = vec![0; bins.count() as usize + 1];
        cells.iter().for_each(|&cell| known[bins.of(cell).min(bins.count()) as usize] += 1);
        Self { missing: known.pop().unwrap_or(0), known, has_ranges: is_additive && bins.is_numeric() }
    }

    /// The rows below a term's cut, if that bounds a range.
    pub fn below(&self, term: Term) -> Option<usize> {
        (self.has_ranges && term.high != MISSING).then(|| self.known[..=term.high as usize].iter().sum())
    }

    /// The rows on a term's smaller side. Missing cells are in no range.
    pub fn narrower(&self, term: Term) -> usize {
        let all: usize = self.known.iter().sum();
        if let Some(below) = self.below(term) {
            return below.min(all - below);
        }
        let known: usize = (0..).zip(&self.known).filter(|own| term.holds(own.0)).map(|own| own.1).sum();
        let passing = known + if term.holds(MISSING) { self.missing } else { 0 };
        passing.min(all + self.missing - passing)
    }
}
