//! A card under search: its lines, with their points fitted.

use super::data::{Goal, REQUIRED};
use super::fit::Fit;
use crate::terms::{Rule, TermId};

/// How near a fit comes to its lowest cost. A term's price is some thirty times as much.
const TOLERANCE: f64 = 0.1;

/// The opposite of a single term counts as that term: as a line of its own it would only share the same points, to dodge
/// the ridge penalty.
pub fn are_same(one: &[TermId], other: &[TermId]) -> bool {
    one == other || matches!((one, other), ([a], [b]) if a.test() == b.test())
}

#[derive(Clone)]
pub struct Draft<'a> {
    pub goal: Goal<'a>,
    pub lines: Vec<Rule>,
    pub fit: Fit<'a>,
}

impl<'a> Draft<'a> {
    pub fn new(goal: Goal<'a>, lines: &[Rule]) -> Self {
        let columns = lines.iter().map(|line| goal.data.column(line));
        let fit = Fit::new(goal.targets, columns, goal.ridge(), goal.data.vectors);
        let mut draft = Self { goal, lines: lines.to_vec(), fit };
        draft.settle();
        draft
    }

    /// The logarithm of the likelihood, less the penalty on the points and the price of the lines.
    pub fn quality(&self) -> f64 {
        let lacking = self.goal.data.lacking(self.lines.iter()).count() as f64;
        -self.fit.cost - self.lines.iter().map(|line| self.goal.price(line)).sum::<f64>() - REQUIRED * lacking
    }

    pub fn terms(&self) -> usize {
        self.lines.iter().map(Vec::len).sum()
    }

    pub fn has(&self, line: &[TermId]) -> bool {
        self.lines.iter().any(|own| are_same(own, line))
    }

    /// Fits the points, and drops each line whose points would make the card go the wrong way.
    fn settle(&mut self) {
        let (constraints, terms) = (&self.goal.data.constraints, &self.goal.data.table.terms);
        self.fit.settle(TOLERANCE);
        while !constraints.signs.is_empty()
            && let Some(line) = self.fit.most_wrong(self.lines.iter().map(|own| constraints.of_line(terms, own)))
        {
            self.lines.remove(line);
            self.fit.remove(line);
            self.fit.settle(TOLERANCE);
        }
    }

    pub fn add(&mut self, line: Rule) {
        self.fit.push(self.goal.data.column(&line));
        self.lines.push(line);
        self.settle();
    }

    pub fn remove(&mut self, line: usize) -> Rule {
        self.fit.remove(line);
        let removed = self.lines.remove(line);
        self.settle();
        removed
    }

    /// For each line, about how much the quality would fall without it.
    pub fn worths(&self) -> impl Iterator<Item = f64> {
        let lacking = |without: usize| {
            let others = self.lines.iter().enumerate().filter(move |own| own.0 != without).map(|own| own.1);
            self.goal.data.lacking(others).count() as f64
        };
        let now = lacking(usize::MAX);
        let worth = move |(at, line): (usize, &Rule)| {
            self.fit.worth(at) - self.goal.price(line) + REQUIRED * (lacking(at) - now)
        };
        self.lines.iter().enumerate().map(worth)
    }
}
