//! Cuts a number into intervals: as C4.5 does, by the MDL principle, or by Laplace's estimate for a class.

use std::ops::Range;

use eciton_data::bins::MISSING;
use eciton_learn::Term;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::flat::{Flat, ROW, Weight, Weights, in_rows};

/// C4.5 asks more of each side of a cut where rows are many, but never more than this many rows.
const ENOUGH_ROWS: Weight = 25;

/// A way to cut by entropy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Cutting {
    /// Once, and then for as long as a cut pays for its description (Fayyad and Irani, 1993).
    Mdl,
    /// Once, between any two values.
    C45,
    /// Once, but not between two values whose rows all have the same class.
    Boundary,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Interval {
    pub term: Term,
    /// If it was cut for one class, that comes first and all others second.
    pub classes: Weights,
}

impl Interval {
    pub fn rows(&self) -> f64 {
        in_rows(self.classes.iter().sum())
    }

    /// The entropy of its classes, in bits.
    pub fn entropy(&self, flat: &Flat) -> f64 {
        flat.bits(self.classes.iter().copied()) / self.rows()
    }

    /// The share of the class that it was cut for.
    pub fn precision(&self) -> f64 {
        in_rows(self.classes[0]) / self.rows()
    }
}

/// Some rows of one value and one class.
#[derive(Clone, Copy, Debug)]
struct Entry {
    code: u32,
    class: u32,
    weight: Weight,
}

/// A stretch of entries, and the weight of each class in it.
#[derive(Clone, Debug)]
struct Span {
    places: Range<usize>,
    classes: Weights,
}

/// Holds the rows of one number in order, and the room to work in.
pub struct Cutter<'a> {
    flat: &'a Flat,
    min_rows: Weight,
    attribute: u32,
    entries: Vec<Entry>,
    intervals: Vec<Interval>,
    /// The stretches that are yet to be cut or kept, the lowest last.
    pending: Vec<Span>,
    sorted: Vec<(u32, u32)>,
    marks: Vec<u64>,
    /// For each class in a sweep: its weight below the cut and above it, and the sum of their `n ln n`.
    swept: Vec<(Weight, Weight, i64)>,
}

impl<'a> Cutter<'a> {
    pub fn new(flat: &'a Flat, min_rows: u32) -> Self {
        let (entries, intervals, pending, sorted, marks, swept) = Default::default();
        let min_rows = Weight::from(min_rows) * ROW;
        Self { flat, min_rows, attribute: 0, entries, intervals, pending, sorted, marks, swept }
    }

    /// Takes in those of the rows whose value is known.
    pub fn load(&mut self, attribute: u32, rows: &[u32], weight: impl Fn(u32) -> Weight) {
        let (Flat { columns, class_of, classes, .. }, levels) = (self.flat, self.flat.columns.levels(attribute));
        self.attribute = attribute;
        self.entries.clear();
        if levels as usize * classes <= rows.len() {
            // With few values, a table of weights is shorter than the rows. Its last line takes the missing ones.
            self.marks.clear();
            self.marks.resize((levels as usize + 1) * classes, 0);
            let (codes, table) = (columns.codes(attribute), &mut self.marks[..]);
            for &row in rows {
                let line = codes[row as usize].min(levels) as usize;
                table[line * classes + class_of[row as usize] as usize] += weight(row);
            }
            for (code, line) in (0..levels).zip(table.chunks_exact(*classes)) {
                let present = (0..).zip(line).filter(|(_, weight)| **weight > 0);
                self.entries.extend(present.map(|(class, &weight)| Entry { code, class, weight }));
            }
        } else {
            columns.0[attribute as usize].sort(rows, &mut self.marks, &mut self.sorted);
            let known = &self.sorted[..self.sorted.partition_point(|&(code, _)| code != MISSING)];
            let entry = |&(code, row): &(u32, u32)| Entry { code, class: class_of[row as usize], weight: weight(row) };
            self.entries.extend(known.iter().map(entry));
        }
    }

    /// From here on there are two classes: this one, which becomes the first, and all others.
    pub fn against_the_rest(&mut self, class: u32) {
        self.entries.iter_mut().for_each(|entry| entry.class = u32::from(entry.class != class));
    }

    /// The least weight on either side of a cut, given that of all entries.
    fn least(&self, all: Weight) -> Weight {
        all.div_ceil(10 * self.flat.classes as Weight).min(ENOUGH_ROWS * ROW).max(self.min_rows)
    }

