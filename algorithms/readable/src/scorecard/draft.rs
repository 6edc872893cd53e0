//! A card under search: its lines, with their points fitted.

use super::data::CardData;
use super::fit::Fit;
use crate::terms::{Rule, TermId};

/// How near a fit comes to its lowest cost. A term's price is some thirty times as much.
const TOLERANCE: f64 = 0.1;

#[derive(Clone)]
pub struct Draft<'a> {
    pub data: &'a CardData,
    pub lines: Vec<Rule>,
    pub fit: Fit<'a>,
}

impl<'a> Draft<'a> {
    pub fn new(data: &'a CardData, lines: &[Rule]) -> Self {
        let columns = lines.iter().map(|line| data.column(line));
        let mut fit = Fit::new(&data.targets, columns, data.ridge, data.vectors);
        fit.settle(TOLERANCE);
        Self { data, lines: lines.to_vec(), fit }
    }

    /// The logarithm of the likelihood, less the penalty on the points and the price of the lines.
    pub fn quality(&self) -> f64 {
        -self.fit.cost - self.lines.iter().map(|line| self.data.price(line)).sum::<f64>()
    }

    pub fn terms(&self) -> usize {
        self.lines.iter().map(Vec::len).sum()
    }

    /// Whether the card has a line. The opposite of a single term counts as that term: as a line of its own it would only
    /// share the same points, to dodge the ridge penalty.
    pub fn has(&self, line: &[TermId]) -> bool {
        self.lines.iter().any(|own| own == line || matches!((&own[..], line), ([a], [b]) if a.test() == b.test()))
    }

    pub fn add(&mut self, line: Rule) {
        self.fit.push(self.data.column(&line));
        self.lines.push(line);
        self.fit.settle(TOLERANCE);
    }

    pub fn remove(&mut self, line: usize) -> Rule {
        self.fit.remove(line);
        self.fit.settle(TOLERANCE);
        self.lines.remove(line)
    }

    /// For each line, about how much the quality would fall without it.
    pub fn worths(&self) -> impl Iterator<Item = f64> {
        self.lines.iter().enumerate().map(|(at, line)| self.fit.worth(at) - self.data.price(line))
    }
}
