//! Pheromone on the edges from term to term, and the two roulettes.

use std::collections::BTreeMap;

use eciton_colony::Bounds;
use serde::{Deserialize, Serialize};

/// The edges out of one vertex. Few are ever reinforced, so the others share one value.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Edges {
    others: f64,
    reinforced: BTreeMap<u32, f64>,
}

/// By the vertex that the edges leave; `None` is the start.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Pheromone(BTreeMap<Option<u32>, Edges>);

impl Pheromone {
    /// Multiplies each vertex's weight by the pheromone on the edge to it, to the power `alpha`.
    pub fn weigh(&self, from: Option<u32>, alpha: f64, weights: &mut [f64]) {
        let Some(edges) = self.0.get(&from) else { return };
        for (&to, pheromone) in &edges.reinforced {
            weights[to as usize] *= raised(pheromone / edges.others, alpha);
        }
    }

    /// Multiplies a rule's edges by `gain`, and scales each vertex's edges to sum to 1, which is the evaporation.
    pub fn deposit(&mut self, rule: &[u32], gain: f64, bounds: Bounds, vertices: usize) {
        let even = 1.0 / vertices as f64;
        // The floor keeps ratios finite in a search that is told never to converge.
        let (least, most) = bounds.around(even).into_inner();
        let least = least.max(1e-100);
        for (from, &to) in [None].into_iter().chain(rule.iter().copied().map(Some)).zip(rule) {
            let edges = self.0.entry(from).or_insert_with(|| Edges { others: even, reinforced: BTreeMap::new() });
            *edges.reinforced.entry(to).or_insert(edges.others) *= gain;
            let total =
                edges.reinforced.values().sum::<f64>() + edges.others * (vertices - edges.reinforced.len()) as f64;
            edges
                .reinforced
                .values_mut()
                .chain([&mut edges.others])
                .for_each(|pheromone| *pheromone = (*pheromone / total).clamp(least, most));
        }
    }
}

/// A weight to a power, short of overflow in the roulette's sum.
pub(super) fn raised(weight: f64, power: f64) -> f64 {
    if power == 1.0 { weight } else { libm::pow(weight, power).min(1e150) }
}

/// The orderly roulette: leaves only the better half of the candidates. Ties go to the lower index.
pub(super) fn keep_better_half(weights: &mut [f64], ranked: &mut Vec<usize>) {
    ranked.clear();
    ranked.extend((0..weights.len()).filter(|&vertex| weights[vertex] > 0.0));
    let kept = ranked.len().div_ceil(2);
    if kept < ranked.len() {
        ranked.select_nth_unstable_by_key(kept, |&vertex| (std::cmp::Reverse(weights[vertex].to_bits()), vertex));
        ranked[kept..].iter().for_each(|&vertex| weights[vertex] = 0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deposit_raises_only_the_rules_edges() {
        let mut pheromone = Pheromone::default();
        (0..2).for_each(|_| pheromone.deposit(&[2, 0], 1.5, Bounds::default(), 3));
        for (from, expected) in [(None, [1.0, 1.0, 2.25]), (Some(2), [2.25, 1.0, 1.0]), (Some(0), [1.0; 3])] {
            let mut weights = [1.0; 3];
            pheromone.weigh(from, 1.0, &mut weights);
            assert!(
                weights.iter().zip(expected).all(|(weight, expected)| (weight - expected).abs() < 1e-12),
                "{weights:?}"
            );
        }
    }

    #[test]
    fn the_bounds_limit_an_edges_lead_and_alpha_raises_it() {
        let mut pheromone = Pheromone::default();
        (0..50).for_each(|_| pheromone.deposit(&[1], 2.0, Bounds { least: 0.5, most: 3.0 }, 10));
        for (alpha, lead) in [(0.0, 1.0..1.001), (1.0, 2.0..6.001), (2.0, 6.0..36.001)] {
            let mut weights = [1.0; 10];
            pheromone.weigh(None, alpha, &mut weights);
            assert!(lead.contains(&weights[1]), "{weights:?}");
        }
    }

    #[test]
    fn the_orderly_roulette_keeps_the_better_half() {
        let mut weights = [0.2, 0.0, 0.5, 0.2, 0.1, 0.9];
        keep_better_half(&mut weights, &mut Vec::new());
        assert_eq!(weights, [0.2, 0.0, 0.5, 0.0, 0.0, 0.9]);
    }
}