    /// Whether a cut may fall just before an entry. It is no boundary if both values have only one class, the same.
    fn may_cut(&self, place: usize, cutting: Cutting) -> bool {
        let (below, above) = self.entries.split_at(place);
        let (last, next) = (below[place - 1], above[0]);
        let lower = below.iter().rev().take_while(|entry| entry.code == last.code);
        let mut both = lower.chain(above.iter().take_while(|entry| entry.code == next.code));
        last.code != next.code && (cutting == Cutting::C45 || both.any(|entry| entry.class != last.class))
    }

    fn span(&self, places: Range<usize>) -> Span {
        let mut classes = self.flat.no_weights();
        let weights = &mut classes[..];
        self.entries[places.clone()].iter().for_each(|entry| weights[entry.class as usize] += entry.weight);
        Span { places, classes }
    }

    /// Below and above a place. Only the shorter is counted.
    fn sides(&self, Span { places, classes }: &Span, cut: usize) -> [Span; 2] {
        let (below, above) = (places.start..cut, cut..places.end);
        let rest = |places, part: &Span| {
            let mut classes = Weights::from_slice(classes);
            classes.iter_mut().zip(&part.classes).for_each(|(all, own)| *all -= own);
            Span { places, classes }
        };
        if below.len() < above.len() {
            let below = self.span(below);
            let above = rest(above, &below);
            [below, above]
        } else {
            let above = self.span(above);
            [rest(below, &above), above]
        }
    }

    /// The places that leave enough weight on both sides.
    fn roomy(&self, places: &Range<usize>, least: Weight) -> Range<usize> {
        let too_light = |sum: &mut Weight, entry: &Entry| {
            *sum += entry.weight;
            (*sum < least).then_some(())
        };
        let entries = self.entries[places.clone()].iter();
        places.start + 1 + entries.clone().scan(0, too_light).count()
            ..places.end - entries.rev().scan(0, too_light).count()
    }

    /// How many places the first cut is chosen from.
    pub fn tries(&self, cutting: Cutting) -> usize {
        let least = self.least(self.entries.iter().map(|entry| entry.weight).sum());
        self.roomy(&(0..self.entries.len()), least).filter(|&place| self.may_cut(place, cutting)).count()
    }

    /// The first entry above the cut with the best information gain.
    #[inline(never)]
    fn best_cut(&mut self, span: &Span, least: Weight, by: Cutting, n_log_n: impl Fn(Weight) -> i64) -> Option<usize> {
        let (roomy, mut swept) = (self.roomy(&span.places, least), std::mem::take(&mut self.swept));
        swept.clear();
        swept.extend(span.classes.iter().map(|&weight| (0, weight, n_log_n(weight))));
        let (mut below, mut above) = (0, span.classes.iter().sum::<Weight>());
        let mut sum: i64 = swept.iter().map(|class| class.2).sum();
        // Equal entropies may differ by this much in fixed point. A tie goes to the lower cut.
        let rounding = 2 * swept.len() as i64 + 4;
        let (mut to_beat, mut best) = (n_log_n(above) - sum - rounding, None);
        let entries = self.entries.get(span.places.start..roomy.end.saturating_sub(1)).unwrap_or_default();
        for (&Entry { class, weight, .. }, place) in entries.iter().zip(span.places.start + 1..) {
            let own = &mut swept[class as usize];
            let new = n_log_n(own.0 + weight) + n_log_n(own.1 - weight);
            (sum, below, above) = (sum + new - own.2, below + weight, above - weight);
            *own = (own.0 + weight, own.1 - weight, new);
            let impurity = n_log_n(below) + n_log_n(above) - sum;
            if impurity < to_beat && place >= roomy.start && self.may_cut(place, by) {
                (to_beat, best) = (impurity - rounding, Some(place));
            }
        }
        self.swept = swept;
        best
    }

    fn term(&self, places: &Range<usize>) -> Term {
        let (attribute, entries) = (self.attribute, &self.entries);
        let cut =
            |above: usize| self.flat.bins[attribute as usize].halfway(entries[above - 1].code, entries[above].code);
        let low = if places.start == 0 { 0 } else { cut(places.start) + 1 };
        Term { attribute, low, high: if places.end == entries.len() { MISSING - 1 } else { cut(places.end) } }
    }

