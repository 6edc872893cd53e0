//! Cuts a number into intervals, on some rows: as C4.5 does, by the MDL principle, or by Laplace's estimate for a class.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Flat, MISSING, ROW, Term, Weight, in_rows};

/// C4.5 asks more of each side of a cut where rows are many, but never more than this many rows.
const ENOUGH_ROWS: Weight = 25;

/// A way to cut by entropy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Cutting {
    /// Again and again, for as long as a cut pays for its description (Fayyad and Irani, 1993). The first is always made.
    Mdl,
    /// Once, between any two values.
    C45,
    /// Once, but not between two values whose rows all have the same class.
    Boundary,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub term: Term,
    pub weight: Weight,
    /// Of its rows of the class that was asked about.
    pub hits: Weight,
    /// Its rows times their entropy.
    pub bits: f64,
}

impl Interval {
    pub fn entropy(&self) -> f64 {
        self.bits / in_rows(self.weight)
    }

    pub fn precision(&self) -> f64 {
        self.hits as f64 / self.weight as f64
    }
}

/// Some rows of one value and one class.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    code: u32,
    class: u32,
    weight: Weight,
    /// Whether a cut may follow it.
    ends: bool,
}

/// Of a stretch of entries.
#[derive(Clone, Copy)]
struct Summary {
    weight: Weight,
    hits: Weight,
    bits: f64,
    classes: f64,
}

/// Holds the rows of one number in order, and the room to work in.
pub struct Cutter<'a> {
    flat: &'a Flat,
    min_rows: Weight,
    attribute: u32,
    entries: Vec<Entry>,
    /// The least weight on either side of a cut.
    least: Weight,
    /// The class that `hits` count.
    target: u32,
    intervals: Vec<Interval>,
    /// How many places the first cut was chosen from.
    pub tries: u32,
    sorted: Vec<(u32, u32)>,
    marks: Vec<u64>,
    /// For each class: its weight; and in a sweep, that below the cut with the `n ln n` of both sides.
    totals: Vec<Weight>,
    swept: Vec<(Weight, i64)>,
}

impl<'a> Cutter<'a> {
    pub fn new(flat: &'a Flat, min_rows: u32) -> Self {
        let (entries, intervals, sorted, marks, swept) = Default::default();
        let (min_rows, totals) = (Weight::from(min_rows) * ROW, vec![0; flat.classes.max(2)]);
        Self {
            flat,
            min_rows,
            attribute: 0,
            entries,
            least: 0,
            target: 0,
            intervals,
            tries: 0,
            sorted,
            marks,
            totals,
            swept,
        }
    }

    /// Takes in those of the rows whose value is known.
    pub fn load(&mut self, attribute: u32, rows: &[u32], weight: impl Fn(u32) -> Weight) {
        let (Flat { columns, class_of, classes, .. }, levels) = (self.flat, self.flat.columns.levels(attribute));
        self.entries.clear();
        if levels as usize * classes <= rows.len() {
            // With few values, a table of weights is shorter than the rows. Its last line takes the missing ones.
            let (codes, table) = (columns.codes(attribute), &mut self.marks);
            table.clear();
            table.resize((levels as usize + 1) * classes, 0);
            for &row in rows {
                let line = codes[row as usize].min(levels) as usize;
                table[line * classes + class_of[row as usize] as usize] += weight(row);
            }
            for (code, line) in (0..levels).zip(table.chunks_exact(*classes)) {
                let present = (0..).zip(line).filter(|(_, weight)| **weight > 0);
                self.entries.extend(present.map(|(class, &weight)| Entry { code, class, weight, ends: false }));
            }
        } else {
            columns.0[attribute as usize].sort(rows, &mut self.marks, &mut self.sorted);
            let known = &self.sorted[..self.sorted.partition_point(|&(code, _)| code != MISSING)];
            let entry = |&(code, row): &(u32, u32)| Entry {
                code,
                class: class_of[row as usize],
                weight: weight(row),
                ends: false,
            };
            self.entries.extend(known.iter().map(entry));
        }
        let known: Weight = self.entries.iter().map(|entry| entry.weight).sum();
        self.least = known.div_ceil(10 * *classes as Weight).min(ENOUGH_ROWS * ROW).max(self.min_rows);
        (self.attribute, self.target) = (attribute, 0);
    }

    /// From here on there are two classes: this one, and all others.
    pub fn against_the_rest(&mut self, class: u32) {
        self.entries.iter_mut().for_each(|entry| entry.class = u32::from(entry.class != class));
    }

    /// Marks where a cut may fall: after each value, or only at a boundary between classes.
    fn mark(&mut self, boundaries_only: bool) {
        // Each pass notes whether the class has changed since the value began, from one side.
        let (entries, mut has_changed) = (&mut self.entries[..], false);
        for at in 1..entries.len() {
            let is_new = entries[at - 1].code != entries[at].code;
            has_changed |= entries[at - 1].class != entries[at].class;
            entries[at - 1].ends = is_new & (has_changed | !boundaries_only);
            has_changed &= !is_new;
        }
        has_changed = false;
        for at in (1..entries.len()).rev() {
            let is_new = entries[at - 1].code != entries[at].code;
            has_changed |= entries[at - 1].class != entries[at].class;
            entries[at - 1].ends |= is_new & has_changed;
            has_changed &= !is_new;
        }
    }

