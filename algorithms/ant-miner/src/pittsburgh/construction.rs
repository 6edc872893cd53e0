//! An ant's walk on the graph, term by term, whatever its rules predict.

use eciton_colony::Stream;
use eciton_colony::formula::Formula;
use eciton_learn::{Term, stop_if_cancelled};

use super::graph::{Terms, remove};
use super::solution::{Step, Walk};
use crate::max_min::Colony;
use crate::pheromone::{Pheromone, raised, scale_to_one};
use crate::quality::OfRule;

/// After so many useless terms in a row, it is quicker to count all nominal terms than to try them one by one.
const MISSES: u32 = 2;

/// What an ant must know of the rows that its rule covers so far. A merit is a heuristic from 0 to 1.
pub trait Scout {
    /// Whether a further term could make them purer.
    fn are_mixed(&self, rows: &[u32]) -> bool;

    /// Whether a rule may cover these and no others.
    fn may_cover(&self, _rows: &[u32]) -> bool {
        true
    }

    /// Closes the nominal vertices that the rule cannot take, and fills in the merits of the others, if they are wanted.
    /// `is_empty` says that the rule has no term yet.
    fn survey(&mut self, rows: &[u32], is_empty: bool, is_open: &mut [bool], merits: Option<&mut [f64]>);

    /// The best term of a number, and its merit.
    fn cut(&mut self, attribute: u32, rows: &[u32]) -> Option<(Term, f64)>;

    /// A formula's value for a rule of so many terms.
    fn by_formula(&mut self, formula: &Formula<OfRule>, terms: usize, rows: &[u32]) -> f64;
}

/// One ant, and the rows that its rules have left so far.
pub struct Walker<'a, S> {
    terms: &'a Terms,
    pub colony: &'a Colony,
    min_rows: usize,
    formula: Option<&'a Formula<OfRule>>,
    pub scout: S,
    pub random: &'a mut Stream,
    /// The rows left, and then those that each prefix of the rule covers. Any further ones are only kept as room.
    pub prefixes: Vec<Vec<u32>>,
    walk: Walk,
    /// For each vertex, from 0 to 1. It is 0 for one that the rule can no longer use, and 1 for a number not yet cut.
    heuristic: Vec<f64>,
    is_open: Vec<bool>,
    /// For each number, once it has been cut on the rows that the heuristic is of: the term, if there is one.
    cuts: Vec<Option<Option<Term>>>,
    weights: Vec<f64>,
}

impl<'a, S: Scout> Walker<'a, S> {
    /// The `formula` takes the place of the scout's merits.
    pub fn new(
        terms: &'a Terms,
        colony: &'a Colony,
        min_rows: u32,
        formula: Option<&'a Formula<OfRule>>,
        scout: S,
        random: &'a mut Stream,
    ) -> Self {
        let vertices = terms.vertices.len();
        Self {
            terms,
            colony,
            min_rows: min_rows as usize,
            formula,
            scout,
            random,
            prefixes: vec![terms.all_rows()],
            walk: Walk::new(),
            heuristic: vec![0.0; vertices],
            is_open: vec![true; vertices],
            cuts: vec![None; vertices],
            weights: vec![0.0; vertices],
        }
    }

    pub fn left(&self) -> &[u32] {
        &self.prefixes[0]
    }

    /// Takes some of the rows left away.
    pub fn remove(&mut self, rows: &[u32]) {
        remove(&mut self.prefixes[0], rows);
    }

    /// The terms of a rule before its pruning. `None` if no term can be used.
    pub fn walk(&mut self, pheromone: Option<&Pheromone>) -> Option<Walk> {
        stop_if_cancelled();
        self.is_open.fill(true);
        while self.can_grow() && self.add_term(pheromone) {}
        Some(std::mem::take(&mut self.walk)).filter(|walk| !walk.is_empty())
    }

    fn can_grow(&self) -> bool {
        let rows = &self.prefixes[self.walk.len()];
        rows.len() > self.min_rows && self.scout.are_mixed(rows)
    }

