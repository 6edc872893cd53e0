//! The values of a nominal attribute in the order of their targets. A cut of that order is a set of values.
//!
//! A value's own rows have put it in its place, so on those rows a set would look better than it is. The search therefore
//! sees each row's value where the rows of other folds would put it.

use eciton_colony::Seed;
use eciton_data::{Dataset, folds};
use eciton_learn::leads::telling_outputs;

const FOLDS: u32 = 5;
/// With fewer values, a set says no more than `=` or `!=` does.
const LEAST_VALUES: usize = 4;
/// A value with fewer rows is rare.
const LEAST_ROWS: f64 = 3.0;
/// The limits on how many rows of the overall mean a value's mean is shrunk with.
const SHRINKING: (f64, f64) = (1.0, 200.0);

pub struct Ranking {
    pub attribute: usize,
    /// How far each value's mean target is from the overall one, shrunk. A rare value has 0, as a missing one does.
    pub scores: Vec<f64>,
    /// For each row, the one of the scores that is nearest to its value's in the other folds.
    pub held_out: Vec<f64>,
    /// Whether any row has a rare value, or none.
    pub has_others: bool,
}

/// Of the rows with one value: how many they are, their weight, and their weighted sum of the target less its mean.
#[derive(Clone, Copy, Default)]
struct Sums {
    rows: f64,
    weight: f64,
    excess: f64,
}

impl Sums {
    fn add(&mut self, weight: f64, excess: f64) {
        *self = Self { rows: self.rows + 1.0, weight: self.weight + weight, excess: self.excess + weight * excess };
    }

    fn without(self, part: Self) -> Self {
        Self {
            rows: self.rows - part.rows,
            weight: (self.weight - part.weight).max(0.0),
            excess: self.excess - part.excess,
        }
    }

    fn score(self, shrinking: f64) -> f64 {
        if self.rows < LEAST_ROWS { 0.0 } else { self.excess / (self.weight + shrinking) }
    }
}

/// A ranking of each nominal attribute with enough values, by a number or by each of a few classes.
pub fn rankings(dataset: &Dataset) -> Vec<Ranking> {
    let Dataset { schema, weights, .. } = dataset;
    let counts = schema.attributes.iter().map(|attribute| attribute.values.as_ref().map_or(0, Vec::len));
    let ranked = Vec::from_iter(counts.enumerate().filter(|&(_, values)| values >= LEAST_VALUES));
    if ranked.is_empty() || schema.target().has_several_classes() {
        return Vec::new();
    }
    // The folds are the same for every seed, so that the sets are too.
    let folds =
        Vec::from_iter(folds::tested_in(dataset, FOLDS, Seed::new(0)).into_iter().map(|own| own.unwrap_or(FOLDS)));
    let (scale, mut all) = (dataset.scale(), Vec::new());
    for class in telling_outputs(dataset) {
        let truth = |row: usize| match scale {
            Some(scale) => scale.standard(dataset.numbers()[row]),
            None => f64::from(dataset.labels().of(row) == [class as u32]),
        };
        let mean = weights.mean((0..dataset.rows()).map(truth));
        let excesses = Vec::from_iter((0..dataset.rows()).map(|row| truth(row) - mean));
        all.extend(
            ranked.iter().map(|&(attribute, values)| Ranking::new(dataset, attribute, values, &excesses, &folds)),
        );
    }
    all
}

impl Ranking {
    fn new(dataset: &Dataset, attribute: usize, values: usize, excesses: &[f64], folds: &[u32]) -> Self {
        eciton_learn::stop_if_cancelled();
        let cells = dataset.cells.column(attribute);
        let (mut whole, mut by_fold) =
            (vec![Sums::default(); values], vec![[Sums::default(); FOLDS as usize + 1]; values]);
        for (row, &cell) in cells.iter().enumerate().filter(|own| !own.1.is_nan()) {
            whole[cell as usize].add(dataset.weights.of(row), excesses[row]);
            by_fold[cell as usize][folds[row] as usize].add(dataset.weights.of(row), excesses[row]);
        }
        let shrinking = shrinking(&whole, dataset.weights.mean(excesses.iter().map(|own| own * own)));
        let scores = Vec::from_iter(whole.iter().map(|sums| sums.score(shrinking)));
        let has_others = scores.contains(&0.0) || cells.iter().any(|cell| cell.is_nan());
        let mut sorted = Vec::from_iter(scores.iter().copied().chain(has_others.then_some(0.0)));
        sorted.sort_unstable_by(f64::total_cmp);
        let nearest = |score: f64| {
            let above = sorted.partition_point(|&own| own < score).clamp(1, sorted.len() - 1);
            sorted[above - usize::from(score - sorted[above - 1] < sorted[above] - score)]
        };
        let held_out = |(&cell, &fold): (&f64, &u32)| {
            let score = || whole[cell as usize].without(by_fold[cell as usize][fold as usize]).score(shrinking);
            if cell.is_nan() { 0.0 } else { nearest(score()) }
        };
        Self { attribute, held_out: cells.iter().zip(folds).map(held_out).collect(), scores, has_others }
    }

    #[inline]
    pub fn score(&self, cell: f64) -> f64 {
        if cell.is_nan() { 0.0 } else { self.scores[cell as usize] }
    }

    /// The values that a test of the scores must name, and whether those pass it. Any other value goes the other way,
    /// and so does a missing or a new one.
    pub fn named(&self, passes: impl Fn(f64) -> bool) -> (Vec<usize>, bool) {
        let (passing, failing): (Vec<_>, Vec<_>) =
            (0..self.scores.len()).partition(|&value| passes(self.scores[value]));
        let do_others_pass = if self.has_others { passes(0.0) } else { failing.len() < passing.len() };
        if do_others_pass { (failing, false) } else { (passing, true) }
    }
}

/// The variance of the rows over that of their values' true means, by the method of moments (empirical Bayes).
fn shrinking(values: &[Sums], variance: f64) -> f64 {
    let weighed = || values.iter().filter(|own| own.weight > 0.0);
    let between: f64 = weighed().map(|own| own.excess * own.excess / own.weight - variance).sum();
    let ratio = variance * weighed().map(|own| own.weight).sum::<f64>() / (between + variance);
    if ratio > 0.0 { ratio.clamp(SHRINKING.0, SHRINKING.1) } else { SHRINKING.1 }
}
