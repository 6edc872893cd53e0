//! The statistic of a number. Its impurity is the variance.

use std::ops::Add;

use eciton_data::Dataset;
use serde::{Deserialize, Serialize};

use crate::statistic::{Cut, Sorted, Spread, Statistic, whole_weights};

/// What row weights add up to. It leaves 30 bits for each number.
const TOTAL_WEIGHT: u32 = 1 << 30;

/// Each row's number, in whole steps from the mean.
#[derive(Serialize, Deserialize)]
pub struct NumberTarget {
    pub steps: Vec<i64>,
    /// Empty if all rows count the same.
    weights: Vec<u32>,
    mean: f64,
    /// The greatest distance from the mean, and how many steps that is.
    reach: (f64, f64),
}

impl NumberTarget {
    /// The steps are as fine as leaves room for the weighted sum of all rows in 62 bits.
    pub fn new(dataset: &Dataset) -> Self {
        let (numbers, weights) = (dataset.numbers(), dataset.weights.unequal());
        let weights = weights.map_or_else(Vec::new, |weights| whole_weights(weights, TOTAL_WEIGHT));
        let total = (weights.iter().sum::<u32>() as usize).max(numbers.len());
        let mean = dataset.weights.mean(numbers.iter().copied());
        let reach = numbers.iter().fold(f64::MIN_POSITIVE, |most, number| (number - mean).abs().max(most));
        let most_steps = (1u64 << (61 - total.next_power_of_two().ilog2())) as f64;
        let steps = numbers.iter().map(|number| ((number - mean) / reach * most_steps).round() as i64).collect();
        Self { steps, weights, mean, reach: (reach, most_steps) }
    }

    /// Only some of the rows, in the same steps.
    #[must_use]
    pub fn select(&self, rows: &[u32]) -> Self {
        let weights = rows.iter().filter_map(|&row| self.weights.get(row as usize)).copied().collect();
        Self { steps: rows.iter().map(|&row| self.steps[row as usize]).collect(), weights, ..*self }
    }

    /// The number that so many steps stand for.
    pub fn number(&self, steps: f64) -> f64 {
        self.mean + steps / self.reach.1 * self.reach.0
    }

    #[inline]
    fn of_row(&self, row: u32) -> Moments {
        let (steps, weight) = (self.steps[row as usize], self.weights.get(row as usize).copied().unwrap_or(1));
        let sum = steps * i64::from(weight);
        Moments { rows: 1, weight, sum, squares: i128::from(sum) * i128::from(steps) }
    }
}

/// The weighted sums of some rows' numbers and of their squares, in steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moments {
    pub rows: u32,
    pub weight: u32,
    pub sum: i64,
    pub squares: i128,
}

impl Moments {
    /// The weighted mean, in steps.
    pub fn mean(&self) -> f64 {
        self.sum as f64 / f64::from(self.weight.max(1))
    }

    /// The sum of the squared distances from the mean, times the weight.
    #[inline]
    fn scatter(&self) -> i128 {
        self.squares * i128::from(self.weight) - i128::from(self.sum) * i128::from(self.sum)
    }

    /// The sum of the squared distances from the mean.
    pub fn squared_error(&self) -> f64 {
        self.scatter() as f64 / f64::from(self.weight.max(1))
    }

    /// The best cut of the rows that have these moments. `moments` gives those of an entry.
    pub fn best_cut<E>(self, entries: Sorted<'_, E>, moments: impl Fn(&E) -> Self, min_rows: u32) -> Option<Cut> {
        let all = entries.missing.iter().fold(self, |all, (_, entry)| all.without(&moments(entry)));
        // Whole steps of the mean are taken off exactly, so that rows far from the target's mean lose no digits.
        let whole = all.sum.checked_div(all.weight.into())?;
        let fraction = (all.sum - whole * i64::from(all.weight)) as f64 / f64::from(all.weight);
        // The left side, the best cut with its left side, and the score of that cut.
        let mut sides = (Self::default(), None, -1.0);
        entries.scan(
            &mut sides,
            moments,
            |(left, ..), own, sign| *left = if sign > 0 { *left + own } else { Self::default() },
            |(left, best, best_score), code| {
                if left.rows >= min_rows && all.rows - left.rows >= min_rows {
                    let excess = (left.sum - whole * i64::from(left.weight)) as f64 - fraction * f64::from(left.weight);
                    let score = excess * excess / (f64::from(left.weight) * f64::from(all.weight - left.weight));
                    if score > *best_score {
                        (*best, *best_score) = (Some((code, *left)), score);
                    }
                }
            },
        );
        let (code, left) = sides.1?;
        let spread = |side: Self| Spread { weight: side.weight, total: side.squared_error() };
        Some(Cut { code, left: spread(left), right: spread(all.without(&left)), all: spread(all) })
    }
}

impl Add for Moments {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (rows, weight) = (self.rows + other.rows, self.weight + other.weight);
        Self { rows, weight, sum: self.sum + other.sum, squares: self.squares + other.squares }
    }
}

impl Statistic for Moments {
    type Target = NumberTarget;
    type Workspace<'a> = (&'a NumberTarget, u32);

    fn workspace(target: &NumberTarget, min_rows: u32) -> Self::Workspace<'_> {
        (target, min_rows)
    }

    fn of_rows((target, _): &mut Self::Workspace<'_>, rows: &[u32], _: Option<&Self>) -> Self {
        rows.iter().map(|&row| target.of_row(row)).fold(Self::default(), Add::add)
    }

    fn rows(&self) -> u32 {
        self.rows
    }

    fn is_pure(&self) -> bool {
        self.scatter() == 0
    }

    fn without(&self, subset: &Self) -> Self {
        let (rows, weight) = (self.rows - subset.rows, self.weight - subset.weight);
        Self { rows, weight, sum: self.sum - subset.sum, squares: self.squares - subset.squares }
    }

    fn spread(&self, _: &NumberTarget) -> Spread {
        Spread { weight: self.weight, total: self.squared_error() }
    }

    fn cut(&self, &mut (target, min_rows): &mut Self::Workspace<'_>, rows: Sorted<'_>) -> Option<Cut> {
        self.best_cut(rows, |&row| target.of_row(row), min_rows)
    }
}
