//! Ants build rules a term at a time, all in step, so that one question to the rows serves the whole colony.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use eciton_colony::{Ant, Stream};
use eciton_learn::{Invalid, Term};
use serde::{Deserialize, Serialize};

use super::consequent::{Consequent, Pruned};
use super::counter::{Child, Counter, Extension, Request, Side, Vertex};

use super::settings::{Heuristic, Roulette, RuleSettings};
use super::table::Scope;
use crate::pheromone::{Pheromone, raised};

/// An ant stops once this many terms in a row would have left it too few rows, or changed nothing.
const REFUSALS: u32 = 5;

/// A vertex that gives a term among the rows not yet covered.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Candidate {
    pub(super) vertex: Vertex,
    pub(super) term: Term,
    /// Its impurity or its `heuristic_formula` when it is surveyed, and its heuristic from then on.
    pub(super) value: f64,
}

/// Turns impurities into the heuristic: `(Vmax + Vmin - V) / (Vmax + Vmin)`, or with `classes`, Ant-Miner's `ln k - H`.
pub(super) fn set_heuristic(candidates: &mut [Candidate], classes: Option<usize>) {
    let values = || candidates.iter().map(|candidate| candidate.value);
    let span = values().fold(0.0, f64::max) + values().fold(f64::INFINITY, f64::min);
    let ceiling = classes.map_or(span, |classes| libm::log(classes as f64));
    // Above zero, so that no term is ruled out.
    candidates.iter_mut().for_each(|candidate| candidate.value = ((ceiling - candidate.value) / ceiling).max(1e-9));
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Draft {
    pub(super) terms: Vec<Term>,
    /// The candidates that the terms came from.
    pub(super) walk: Vec<u32>,
    pub(super) rows: u32,
    /// Its Klösgen measure, for its deposit.
    pub(super) klosgen: f64,
}

impl Draft {
    /// Checks a rule that came from a worker, on a graph with so many vertices.
    pub fn is_on(&self, vertices: usize) -> bool {
        let is_sound = self.terms.len() == self.walk.len() && self.terms.is_empty() == (self.rows == 0);
        is_sound && self.klosgen.is_finite() && self.walk.iter().all(|&vertex| (vertex as usize) < vertices)
    }
}

struct Walker<'a, S> {
    pheromone: &'a Pheromone,
    random: Stream,
    /// The heuristic, with zero for each candidate that is used up.
    open: Vec<f64>,
    rule: Draft,
    steps: Vec<Arc<Child<S>>>,
    refusals: u32,
}

pub(super) struct Construction<'a, S: Consequent> {
    pub settings: &'a RuleSettings,
    pub counter: &'a Counter<S>,
    pub scope: &'a Scope,
    pub candidates: &'a [Candidate],
    pub has_one_class: bool,
}

