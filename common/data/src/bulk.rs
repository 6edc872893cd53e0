//! Tells a column's far outliers from the bulk of its numbers.

use rustc_hash::FxHashSet;

/// An outlier is further from the median than so many times the distance within which nine cells in ten lie. For normal
/// data that is ten standard deviations.
const FAR: f64 = 6.0;
/// In a column with no more values than this, a common one is a value like the others, however far.
const MANY_VALUES: usize = 20;

/// The range of a column's numbers without its far outliers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bulk {
    pub low: f64,
    pub high: f64,
    /// The range with them.
    pub least: f64,
    pub most: f64,
}

/// The number that this share of the others lie below. It reorders them.
fn quantile(numbers: &mut [f64], share: f64) -> Option<f64> {
    let place = (share * numbers.len().checked_sub(1)? as f64) as usize;
    Some(*numbers.select_nth_unstable_by(place, f64::total_cmp).1)
}

/// Where the far outliers of a column begin.
#[derive(Clone, Copy)]
pub(crate) struct Fence {
    pub median: f64,
    pub reach: f64,
}

impl Fence {
    /// `None` if all cells are missing.
    pub fn of(cells: impl Iterator<Item = f64>) -> Option<Self> {
        let numbers = Vec::from_iter(cells.filter(|cell| !cell.is_nan()));
        let ends = [f64::max, f64::min].map(|further| numbers.iter().copied().reduce(further));
        ends.into_iter().flatten().find_map(|end| Self::without_code(&numbers, end)).or_else(|| Self::of_all(numbers))
    }

    /// A code such as 9999 may fill so many cells that it would count as usual. It is far from the fence of the others.
    fn without_code(numbers: &[f64], code: f64) -> Option<Self> {
        let share = numbers.iter().filter(|&&number| number == code).count() as f64 / numbers.len() as f64;
        (0.1..0.5).contains(&share).then_some(())?;
        let others = Vec::from_iter(numbers.iter().copied().filter(|&number| number != code));
        let mut seen = FxHashSet::default();
        others.iter().filter(|number| seen.insert(number.to_bits())).nth(MANY_VALUES)?;
        Self::of_all(others).filter(|fence| fence.is_far(code))
    }

    fn of_all(mut numbers: Vec<f64>) -> Option<Self> {
        let median = quantile(&mut numbers, 0.5)?;
        let mut distances = Vec::from_iter(numbers.into_iter().map(|cell| (cell - median).abs()));
        let usual = quantile(&mut distances, 0.9)?;
        // Where nearly all cells are the same, as in a column of mostly zeros, the others give the scale.
        distances.retain(|&distance| distance > 0.0);
        Some(Self { median, reach: FAR * quantile(&mut distances, 0.5).map_or(usual, |other| usual.max(other)) })
    }

    pub fn is_far(self, cell: f64) -> bool {
        (cell - self.median).abs() > self.reach
    }
}

impl Bulk {
    /// `None` if all cells are missing.
    pub fn of(cells: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        let fence = Fence::of(cells.clone())?;
        let mut bulk = Self::at(fence.median);
        cells.for_each(|cell| bulk.add(cell, fence));
        Some(bulk)
    }

    /// Of a column with one number.
    pub fn at(number: f64) -> Self {
        Self { low: number, high: number, least: number, most: number }
    }

    /// A missing cell changes nothing.
    pub(crate) fn add(&mut self, cell: f64, fence: Fence) {
        (self.least, self.most) = (self.least.min(cell), self.most.max(cell));
        if !fence.is_far(cell) {
            (self.low, self.high) = (self.low.min(cell), self.high.max(cell));
        }
    }

    /// Whether a cell is neither missing nor an outlier.
    pub fn holds(&self, cell: f64) -> bool {
        (self.low..=self.high).contains(&cell)
    }

    pub fn has_outliers(&self) -> bool {
        self.least < self.low || self.high < self.most
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(usual: &[f64], far: &[f64], expected: [f64; 2]) {
        let bulk = Bulk::of(usual.iter().chain(far).copied().chain([f64::NAN])).unwrap();
        assert_eq!(([bulk.low, bulk.high], bulk.has_outliers()), (expected, !far.is_empty()), "{far:?}");
    }

    #[test]
    fn only_a_few_far_cells_are_outliers() {
        let even = Vec::from_iter((0..100).map(f64::from));
        check(&even, &[], [0.0, 99.0]);
        check(&even, &[9999.0; 8], [0.0, 99.0]);
        check(&even, &[f64::MIN, f64::MAX], [0.0, 99.0]);
        check(&Vec::from_iter(even.iter().copied().chain((9000..9030).map(f64::from))), &[], [0.0, 9029.0]);
    }

    #[test]
    fn a_common_code_is_an_outlier_among_many_values() {
        check(&Vec::from_iter((0..100).map(f64::from)), &[-9999.0; 60], [0.0, 99.0]);
        check(&[0.0, 0.0, 1.0, 9999.0].repeat(25), &[], [0.0, 9999.0]);
    }

    #[test]
    fn the_rare_values_of_a_column_of_zeros_are_no_outliers() {
        check(&[vec![0.0; 99], vec![1.0]].concat(), &[], [0.0, 1.0]);
        check(&[vec![0.0; 95], vec![2.0, 3.0, 5.0]].concat(), &[9999.0], [0.0, 5.0]);
        check(&[7.0], &[], [7.0, 7.0]);
        assert_eq!(Bulk::of([f64::NAN].into_iter()), None);
    }
}
