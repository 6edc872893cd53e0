//! A rule's evidence: how well it fits the rows that end at it. It is never above 0, and adds up over a list's rules.

use std::array::from_fn;

use eciton_data::mean;

use super::practice::Rows;
use super::sets::{Block, Sets};
use crate::noise;

/// The rows that the Dirichlet prior of a rule adds to each class.
const PRIOR: f64 = 0.5;

pub enum Evidence {
    /// The log marginal likelihood of the rows' classes. It is the sum of `class[bits of that class]` over the classes,
    /// less `all[all bits]`.
    Classes { class: Vec<f64>, all: Vec<f64> },
    /// The squared error of the rows' mean, negated. The 64 bits of a word have neighbouring numbers, and all count as
    /// having their mean. So a count of each word's bits gives every sum.
    Number {
        /// For each word, that mean as a whole level from the lowest, and its square.
        levels: Vec<[Block; 2]>,
        /// What the square of a level is in variances of the target, for one bit.
        unit: f64,
        /// The squared error within the words, which every list is taken to have.
        unseen: f64,
        /// The weight of all rows.
        rows: f64,
    },
}

impl Evidence {
    pub fn of_classes(sets: &Sets) -> Self {
        let table = |prior: f64, most: usize| {
            let start = libm::lgamma(prior);
            (0..=most).map(|bits| libm::lgamma(prior + bits as f64 / sets.copies as f64) - start).collect()
        };
        Self::Classes {
            class: table(PRIOR, sets.class_bits.iter().copied().max().unwrap_or(0)),
            all: table(PRIOR * sets.classes.len() as f64, sets.class_bits.iter().sum()),
        }
    }

    pub fn of_number(rows: &Rows) -> Self {
        let (mut sorted, copies) = (rows.truths.clone(), rows.copies as f64);
        sorted.sort_by(f64::total_cmp);
        let means = Vec::from_iter(sorted.chunks(64).map(|word| mean(word.iter().copied())));
        let step = (means[means.len() - 1] - means[0]).max(1e-9) / f64::from(u16::MAX);
        let block = |own: &[f64]| {
            let levels = from_fn(|word| own.get(word).map_or(0, |mean| ((mean - means[0]) / step).round() as u64));
            [Block(levels), Block(levels.map(|level| level * level))]
        };
        let misses = sorted.iter().enumerate().map(|(bit, number)| number - means[bit / 64]);
        Self::Number {
            levels: means.chunks(8).map(block).collect(),
            unit: step * step / copies,
            unseen: misses.map(|miss| miss * miss).sum::<f64>() / copies,
            rows: sorted.len() as f64 / copies,
        }
    }

    /// Takes the covered rows from those that are left, and returns their evidence.
    #[inline(always)]
    pub fn take(&self, sets: &Sets, covered: &[Block], left: &mut [Block]) -> f64 {
        match self {
            Self::Classes { class, all } => {
                let (mut evidence, mut all_bits) = (0.0, 0);
                for blocks in &sets.classes {
                    let mut counts = [0u64; 8];
                    for (left, covered) in left[blocks.clone()].iter_mut().zip(&covered[blocks.clone()]) {
                        let taken = take_block(covered, left);
                        counts = from_fn(|lane| counts[lane] + taken[lane]);
                    }
                    let bits = counts.iter().sum::<u64>() as usize;
                    evidence += class[bits];
                    all_bits += bits;
                }
                evidence - all[all_bits]
            }
            Self::Number { levels, unit, .. } => {
                let [mut counts, mut sums, mut squares] = [[0u64; 8]; 3];
                // Both factors have 32 bits, which vectors multiply in one step.
                let times = |count: u64, level: u64| u64::from(count as u32) * u64::from(level as u32);
                for ((left, covered), [level, square]) in left.iter_mut().zip(covered).zip(levels) {
                    let taken = take_block(covered, left);
                    counts = from_fn(|lane| counts[lane] + taken[lane]);
                    sums = from_fn(|lane| sums[lane] + times(taken[lane], level.0[lane]));
                    squares = from_fn(|lane| squares[lane] + times(taken[lane], square.0[lane]));
                }
                let total = |lanes: [u64; 8]| lanes.iter().sum::<u64>() as i64 as f64;
                (total(sums) * total(sums) / total(counts).max(1.0) - total(squares)).min(0.0) * unit
            }
        }
    }

    /// The logarithm of the likelihood of a list whose rules have so much evidence in all.
    #[inline(always)]
    pub fn log_likelihood(&self, evidence: f64) -> f64 {
        match *self {
            Self::Classes { .. } => evidence,
            Self::Number { unseen, rows, .. } => noise::log_likelihood(unseen - evidence, rows),
        }
    }

    /// The way back from [`Self::log_likelihood`]; `None` if the two are the same.
    #[inline(always)]
    pub fn needed_for(&self, log_likelihood: f64) -> Option<f64> {
        let &Self::Number { unseen, rows, .. } = self else { return None };
        Some(unseen - noise::squares(log_likelihood, rows))
    }
}

/// Returns how many bits were taken from each word.
#[inline(always)]
fn take_block(covered: &Block, left: &mut Block) -> [u64; 8] {
    let taken: [u64; 8] = from_fn(|lane| left.0[lane] & covered.0[lane]);
    left.0 = from_fn(|lane| left.0[lane] ^ taken[lane]);
    from_fn(|lane| u64::from(taken[lane].count_ones()))
}
