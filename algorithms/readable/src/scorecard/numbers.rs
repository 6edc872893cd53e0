//! A numeric attribute as the factor of a line: over the range of its bulk, or on one side of a knot.

use eciton_data::Bulk;

use super::lanes::{Column, LANES, Lanes, column, dot};
use eciton_data::bins::shortest;

/// The shares of the rows that lie below each knot.
const KNOTS: [f64; 7] = [0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95];

/// The cell, held within a range.
#[derive(Clone, Copy)]
pub struct Number {
    /// Infinite where there is neither a knot nor a far outlier.
    pub least: f64,
    pub most: f64,
    pub has_knot: bool,
    pub mean: f64,
    pub deviation: f64,
    /// The share of its variance that its attribute's first number does not have.
    pub novelty: f64,
}

impl Number {
    /// `None` if it has fewer than three values, since a cut says as much, or if its scale is out of all proportion.
    fn new(cells: &[f64], least: f64, most: f64) -> Option<Self> {
        let known = || cells.iter().filter(|cell| !cell.is_nan()).map(|cell| cell.clamp(least, most));
        let (lowest, highest) = (known().reduce(f64::min)?, known().reduce(f64::max)?);
        let mean = known().sum::<f64>() / known().count() as f64;
        let deviation =
            (known().map(|cell| (cell - mean) * (cell - mean)).sum::<f64>() / known().count() as f64).sqrt();
        let is_fit = known().any(|cell| lowest < cell && cell < highest) && (1e-100..1e100).contains(&deviation);
        is_fit.then_some(Self { least, most, has_knot: false, mean, deviation, novelty: 1.0 })
    }
}

/// All that one attribute offers.
pub struct Numbers {
    /// The first has the whole range, but for far outliers.
    pub all: Vec<Number>,
    /// The first's factor, and if there are others, the cells with NaN after the last.
    whole: Column,
    cells: Column,
}

impl Numbers {
    pub fn new(cells: &[f64], bulk: Bulk, has_knots: bool) -> Option<Self> {
        let slack = (bulk.high - bulk.low) / 50.0;
        let low = if bulk.least < bulk.low { -shortest(-bulk.low, slack - bulk.low) + 0.0 } else { f64::NEG_INFINITY };
        let high = if bulk.high < bulk.most { shortest(bulk.high, bulk.high + slack) } else { f64::INFINITY };
        let first = Number::new(cells, low, high)?;
        let standard = |cell: &f64| (cell.clamp(low, high) - first.mean) / first.deviation;
        let standard = cells.iter().map(|cell| if cell.is_nan() { 0.0 } else { standard(cell) });
        let mut numbers = Self { all: vec![first], whole: column(standard), cells: Column::new() };
        if has_knots {
            let padding = std::iter::repeat(f64::NAN);
            numbers.cells = column(cells.iter().copied().chain(padding).take(cells.len().next_multiple_of(LANES)));
            let knots = knots(cells).into_iter().filter(|&knot| low < knot && knot < high);
            let sides = knots.flat_map(|knot| [(low, knot), (knot, high)]);
            let sides =
                sides.filter_map(|(least, most)| Some(Number { has_knot: true, ..Number::new(cells, least, most)? }));
            // A numeric target may keep growing with the outliers.
            let unheld = bulk.has_outliers().then(|| Number::new(cells, f64::NEG_INFINITY, f64::INFINITY)).flatten();
            for side in sides.chain(unheld) {
                let correlation = dot(&numbers.clamped(&side), &numbers.whole) / dot(&numbers.whole, &numbers.whole);
                numbers.all.push(Number { novelty: (1.0 - correlation * correlation).max(1e-3), ..side });
            }
        }
        Some(numbers)
    }

    /// One of them for each row, in deviations from its mean. A missing cell is 0.
    #[inline(always)]
    pub fn column(&self, number: usize) -> Column {
        if number == 0 { self.whole.clone() } else { self.clamped(&self.all[number]) }
    }

    #[inline(always)]
    fn clamped(&self, &Number { least, most, mean, deviation, .. }: &Number) -> Column {
        let (mut column, scale) = (self.cells.clone(), 1.0 / deviation);
        for Lanes(cells) in &mut column {
            for cell in cells {
                let above = if *cell > least { *cell } else { least };
                let within = if above < most { above } else { most };
                *cell = if cell.is_nan() { 0.0 } else { (within - mean) * scale };
            }
        }
        column
    }
}

/// Round numbers near some quantiles, each with rows on both sides.
fn knots(cells: &[f64]) -> Vec<f64> {
    let mut sorted = Vec::from_iter(cells.iter().copied().filter(|cell| !cell.is_nan()));
    sorted.sort_unstable_by(f64::total_cmp);
    let at = |share: f64| sorted[(share * sorted.len() as f64) as usize];
    let near = |share| Some((at(share - 0.02), at(share + 0.02))).filter(|(below, above)| below < above);
    let mut knots =
        Vec::from_iter(KNOTS.map(|share| near(share).map_or(at(share), |(below, above)| shortest(below, above))));
    knots.dedup();
    knots.retain(|&knot| sorted[0] < knot && knot < sorted[sorted.len() - 1]);
    knots
}
