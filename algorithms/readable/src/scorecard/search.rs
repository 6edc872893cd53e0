//! An ant's local search: it takes lines out or forces one in, repairs the card greedily, and keeps what is better.

use eciton_colony::{Seed, Stream};
use eciton_learn::stop_if_cancelled;

use super::candidates::Candidates;
use super::data::Goal;
use super::draft::{Draft, are_same};
use crate::colony::Ant;
use crate::shape::Shape;
use crate::terms::{Rule, TermId};

/// How many tests an ant starts rules from, each time that it looks for a line.
const STARTS: usize = 2;
/// The share of edits that force a line in. The others take one or two out.
const FORCING: f64 = 0.4;

struct Search<'a> {
    shape: &'a Shape,
    /// Tests that were drawn by their pheromone.
    stock: &'a [u32],
    random: &'a mut Stream,
    /// What a term costs beyond its price in the edit under way.
    surcharge: f64,
    /// The most terms of a new line in the edit under way.
    length: usize,
}

/// What an ant has drawn by pheromone: tests to start its rules from, and rules that other ants have found.
pub struct Drawn {
    pub stock: Vec<u32>,
    pub recalled: Vec<Rule>,
}

pub fn improve(
    goal: Goal<'_>,
    shape: &Shape,
    edits: u32,
    start: &[Rule],
    ant: u32,
    drawn: Drawn,
    random: &mut Stream,
) -> Ant {
    let Drawn { stock, recalled } = drawn;
    let mut search = Search { shape, stock: &stock, random, surcharge: 0.0, length: shape.rule_length as usize };
    let mut lines = start.to_vec();
    for rule in &recalled {
        if !lines.iter().any(|own| are_same(own, rule)) && !goal.data.crowds(rule[0], &lines) {
            lines.push(rule.clone());
        }
    }
    let mut draft = Draft::new(goal, &lines);
    if !recalled.is_empty() {
        search.trim(&mut draft);
    }
    for edit in u32::from(!recalled.is_empty())..if stock.is_empty() { 0 } else { edits } {
        let mut changed = draft.clone();
        if edit == 0 && start.is_empty() {
            search.begin(&mut changed, ant as usize);
        } else {
            search.edit(&mut changed);
        }
        if changed.quality() > draft.quality() {
            draft = changed;
        }
    }
    Ant { quality: draft.quality(), solution: draft.lines }
}

/// A card whose lines were each the best to add, with nothing left to chance.
pub fn greedy<'a>(goal: Goal<'a>, shape: &Shape) -> Draft<'a> {
    let (random, mut draft) = (&mut Seed::new(0).stream(), Draft::new(goal, &[]));
    Search { shape, stock: &[], random, surcharge: 0.0, length: shape.rule_length as usize }.begin(&mut draft, 0);
    draft
}

