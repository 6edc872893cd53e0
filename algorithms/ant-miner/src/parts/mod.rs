//! The pieces of a rule miner, for a user's own. A rule is a list of the numbers of its terms.

mod counts;
mod models;

use std::sync::{Arc, OnceLock};

use eciton_colony::Seed;
use eciton_colony::formula::Formula;
use eciton_data::Dataset;
use eciton_learn::description::Condition;
use eciton_learn::{Invalid, Term, ensure};
use serde::de::value::Error;
use serde::de::{DeserializeOwned, IntoDeserializer};

use crate::discretisation::{Cutter, Cutting};
use crate::flat::ROW;
use crate::pittsburgh::graph;
use crate::pittsburgh::pruning::Pruning;
use crate::pittsburgh::settings::{Aim, RuleSettings};
use crate::pittsburgh::solution::{Step, Walk};
use crate::quality::{Measure, RuleQuality};

/// An ant stops once so many terms in a row would have left it too few rows, or changed nothing.
const REFUSALS: u32 = 5;

/// All terms of some training rows: one for each nominal value, and `<=` and then `>` for each cut of a number.
pub struct Terms {
    dataset: Arc<Dataset>,
    graph: graph::Terms,
    /// Those of an attribute stand together.
    terms: Vec<Term>,
    /// A bit for each row for which a term holds, once that has been counted.
    bits: Vec<OnceLock<Vec<u64>>>,
}

/// How rules are pruned.
pub struct Pruner(RuleSettings);

fn word<T: DeserializeOwned>(word: &str) -> Result<T, Error> {
    T::deserialize(word.into_deserializer())
}

impl Pruner {
    /// As the settings of `cant-miner-pb` with these names. The quality may also be a formula.
    pub fn new(quality: &str, pruner: &str) -> Result<Self, Invalid> {
        let mut settings = RuleSettings::new(RuleQuality::Laplace, Measure::Accuracy);
        settings.pruner = word(pruner).map_err(|why| Invalid(format!("the pruner is an {why}")))?;
        match word(quality).ok().filter(|&named| named != RuleQuality::Chosen) {
            Some(named) => settings.quality = named,
            None => {
                let fault = |why| Invalid(format!("the quality is none of `cant-miner-pb`'s, and no formula: {why}"));
                settings.quality_formula = Some(Formula::parse(quality).map_err(fault)?);
            }
        }
        Ok(Self(settings))
    }
}

impl Terms {
    /// A number gets at most so many `bins`; with 0, one for each of its values.
    pub fn new(dataset: Arc<Dataset>, bins: u32) -> Self {
        let (graph, mut terms) = (graph::Terms::new(&dataset, bins, 1).0, Vec::new());
        for (attribute, bins) in (0..).zip(&graph.flat.bins) {
            if bins.is_numeric() {
                let cuts = 0..bins.count().saturating_sub(1);
                terms.extend(cuts.flat_map(|bin| [Term::up_to(attribute, bin), Term::above(attribute, bin)]));
            } else {
                terms.extend((0..bins.values().len() as u32).map(|bin| Term::equal(attribute, bin)));
            }
        }
        Self { dataset, graph, bits: vec![OnceLock::new(); terms.len()], terms }
    }

    pub fn all(&self) -> &[Term] {
        &self.terms
    }

    pub fn condition(&self, term: usize) -> Condition {
        let term = self.terms[term];
        term.condition(&self.graph.flat.bins[term.attribute as usize])
    }

    /// Those of some rows for which all terms hold. None holds for a missing cell.
    pub fn covered(&self, rule: &[usize], rows: &[u32]) -> Vec<u32> {
        self.graph.covered(rule.iter().map(|&term| self.terms[term]), rows)
    }

    fn is_flat(&self) -> bool {
        self.dataset.schema.target().has_one_class() && self.dataset.weights.unequal().is_none()
    }

    /// Cuts and pruning count whole rows of one class each.
    pub fn check_flat(&self, what: &str) -> Result<(), Invalid> {
        ensure(self.is_flat(), &format!("`{what}` needs one class a row, and no row weights; `counts` takes any data"))
    }

    /// For each number, the `<=` term of the cut that leaves the least entropy in these rows, if any cut gains.
    pub fn cuts(&self, rows: &[u32], min_rows: u32) -> impl Iterator<Item = Option<usize>> {
        let (flat, mut cutter) = (&self.graph.flat, Cutter::new(&self.graph.flat, min_rows));
        (0..flat.attributes()).filter(|&attribute| flat.bins[attribute as usize].is_numeric()).map(move |attribute| {
            cutter.load(attribute, rows, |_| ROW);
            let bin = cutter.cut(Cutting::Boundary).first()?.term.high as usize;
            Some(self.terms.partition_point(|term| term.attribute < attribute) + 2 * bin)
        })
    }

    /// An ant's rule. It draws terms by their weights, each attribute once, for as long as its rows are mixed.
    pub fn build(
        &self,
        weights: &[(usize, f64)],
        seed: Seed,
        rows: &[u32],
        min_rows: usize,
        max_terms: usize,
    ) -> Vec<usize> {
        let (mut open, mut random) = (Vec::from_iter(weights.iter().map(|own| own.1)), seed.stream());
        let (mut rule, mut rows, mut kept, mut refusals) = (Vec::new(), rows.to_vec(), Vec::new(), 0);
        let class_of = &self.graph.flat.class_of;
        let is_pure = |rows: &[u32]| {
            !class_of.is_empty() && rows.iter().all(|&row| class_of[row as usize] == class_of[rows[0] as usize])
        };
        while refusals < REFUSALS && rule.len() < max_terms && rows.len() > min_rows && !is_pure(&rows) {
            let drawn = random.roulette(&open);
            let Some(&(number, _)) = weights.get(drawn).filter(|_| open[drawn] > 0.0) else { break };
            let term = self.terms[number];
            self.graph.flat.columns.filter_into(term, &rows, &mut kept);
            (open[drawn], refusals) = (0.0, refusals + 1);
            if (min_rows.max(1)..rows.len()).contains(&kept.len()) {
                let siblings =
                    open.iter_mut().zip(weights).filter(|own| self.terms[own.1.0].attribute == term.attribute);
                siblings.for_each(|(weight, _)| *weight = 0.0);
                std::mem::swap(&mut rows, &mut kept);
                rule.push(number);
                refusals = 0;
            }
        }
        rule
    }

    /// A rule without the terms that do it no good on these rows, and its quality.
    pub fn prune(&self, rule: &[usize], rows: &[u32], Pruner(settings): &Pruner) -> (Vec<usize>, f64) {
        let walk = Walk::from_iter(rule.iter().map(|&term| Step::new(term, self.terms[term])));
        let mut prefixes = vec![rows.to_vec()];
        for &Step { term, .. } in &walk {
            prefixes.push(self.graph.flat.columns.filter(term, &prefixes[prefixes.len() - 1]));
        }
        let (left, aim) = (&self.graph.classes(rows), Aim::AnyClass);
        let pruned = Pruning { terms: &self.graph, settings, left, aim, choice: None }.built(walk, &prefixes).rule;
        (pruned.walk.iter().map(|step| step.vertex as usize).collect(), pruned.quality)
    }
}
