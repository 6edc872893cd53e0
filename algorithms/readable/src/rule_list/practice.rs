//! The rows that a list is judged on: copies of the real ones by their weight, and synthetic practice rows between them,
//! whose classes or numbers a quick scorecard gives.
//!
//! A few hundred rows leave many cuts that part them equally well, and some that do so by luck. A scorecard predicts
//! better than a list, and its answers in the gaps between the rows tell those cuts apart.

use eciton_colony::{Seed, Stream};
use eciton_data::Dataset;
use eciton_data::bins::Bins;
use eciton_learn::Invalid;
use eciton_learn::description::Card;

use crate::extended::Extended;
use crate::sample::{Sample, byte};
use crate::scorecard::CardLearner;

/// Real rows are repeated so that each practice row can count for less: at most so often, and up to so many rows in
/// all. Data that has no room for that needs no practice.
const MOST_COPIES: usize = 16;
const MOST_ROWS: f64 = 4096.0;
/// With weights, a row of weight 1 has at least so many copies, so that lighter rows can have fewer.
const WEIGHTED_COPIES: usize = 4;
/// A practice row mixes a real one with the nearest of so many others.
const TRIED: usize = 10;

pub struct Rows {
    /// How many of these rows make a weight of 1.
    pub copies: usize,
    /// Each row's class, or its number in deviations from the mean.
    pub truths: Vec<f64>,
    /// The rows' bins, attribute by attribute.
    pub bytes: Vec<Vec<u8>>,
}

impl Rows {
    /// All practice rows together weigh `practice` times as much as the real ones.
    pub fn new(
        all: &Extended,
        sample: &Sample,
        bins: &[Bins],
        bytes: &[Vec<u8>],
        practice: f64,
        seed: Seed,
    ) -> Result<Self, Invalid> {
        let (dataset, attributes) = (&all.dataset, ..all.attributes());
        let (scale, is_weighted) = (dataset.scale(), sample.weights.unequal().is_some());
        let room = ((MOST_ROWS / (1.0 + practice)) as usize / dataset.rows()).min(MOST_COPIES);
        let practises =
            room as f64 * practice >= 0.5 && bins[attributes].iter().any(|own| own.is_numeric() && own.count() > 1);
        // The more copies there are, the more finely a set of bits tells a number.
        let copies = if is_weighted {
            room.max(WEIGHTED_COPIES)
        } else if practises || scale.is_some() {
            room.max(1)
        } else {
            1
        };
        let truth = |row: usize| {
            scale.map_or_else(|| dataset.labels().of(row)[0].into(), |scale| scale.standard(dataset.numbers()[row]))
        };
        let real = resample(sample, copies);
        let mut rows = Self {
            copies,
            truths: real.iter().map(|&row| truth(sample.rows[row] as usize)).collect(),
            bytes: bytes.iter().map(|own| real.iter().map(|&row| own[row]).collect()).collect(),
        };
        if practises {
            let (card, mut random) = (teacher(dataset, seed)?, seed.stream());
            let mut totals = card.base.clone();
            for row in resample(sample, (copies as f64 * practice).round() as usize) {
                let other = neighbour(&bins[attributes], bytes, row, &mut random);
                let cells = mixed([row, other].map(|row| dataset.row(sample.rows[row] as usize)), bins, &mut random);
                card.totals(&cells, &mut totals);
                let class = || eciton_stats::most_likely(&totals) as f64;
                rows.truths.push(scale.map_or_else(class, |scale| scale.standard(totals[0])));
                for (column, (own, bins)) in rows.bytes.iter_mut().zip(bins).enumerate() {
                    // A practice row has the nominal values of its real one.
                    own.push(cells.get(column).map_or(bytes[column][row], |&cell| byte(bins, bins.of(cell))));
                }
            }
        }
        Ok(rows)
    }
}

/// Each row of the sample `copies` times its weight, to within one copy (systematic resampling).
fn resample(sample: &Sample, copies: usize) -> Vec<usize> {
    let mut rows = Vec::new();
    for pass in 0..copies {
        let mut owed = (pass as f64 + 0.5) / copies as f64;
        for row in 0..sample.rows.len() {
            owed += sample.weights.of(row);
            rows.extend(std::iter::repeat_n(row, owed as usize));
            owed = owed.fract();
        }
    }
    rows
}

/// One ant's card, larger and smoother than one that is to be read.
fn teacher(dataset: &Dataset, seed: Seed) -> Result<Card, Invalid> {
    let mut learner = CardLearner { ridge: Some(1.0), max_constructed: 0, ..CardLearner::default() };
    (learner.shape.term_price, learner.colony.ants, learner.colony.iterations, learner.colony.edits) = (0.3, 1, 1, 4);
    Ok(eciton_learn::fit(&learner, dataset, seed, None)?.model.0)
}

/// The nearest to a row of a few others, by their bins.
fn neighbour(bins: &[Bins], bytes: &[Vec<u8>], row: usize, random: &mut Stream) -> usize {
    let distance = |other: usize| {
        let apart = bins.iter().zip(bytes).map(|(bins, bytes)| {
            let steps = bytes[row].abs_diff(bytes[other]);
            // Two ranks at random are a third apart.
            if bins.is_numeric() {
                f64::from(steps) / f64::from(bins.count() + 1)
            } else {
                f64::from(steps.min(1)) / 3.0
            }
        });
        (other, apart.sum::<f64>())
    };
    let tried = (0..TRIED).map(|_| distance(random.below(bytes[0].len())));
    tried.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(row, |(other, _)| other)
}

/// A row with about half of its numbers taken from another.
fn mixed([own, other]: [&[f64]; 2], bins: &[Bins], random: &mut Stream) -> Vec<f64> {
    let cell = |((&own, &other), bins): ((&f64, &f64), &Bins)| {
        if !bins.is_numeric() || own.is_nan() || other.is_nan() || random.below(2) == 0 { own } else { other }
    };
    own.iter().zip(other).zip(bins).map(cell).collect()
}