    /// Leaves each class's weight in `totals`.
    fn summarise(&mut self, span: Range<usize>) -> Summary {
        self.totals.fill(0);
        self.entries[span].iter().for_each(|entry| self.totals[entry.class as usize] += entry.weight);
        let present = || self.totals.iter().copied().filter(|&weight| weight > 0);
        let (weight, bits, classes) = (present().sum(), self.flat.bits(present()), present().count() as f64);
        Summary { weight, hits: self.totals[self.target as usize], bits, classes }
    }

    /// The first entry above the cut with the best information gain, and how many cuts were tried. `totals` has the
    /// span's weights.
    fn best_cut(&mut self, span: Range<usize>, all: Weight) -> (Option<usize>, u32) {
        let flat = self.flat;
        self.swept.clear();
        self.swept.extend(self.totals.iter().map(|&weight| (0, flat.n_log_n(weight))));
        let mut sum: i64 = self.swept.iter().map(|class| class.1).sum();
        // Equal entropies may differ by this much in fixed point. A tie goes to the lower cut.
        let rounding = 2 * self.totals.len() as i64 + 4;
        let (mut to_beat, mut best, mut below, mut tries) = (flat.n_log_n(all) - sum - rounding, None, 0, 0);
        for (entry, above) in self.entries[span.clone()].iter().zip(span.start + 1..) {
            let (own, logs) = &mut self.swept[entry.class as usize];
            (*own, below) = (*own + entry.weight, below + entry.weight);
            let new = flat.n_log_n(*own) + flat.n_log_n(self.totals[entry.class as usize] - *own);
            sum += new - std::mem::replace(logs, new);
            let is_allowed = entry.ends & (below >= self.least) & (all - below >= self.least);
            let impurity = flat.n_log_n(below) + flat.n_log_n(all - below) - sum;
            tries += u32::from(is_allowed);
            if is_allowed & (impurity < to_beat) {
                (to_beat, best) = (impurity - rounding, Some(above));
            }
        }
        (best, tries)
    }

    fn interval(&self, span: Range<usize>, Summary { weight, hits, bits, .. }: Summary) -> Interval {
        let (attribute, entries) = (self.attribute, &self.entries);
        let cut = |above: usize| self.flat.cuts.halfway(attribute, entries[above - 1].code, entries[above].code);
        let low = if span.start == 0 { 0 } else { cut(span.start) + 1 };
        let high = if span.end == entries.len() { MISSING - 1 } else { cut(span.end) };
        Interval { term: Term { attribute, low, high }, weight, hits, bits }
    }

    /// The intervals in ascending order, or none if no cut gains anything.
    pub fn cut(&mut self, cutting: Cutting) -> &[Interval] {
        self.mark(cutting != Cutting::C45);
        self.intervals.clear();
        let (whole, mut pending) = (0..self.entries.len(), Vec::new());
        let mut next = Some(whole.clone());
        while let Some(span) = next.take().or_else(|| pending.pop()) {
            let (all, is_first) = (self.summarise(span.clone()), span == whole);
            let goes_on = (is_first || cutting == Cutting::Mdl) && all.classes > 1.0 && all.weight >= 2 * self.least;
            let (cut, tries) = if goes_on { self.best_cut(span.clone(), all.weight) } else { (None, 0) };
            let sides = cut.map(|cut| [span.start..cut, cut..span.end]);
            match sides.filter(|sides| is_first || pays(all, sides.clone().map(|side| self.summarise(side)))) {
                Some([below, above]) => {
                    next = Some(below);
                    pending.push(above);
                }
                None if is_first => {}
                None => self.intervals.push(self.interval(span, all)),
            }
            if is_first {
                self.tries = tries;
            }
        }
        &self.intervals
    }

    /// Of all sides of all boundaries, the one where Laplace's estimate of a class's share is highest.
    pub fn best_for(&mut self, class: u32) -> Option<Interval> {
        self.mark(true);
        self.target = class;
        let (all, classes) = (self.summarise(0..self.entries.len()), self.flat.classes as f64);
        let laplace = |hits, weight| if hits == 0 { 0.0 } else { (in_rows(hits) + 1.0) / (in_rows(weight) + classes) };
        let (mut hits, mut below, mut highest, mut best) = (0, 0, 0.0, None);
        for (entry, above) in self.entries.iter().zip(1..) {
            (hits, below) = (hits + entry.weight * Weight::from(entry.class == class), below + entry.weight);
            let (lower, upper) = (laplace(hits, below), laplace(all.hits - hits, all.weight - below));
            let is_allowed = entry.ends & (below >= self.least) & (all.weight - below >= self.least);
            // Of equal estimates the wider interval wins, and only the lower one grows.
            if is_allowed & ((upper > highest) | (lower >= highest) & (lower > 0.0)) {
                let is_upper = (upper, all.hits - hits, all.weight - below) > (lower, hits, below);
                (highest, best) = (lower.max(upper), Some(if is_upper { above..self.entries.len() } else { 0..above }));
            }
        }
        let summary = self.summarise(best.clone()?);
        Some(self.interval(best?, summary))
    }
}

/// Fayyad and Irani's test: whether a cut saves more bits than it takes to describe.
fn pays(all: Summary, sides: [Summary; 2]) -> bool {
    let table = |part: Summary| part.classes * part.bits / in_rows(part.weight);
    // log2(3^k - 2), in a form that does not overflow.
    let classes = all.classes * libm::log2(3.0) + libm::log2(1.0 - 2.0 / libm::pow(3.0, all.classes));
    let cost = libm::log2(in_rows(all.weight) - 1.0) + classes - (table(all) - table(sides[0]) - table(sides[1]));
    all.bits - sides[0].bits - sides[1].bits > cost
}
