//! An ant's rules, and the pheromone for each place among them.

use eciton_colony::policy::Update;
use eciton_learn::Term;
use serde::{Deserialize, Serialize};

use crate::max_min::{GraphSize, Solution};
use crate::pheromone::{Edges, Pheromone, steps};
use crate::quality::RuleQuality;

/// What every edge has until a list first reaches its place.
const START: f64 = 10.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// Each term, with its vertex.
    pub walk: Vec<(u32, Term)>,
    pub class: u32,
    /// Its quality on the rows that were left for it.
    pub quality: f64,
    /// The place in [`RuleQuality::CHOICES`] of the quality that it was pruned by, if the ant chose.
    pub choice: Option<u32>,
}

impl Draft {
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.walk.iter().map(|step| step.1)
    }
}

/// An ant's rules, without the default rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules(pub Vec<Draft>);

/// The pheromone for one place: the first rule, the second, and so on.
#[derive(Serialize, Deserialize)]
pub struct Level {
    pub terms: Pheromone,
    /// The pheromone on the edges out of a vertex that has had no deposit.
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

    fn choices(&self, graph: GraphSize) -> f64 {
        f64::from(graph.decisions) / 2.0
    }

    fn is_on(&self, graph: GraphSize) -> bool {
        self.0.iter().all(|rule| {
            let is_walk = !rule.walk.is_empty() && rule.walk.iter().all(|step| step.0 < graph.vertices);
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
        let new = || Level { terms: Pheromone::default(), unused, qualities: Edges::even(unused) };
        for &(Self(rules), amount) in &update.deposits {
            levels.resize_with(levels.len().max(rules.len()), new);
            for (rule, level) in rules.iter().zip(&mut *levels) {
                for (from, to) in steps(rule.walk.iter().map(|step| step.0)) {
                    update.add(level.terms.out_of(from, level.unused).to(to), amount);
                }
                rule.choice.into_iter().for_each(|choice| update.add(level.qualities.to(choice), amount));
            }
        }
    }
}
