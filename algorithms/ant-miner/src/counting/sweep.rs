//! Finds an attribute's best cut by moving rows, in order, from the right side to the left.
//!
//! A step costs as much as the row has labels, however many classes there are.

use super::criterion::Sums;
use super::moments::best_cut;
use super::{Counts, Criterion, Spread};

/// Codes up to `code` go left; of a nominal attribute, only that code does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    pub code: u32,
    pub left: Spread,
    pub right: Spread,
    /// Of both sides together.
    pub all: Spread,
}

/// One class's share of the sums. For the variance, `left` and `all` are counts times the weight.
#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    weight: i64,
    left: i64,
    all: i64,
}

pub(super) struct Sweep<'a> {
    criterion: &'a Criterion,
    slots: Vec<Slot>,
    pub min_rows: u32,
    all: Sums,
    left: Sums,
    right_squares: i64,
    /// Its code and its two sides.
    best: Option<(u32, Sums, Sums)>,
    best_score: f64,
}

impl<'a> Sweep<'a> {
    pub fn new(criterion: &'a Criterion, min_rows: u32) -> Self {
        let slot = |&weight: &i64| Slot { weight: if criterion.is_entropy() { 1 } else { weight }, left: 0, all: 0 };
        let (slots, zero) = (criterion.weights.iter().map(slot).collect(), Sums::default());
        Self { criterion, slots, min_rows, all: zero, left: zero, right_squares: 0, best: None, best_score: 0.0 }
    }

    /// For the variance: gives the first so many classes other weights.
    pub fn reweigh(&mut self, weights: &[i64]) {
        self.slots.iter_mut().zip(weights).for_each(|(slot, &weight)| slot.weight = weight);
    }

    /// Starts with all these rows on the right, and no cut.
    pub fn start(&mut self, all: &Counts) {
        let mut sums = Sums { rows: all.rows, ..Sums::default() };
        for &(class, count) in &all.classes {
            let slot = &mut self.slots[class as usize];
            (slot.left, slot.all) = (0, slot.weight * i64::from(count));
            sums.mass += slot.all;
            sums.squares += self.criterion.logs.get(count as usize).copied().unwrap_or(slot.all * i64::from(count));
        }
        (self.all, self.left, self.right_squares) = (sums, Sums::default(), sums.squares);
        (self.best, self.best_score) = (None, f64::NEG_INFINITY);
    }

    /// Takes a row, whose value is missing, out of the set. Only before any is moved.
    pub fn discard(&mut self, labels: &[u32]) {
        let Sums { rows, mut mass, mut squares } = self.all;
        for &class in labels {
            let slot = &mut self.slots[class as usize];
            slot.all -= slot.weight;
            mass -= slot.weight;
            let logs = self.criterion.logs.get(slot.all as usize..);
            squares -= if let Some([before, after, ..]) = logs { after - before } else { 2 * slot.all + slot.weight };
        }
        (self.all, self.right_squares) = (Sums { rows: rows - 1, mass, squares }, squares);
    }

    /// Moves `count` rows of a class to the left, or with a negative count, back.
    #[inline(always)]
    fn shift<const ENTROPY: bool>(&mut self, class: u32, count: i64) {
        let slot = &mut self.slots[class as usize];
        let (before, moved) = (slot.left, slot.weight * count);
        slot.left += moved;
        self.left.mass += moved;
        if ENTROPY {
            let log = |count: i64| self.criterion.logs[count as usize];
            self.left.squares += log(slot.left) - log(before);
            self.right_squares += log(slot.all - slot.left) - log(slot.all - before);
        } else {
            // w (c + k)^2 - w c^2 = k (w c + w (c + k)), and likewise on the right.
            self.left.squares += count * (before + slot.left);
            self.right_squares -= count * (2 * slot.all - before - slot.left);
        }
    }

    /// Moves one row to the left, or with a `sign` of -1, back.
    #[inline(always)]
    pub fn move_row<const ENTROPY: bool>(&mut self, labels: &[u32], sign: i32) {
        self.left.rows = self.left.rows.wrapping_add_signed(sign);
        if ENTROPY {
            return labels.iter().for_each(|&class| self.shift::<true>(class, sign.into()));
        }
        // `shift`, with the sums kept in registers: this loop is most of a rule miner's time.
        let (sign, mut weights, mut lefts, mut alls) = (i64::from(sign), 0, 0, 0);
        for &class in labels {
            let slot = &mut self.slots[class as usize];
            (weights, lefts, alls) = (weights + slot.weight, lefts + slot.left, alls + slot.all);
            slot.left += sign * slot.weight;
        }
        self.left.mass += sign * weights;
        self.left.squares += sign * 2 * lefts + weights;
        self.right_squares += sign * 2 * (lefts - alls) + weights;
    }

    /// For the variance: moves rows that have this one class to the left, or with a negative count, back.
    #[inline(always)]
    pub fn move_class(&mut self, class: u32, rows: i32) {
        self.left.rows = self.left.rows.wrapping_add_signed(rows);
        self.shift::<false>(class, rows.into());
    }

    pub fn move_counts(&mut self, counts: &Counts) {
        self.left.rows += counts.rows;
        for &(class, count) in &counts.classes {
            if self.criterion.is_entropy() {
                self.shift::<true>(class, count.into())
            } else {
                self.shift::<false>(class, count.into())
            }
        }
    }

    /// Considers a cut at the present sides. The first of equally good cuts stays.
    #[inline(always)]
    pub fn offer<const ENTROPY: bool>(&mut self, code: u32) {
        let (left, right) = (self.left.rows, self.all.rows - self.left.rows);
        if left < self.min_rows || right < self.min_rows {
            return;
        }
        // The gain as a fraction, without the parts that are the same for every cut. Only the best cut is divided out.
        let (above, below) = if ENTROPY {
            let logs = &self.criterion.logs;
            ((self.left.squares + self.right_squares - logs[left as usize] - logs[right as usize]) as f64, 1.0)
        } else {
            let (left, right) = (f64::from(left), f64::from(right));
            (self.left.squares as f64 * right + self.right_squares as f64 * left, left * right)
        };
        if above > self.best_score * below && above / below > self.best_score {
            let right = Sums { rows: right, mass: self.all.mass - self.left.mass, squares: self.right_squares };
            (self.best, self.best_score) = (Some((code, self.left, right)), above / below);
        }
    }

    pub fn best(&self) -> Option<Cut> {
        let (code, left, right) = self.best?;
        let [left, right, all] = [left, right, self.all].map(|sums| self.criterion.spread_of(sums));
        Some(Cut { code, left, right, all })
    }

    /// The best cut of a numeric attribute, from the counts of each of its codes.
    pub fn over_histogram(&mut self, histogram: &[(u32, Counts)]) -> Option<Cut> {
        let all = Counts::sum(histogram.iter().map(|(_, counts)| counts));
        if self.criterion.number.is_some() {
            let groups = histogram.iter().map(|(code, counts)| (*code, counts.rows, counts.moments));
            return best_cut(groups, (all.rows, all.moments), true, self.min_rows);
        }
        self.start(&all);
        for pair in histogram.windows(2) {
            self.move_counts(&pair[0].1);
            let code = between(pair[0].0, pair[1].0);
            if self.criterion.is_entropy() { self.offer::<true>(code) } else { self.offer::<false>(code) }
        }
        self.best()
    }
}

/// The cut halfway between two codes, which may have unused codes between them.
#[inline(always)]
pub(super) fn between(below: u32, above: u32) -> u32 {
    below + (above - below - 1) / 2
}
