//! Ants build rules a term at a time, all in step, so that one question to the rows serves the whole colony.

use std::collections::BTreeMap;
use std::sync::Arc;

use eciton_colony::{Ant, Stream};
use eciton_learn::Invalid;
use serde::{Deserialize, Serialize};

use super::roulette::keep_better_half;
use super::settings::{Heuristic, Roulette, RuleSettings};
use crate::counting::{Child, Counter, Counts, Request, Scope, Side, Term, Vertex};
use crate::judge::Judge;
use crate::pheromone::{Pheromone, raised};

/// An ant stops once this many terms in a row would have left it too few rows, or changed nothing.
const REFUSALS: u32 = 5;

/// A vertex that gives a term among the rows not yet covered.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Candidate {
    pub(super) vertex: Vertex,
    pub(super) term: Term,
    /// Its impurity when it is surveyed, and its heuristic from then on.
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draft {
    pub(super) terms: Vec<Term>,
    /// The candidates that the terms came from.
    pub(super) walk: Vec<u32>,
    pub(super) rows: u32,
    /// Its Klösgen measure, for its deposit.
    pub(super) klosgen: f64,
}

struct Walker<'a> {
    pheromone: &'a Pheromone,
    random: Stream,
    /// The heuristic, with zero for each candidate that is used up.
    open: Vec<f64>,
    terms: Vec<Term>,
    walk: Vec<u32>,
    steps: Vec<Arc<Child>>,
    refusals: u32,
}

pub(super) struct Site<'a> {
    pub settings: &'a RuleSettings,
    pub counter: &'a Counter,
    pub scope: &'a Scope,
    pub candidates: &'a [Candidate],
    pub has_one_class: bool,
}

