//! An ant's rules, and the pheromone for each place among them.

use serde::{Deserialize, Serialize};

use super::RuleQuality;
use crate::counting::Term;
use crate::pheromone::{Edges, Pheromone, steps};
use crate::whole::colony::{Graph, Solution, Update};

/// What every edge has until a list first reaches its place.
const START: f64 = 10.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// Each term, with its vertex.
    pub walk: Vec<(u32, Term)>,
    pub class: u32,
    /// On the rows that were left for it.
    pub quality: f64,
    /// The place in [`RuleQuality::CHOICES`] of the quality that it was pruned by, if the ant chose.
    pub choice: Option<u32>,
}

impl Draft {
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.walk.iter().map(|step| step.1)
    }
}

/// Without the default rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules(pub Vec<Draft>);

/// The pheromone for one place: the first rule, the second, and so on.
#[derive(Serialize, Deserialize)]
pub struct Level {
    pub terms: Pheromone,
    /// On the edges out of a vertex that has had no deposit.
    unused: f64,
    pub qualities: Edges,
}

pub type Levels = Vec<Level>;

impl Solution for Rules {
    type Pheromone = Levels;
    const DEPOSIT: f64 = 0.2;

    fn size(&self) -> [usize; 2] {
        [self.0.len() + 1, self.0.iter().map(|rule| rule.walk.len()).sum()]
    }

    fn choices(&self, graph: Graph) -> f64 {
        f64::from(graph.decisions) / 2.0
    }

    fn is_on(&self, graph: Graph) -> bool {
        self.0.iter().all(|rule| {
            let is_walk = !rule.walk.is_empty() && rule.walk.iter().all(|step| step.0 < graph.vertices);
            is_walk && rule.quality.is_finite() && rule.choice < Some(RuleQuality::CHOICES.len() as u32)
        })
    }

    fn evaporate(levels: &mut Levels, update: Update) {
        for level in levels {
            level.terms.change(|pheromone| update.evaporated(pheromone));
            level.qualities.change(|pheromone| update.evaporated(pheromone));
            level.unused = update.evaporated(level.unused);
        }
    }

    fn deposit(&self, levels: &mut Levels, amount: f64, update: Update) {
        let unused = update.evaporated(START);
        let new = || Level { terms: Pheromone::default(), unused, qualities: Edges::even(unused) };
        levels.resize_with(levels.len().max(self.0.len()), new);
        for (rule, level) in self.0.iter().zip(levels) {
            for (from, to) in steps(rule.walk.iter().map(|step| step.0)) {
                update.add(level.terms.out_of(from, level.unused).to(to), amount);
            }
            rule.choice.into_iter().for_each(|choice| update.add(level.qualities.to(choice), amount));
        }
    }
}
