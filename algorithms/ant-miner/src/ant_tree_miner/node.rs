//! The nodes of a tree that is being built, and how a test parts their rows.

use eciton_data::bins::MISSING;
use eciton_learn::Term;
use eciton_stats::most_likely;
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use super::settings::TreePruner;
use crate::flat::{Flat, ROW, Weight, Weights, in_rows};

/// A row, or a part of one.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub row: u32,
    /// At most [`ROW`].
    pub weight: u32,
}

pub fn all_rows(flat: &Flat) -> Vec<Part> {
    (0..flat.rows()).map(|row| Part { row, weight: ROW as u32 }).collect()
}

pub fn total(parts: &[Part]) -> Weight {
    parts.iter().map(|part| Weight::from(part.weight)).sum()
}

/// The weight of each class.
pub fn weigh(flat: &Flat, parts: &[Part]) -> Weights {
    let mut classes = flat.no_weights();
    let weights = &mut classes[..];
    parts.iter().for_each(|part| weights[flat.class_of[part.row as usize] as usize] += Weight::from(part.weight));
    classes
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub attribute: u32,
    pub branches: u32,
    /// For a number, the last code of each branch but the last. Without any, each code has a branch.
    pub cuts: SmallVec<[u32; 4]>,
}

/// Rows by the branch that they take.
pub struct Parted {
    parts: Vec<Part>,
    /// Where each branch's parts begin and end.
    spans: SmallVec<[(usize, usize); 8]>,
}

impl Parted {
    /// How many parts it has memory for.
    pub fn room(&self) -> usize {
        self.parts.capacity()
    }

    pub fn branch(&self, branch: u32) -> &[Part] {
        let (start, end) = self.spans[branch as usize];
        &self.parts[start..end]
    }

    pub fn branches(&self) -> impl Iterator<Item = &[Part]> {
        self.spans.iter().map(|&(start, end)| &self.parts[start..end])
    }

    /// The parts of all branches but one.
    pub fn others(&self, branch: usize) -> Vec<Part> {
        let mut others = Vec::with_capacity(self.parts.len() - self.branch(branch as u32).len());
        self.branches().enumerate().filter(|own| own.0 != branch).for_each(|own| others.extend_from_slice(own.1));
        others
    }
}

impl Test {
    pub fn term(&self, branch: u32) -> Term {
        if self.cuts.is_empty() {
            return Term::equal(self.attribute, branch);
        }
        let low = branch.checked_sub(1).map_or(0, |before| self.cuts[before as usize] + 1);
        Term { attribute: self.attribute, low, high: self.cuts.get(branch as usize).copied().unwrap_or(MISSING - 1) }
    }

    /// A row that lacks the value is shared among the branches, in proportion to the other rows.
    pub fn part(&self, flat: &Flat, parts: &[Part]) -> Parted {
        let (codes, branches) = (flat.columns.codes(self.attribute), self.branches as usize);
        let code = |part: &Part| codes[part.row as usize];
        match self.cuts[..] {
            _ if branches == 2 && !flat.has_missing[self.attribute as usize] => {
                let last = self.cuts.first().copied().unwrap_or(0);
                part_in_two(parts, |part| code(part) > last)
            }
            [] => part_by(parts, branches, |part| (code(part) as usize).min(branches)),
            _ => part_by(parts, branches, |part| {
                self.cuts.partition_point(|&cut| cut < code(part)) + usize::from(code(part) == MISSING)
            }),
        }
    }
}

/// The commonest case, in one pass: the first branch fills the room from its start, and the second from its end.
fn part_in_two(parts: &[Part], is_second: impl Fn(&Part) -> bool) -> Parted {
    let (mut sorted, mut first, mut second) = (parts.to_vec(), 0, parts.len());
    // Each part is written to both ends, as a branch would be mispredicted for every other one.
    for part in parts {
        (sorted[first], sorted[second - 1]) = (*part, *part);
        let is_second = usize::from(is_second(part));
        (first, second) = (first + 1 - is_second, second - is_second);
    }
    Parted { parts: sorted, spans: smallvec![(0, first), (first, parts.len())] }
}

/// `branch` gives `branches` for a missing value.
fn part_by(parts: &[Part], branches: usize, branch: impl Fn(&Part) -> usize) -> Parted {
    let mut all_spans: SmallVec<_> = smallvec![(0, 0); branches + 1];
    let spans: &mut [(usize, usize)] = &mut all_spans;
    parts.iter().for_each(|part| spans[branch(part)].1 += 1);
    // Each branch that has rows also gets room for those that lack the value.
    let (missing, mut start) = (spans[branches].1, 0);
    for (number, span) in spans.iter_mut().enumerate() {
        let room = span.1 + if span.1 > 0 && number < branches { missing } else { 0 };
        (*span, start) = ((start, start), start + room);
    }
    let mut sorted = vec![Part { row: 0, weight: 0 }; start];
    for part in parts {
        let end = &mut spans[branch(part)].1;
        sorted[*end] = *part;
        *end += 1;
    }
    if missing > 0 {
        let (own, lacking) = sorted.split_at_mut(start - missing);
        let known = total(parts) - total(lacking);
        for (start, end) in spans[..branches].iter_mut().filter(|span| span.0 < span.1) {
            let share = total(&own[*start..*end]) as f64 / known as f64;
            let shared =
                lacking.iter().map(|part| Part { weight: (f64::from(part.weight) * share + 0.5) as u32, ..*part });
            for part in shared.filter(|part| part.weight > 0) {
                own[*end] = part;
                *end += 1;
            }
        }
    }
    all_spans.pop();
    Parted { parts: sorted, spans: all_spans }
}

pub struct Node {
    /// The weight of each class, that of all, and that of all but the commonest.
    pub classes: Weights,
    pub weight: Weight,
    pub wrong: Weight,
    /// The errors of its leaves, as the pruner estimates them.
    pub estimate: f64,
    /// `None` for a leaf.
    pub test: Option<Test>,
    pub children: Vec<Self>,
}

impl Node {
    #[inline(always)]
    pub fn leaf(classes: &[Weight], pruner: TreePruner) -> Self {
        let (weight, most) = classes.iter().fold((0, 0), |(all, most), &own| (all + own, own.max(most)));
        let (wrong, estimate) = (weight - most, pruner.errors(weight, weight - most));
        Self { classes: Weights::from_slice(classes), weight, wrong, estimate, test: None, children: Vec::new() }
    }

    /// The sum over its leaves, as some pruner would estimate it.
    pub fn errors(&self, by: TreePruner) -> f64 {
        match self.test {
            None => by.errors(self.weight, self.wrong),
            Some(_) => self.children.iter().map(|child| child.errors(by)).sum(),
        }
    }

    /// How many training rows it predicts wrongly.
    pub fn mistakes(&self, flat: &Flat) -> f64 {
        let mut votes = vec![0.0; flat.class_of.len() * flat.classes];
        self.vote(flat, &all_rows(flat), &mut votes);
        flat.mistakes(votes.chunks_exact(flat.classes).map(|votes| most_likely(votes) as u32))
    }

    fn vote(&self, flat: &Flat, parts: &[Part], votes: &mut [f64]) {
        if let Some(test) = &self.test {
            let parted = test.part(flat, parts);
            return self.children.iter().zip(parted.branches()).for_each(|(child, own)| child.vote(flat, own, votes));
        }
        let all = in_rows(self.weight);
        for part in parts {
            let own = votes[part.row as usize * flat.classes..].iter_mut().zip(&self.classes);
            own.for_each(|(vote, &class)| *vote += f64::from(part.weight) * in_rows(class) / all);
        }
    }
}
