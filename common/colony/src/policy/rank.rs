//! Rank-based Ant System (after Bullnheimer, Hartl and Strauss, 1999). Here a deposit depends on the rank alone, so
//! qualities may have any scale and sign.

use super::contract::{Iteration, Policy};
use super::graph::{Graph, Update};

/// Of n ants, the best deposits n shares and the worst one. Together they deposit 1.
#[derive(Clone, Copy, Debug)]
pub struct Rank {
    pub evaporation: f64,
}

impl<G: Graph> Policy<G> for Rank {
    fn update(&self, graph: &G, pheromone: &mut G::Pheromone, iteration: &Iteration<'_, G::Solution>) {
        let mut ants = Vec::from_iter(iteration.ants);
        ants.sort_by(|one, other| other.quality.total_cmp(&one.quality));
        let shares = (ants.len() * (ants.len() + 1) / 2) as f64;
        let deposits = ants.iter().rev().zip(1..).map(|(ant, own)| (&ant.solution, f64::from(own) / shares)).collect();
        graph.lay(pheromone, &Update { kept: 1.0 - self.evaporation, deposits, limits: iteration.limits });
    }
}
