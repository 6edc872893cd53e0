//! A numeric target as whole numbers, so that its sums do not depend on their order; and the best cut by its variance.

use std::ops::{Add, Sub};

use eciton_data::mean;
use serde::{Deserialize, Serialize};

use super::sweep::between;
use super::{Cut, Spread};

/// Turns a target's numbers into whole steps from their mean, and back.
#[derive(Clone, Copy, Debug)]
pub struct FixedPoint {
    mean: f64,
    /// The greatest distance from the mean, and how many steps that is.
    reach: f64,
    steps: f64,
}

impl FixedPoint {
    /// The steps are as fine as leaves room for the sum of all rows in 62 bits.
    pub fn new(numbers: &[f64]) -> Self {
        let mean = mean(numbers.iter().copied());
        let reach = numbers.iter().fold(f64::MIN_POSITIVE, |most, number| (number - mean).abs().max(most));
        Self { mean, reach, steps: (1u64 << (61 - numbers.len().next_power_of_two().ilog2())) as f64 }
    }

    pub fn in_steps(self, numbers: &[f64]) -> Vec<i64> {
        numbers.iter().map(|number| ((number - self.mean) / self.reach * self.steps).round() as i64).collect()
    }

    pub fn number(self, steps: f64) -> f64 {
        self.mean + steps / self.steps * self.reach
    }
}

/// The sum of some rows' numbers and of their squares, in steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moments {
    sum: i64,
    squares: i128,
}

impl Moments {
    #[inline]
    pub fn of_row(steps: i64) -> Self {
        Self { sum: steps, squares: i128::from(steps) * i128::from(steps) }
    }

    pub fn of_rows(steps: &[i64], rows: impl Iterator<Item = u32>) -> Self {
        rows.map(|row| Self::of_row(steps[row as usize])).fold(Self::default(), Add::add)
    }

    pub fn mean(self, rows: u32) -> f64 {
        self.sum as f64 / f64::from(rows.max(1))
    }

    /// The sum of the squared distances from the mean, times the rows. It is 0 only if all numbers are the same.
    #[inline]
    pub fn scatter(self, rows: u32) -> i128 {
        self.squares * i128::from(rows) - i128::from(self.sum) * i128::from(self.sum)
    }

    pub fn spread(self, rows: u32) -> Spread {
        Spread { rows, total: self.scatter(rows) as f64 / f64::from(rows.max(1)) }
    }

    /// Whether so many rows can have it. It checks what came from a peer.
    pub fn is_sound(self, rows: u32) -> bool {
        let product = self.squares.checked_mul(rows.into()).filter(|&product| product <= 1 << 122);
        product.is_some_and(|product| product >= i128::from(self.sum).pow(2))
    }
}

impl Add for Moments {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, squares: self.squares + other.squares }
    }
}

impl Sub for Moments {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { sum: self.sum - other.sum, squares: self.squares - other.squares }
    }
}

/// The cut that takes most variance away; of equals, the first. `groups` are a code, its rows and their moments, by
/// ascending code, and add up to `rows` and `all`. A code may come several times.
pub(super) fn best_cut(
    groups: impl Iterator<Item = (u32, u32, Moments)>,
    (rows, all): (u32, Moments),
    is_numeric: bool,
    min_rows: u32,
) -> Option<Cut> {
    // Whole steps of the mean are taken off exactly, so that rows far from the target's mean lose no digits.
    let whole = all.sum.checked_div(rows.into())?;
    let fraction = (all.sum - whole * i64::from(rows)) as f64 / f64::from(rows);
    let (mut groups, mut left_rows, mut left) = (groups.peekable(), 0, Moments::default());
    let (mut best, mut best_score) = (None, -1.0);
    while let Some((code, own_rows, own)) = groups.next() {
        (left_rows, left) = (left_rows + own_rows, left + own);
        let next = groups.peek().map_or(code + 1, |next| next.0);
        if next == code {
            continue;
        }
        if left_rows >= min_rows && rows - left_rows >= min_rows {
            let excess = (left.sum - whole * i64::from(left_rows)) as f64 - fraction * f64::from(left_rows);
            let score = excess * excess / (f64::from(left_rows) * f64::from(rows - left_rows));
            if score > best_score {
                (best, best_score) =
                    (Some((if is_numeric { between(code, next) } else { code }, left_rows, left)), score);
            }
        }
        if !is_numeric {
            (left_rows, left) = Default::default();
        }
    }
    best.map(|(code, left_rows, left)| Cut {
        code,
        left: left.spread(left_rows),
        right: (all - left).spread(rows - left_rows),
        all: all.spread(rows),
    })
}
