//! Finds an attribute's best cut by moving rows, in order, from the right side to the left.
//!
//! A step costs as much as the row has labels, however many classes there are.

use super::counts::Counts;
use super::criterion::{Criterion, Sums};
use crate::statistic::{Cut, Sorted};

/// One class's share of the sums. For the variance, `left` and `all` are counts times the weight.
#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    weight: i64,
    left: i64,
    all: i64,
}

pub(crate) struct Sweep<'a> {
    criterion: &'a Criterion,
    slots: Vec<Slot>,
    min_rows: u32,
    all: Sums,
    left: Sums,
    right_squares: i64,
    /// The code and the two sides of the best cut so far.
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

    /// Takes so many rows with the same labels out of the set, as their value is missing. It comes before any move.
    pub fn discard(&mut self, labels: &[u32], count: u32) {
        let Sums { rows, mut mass, mut squares } = self.all;
        for &class in labels {
            let (slot, logs) = (&mut self.slots[class as usize], &self.criterion.logs);
            let before = slot.all;
            slot.all -= slot.weight * i64::from(count);
            mass -= before - slot.all;
            squares -= logs
                .get(before as usize)
                .map_or(i64::from(count) * (before + slot.all), |log| log - logs[slot.all as usize]);
        }
        (self.all, self.right_squares) = (Sums { rows: rows - count, mass, squares }, squares);
    }

    /// Moves `count` rows with the same labels to the left, or with a negative count, back. The caller counts the rows.
    #[inline(always)]
    fn shift<const ENTROPY: bool>(&mut self, labels: &[u32], count: i64) {
        if ENTROPY {
            for &class in labels {
                let slot = &mut self.slots[class as usize];
                let (before, log) = (slot.left, |count: i64| self.criterion.logs[count as usize]);
                slot.left += count;
                self.left.mass += count;
                self.left.squares += log(slot.left) - log(before);
                self.right_squares += log(slot.all - slot.left) - log(slot.all - before);
            }
            return;
        }
        // w (c + k)^2 - w c^2 = k (2 w c + k w). The sums stay in registers, as this takes most of a rule miner's time.
        let (mut weights, mut lefts, mut alls) = (0, 0, 0);
        for &class in labels {
            let slot = &mut self.slots[class as usize];
            (weights, lefts, alls) = (weights + slot.weight, lefts + slot.left, alls + slot.all);
            slot.left += count * slot.weight;
        }
        self.left.mass += count * weights;
        self.left.squares += count * (2 * lefts + count * weights);
        self.right_squares += count * (2 * (lefts - alls) + count * weights);
    }

    #[inline(always)]
    pub fn move_rows<const ENTROPY: bool>(&mut self, labels: &[u32], count: i32) {
        self.left.rows = self.left.rows.wrapping_add_signed(count);
        self.shift::<ENTROPY>(labels, count.into());
    }

    /// The best cut of a number, from the counts of each of its codes and of `all` of them.
    pub fn cut_histogram<const ENTROPY: bool>(&mut self, known: &[(u32, Counts)], all: &Counts) -> Option<Cut> {
        self.start(all);
        let shift = |sweep: &mut Self, counts: &Counts, _| {
            sweep.left.rows += counts.rows;
            counts.classes.iter().for_each(|&(class, count)| sweep.shift::<ENTROPY>(&[class], count.into()));
        };
        Sorted { known, missing: &[], is_numeric: true }.scan(self, |counts| counts, shift, Self::offer::<ENTROPY>);
        self.best()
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
        let [left, right, all] = [left, right, self.all].map(|sums| self.criterion.spread(sums));
        Some(Cut { code, left, right, all })
    }

    /// The best cut of the rows that have the counts `all`. `labels` gives an entry's classes and its number of rows.
    #[inline(never)]
    pub fn best_cut<'e, const ENTROPY: bool, E>(
        &mut self,
        all: &Counts,
        entries: Sorted<'e, E>,
        labels: impl Fn(&'e E) -> (&'e [u32], u32),
    ) -> Option<Cut> {
        self.start(all);
        entries.missing.iter().map(|(_, entry)| labels(entry)).for_each(|(labels, rows)| self.discard(labels, rows));
        let shift = |sweep: &mut Self, (labels, rows), sign| sweep.move_rows::<ENTROPY>(labels, sign * rows as i32);
        entries.scan(self, labels, shift, Self::offer::<ENTROPY>);
        self.best()
    }
}
