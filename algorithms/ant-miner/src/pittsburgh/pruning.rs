//! Drops the terms that do a rule no good.

use std::borrow::Cow;

use eciton_colony::formula::{Formula, finite};
use eciton_learn::Term;
use eciton_stats::most_likely;
use eciton_trees::Counts;
use smallvec::SmallVec;

use super::graph::Terms;
use super::settings::{Aim, Pruner, RuleSettings};
use super::solution::{Draft, Step, Walk};
use crate::quality::{Measures, OfRule, RuleQuality};

/// A pruned rule, with the rows that it covers among those that were left.
pub struct Built {
    pub rule: Draft,
    pub rows: Vec<u32>,
    /// How many of them have each class.
    pub classes: Vec<u32>,
}

/// Some terms of a walk.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// The first so many of the walk as it was built.
    Prefix(usize),
    /// All of these but the one at that place.
    Without(&'a [Step], usize),
}

/// The terms of a walk but the one at a place.
pub fn others(walk: &[Step], place: usize) -> impl Iterator<Item = Term> {
    walk.iter().enumerate().filter(move |own| own.0 != place).map(|own| own.1.term)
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
    #[inline]
    fn class(&self, classes: &[u32]) -> u32 {
        if let Aim::Class(class) = self.aim { class } else { most_likely(classes) as u32 }
    }

    /// `tp`, `fp`, `tn` and `fn` of a rule with so many rows of each class.
    #[inline]
    fn confusion(&self, classes: &[u32]) -> [f64; 4] {
        let (class, [rows, left]) =
            (self.class(classes) as usize, [classes, self.left].map(|each| each.iter().sum::<u32>()));
        let (hits, missed) = (classes[class], self.left[class] - classes[class]);
        [hits, rows - hits, left - rows - missed, missed].map(f64::from)
    }

    /// The quality of such a rule with so many terms.
    #[inline(always)]
    pub fn quality(&self, terms: usize, classes: &[u32]) -> f64 {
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

    /// Prunes a walk, of which one term always stays. `count` fills in the classes of the rows that a part of it covers.
    /// Returns the rule's quality, and leaves its own counts in `classes`.
    #[inline(always)]
    pub fn prune(&self, walk: &mut Walk, classes: &mut [u32], mut count: impl FnMut(Part<'_>, &mut [u32])) -> f64 {
        let (pruner, whole) = (self.settings.pruner, walk.len());
        let mut best = f64::NEG_INFINITY;
        if matches!(pruner, Pruner::BestPrefix | Pruner::SinglePass) {
            let (mut among, mut kept) = (SmallVec::<[u32; 8]>::from_slice(self.left), 0);
            for length in 1..=whole {
                count(Part::Prefix(length), classes);
                let quality = Pruning { left: &among, ..*self }.quality(length, classes);
                // Of equally good rules, the last is taken.
                (best, kept) = if quality >= best { (quality, length) } else { (best, kept) };
                if pruner == Pruner::SinglePass {
                    among.copy_from_slice(classes);
                }
            }
            walk.truncate(kept);
        } else {
            count(Part::Prefix(whole), classes);
            best = self.quality(whole, classes);
        }
        while walk.len() > 1 && matches!(pruner, Pruner::Backtrack | Pruner::Greedy) {
            let (last, mut dropped) = (walk.len() - 1, None);
            for without in if pruner == Pruner::Greedy { 0..=last } else { last..=last } {
                count(
                    if pruner == Pruner::Greedy { Part::Without(walk, without) } else { Part::Prefix(last) },
                    classes,
                );
                let quality = self.quality(last, classes);
                if quality >= best {
                    (best, dropped) = (quality, Some(without));
                }
            }
            let Some(dropped) = dropped else { break };
            walk.remove(dropped);
        }
        count(self.kept(walk), classes);
        best
    }

    /// The part that a pruned walk is of the one that it came from.
    pub fn kept<'w>(&self, walk: &'w [Step]) -> Part<'w> {
        if self.settings.pruner == Pruner::Greedy { Part::Without(walk, walk.len()) } else { Part::Prefix(walk.len()) }
    }

    #[inline(always)]
    pub fn draft(&self, walk: Walk, classes: &[u32], quality: f64) -> Draft {
        Draft { walk, rows: classes.iter().sum(), class: self.class(classes), quality, choice: self.choice }
    }

    /// Prunes a walk whose rows are listed. `prefixes` has the rows left, and then those of each prefix.
    pub fn built(&self, mut walk: Walk, prefixes: &[Vec<u32>]) -> Built {
        let rows_of = |part: Part<'_>| match part {
            Part::Prefix(length) => Cow::Borrowed(&prefixes[length]),
            Part::Without(walk, place) => Cow::Owned(self.terms.covered(others(walk, place), &prefixes[0])),
        };
        let mut classes = vec![0; self.left.len()];
        let quality =
            self.prune(&mut walk, &mut classes, |part, classes| self.terms.flat.count(&rows_of(part), classes));
        let rows = rows_of(self.kept(&walk)).into_owned();
        Built { rule: self.draft(walk, &classes, quality), rows, classes }
    }
}
