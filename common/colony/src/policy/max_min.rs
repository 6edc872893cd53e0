//! MAX-MIN Ant System (Stützle and Hoos, 2000): Ant System within limits that follow the best-so-far.

use super::ant_system::AntSystem;
use super::contract::{Iteration, Policy};
use super::graph::{Depositor, Graph};
use crate::bounds::Limits;

#[derive(Clone, Copy, Debug)]
pub struct MaxMin {
    pub depositor: Depositor,
    pub evaporation: f64,
    /// The chance that an ant of a converged colony builds the best solution.
    pub p_best: f64,
    /// Otherwise the lower limit is compared [to two places](Limits::to_two_places).
    pub is_exact: bool,
}

impl MaxMin {
    /// The paper's `p_best`.
    pub const P_BEST: f64 = 0.05;
}

impl<G: Graph> Policy<G> for MaxMin {
    fn update(&self, graph: &G, pheromone: &mut G::Pheromone, iteration: &Iteration<'_, G::Solution>) {
        AntSystem { depositor: self.depositor, evaporation: self.evaporation }.update(graph, pheromone, iteration);
    }

    fn needs_all_ants(&self) -> bool {
        self.depositor == Depositor::All
    }

    fn limits(&self, graph: &G, iteration: &Iteration<'_, G::Solution>) -> Limits {
        let (decisions, choices) = graph.decisions_and_choices(&iteration.best.solution);
        let limits =
            limits_for(graph.amount(iteration.best, iteration), self.evaporation, self.p_best, decisions, choices);
        if self.is_exact { limits } else { limits.to_two_places() }
    }
}

/// The most is where a choice levels off if it gets `deposit` in every iteration. The least is such that an ant then
/// builds the best solution with the probability `p_best`.
fn limits_for(deposit: f64, evaporation: f64, p_best: f64, decisions: f64, choices: f64) -> Limits {
    let most = (deposit / evaporation.max(Limits::FLOOR)).max(Limits::FLOOR);
    let p_each = libm::pow(p_best, 1.0 / decisions);
    Limits::between(if choices > 1.0 { most * (1.0 - p_each) / ((choices - 1.0) * p_each) } else { most }, most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_have_their_worked_values() {
        // most = 0.16 / 0.1. The tenth root of 0.05 is 0.741134, so least = 1.6 x 0.258866 / (4 x 0.741134).
        let limits = limits_for(0.16, 0.1, 0.05, 10.0, 5.0);
        assert!((limits.most - 1.6).abs() < 1e-12 && (limits.least - 0.139_713).abs() < 1e-6, "{limits:?}");
        let p_each = limits.most / (limits.most + 4.0 * limits.least);
        assert!((libm::pow(p_each, 10.0) - 0.05).abs() < 1e-12);
        assert_eq!([0.135, 1.0, 9.0].map(|pheromone| limits.hold(pheromone)), [limits.least, 1.0, limits.most]);
    }

    #[test]
    fn the_least_never_passes_the_most() {
        for choices in [0.5, 1.0, 1.5] {
            let limits = limits_for(0.2, 0.1, 0.05, 3.0, choices);
            assert_eq!(limits.least, limits.most);
        }
    }

    #[test]
    fn to_two_places_a_small_lower_limit_holds_nothing_up() {
        let limits = limits_for(0.16, 0.1, 0.05, 10.0, 5.0).to_two_places();
        assert_eq!([0.135, 0.129].map(|pheromone| limits.hold(pheromone)), [0.135, limits.least]);
        let limits = limits_for(0.16, 0.1, 0.05, 60.0, 30.0);
        assert_eq!([limits, limits.to_two_places()].map(|limits| limits.hold(1e-9)), [limits.least, 1e-9]);
    }
}
