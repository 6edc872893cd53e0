//! An ant's walk on the graph, term by term.

use eciton_colony::Stream;
use eciton_colony::formula::Formula;
use eciton_learn::{Term, stop_if_cancelled};

use super::graph::{Tally, Terms, remove};
use super::pruning::{Built, Pruning};
use super::settings::{Aim, RuleSettings};
use super::solution::Levels;
use crate::discretisation::{Cutter, Interval};
use crate::flat::{ROW, Weight};
use crate::max_min::Colony;
use crate::pheromone::{Pheromone, raised, scale_to_one};
use crate::quality::{OfRule, RuleQuality};

/// After so many useless terms in a row, it is quicker to count all nominal terms than to try them one by one.
const MISSES: u32 = 2;

/// One ant, and the rows that its rules have left so far.
pub struct Walker<'a> {
    terms: &'a Terms,
    settings: &'a RuleSettings,
    colony: &'a Colony,
    levels: &'a Levels,
    random: &'a mut Stream,
    cutter: Cutter<'a>,
    /// How many of the rows left have each class, and each nominal value.
    pub classes: Vec<u32>,
    tally: Tally,
    /// The rows left, and then those that each prefix of the rule covers. Any further ones are only kept as room.
    prefixes: Vec<Vec<u32>>,
    walk: Vec<(u32, Term)>,
    /// For each vertex, from 0 to 1. It is 0 for one that the rule can no longer use, and 1 for a number not yet cut.
    heuristic: Vec<f64>,
    is_open: Vec<bool>,
    /// For each number, once it has been cut on the rows that the heuristic is of: the term, if there is one.
    cuts: Vec<Option<Option<Term>>>,
    weights: Vec<f64>,
    spare: Tally,
}

impl<'a> Walker<'a> {
    pub fn new(
        terms: &'a Terms,
        (settings, colony): (&'a RuleSettings, &'a Colony),
        levels: &'a Levels,
        random: &'a mut Stream,
    ) -> Self {
        let vertices = terms.vertices.len();
        Self {
            terms,
            settings,
            colony,
            levels,
            random,
            cutter: Cutter::new(&terms.flat, settings.min_rows),
            classes: terms.sizes.clone(),
            tally: terms.tally.clone(),
            prefixes: vec![terms.all_rows()],
            walk: Vec::new(),
            heuristic: vec![0.0; vertices],
            is_open: vec![true; vertices],
            cuts: vec![None; vertices],
            weights: vec![0.0; vertices],
            spare: Tally::default(),
        }
    }

    pub fn left(&self) -> &[u32] {
        &self.prefixes[0]
    }

    /// Takes some of the rows left away.
    pub fn take(&mut self, rows: &[u32]) {
        remove(&mut self.prefixes[0], rows);
        self.terms.subtract(rows, &mut self.tally);
        rows.iter().for_each(|&row| self.classes[self.terms.flat.class_of[row as usize] as usize] -= 1);
    }

    /// Builds and prunes the rule for a place in the list. `None` if no term can be used.
    pub fn rule(&mut self, place: usize, aim: Aim) -> Option<Built> {
        stop_if_cancelled();
        let level = self.levels.get(place);
        self.walk.clear();
        self.is_open.fill(true);
        while self.can_grow() && self.add_term(level.map(|level| &level.terms), aim) {}
        self.walk.first()?;
        let choice = self.settings.is_chosen().then(|| {
            let mut weights = [1.0; RuleQuality::CHOICES.len()];
            level.into_iter().for_each(|level| level.qualities.weigh(self.colony.alpha, &mut weights));
            self.random.roulette(&weights) as u32
        });
        let pruning = Pruning { terms: self.terms, settings: self.settings, left: &self.classes, aim, choice };
        Some(pruning.prune(&self.walk, &self.prefixes))
    }

    fn can_grow(&self) -> bool {
        let (rows, class) = (&self.prefixes[self.walk.len()], |row: u32| self.terms.flat.class_of[row as usize]);
        rows.len() > self.settings.min_rows as usize && rows.iter().any(|&row| class(row) != class(rows[0]))
    }

    /// The heuristic of some rows: how far their entropy is below the most, or their share of the rule's class.
    fn merit(&self, aim: Aim, entropy: impl FnOnce() -> f64, precision: impl FnOnce(usize) -> f64, most: f64) -> f64 {
        let merit = match aim {
            // An even mix of classes must come out as 0, whatever the rounding.
            Aim::AnyClass(_) => Some(1.0 - entropy() / most).filter(|&merit| merit > 1e-7).unwrap_or(0.0),
            Aim::Class(class, _) => precision(class as usize),
        };
        raised(merit, self.colony.beta)
    }

    /// Counts the nominal terms on the rule's rows, and closes those that cannot be added.
    fn survey(&mut self, aim: Aim, sets_heuristic: bool) {
        let (terms, rows) = (self.terms, &self.prefixes[self.walk.len()]);
        if !self.walk.is_empty() {
            terms.count(rows, &mut self.spare);
        }
        if sets_heuristic {
            self.heuristic.fill(1.0);
            self.cuts.fill(None);
        }
        let most = libm::log2(terms.flat.classes as f64);
        for (vertex, line) in terms.lines(if self.walk.is_empty() { &self.tally } else { &self.spare }) {
            let covered: u32 = line.iter().sum();
            let has_class = !matches!(aim, Aim::Class(class, _) if line[class as usize] == 0);
            self.is_open[vertex] &= has_class && (self.settings.min_rows..rows.len() as u32).contains(&covered);
            if sets_heuristic && self.is_open[vertex] {
                let entropy = || terms.flat.bits(line.iter().map(|&own| Weight::from(own) * ROW)) / f64::from(covered);
                self.heuristic[vertex] =
                    self.merit(aim, entropy, |class| f64::from(line[class]) / f64::from(covered), most);
            }
        }
    }

