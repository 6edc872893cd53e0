//! The lines that could be added to a card, and the best of them.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::data::{CardData, REQUIRED};
use super::draft::Draft;
use super::scan::{Scanner, scanner};
use crate::terms::{Rule, TermId};

/// How many of the best terms of a scan become candidates, and how many of the best numbers.
const PER_SCAN: usize = 2;
const NUMBERS: usize = 3;
/// How many of the best terms of a scan may be passed over for their lack of rows.
const COUNTED: usize = 6;
/// How many candidates have their gain estimated with care.
const SHORT_LIST: usize = 6;

pub struct Candidates<'a, 'b> {
    draft: &'b Draft<'a>,
    data: &'a CardData,
    scanner: Box<dyn Scanner + 'a>,
    /// The most terms of a new line.
    room: usize,
    /// What a term costs beyond its price, where terms are scarce.
    surcharge: f64,
    /// The required attributes that the card lacks.
    lacking: Vec<usize>,
    /// The lines that scans have found, each with its rough gain less its cost.
    found: Vec<(Rule, f64)>,
    /// The lines that are on the short list whatever their rough gain.
    nominated: Vec<Rule>,
}

impl<'a, 'b> Candidates<'a, 'b> {
    pub fn new(draft: &'b Draft<'a>, room: usize, surcharge: f64) -> Self {
        let (data, scanner) = (draft.goal.data, scanner(draft.goal, &draft.fit.outputs));
        let lacking = data.lacking(draft.lines.iter()).collect();
        Self { draft, data, scanner, room, surcharge, lacking, found: Vec::new(), nominated: Vec::new() }
    }

    fn net(&self, line: &[TermId], gain: f64) -> f64 {
        gain + self.reward(line) - self.draft.goal.price(line) - self.surcharge * line.len() as f64
    }

    /// A required attribute comes in by a line of its own.
    fn reward(&self, line: &[TermId]) -> f64 {
        if line.len() == 1 && self.lacking.iter().any(|&attribute| self.data.reads(line, attribute)) {
            REQUIRED
        } else {
            0.0
        }
    }

    pub fn nominate(&mut self, line: Rule) {
        if (1..=self.room).contains(&line.len())
            && self.data.has_rows(&line)
            && !self.data.crowds(line[0], &self.draft.lines)
        {
            self.nominated.push(line);
        }
    }

    /// Adds the best term to a rule, and so on while that pays. Each rule on the way is a candidate.
    pub fn grow(&mut self, start: &[TermId]) {
        let (terms, mut rule, mut best) = (&self.data.table.terms, start.to_vec(), f64::MIN);
        for _ in start.len()..self.room {
            let mut scanned = self.scanner.best_terms(&rule, &self.draft.lines);
            let factor = self.draft.goal.factor(rule.len() + 1);
            let reward = |term| if rule.is_empty() { self.reward(&[term]) } else { 0.0 };
            let after_price = |&(term, gain): &(TermId, f64)| gain + reward(term) - factor * terms.price(&[term]);
            let order =
                |a: &(TermId, f64), b: &(TermId, f64)| after_price(b).total_cmp(&after_price(a)).then(a.0.cmp(&b.0));
            if scanned.len() > COUNTED {
                scanned.select_nth_unstable_by(COUNTED - 1, order);
                scanned.truncate(COUNTED);
            }
            scanned.sort_by(order);
            let longer = scanned.iter().map(|&(term, gain)| (terms.extended(&rule, term), gain));
            let longer = longer.filter(|(line, _)| self.data.has_rows(line)).take(PER_SCAN);
            let longer = Vec::from_iter(longer.map(|(line, gain)| (line.clone(), self.net(&line, gain))));
            self.found.extend_from_slice(&longer);
            match longer.into_iter().next() {
                // Alone, both sides of a test gain the same. Which leads further shows only with the next term.
                Some((first, net)) if rule.is_empty() => {
                    self.grow(&[first[0].opposite()]);
                    (rule, best) = (first, net);
                }
                Some(next) if next.1 > best => (rule, best) = next,
                _ => break,
            }
        }
    }

    /// Nominates the numbers that go best with the residuals.
    pub fn numbers(&mut self) {
        let (table, fit) = (&self.data.table, &self.draft.fit);
        let on_card = Vec::from_iter(self.draft.lines.iter().filter_map(|line| Some(table.terms.number(line)?.0)));
        let residuals = &fit.outputs.residuals[..self.data.targets.scanned()];
        let sums = Vec::from_iter(residuals.iter().map(|own| fit.dot(&self.data.targets.ones, own)));
        let judged = |line: [TermId; 1]| {
            let (attribute, number) = table.terms.number(&line).filter(|_| !self.draft.has(&line))?;
            let (numbers, column) = (table.numbers[attribute].as_ref()?, LazyCell::new(|| self.data.column(&line)));
            // Beside another line of its attribute, a number adds only what is new in it.
            let novelty = if on_card.contains(&attribute) { numbers.all[number].novelty } else { 1.0 };
            let slope =
                |(residuals, &sum)| numbers.sparse_dot(residuals, sum).unwrap_or_else(|| fit.dot(&column, residuals));
            let (sign, mut squares) = (self.data.constraints.sign(attribute), 0.0);
            for slope in residuals.iter().zip(&sums).map(slope) {
                squares += if slope * sign < 0.0 { return None } else { slope * slope };
            }
            Some((line, attribute, squares / novelty))
        };
        let mut ranked =
            Vec::from_iter((0..table.terms.tests.len()).filter_map(|test| judged([TermId::new(test, false)])));
        ranked.sort_by(|a, b| b.2.total_cmp(&a.2));
        // An attribute's numbers are much alike, so it gets only its best.
        let mut seen = HashSet::new();
        ranked.into_iter().filter(|own| seen.insert(own.1)).take(NUMBERS).for_each(|own| self.nominate(own.0.to_vec()));
    }

    /// The best line that is neither on the card nor barred, with its estimated gain less what it costs.
    pub fn best(mut self, barred: &[Rule]) -> Option<(Rule, f64)> {
        self.found.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (mut listed, wanted): (Vec<&Rule>, _) = (Vec::new(), self.nominated.len() + SHORT_LIST);
        for line in self.nominated.iter().chain(self.found.iter().map(|(line, _)| line)) {
            if listed.len() < wanted && !listed.contains(&line) && !self.draft.has(line) && !barred.contains(line) {
                listed.push(line);
            }
        }
        let columns = Vec::from_iter(listed.iter().map(|line| self.data.column(line)));
        let Draft { fit, .. } = self.draft;
        let is_allowed = |line: &Rule, column| {
            let sign = || self.data.constraints.of_line(&self.data.table.terms, line);
            self.data.constraints.signs.is_empty()
                || sign().is_some_and(|sign| sign * fit.dot(column, &fit.outputs.residuals[0]) >= 0.0)
        };
        let allowed = listed
            .into_iter()
            .zip(fit.gains(&columns))
            .zip(&columns)
            .filter(|((line, _), column)| is_allowed(line, column));
        let judged = allowed.map(|((line, gain), _)| (line, self.net(line, gain)));
        judged.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(line, net)| (line.clone(), net))
    }
}