impl<S: Consequent> Construction<'_, S> {
    pub fn build<'a>(&self, ants: impl Iterator<Item = (&'a Pheromone, Stream)>) -> Result<Vec<Ant<Draft>>, Invalid> {
        let all = self.counter.all(self.scope)?;
        let open = Vec::from_iter(self.candidates.iter().map(|candidate| raised(candidate.value, self.settings.beta)));
        let walker = |(pheromone, random)| Walker {
            pheromone,
            random,
            open: open.clone(),
            rule: Draft::default(),
            steps: Vec::new(),
            refusals: 0,
        };
        let mut walkers: Vec<Walker<'_, S>> = ants.map(walker).collect();
        let (mut walking, mut overlaps) = (Vec::from_iter(&mut walkers), BTreeMap::new());
        let (mut weights, mut ranked) = (Vec::new(), Vec::new());
        while !walking.is_empty() {
            self.correlate(&walking, &mut overlaps)?;
            let mut picks = Vec::new();
            walking.retain_mut(|walker| {
                self.pick(walker, &overlaps, &mut weights, &mut ranked).map(|pick| picks.push(pick)).is_some()
            });
            let requests = walking.iter().zip(&picks).map(|(walker, &pick)| Request {
                path: &walker.rule.terms,
                counts: walker.steps.last().map_or(&*all, |step| &step.counts),
                vertex: self.candidates[pick].vertex,
            });
            let mut outcomes = self.counter.extend(self.scope, &requests.collect::<Vec<_>>())?.into_iter().zip(picks);
            walking.retain_mut(|walker| outcomes.next().is_some_and(|(child, pick)| self.advance(walker, pick, child)));
        }
        let prune = all.pruner(&self.counter.target, self.settings, self.has_one_class);
        let ant = |Walker { rule: Draft { mut terms, mut walk, .. }, steps, .. }: Walker<'_, S>| {
            let Pruned { length, quality, klosgen } = prune(&Vec::from_iter(steps.iter().map(|step| &step.counts)));
            terms.truncate(length);
            walk.truncate(length);
            let rows = steps[..length].last().map_or(0, |step| step.counts.rows());
            Ant { quality, solution: Draft { terms, walk, rows, klosgen } }
        };
        Ok(walkers.into_iter().map(ant).collect())
    }

    /// For the correlation heuristic: how many of the rows of each ant's last candidate each other one covers.
    fn correlate(&self, walking: &[&mut Walker<'_, S>], overlaps: &mut BTreeMap<u32, Vec<u32>>) -> Result<(), Invalid> {
        if self.settings.heuristic != Heuristic::Correlation {
            return Ok(());
        }
        let lasts = walking.iter().filter_map(|walker| walker.rule.walk.last().copied());
        let new = BTreeSet::from_iter(lasts.filter(|last| !overlaps.contains_key(last)));
        let firsts: Vec<Term> = new.iter().map(|&last| self.candidates[last as usize].term).collect();
        let terms: Vec<Term> = self.candidates.iter().map(|candidate| candidate.term).collect();
        overlaps.extend(new.into_iter().zip(self.counter.overlaps(self.scope, &firsts, &terms)?));
        Ok(())
    }

    /// Draws a candidate by pheromone times heuristic; `None` if none is left.
    fn pick(
        &self,
        walker: &mut Walker<'_, S>,
        overlaps: &BTreeMap<u32, Vec<u32>>,
        weights: &mut Vec<f64>,
        ranked: &mut Vec<usize>,
    ) -> Option<usize> {
        let last = walker.rule.walk.last().copied();
        weights.clone_from(&walker.open);
        walker.pheromone.weigh(last, self.settings.alpha, weights);
        for (weight, &rows) in weights.iter_mut().zip(last.and_then(|last| overlaps.get(&last)).into_iter().flatten()) {
            *weight *= raised(rows.into(), self.settings.beta);
        }
        if self.settings.roulette == Roulette::Orderly {
            keep_better_half(weights, ranked);
        }
        Some(walker.random.roulette(weights)).filter(|&pick| weights[pick] > 0.0)
    }

    /// Adds a term, if the pick gave one. Returns whether the ant goes on.
    fn advance(&self, walker: &mut Walker<'_, S>, pick: usize, child: Extension<S>) -> bool {
        let Some(child) = child else {
            (walker.open[pick], walker.refusals) = (0.0, walker.refusals + 1);
            return walker.refusals < REFUSALS;
        };
        // An attribute is used once, and cutting a number takes enough rows for both sides.
        let rows = child.counts.rows();
        let can_cut = rows / 2 >= self.settings.min_rows;
        for (open, Candidate { vertex, .. }) in walker.open.iter_mut().zip(self.candidates) {
            let is_open =
                vertex.attribute != child.term.attribute && (can_cut || matches!(vertex.side, Side::Value(_)));
            *open = if is_open { *open } else { 0.0 };
        }
        let is_pure = child.counts.is_pure();
        walker.rule.terms.push(child.term);
        walker.rule.walk.push(pick as u32);
        walker.steps.push(child);
        walker.refusals = 0;
        !is_pure && rows > self.settings.min_rows && walker.rule.terms.len() as u32 != self.settings.max_terms
    }
}

/// The orderly roulette leaves only the better half of the candidates. Ties go to the lower index.
fn keep_better_half(weights: &mut [f64], ranked: &mut Vec<usize>) {
    ranked.clear();
    ranked.extend((0..weights.len()).filter(|&vertex| weights[vertex] > 0.0));
    let kept = ranked.len().div_ceil(2);
    if kept < ranked.len() {
        ranked.select_nth_unstable_by_key(kept, |&vertex| (std::cmp::Reverse(weights[vertex].to_bits()), vertex));
        ranked[kept..].iter().for_each(|&vertex| weights[vertex] = 0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_orderly_roulette_keeps_the_better_half() {
        let mut weights = [0.2, 0.0, 0.5, 0.2, 0.1, 0.9];
        keep_better_half(&mut weights, &mut Vec::new());
        assert_eq!(weights, [0.2, 0.0, 0.5, 0.0, 0.0, 0.9]);
    }
}