impl Search<'_> {
    fn is_full(&self, draft: &Draft<'_>) -> bool {
        draft.terms() + 1 >= self.shape.max_terms as usize
    }

    /// Fills an empty card. A greedy start spends terms on long rules, so if the terms run out, most ants start again with
    /// shorter rules.
    fn begin(&mut self, draft: &mut Draft<'_>, ant: usize) {
        self.fill(draft, &[]);
        if self.is_full(draft) && !ant.is_multiple_of(self.length) {
            (*draft, self.length) = (Draft::new(draft.goal, &[]), ant % self.length);
            self.fill(draft, &[]);
        }
        self.prune(draft, None);
    }

    /// Makes one card of the best-so-far and the rules of other ants. So what those have found is not lost with them.
    fn trim(&mut self, draft: &mut Draft<'_>) {
        self.surcharge = if self.is_full(draft) { weakest(draft) } else { 0.0 };
        self.prune(draft, None);
        self.fill(draft, &[]);
        self.prune(draft, None);
    }

    fn edit(&mut self, draft: &mut Draft<'_>) {
        let (is_full, longest) = (self.is_full(draft), self.shape.rule_length as usize);
        // Half of the edits of a full card add only rules of one or two terms.
        self.length = if is_full { [1, 2, longest, longest][self.random.below(4)].min(longest) } else { longest };
        // On a full card, a term is worth what the weakest terms gain. Edits try prices of up to twice that.
        self.surcharge = if is_full { weakest(draft) * 2.0 * self.random.unit() } else { 0.0 };
        if draft.lines.is_empty() || self.random.unit() < FORCING {
            let room = self.length.min(self.shape.max_terms as usize);
            let mut candidates = Candidates::new(draft, room, self.surcharge);
            self.explore(&mut candidates, draft);
            let Some((line, _)) = candidates.best(&[]) else { return };
            draft.add(line.clone());
            let removed = self.prune(draft, Some(&line));
            if !removed.is_empty() {
                self.fill(draft, &removed);
            }
        } else {
            let mut removed = Vec::new();
            for _ in 0..=self.random.below(2) {
                removed.extend((!draft.lines.is_empty()).then(|| draft.remove(self.random.below(draft.lines.len()))));
            }
            self.fill(draft, &removed);
        }
        self.prune(draft, None);
    }

    /// Grows rules from tests that are drawn by pheromone, and from a line of the card.
    fn explore(&mut self, candidates: &mut Candidates<'_, '_>, draft: &Draft<'_>) {
        let terms = &draft.goal.data.table.terms;
        for _ in 0..STARTS {
            let passes = TermId::new(self.stock[self.random.below(self.stock.len())] as usize, false);
            if terms.number(&[passes]).is_some() {
                candidates.nominate(vec![passes]);
            } else {
                let first = if self.random.below(2) == 0 { passes } else { passes.opposite() };
                candidates.nominate(vec![first]);
                candidates.grow(&[first]);
            }
        }
        if let Some(line) =
            draft.lines.get(self.random.below(draft.lines.len())).filter(|line| terms.number(line).is_none())
        {
            let place = self.random.below(line.len() + 1);
            candidates.grow(&without(line, place));
        }
    }

    /// Adds lines while that pays. Those that were just removed are tried with one term changed or left out.
    fn fill(&mut self, draft: &mut Draft<'_>, removed: &[Rule]) {
        let (shape, terms) = (self.shape, &draft.goal.data.table.terms);
        let mut barred = removed.first().cloned().into_iter().collect::<Vec<_>>();
        while shape.allows(draft.lines.len() + 1, draft.terms() + 1) {
            stop_if_cancelled();
            let room = (shape.max_terms as usize - draft.terms()).min(self.length);
            let mut candidates = Candidates::new(draft, room, self.surcharge);
            if removed.is_empty() || self.random.unit() < 0.5 {
                candidates.grow(&[]);
            } else {
                self.explore(&mut candidates, draft);
            }
            candidates.numbers();
            for line in removed {
                candidates.nominate(line.clone());
                if terms.number(line).is_none() {
                    let place = self.random.below(line.len());
                    let (others, step) = (without(line, place), 1 + self.random.below(2) as isize);
                    let shifted = [-step, step].into_iter().filter_map(|step| terms.shifted(line[place], step));
                    shifted.for_each(|term| candidates.nominate(terms.extended(&others, term)));
                    if !others.is_empty() {
                        candidates.grow(&others);
                    }
                    candidates.nominate(others);
                }
            }
            // The first line to come in is a new one, even if it earns only half its price. That is how the card changes.
            let is_forced = !barred.is_empty();
            let Some((line, net)) = candidates.best(&std::mem::take(&mut barred)) else { return };
            if net < 0.0 && !(is_forced && net > -draft.goal.price(&line) / 2.0) {
                return;
            }
            let before = draft.quality();
            draft.add(line);
            if draft.quality() <= before && !is_forced {
                return;
            }
        }
    }

    /// Removes the weakest lines, but for one to keep, until the card is within its limits and each line pays.
    fn prune(&self, draft: &mut Draft<'_>, kept: Option<&Rule>) -> Vec<Rule> {
        let mut removed = Vec::new();
        loop {
            let worths = draft.worths().zip(&draft.lines).enumerate().filter(|(_, (_, line))| Some(*line) != kept);
            let charged = worths.map(|(at, (worth, line))| (at, worth, worth - self.surcharge * line.len() as f64));
            let Some((weakest, worth, _)) = charged.min_by(|a, b| a.2.total_cmp(&b.2)) else { return removed };
            let is_over = !self.shape.allows(draft.lines.len(), draft.terms());
            if worth > 0.0 && !is_over {
                return removed;
            }
            let mut smaller = draft.clone();
            let line = smaller.remove(weakest);
            if smaller.quality() <= draft.quality() && !is_over {
                return removed;
            }
            *draft = smaller;
            removed.push(line);
        }
    }
}

/// What a term of the weakest line gains.
fn weakest(draft: &Draft<'_>) -> f64 {
    let worths = draft.worths().zip(&draft.lines).map(|(worth, line)| worth / line.len() as f64);
    worths.reduce(f64::min).map_or(0.0, |worth| worth.max(0.0))
}

/// The rule without the term at a place, if it has one there.
fn without(rule: &[TermId], place: usize) -> Rule {
    rule.iter().enumerate().filter(|&(at, _)| at != place).map(|(_, &term)| term).collect()
}
