//! Practice rows: made-up rows between the real ones, whose classes or numbers a quick scorecard gives.
//!
//! A few hundred rows leave many cuts that part them equally well, and some that do so by luck. A scorecard predicts
//! better than a list, and its answers in the gaps between the rows tell those cuts apart.

use eciton_colony::{Seed, Stream};
use eciton_data::{Dataset, Scale};
use eciton_learn::Invalid;
use eciton_learn::description::Card;

use crate::bins::{Bins, Column};
use crate::scorecard::CardLearner;

/// Real rows are repeated so that each practice row can count for less: at most so often, and up to so many rows in
/// all. Data that has no room for that needs no practice.
const MOST_COPIES: usize = 16;
const MOST_ROWS: f64 = 4096.0;
/// A practice row mixes a real one with the nearest of so many others.
const TRIED: usize = 10;

/// The rows that a list is judged on.
pub struct Rows {
    /// How many of them weigh as much as one real row.
    pub copies: usize,
    /// Each one's class, or its number in deviations from the mean.
    pub truths: Vec<f64>,
    /// Attribute by attribute.
    pub bins: Vec<Vec<u8>>,
}

impl Rows {
    /// All practice rows together weigh `practice` times as much as the real ones.
    pub fn new(dataset: &Dataset, bins: &Bins, practice: f64, seed: Seed) -> Result<Self, Invalid> {
        let has_cuts = bins.columns.iter().any(|column| !column.is_nominal && !column.marks.is_empty());
        let room = ((MOST_ROWS / (1.0 + practice)) as usize / dataset.rows()).min(MOST_COPIES);
        let made = if has_cuts { (room as f64 * practice).round() as usize } else { 0 };
        // The more copies there are, the more finely a set of bits tells a number.
        let number =
            dataset.schema.target().is_number().then(|| Scale::of(dataset.numbers(), eciton_data::Weights::EQUAL));
        let copies = if made > 0 || number.is_some() { room.max(1) } else { 1 };
        let truth = |row: usize| {
            number.map_or_else(|| dataset.labels().of(row)[0].into(), |scale| scale.standard(dataset.numbers()[row]))
        };
        let truths = Vec::from_iter(bins.rows.iter().map(|&row| truth(row as usize)));
        let cells = (0..bins.columns.len()).map(|attribute| bins.of(attribute).repeat(copies));
        let mut rows = Self { copies, truths: truths.repeat(copies), bins: cells.collect() };
        if made > 0 {
            let (card, mut random) = (teacher(dataset, seed)?, seed.stream());
            let mut totals = card.base.clone();
            for row in (0..made).flat_map(|_| 0..bins.rows.len()) {
                let cells = mixed(dataset, bins, row, &mut random);
                card.totals(&cells, &mut totals);
                let class = || eciton_stats::most_likely(&totals) as f64;
                rows.truths.push(number.map_or_else(class, |scale| scale.standard(totals[0])));
                rows.bins
                    .iter_mut()
                    .zip(&bins.columns)
                    .zip(cells)
                    .for_each(|((own, column), cell)| own.push(column.bin(cell)));
            }
        }
        Ok(rows)
    }
}

/// One ant's card, larger and smoother than one that is to be read.
fn teacher(dataset: &Dataset, seed: Seed) -> Result<Card, Invalid> {
    let mut learner = CardLearner { ridge: 1.0, ..CardLearner::default() };
    (learner.shape.term_price, learner.colony.ants, learner.colony.iterations, learner.colony.edits) = (0.3, 1, 1, 4);
    Ok(eciton_learn::fit(&learner, dataset, seed, None)?.model.0)
}

/// A row with about half of its numbers taken from a neighbour.
fn mixed(dataset: &Dataset, bins: &Bins, row: usize, random: &mut Stream) -> Vec<f64> {
    let distance = |other: usize| {
        let apart = bins.columns.iter().enumerate().map(|(attribute, column)| {
            let steps = bins.of(attribute)[row].abs_diff(bins.of(attribute)[other]);
            // Two ranks at random are a third apart.
            if column.is_nominal { f64::from(steps.min(1)) / 3.0 } else { f64::from(steps) / column.rows.len() as f64 }
        });
        (other, apart.sum::<f64>())
    };
    let tried = (0..TRIED).map(|_| distance(random.below(bins.rows.len())));
    let neighbour = tried.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(row, |(other, _)| other);
    let [own, other] = [row, neighbour].map(|row| dataset.row(bins.rows[row] as usize));
    let cell = |((&own, &other), column): ((&f64, &f64), &Column)| {
        if column.is_nominal || own.is_nan() || other.is_nan() || random.below(2) == 0 { own } else { other }
    };
    own.iter().zip(other).zip(&bins.columns).map(cell).collect()
}
