//! Ant System (Dorigo, Maniezzo and Colorni, 1996): pheromone evaporates, and ants deposit by their quality.

use super::contract::{Iteration, Policy};
use super::graph::{Depositor, Graph, Update};

#[derive(Clone, Copy, Debug)]
pub struct AntSystem {
    /// In the paper all ants deposit. In the Ant-Miner family it is the iteration's best.
    pub depositor: Depositor,
    pub evaporation: f64,
}

impl<G: Graph> Policy<G> for AntSystem {
    fn update(&self, graph: &G, pheromone: &mut G::Pheromone, iteration: &Iteration<'_, G::Solution>) {
        let ants = self.depositor.ants(iteration).iter();
        let deposits = ants.map(|ant| (&ant.solution, graph.amount(ant, iteration))).collect();
        graph.lay(pheromone, &Update { kept: 1.0 - self.evaporation, deposits, limits: iteration.limits });
    }

    fn needs_all_ants(&self) -> bool {
        self.depositor == Depositor::All
    }
}
