//! Pheromone on a construction graph. The policy says who deposits how much, and the graph applies it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::contract::Iteration;
use crate::ant::Ant;
use crate::bounds::Limits;
use crate::problem::Problem;

/// A problem whose solutions are series of choices, with an amount of pheromone on each choice.
pub trait Graph: Problem {
    /// Evaporates, and adds each deposit to the choices of its solution.
    fn lay(&self, pheromone: &mut Self::Pheromone, update: &Update<'_, Self::Solution>);

    /// What an ant deposits, under a policy that goes by quality.
    fn amount(&self, ant: &Ant<Self::Solution>, _iteration: &Iteration<'_, Self::Solution>) -> f64 {
        ant.quality
    }

    /// How many decisions build a solution, and how many choices each has on average.
    fn decisions_and_choices(&self, solution: &Self::Solution) -> (f64, f64);
}

/// What an iteration does to the pheromone on a graph.
pub struct Update<'a, S> {
    /// The share of pheromone that does not evaporate.
    pub kept: f64,
    /// Each solution that deposits, with its amount.
    pub deposits: Vec<(&'a S, f64)>,
    pub limits: Limits,
}

impl<S> Update<'_, S> {
    /// A choice's pheromone after the evaporation.
    pub fn evaporated(&self, pheromone: f64) -> f64 {
        self.limits.hold(self.kept * pheromone)
    }

    /// Adds a deposit to a choice's pheromone.
    pub fn add(&self, pheromone: &mut f64, amount: f64) {
        *pheromone = self.limits.hold(*pheromone + amount);
    }

    /// The share that is kept at each deposit, for a graph that evaporates as it deposits.
    pub fn kept_at_each_deposit(&self) -> f64 {
        if self.deposits.len() == 1 { self.kept } else { libm::pow(self.kept, 1.0 / self.deposits.len() as f64) }
    }
}

/// Which ants lay pheromone after an iteration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Depositor {
    IterationBest,
    BestSoFar,
    All,
}

impl Depositor {
    pub fn ants<'a, S>(self, iteration: &Iteration<'a, S>) -> &'a [Ant<S>] {
        match self {
            Self::IterationBest => std::slice::from_ref(iteration.leader),
            Self::BestSoFar => std::slice::from_ref(iteration.best),
            Self::All => iteration.ants,
        }
    }
}
