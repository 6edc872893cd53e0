//! A numeric attribute as the factor of a line: over the range of its bulk, or on one side of a knot.

use eciton_data::bins::shortest;
use eciton_data::{Bulk, SparseColumn};

use super::lanes::{Column, LANES, Lanes, at, column, dot, multiply};
use crate::extended::Extended;
use crate::sample::Sample;

/// The shares of the rows that lie below each knot.
const KNOTS: [f64; 7] = [0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95];

/// An attribute's cell, held within a range.
#[derive(Clone, Copy)]
pub struct Number {
    /// A bound is infinite where there is neither a knot nor a far outlier.
    pub least: f64,
    pub most: f64,
    pub has_knot: bool,
    pub mean: f64,
    pub deviation: f64,
    /// The share of its variance that its attribute's first number does not have.
    pub novelty: f64,
}

impl Number {
    /// `None` if the range has fewer than three values, since a cut says as much, or if their scale is extreme.
    fn new(cells: &[f64], weights: &[f64], least: f64, most: f64) -> Option<Self> {
        let known = || {
            let known = cells.iter().zip(weights).filter(|own| !own.0.is_nan());
            known.map(|(cell, weight)| (cell.clamp(least, most), weight))
        };
        let [lowest, highest] = [f64::min, f64::max].map(|further| known().map(|own| own.0).fold(f64::NAN, further));
        let total: f64 = known().map(|own| own.1).sum();
        let mean = known().map(|(cell, weight)| cell * weight).sum::<f64>() / total;
        let deviation =
            (known().map(|(cell, weight)| (cell - mean) * (cell - mean) * weight).sum::<f64>() / total).sqrt();
        let is_fit = known().any(|(cell, _)| lowest < cell && cell < highest) && (1e-100..1e100).contains(&deviation);
        is_fit.then_some(Self { least, most, has_knot: false, mean, deviation, novelty: 1.0 })
    }
}

/// The numbers that one attribute offers.
pub struct Numbers {
    /// The first has the whole range, but for far outliers.
    pub all: Vec<Number>,
    /// The first number's factor. For a sparse column: in each listed row, and last in all others.
    whole: Column,
    /// If there are other numbers: the cells, with NaN after the last.
    cells: Column,
    /// For a sparse column, the rows that are not 0.
    listed: Option<Vec<u32>>,
}

impl Numbers {
    /// `own` has the attribute's cells in the sample. Only a dense column gets knots, and only for a numeric target.
    pub fn new(all: &Extended, attribute: usize, sample: &Sample, own: &SparseColumn, is_sparse: bool) -> Option<Self> {
        let (rows, weight) = (sample.rows.len(), |row: usize| sample.weights.of(row));
        let (cells, weights): &(Vec<f64>, Vec<f64>) = &if is_sparse {
            let listed = own.rows.iter().map(|&row| weight(row as usize));
            let rest = (rows as f64 - listed.clone().sum::<f64>()).max(0.0);
            own.cells.iter().copied().zip(listed).chain([(0.0, rest)]).unzip()
        } else {
            (own.to_dense(rows), (0..rows).map(weight).collect())
        };
        let bulk = bulk(all, attribute)?;
        let slack = (bulk.high - bulk.low) / 50.0;
        let low = if bulk.least < bulk.low { -shortest(-bulk.low, slack - bulk.low) + 0.0 } else { f64::NEG_INFINITY };
        let high = if bulk.high < bulk.most { shortest(bulk.high, bulk.high + slack) } else { f64::INFINITY };
        let first = Number::new(cells, weights, low, high)?;
        let standard = |cell: &f64| (cell.clamp(low, high) - first.mean) / first.deviation;
        let standard = cells.iter().map(|cell| if cell.is_nan() { 0.0 } else { standard(cell) });
        let listed = is_sparse.then(|| own.rows.clone());
        let mut numbers = Self { all: vec![first], whole: column(standard), cells: Column::new(), listed };
        if all.dataset.schema.target().is_number() && !is_sparse {
            let padding = std::iter::repeat(f64::NAN);
            numbers.cells = column(cells.iter().copied().chain(padding).take(cells.len().next_multiple_of(LANES)));
            let knots = knots(cells).into_iter().filter(|&knot| low < knot && knot < high);
            let sides = knots.flat_map(|knot| [(low, knot), (knot, high)]);
            let sides = sides.filter_map(|(least, most)| {
                Some(Number { has_knot: true, ..Number::new(cells, weights, least, most)? })
            });
            // A numeric target may keep growing with the outliers.
            let unheld =
                bulk.has_outliers().then(|| Number::new(cells, weights, f64::NEG_INFINITY, f64::INFINITY)).flatten();
            let mut weighted = numbers.whole.clone();
            multiply(&mut weighted, &numbers.whole, &column(weights.iter().copied()));
            for side in sides.chain(unheld) {
                let correlation = dot(&numbers.clamped(&side), &weighted) / dot(&numbers.whole, &weighted);
                numbers.all.push(Number { novelty: (1.0 - correlation * correlation).max(1e-3), ..side });
            }
        }
        Some(numbers)
    }

    /// One of the numbers for each row, in deviations from its mean. A missing cell is 0.
    #[inline(always)]
    pub fn column(&self, number: usize, rows: usize) -> Column {
        match &self.listed {
            None if number == 0 => self.whole.clone(),
            None => self.clamped(&self.all[number]),
            Some(listed) => {
                let mut factors = vec![at(&self.whole, listed.len()); rows];
                listed.iter().enumerate().for_each(|(place, &row)| factors[row as usize] = at(&self.whole, place));
                column(factors)
            }
        }
    }

    /// The product of a sparse column's factor with a column that has this sum. `None` for a dense one.
    pub fn sparse_dot(&self, other: &Column, sum: f64) -> Option<f64> {
        let listed = self.listed.as_ref()?;
        let usual = at(&self.whole, listed.len());
        let excess = |(place, &row): (usize, &u32)| (at(&self.whole, place) - usual) * at(other, row as usize);
        Some(usual * sum + listed.iter().enumerate().map(excess).sum::<f64>())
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

/// The bulk of an attribute in all training rows. More zeros than twenty for each other cell would not change it.
fn bulk(all: &Extended, attribute: usize) -> Option<Bulk> {
    let others = all.listed(attribute, None).cells;
    let zeros = (all.dataset.rows() - others.len()).min(20 * others.len());
    Bulk::of(others.iter().copied().chain(std::iter::repeat_n(0.0, zeros)))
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