    /// The intervals in ascending order, or none if no cut gains anything.
    pub fn cut(&mut self, cutting: Cutting) -> &[Interval] {
        let (flat, whole) = (self.flat, self.span(0..self.entries.len()));
        let least = self.least(whole.classes.iter().sum());
        let are_whole_rows = self.entries.iter().fold(0, |bits, entry| bits | entry.weight).is_multiple_of(ROW);
        self.pending.push(whole);
        self.intervals.clear();
        while let Some(span) = self.pending.pop() {
            let (weight, is_first) = (span.classes.iter().sum::<Weight>(), span.places.len() == self.entries.len());
            let is_mixed = !span.classes.contains(&weight);
            let cut = match (is_first || cutting == Cutting::Mdl) && is_mixed && weight >= 2 * least {
                false => None,
                // This loop takes most of the time, and is quicker if it need not look out for fractions.
                true if are_whole_rows => {
                    self.best_cut(&span, least, cutting, |weight| flat.criterion.logs[(weight / ROW) as usize])
                }
                true => self.best_cut(&span, least, cutting, |weight| flat.n_log_n(weight)),
            };
            match cut.map(|cut| self.sides(&span, cut)) {
                Some([low, high]) if is_first || pays(flat, [&span, &low, &high]) => self.pending.extend([high, low]),
                _ if is_first => {}
                _ => self.intervals.push(Interval { term: self.term(&span.places), classes: span.classes }),
            }
        }
        &self.intervals
    }

    /// The intervals of the last [`Self::cut`].
    pub fn intervals(&self) -> &[Interval] {
        &self.intervals
    }

    /// The side of a boundary where Laplace's estimate of a class's share is highest. All rows must be whole.
    pub fn best_for(&self, class: u32) -> Option<Interval> {
        // Each side is its rows of the class, and all its rows.
        let rows = |entry: &Entry| (entry.weight / ROW * u64::from(entry.class == class), entry.weight / ROW);
        let all = self.entries.iter().map(rows).fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
        let (roomy, classes) =
            (self.roomy(&(0..self.entries.len()), self.least(all.1 * ROW)), self.flat.classes as u64);
        let estimate = |(hits, rows): (u64, u64)| (hits + u64::from(hits > 0), rows + classes);
        let order = |one: (u64, u64), other: (u64, u64)| (one.0 * other.1).cmp(&(other.0 * one.1));
        let (mut below, mut highest, mut best) = ((0, 0), (0, 1), None);
        for (own, place) in self.entries.iter().map(rows).zip(1..roomy.end) {
            below = (below.0 + own.0, below.1 + own.1);
            let above = (all.0 - below.0, all.1 - below.1);
            let (lower, upper) = (estimate(below), estimate(above));
            // Of equal estimates the wider interval wins, and only the lower one grows.
            let is_better = order(upper, highest).is_gt() || order(lower, highest).is_ge() && below.0 > 0;
            if is_better && place >= roomy.start && self.may_cut(place, Cutting::Boundary) {
                let is_upper = order(upper, lower).then(above.cmp(&below)).is_gt();
                let (places, side) = if is_upper { (place..self.entries.len(), above) } else { (0..place, below) };
                (highest, best) = (estimate(side), Some((places, side)));
            }
        }
        let (places, (hits, rows)) = best?;
        Some(Interval { term: self.term(&places), classes: Weights::from_slice(&[hits * ROW, (rows - hits) * ROW]) })
    }
}

/// Fayyad and Irani's test: whether a cut saves more bits than it takes to describe. The spans are the whole, and its
/// two sides.
fn pays(flat: &Flat, spans: [&Span; 3]) -> bool {
    let spans = spans.map(|span| &span.classes[..]);
    let rows = spans.map(|classes| in_rows(classes.iter().sum()));
    let bits = spans.map(|classes| flat.bits(classes.iter().copied()));
    let present = spans.map(|classes| classes.iter().filter(|&&weight| weight > 0).count());
    let table = |span: usize| present[span] as f64 * bits[span] / rows[span];
    // log2(3^k - 2). With many classes the 2 no longer matters.
    let classes = match 3u64.checked_pow(present[0] as u32) {
        Some(power) => libm::log2((power - 2) as f64),
        None => present[0] as f64 * libm::log2(3.0),
    };
    bits[0] - bits[1] - bits[2] > libm::log2(rows[0] - 1.0) + classes - (table(0) - table(1) - table(2))
}

#[cfg(test)]
mod tests;
