//! What a pheromone policy is given, and what it must do.

use crate::ant::Ant;
use crate::bounds::Limits;
use crate::problem::Problem;

/// One colony's iteration, as a policy sees it.
pub struct Iteration<'a, S> {
    /// Counted from 1.
    pub number: u32,
    /// The ants in their order. Unless the policy [needs all](Policy::needs_all_ants), only the iteration's best.
    pub ants: &'a [Ant<S>],
    /// The iteration's best.
    pub leader: &'a Ant<S>,
    /// The best-so-far, this iteration included.
    pub best: &'a Ant<S>,
    /// What [`Policy::limits`] last returned.
    pub limits: Limits,
}

/// How a colony keeps its pheromone. A policy holds only settings; the colony holds all state.
pub trait Policy<P: Problem> {
    /// Changes the pheromone after an iteration.
    fn update(&self, problem: &P, pheromone: &mut P::Pheromone, iteration: &Iteration<'_, P::Solution>);

    /// Whether `update` needs every ant's solution. Otherwise workers send only the best.
    fn needs_all_ants(&self) -> bool {
        true
    }

    /// The limits on the pheromone from now on. It is asked before `update`, whenever the best quality has risen.
    fn limits(&self, _problem: &P, _iteration: &Iteration<'_, P::Solution>) -> Limits {
        Limits::NONE
    }
}
