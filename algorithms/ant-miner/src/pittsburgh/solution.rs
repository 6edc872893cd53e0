//! An ant's rules, and the pheromone for each place among them.

use eciton_colony::policy::{MixedArchive, Update};
use eciton_learn::Term;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::max_min::{GraphSize, Solution};
use crate::pheromone::{Edges, Pheromone, steps};
use crate::quality::RuleQuality;

/// What every edge has until a list first reaches its place.
const START: f64 = 10.0;

/// A term, and where it came from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub vertex: u32,
    pub term: Term,
    /// If a number's cut was drawn: where in the number's range, from 0 to 1.
    pub threshold: Option<f32>,
}

impl Step {
    pub fn new(vertex: usize, term: Term) -> Self {
        Self { vertex: vertex as u32, term, threshold: None }
    }
}

/// An ant makes many, so a short one needs no allocation.
pub type Walk = SmallVec<[Step; 4]>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub walk: Walk,
    /// How many it covers of the rows that were left for it.
    pub rows: u32,
    pub class: u32,
    /// Its quality on those rows.
    pub quality: f64,
    /// The place in [`RuleQuality::CHOICES`] of the quality that it was pruned by, if the ant chose.
    pub choice: Option<u32>,
}

impl Draft {
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.walk.iter().map(|step| step.term)
    }
}

/// An ant's rules, without the default rule.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rules(pub SmallVec<[Draft; 1]>);

/// The pheromone for one place: the first rule, the second, and so on.
#[derive(Serialize, Deserialize)]
pub struct Level {
    pub terms: Pheromone,
    /// The pheromone on the edges out of a vertex that has had no deposit.
    unused: f64,
    pub qualities: Edges,
    /// For each vertex, its best terms, if the kind draws terms from archives.
    pub archives: Vec<MixedArchive>,
}

pub type Levels = Vec<Level>;

impl Solution for Rules {
    type Pheromone = Levels;
    const DEPOSIT: f64 = 0.2;

    fn size(&self) -> [usize; 2] {
        [self.0.len() + 1, self.0.iter().map(|rule| rule.walk.len()).sum()]
    }

    fn choices(&self, graph: GraphSize) -> f64 {
        f64::from(graph.decisions) / 2.0
    }

    fn is_on(&self, graph: GraphSize) -> bool {
        let is_on = |step: &Step| step.vertex < graph.vertices && step.threshold.is_none_or(f32::is_finite);
        self.0.iter().all(|rule| {
            let is_walk = !rule.walk.is_empty() && rule.walk.iter().all(is_on);
            is_walk && rule.quality.is_finite() && rule.choice < Some(RuleQuality::CHOICES.len() as u32)
        })
    }

    fn lay(levels: &mut Levels, update: &Update<'_, Self>) {
        for level in &mut *levels {
            level.terms.change(|pheromone| update.evaporated(pheromone));
            level.qualities.change(|pheromone| update.evaporated(pheromone));
            level.unused = update.evaporated(level.unused);
        }
        let unused = update.evaporated(START);
        let new =
            || Level { terms: Pheromone::default(), unused, qualities: Edges::even(unused), archives: Vec::new() };
        for &(Self(rules), amount) in &update.deposits {
            levels.resize_with(levels.len().max(rules.len()), new);
            for (rule, level) in rules.iter().zip(&mut *levels) {
                for (from, to) in steps(rule.walk.iter().map(|step| step.vertex)) {
                    update.add(level.terms.out_of(from, level.unused).to(to), amount);
                }
                rule.choice.into_iter().for_each(|choice| update.add(level.qualities.to(choice), amount));
            }
        }
    }
}
