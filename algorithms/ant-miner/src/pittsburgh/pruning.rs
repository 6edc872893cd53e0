//! Drops the terms that do a rule no good.

use eciton_colony::formula::{Formula, finite};
use eciton_learn::Term;
use eciton_stats::most_likely;
use eciton_trees::Counts;

use super::graph::Terms;
use super::settings::{Aim, Pruner, RuleSettings};
use super::solution::Draft;
use crate::quality::{Measures, OfRule, RuleQuality};

/// A pruned rule, with the rows that it covers among those that were left.
pub struct Built {
    pub rule: Draft,
    pub rows: Vec<u32>,
    /// How many of them have each class.
    pub classes: Vec<u32>,
}

/// All that a rule is judged by.
pub struct Pruning<'a> {
    pub terms: &'a Terms,
    pub settings: &'a RuleSettings,
    /// How many of the rows left have each class.
    pub left: &'a [u32],
    pub aim: Aim,
    pub choice: Option<u32>,
}

impl Pruning<'_> {
    fn class(&self, classes: &[u32]) -> u32 {
        if let Aim::Class(class, _) = self.aim { class } else { most_likely(classes) as u32 }
    }

    /// `tp`, `fp`, `tn` and `fn` of a rule with so many rows of each class.
    fn confusion(&self, classes: &[u32]) -> [f64; 4] {
        let (class, [rows, left]) =
            (self.class(classes) as usize, [classes, self.left].map(|each| each.iter().sum::<u32>()));
        let (hits, missed) = (classes[class], self.left[class] - classes[class]);
        [hits, rows - hits, left - rows - missed, missed].map(f64::from)
    }

    /// The quality of such a rule with so many terms.
    fn quality(&self, terms: usize, classes: &[u32]) -> f64 {
        let Some(formula) = &self.settings.quality_formula else {
            let quality = self.choice.map_or(self.settings.quality, |choice| RuleQuality::CHOICES[choice as usize]);
            return finite(quality.of(self.confusion(classes), classes.len()));
        };
        self.by_formula(formula, terms, classes)
    }

    pub fn by_formula(&self, formula: &Formula<OfRule>, terms: usize, classes: &[u32]) -> f64 {
        let counts = |classes: &[u32]| Counts::from_dense(classes.iter().sum::<u32>() as usize, classes.to_vec());
        let measures = Measures::new(&self.terms.flat.criterion, &counts(self.left), 1.0);
        measures.calculate(formula, &mut formula.calculator(), terms as u32, &counts(classes), self.confusion(classes))
    }

    /// `prefixes` has the rows left, and then those of each prefix of the walk. One term always stays.
    pub fn prune(&self, walk: &[(u32, Term)], prefixes: &[Vec<u32>]) -> Built {
        let mut classes = self.terms.classes(&prefixes[walk.len()]);
        let (mut best, mut walk) = (self.quality(walk.len(), &classes), walk.to_vec());
        while walk.len() > 1 && self.settings.pruner != Pruner::None {
            // Without each term that may go. Of equally good rules, the last is taken.
            let (last, mut dropped) = (walk.len() - 1, None);
            for without in if self.settings.pruner == Pruner::Greedy { 0..=last } else { last..=last } {
                match self.settings.pruner {
                    Pruner::Greedy => {
                        let others = walk.iter().enumerate().filter(|(at, _)| *at != without).map(|(_, step)| step.1);
                        self.terms.flat.count(&self.terms.covered(others, &prefixes[0]), &mut classes);
                    }
                    _ => self.terms.flat.count(&prefixes[last], &mut classes),
                }
                let quality = self.quality(last, &classes);
                if quality >= best {
                    (best, dropped) = (quality, Some(without));
                }
            }
            let Some(dropped) = dropped else { break };
            walk.remove(dropped);
        }
        let rows = match self.settings.pruner {
            Pruner::Greedy => self.terms.covered(walk.iter().map(|step| step.1), &prefixes[0]),
            _ => prefixes[walk.len()].clone(),
        };
        self.terms.flat.count(&rows, &mut classes);
        Built { rule: Draft { walk, class: self.class(&classes), quality: best, choice: self.choice }, rows, classes }
    }
}