    fn set_heuristic(&mut self) {
        let length = self.walk.len();
        self.heuristic.fill(1.0);
        self.cuts.fill(None);
        self.scout.survey(&self.prefixes[length], length == 0, &mut self.is_open, Some(&mut self.heuristic));
        if let Some(formula) = self.formula {
            self.use_formula(formula);
        }
        self.heuristic.iter_mut().for_each(|merit| *merit = raised(*merit, self.colony.beta));
    }

    /// A formula has no known highest value, so every number is cut at once.
    fn use_formula(&mut self, formula: &Formula<OfRule>) {
        let (terms, length) = (self.terms, self.walk.len());
        let rows = &self.prefixes[length];
        self.heuristic.fill(0.0);
        for (place, vertex) in terms.vertices.iter().enumerate().filter(|own| self.is_open[own.0]) {
            self.cuts[place] = Some(vertex.term.or_else(|| Some(self.scout.cut(vertex.attribute, rows)?.0)));
            if let Some(Some(term)) = self.cuts[place] {
                let covered = terms.covered([term].into_iter(), rows);
                self.heuristic[place] = self.scout.by_formula(formula, length + 1, &covered);
            }
        }
        scale_to_one(self.heuristic.iter_mut());
    }

    /// Draws an open vertex by pheromone times heuristic. The heuristic is of the rows of the prefix `basis`.
    ///
    /// Cutting every number for its heuristic would be slow. So a number is drawn as if its heuristic were 1,
    /// is cut only then, and is kept with the probability of its true heuristic. The chances come out the same.
    fn draw(&mut self, pheromone: Option<&Pheromone>, basis: usize) -> Option<usize> {
        loop {
            let open =
                self.heuristic.iter().zip(&self.is_open).map(|(&merit, &is_open)| if is_open { merit } else { 0.0 });
            self.weights.iter_mut().zip(open).for_each(|(weight, merit)| *weight = merit);
            let last = self.walk.last().map(|step| step.vertex);
            pheromone.into_iter().for_each(|pheromone| pheromone.weigh(last, self.colony.alpha, &mut self.weights));
            let drawn = self.random.roulette(&self.weights);
            let vertex = self.terms.vertices.get(drawn).filter(|_| self.weights[drawn] > 0.0)?;
            if vertex.term.is_some() || self.cuts[drawn].is_some() || self.colony.beta == 0.0 {
                return Some(drawn);
            }
            let cut = self.scout.cut(vertex.attribute, &self.prefixes[basis]);
            self.cuts[drawn] = Some(cut.map(|own| own.0));
            self.heuristic[drawn] = cut.map_or(0.0, |own| raised(own.1, self.colony.beta));
            if self.random.unit() < self.heuristic[drawn] {
                return Some(drawn);
            }
        }
    }

    /// Adds a term that drops a row, and keeps enough rows that the rule may cover. `false` if there is none.
    fn add_term(&mut self, pheromone: Option<&Pheromone>) -> bool {
        let (terms, length) = (self.terms, self.walk.len());
        let basis = if self.colony.dynamic_heuristic { length } else { 0 };
        if basis == length {
            self.set_heuristic();
        }
        if self.prefixes[length].len() < 2 * self.min_rows {
            self.is_open.iter_mut().zip(&terms.vertices).for_each(|(is_open, own)| *is_open &= own.term.is_some());
        }
        self.prefixes.resize_with(self.prefixes.len().max(length + 2), Vec::new);
        let mut misses = 0;
        while let Some(drawn) = self.draw(pheromone, basis) {
            let vertex = &terms.vertices[drawn];
            let [rows, kept, ..] = &mut self.prefixes[length..] else { unreachable!("room was made") };
            let known = vertex.term.map(Some).or(self.cuts[drawn].filter(|_| basis == length));
            if let Some(term) = known.unwrap_or_else(|| Some(self.scout.cut(vertex.attribute, rows)?.0)) {
                terms.flat.columns.filter_into(term, rows, kept);
                if (self.min_rows..rows.len()).contains(&kept.len()) && self.scout.may_cover(kept) {
                    self.is_open[vertex.siblings.clone()].fill(false);
                    self.walk.push(Step::new(drawn, term));
                    return true;
                }
            }
            self.is_open[drawn] = false;
            misses += 1;
            if misses == MISSES {
                self.scout.survey(rows, length == 0, &mut self.is_open, None);
            }
        }
        false
    }
}