    /// Replaces the heuristic. A formula has no known highest value, so every number is cut at once.
    fn use_formula(&mut self, formula: &Formula<OfRule>, aim: Aim) {
        let (terms, length) = (self.terms, self.walk.len());
        self.heuristic.fill(0.0);
        for (place, vertex) in terms.vertices.iter().enumerate() {
            if !self.is_open[place] {
                continue;
            }
            self.cuts[place] = Some(vertex.term.or_else(|| Some(self.cut(vertex.attribute, length, aim)?.term)));
            if let Some(Some(term)) = self.cuts[place] {
                let classes = terms.classes(&terms.covered([term].into_iter(), &self.prefixes[length]));
                let judge = Pruning { terms, settings: self.settings, left: &self.classes, aim, choice: None };
                self.heuristic[place] = judge.by_formula(formula, length + 1, &classes);
            }
        }
        scale_to_one(self.heuristic.iter_mut());
        self.heuristic.iter_mut().for_each(|merit| *merit = raised(*merit, self.colony.beta));
    }

    /// The interval of a number that suits the aim best, on the rows of one prefix of the rule.
    fn cut(&mut self, attribute: u32, prefix: usize, aim: Aim) -> Option<Interval> {
        self.cutter.load(attribute, &self.prefixes[prefix], |_| ROW);
        let cutting = match aim {
            Aim::AnyClass(cutting) => cutting,
            Aim::Class(class, None) => return self.cutter.best_for(class),
            Aim::Class(class, Some(cutting)) => {
                self.cutter.against_the_rest(class);
                cutting
            }
        };
        let merit =
            |own: &Interval| if let Aim::Class(..) = aim { own.precision() } else { -own.entropy(&self.terms.flat) };
        let ranked = self.cutter.cut(cutting).iter().map(|own| ((merit(own), own.rows()), own));
        ranked.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|best| best.1.clone())
    }

    /// Draws an open vertex by pheromone times heuristic. The heuristic is of the rows of the prefix `basis`.
    ///
    /// Cutting every number for its heuristic would be slow. So a number is drawn as if its heuristic were 1,
    /// is cut only then, and is kept with the probability of its true heuristic. The chances come out the same.
    fn draw(&mut self, pheromone: Option<&Pheromone>, aim: Aim, basis: usize) -> Option<usize> {
        loop {
            let open =
                self.heuristic.iter().zip(&self.is_open).map(|(&merit, &is_open)| if is_open { merit } else { 0.0 });
            self.weights.iter_mut().zip(open).for_each(|(weight, merit)| *weight = merit);
            let last = self.walk.last().map(|step| step.0);
            pheromone.into_iter().for_each(|pheromone| pheromone.weigh(last, self.colony.alpha, &mut self.weights));
            let drawn = self.random.roulette(&self.weights);
            let vertex = self.terms.vertices.get(drawn).filter(|_| self.weights[drawn] > 0.0)?;
            if vertex.term.is_some() || self.cuts[drawn].is_some() || self.colony.beta == 0.0 {
                return Some(drawn);
            }
            let (interval, most) = (self.cut(vertex.attribute, basis, aim), libm::log2(self.terms.flat.classes as f64));
            self.cuts[drawn] = Some(interval.as_ref().map(|interval| interval.term));
            self.heuristic[drawn] = interval
                .map_or(0.0, |own| self.merit(aim, || own.entropy(&self.terms.flat), |_| own.precision(), most));
            if self.random.unit() < self.heuristic[drawn] {
                return Some(drawn);
            }
        }
    }

    /// Adds a term that drops a row, keeps enough rows, and keeps one of the rule's class. `false` if there is none.
    fn add_term(&mut self, pheromone: Option<&Pheromone>, aim: Aim) -> bool {
        let (terms, length, min_rows) = (self.terms, self.walk.len(), self.settings.min_rows as usize);
        let basis = if self.colony.dynamic_heuristic { length } else { 0 };
        if basis == length {
            self.survey(aim, true);
            self.settings.heuristic_formula.iter().for_each(|formula| self.use_formula(formula, aim));
        }
        if self.prefixes[length].len() < 2 * min_rows {
            self.is_open.iter_mut().zip(&terms.vertices).for_each(|(is_open, own)| *is_open &= own.term.is_some());
        }
        self.prefixes.resize_with(self.prefixes.len().max(length + 2), Vec::new);
        let mut misses = 0;
        while let Some(drawn) = self.draw(pheromone, aim, basis) {
            let vertex = &terms.vertices[drawn];
            let known = vertex.term.map(Some).or(self.cuts[drawn].filter(|_| basis == length));
            if let Some(term) = known.unwrap_or_else(|| Some(self.cut(vertex.attribute, length, aim)?.term)) {
                let [rows, kept, ..] = &mut self.prefixes[length..] else { unreachable!("room was made") };
                terms.flat.columns.filter_into(term, rows, kept);
                let has = |class| kept.iter().any(|&row| terms.flat.class_of[row as usize] == class);
                if (min_rows..rows.len()).contains(&kept.len()) && !matches!(aim, Aim::Class(class, _) if !has(class)) {
                    self.is_open[vertex.siblings.clone()].fill(false);
                    self.walk.push((drawn as u32, term));
                    return true;
                }
            }
            self.is_open[drawn] = false;
            misses += 1;
            if misses == MISSES {
                self.survey(aim, false);
            }
        }
        false
    }
}
