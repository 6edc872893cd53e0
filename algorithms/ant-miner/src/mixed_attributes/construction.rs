//! An ant's rule: it walks from attribute to attribute by the pheromone, and draws each one's term from an archive.

use std::sync::Arc;

use eciton_colony::Stream;
use eciton_colony::policy::MixedArchive;
use eciton_learn::{Term, stop_if_cancelled};

use super::bits::{Bits, Block};
use super::domain::Domain;
use super::route::Route;
use crate::pittsburgh::graph::Terms;
use crate::pittsburgh::pruning::{Part, Pruning, others};
use crate::pittsburgh::settings::{Aim, Pruner, RuleSettings};
use crate::pittsburgh::solution::{Draft, Levels, Walk};

/// The room that ants work in, one after another.
pub struct Sampler<'a> {
    settings: &'a RuleSettings,
    alpha: f64,
    terms: &'a Terms,
    domains: &'a [Domain],
    bits: Arc<Bits>,
    /// The rows left, and then those that each prefix of the rule covers: as bits, and as counts of the classes.
    sets: Vec<Block>,
    counts: Vec<u32>,
    /// Of the last rule.
    pub classes: Vec<u32>,
    levels: &'a Levels,
    route: Route<'a>,
    /// It stands for an archive that there is not yet.
    empty: MixedArchive,
}

impl<'a> Sampler<'a> {
    /// It starts with all of `bits` left.
    pub fn new(
        settings: &'a RuleSettings,
        alpha: f64,
        terms: &'a Terms,
        domains: &'a [Domain],
        bits: Arc<Bits>,
        levels: &'a Levels,
    ) -> Self {
        let (sets, counts) = (bits.all.clone(), bits.sizes.clone());
        let route = Route::new(levels, domains.len(), alpha);
        Self {
            settings,
            alpha,
            terms,
            domains,
            bits,
            sets,
            classes: counts.clone(),
            counts,
            levels,
            route,
            empty: MixedArchive::default(),
        }
    }

    #[inline(always)]
    pub fn restart(&mut self) {
        self.sets[..self.bits.all.len()].copy_from_slice(&self.bits.all);
        self.counts[..self.classes.len()].copy_from_slice(&self.bits.sizes);
    }

    /// How many of the rows left have each class.
    #[inline(always)]
    pub fn left(&self) -> &[u32] {
        &self.counts[..self.classes.len()]
    }

    /// Covers the rows of the prefix with so many terms by one more, and returns how many are kept.
    #[inline(always)]
    fn extend(&mut self, length: usize, term: Term) -> u32 {
        let (bits, blocks, classes) = (&self.bits, self.bits.all.len(), self.classes.len());
        if self.counts.len() < (length + 2) * classes {
            self.sets.resize((length + 2) * blocks, Block::default());
            self.counts.resize((length + 2) * classes, 0);
        }
        let (rows, kept) = self.sets[length * blocks..][..2 * blocks].split_at_mut(blocks);
        bits.filter(term, rows, kept);
        bits.count(kept, &mut self.counts[(length + 1) * classes..][..classes])
    }

    /// Takes away the rows of the rule that was built last.
    #[inline(always)]
    pub fn take(&mut self, rule: &Draft) {
        if self.settings.pruner == Pruner::Greedy {
            rule.terms().enumerate().for_each(|(length, term)| _ = self.extend(length, term));
        }
        let length = rule.walk.len();
        let (blocks, classes) = (self.bits.all.len(), self.classes.len());
        let ((left, taken), (sizes, counts)) =
            (self.sets.split_at_mut(length * blocks), self.counts.split_at_mut(length * classes));
        left[..blocks]
            .as_flattened_mut()
            .iter_mut()
            .zip(taken.as_flattened())
            .for_each(|(left, taken)| *left ^= *taken);
        sizes[..classes].iter_mut().zip(counts).for_each(|(left, taken)| *left -= *taken);
    }

    /// A first term with too few rows is skipped. A later one ends the walk, as no pruner could keep it or any after it.
    /// So do rows of one class.
    #[inline(always)]
    fn walk(&mut self, place: usize, random: &mut Stream) -> Walk {
        let level = self.levels.get(place);
        let (mut walk, mut rows) = (Walk::new(), self.left().iter().sum::<u32>());
        self.route.start();
        while let Some(attribute) = self.route.next(place, random) {
            let archive = level.and_then(|level| level.archives.get(attribute as usize)).unwrap_or(&self.empty);
            let step = self.domains[attribute as usize].draw(attribute, archive, random);
            let kept = match step {
                Some(step) => self.extend(walk.len(), step.term),
                None => 0,
            };
            if let Some(step) = step
                && (self.settings.covering.min_rows..rows).contains(&kept)
            {
                walk.push(step);
                rows = kept;
                let classes = &self.counts[walk.len() * self.classes.len()..][..self.classes.len()];
                if rows == self.settings.covering.min_rows || classes.contains(&rows) {
                    break;
                }
            } else if kept < rows && !walk.is_empty() {
                break;
            }
        }
        walk
    }

    /// What an ant scores that finds no term: the quality of a rule that covers all rows left.
    pub fn quality_of_none(&self) -> f64 {
        let (terms, settings, left) = (self.terms, self.settings, self.left());
        Pruning { terms, settings, left, aim: Aim::AnyClass, choice: None }.quality(0, left)
    }

    /// Builds and prunes a rule on the rows left, by the pheromone of its place. `None` if it has no term.
    #[inline(always)]
    pub fn rule(&mut self, place: usize, random: &mut Stream) -> Option<Draft> {
        stop_if_cancelled();
        let mut walk = Some(self.walk(place, random)).filter(|walk| !walk.is_empty())?;
        let Self { settings, alpha, terms, bits, sets, counts, classes, .. } = self;
        let choice = settings.choice(self.levels.get(place), *alpha, random);
        let pruning = Pruning { terms, settings, left: &counts[..classes.len()], aim: Aim::AnyClass, choice };
        let quality = pruning.prune(
            &mut walk,
            classes,
            #[inline(always)]
            |part, classes| match part {
                Part::Prefix(length) => {
                    let own = &counts[length * classes.len()..];
                    classes.iter_mut().zip(own).for_each(|(class, own)| *class = *own);
                }
                Part::Without(walk, place) => {
                    let mut rows = sets[..bits.all.len()].to_vec();
                    others(walk, place).for_each(|term| bits.filter(term, &rows.clone(), &mut rows));
                    bits.count(&rows, classes);
                }
            },
        );
        Some(pruning.draft(walk, classes, quality))
    }
}