impl Site<'_> {
    pub fn construct<'a>(
        &self,
        ants: impl Iterator<Item = (&'a Pheromone, Stream)>,
    ) -> Result<Vec<Ant<Draft>>, Invalid> {
        let all = self.counter.all(self.scope)?;
        let open = Vec::from_iter(self.candidates.iter().map(|candidate| raised(candidate.value, self.settings.beta)));
        let walker = |(pheromone, random)| Walker {
            pheromone,
            random,
            open: open.clone(),
            terms: Vec::new(),
            walk: Vec::new(),
            steps: Vec::new(),
            refusals: 0,
        };
        let mut walkers: Vec<Walker<'_>> = ants.map(walker).collect();
        let (mut walking, mut overlaps) = (Vec::from_iter(&mut walkers), BTreeMap::new());
        let (mut weights, mut ranked) = (Vec::new(), Vec::new());
        while !walking.is_empty() {
            self.correlate(&walking, &mut overlaps)?;
            let mut picks = Vec::new();
            walking.retain_mut(|walker| {
                self.pick(walker, &overlaps, &mut weights, &mut ranked).map(|pick| picks.push(pick)).is_some()
            });
            let requests = walking.iter().zip(&picks).map(|(walker, &pick)| Request {
                path: &walker.terms,
                counts: walker.steps.last().map_or(&all, |step| &step.counts),
                vertex: self.candidates[pick].vertex,
            });
            let mut outcomes = self.counter.extend(self.scope, &requests.collect::<Vec<_>>())?.into_iter().zip(picks);
            walking.retain_mut(|walker| outcomes.next().is_some_and(|(child, pick)| self.advance(walker, pick, child)));
        }
        let judge = Judge::new(&self.counter.criterion, &all, self.settings.coverage_power);
        Ok(walkers.into_iter().map(|walker| self.prune(walker, &judge)).collect())
    }

    /// For the correlation heuristic: how many of the rows of each ant's last candidate each other one covers.
    fn correlate(&self, walking: &[&mut Walker<'_>], overlaps: &mut BTreeMap<u32, Vec<u32>>) -> Result<(), Invalid> {
        if self.settings.heuristic != Heuristic::Correlation {
            return Ok(());
        }
        let mut new: Vec<u32> = walking
            .iter()
            .filter_map(|walker| walker.walk.last().copied())
            .filter(|last| !overlaps.contains_key(last))
            .collect();
        new.sort_unstable();
        new.dedup();
        let firsts: Vec<Term> = new.iter().map(|&last| self.candidates[last as usize].term).collect();
        let terms: Vec<Term> = self.candidates.iter().map(|candidate| candidate.term).collect();
        overlaps.extend(new.into_iter().zip(self.counter.overlaps(self.scope, &firsts, &terms)?));
        Ok(())
    }

    /// Draws a candidate by pheromone times heuristic; `None` if none is left.
    fn pick(
        &self,
        walker: &mut Walker<'_>,
        overlaps: &BTreeMap<u32, Vec<u32>>,
        weights: &mut Vec<f64>,
        ranked: &mut Vec<usize>,
    ) -> Option<usize> {
        let last = walker.walk.last().copied();
        weights.clone_from(&walker.open);
        walker.pheromone.weigh(last, self.settings.alpha, weights);
        if let Some(shared) = last.and_then(|last| overlaps.get(&last)) {
            weights
                .iter_mut()
                .zip(shared)
                .for_each(|(weight, &rows)| *weight *= raised(rows.into(), self.settings.beta));
        }
        if self.settings.roulette == Roulette::Orderly {
            keep_better_half(weights, ranked);
        }
        Some(walker.random.roulette(weights)).filter(|&pick| weights[pick] > 0.0)
    }

    /// Adds a term, if the pick gave one. Returns whether the ant goes on.
    fn advance(&self, walker: &mut Walker<'_>, pick: usize, child: Option<Arc<Child>>) -> bool {
        let Some(child) = child else {
            (walker.open[pick], walker.refusals) = (0.0, walker.refusals + 1);
            return walker.refusals < REFUSALS;
        };
        // An attribute is used once, and cutting a number takes enough rows for both sides.
        let Counts { rows, .. } = child.counts;
        let can_cut = rows / 2 >= self.settings.min_rows;
        for (open, Candidate { vertex, .. }) in walker.open.iter_mut().zip(self.candidates) {
            let is_open =
                vertex.attribute != child.term.attribute && (can_cut || matches!(vertex.side, Side::Value(_)));
            *open = if is_open { *open } else { 0.0 };
        }
        let is_pure = child.counts.is_pure();
        walker.terms.push(child.term);
        walker.walk.push(pick as u32);
        walker.steps.push(child);
        walker.refusals = 0;
        !is_pure && rows > self.settings.min_rows && walker.terms.len() as u32 != self.settings.max_terms
    }

    /// Keeps the best prefix of the rule; of equals, the shortest. Ant-Miner-Reg instead drops the last term for as long
    /// as that does no harm.
    fn prune(&self, walker: Walker<'_>, judge: &Judge<'_>) -> Ant<Draft> {
        let Walker { mut terms, mut walk, steps, .. } = walker;
        let prefixes = steps.iter().map(|step| &step.counts);
        let is_number = self.counter.criterion.number.is_some();
        let qualities = match &self.settings.quality_formula {
            _ if is_number => {
                prefixes.map(|counts| judge.error_and_coverage(counts, self.settings.error_weight)).collect()
            }
            Some(formula) => judge.by_formula(formula, prefixes, self.has_one_class),
            None => prefixes.map(|counts| judge.score(self.settings.quality, counts)).collect(),
        };
        let (length, quality) = if is_number {
            backtracked(&qualities)
        } else {
            (1..).zip(qualities).fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best })
        };
        terms.truncate(length);
        walk.truncate(length);
        let counts = steps[..length].last().map(|step| &step.counts);
        let klosgen =
            counts.filter(|_| self.settings.deposits_by_klosgen()).map_or(0.0, |counts| judge.klosgen(counts).plain);
        Ant { quality, solution: Draft { terms, walk, rows: counts.map_or(0, |counts| counts.rows), klosgen } }
    }
}

/// From the quality of each prefix: the length of the longest that is better than the one before it, and its quality.
fn backtracked(qualities: &[f64]) -> (usize, f64) {
    let last = qualities.windows(2).rposition(|pair| pair[1] > pair[0]).map_or(0, |before| before + 1);
    qualities.get(last).map_or((0, 0.0), |&quality| (last + 1, quality))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backtracking_stops_at_the_first_term_that_helps() {
        assert_eq!(backtracked(&[0.9, 0.5, 0.6, 0.6, 0.4]), (3, 0.6));
        assert_eq!([backtracked(&[0.9, 0.5]), backtracked(&[])], [(1, 0.9), (0, 0.0)]);
    }
}
