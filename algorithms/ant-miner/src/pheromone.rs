//! Pheromone on the edges of a construction graph.

use std::hash::Hash;

use eciton_colony::Bounds;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The edges out of one vertex. Few are ever reinforced, so the others share one value.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edges {
    others: f64,
    /// The vertex that each reinforced edge leads to, and its pheromone, by ascending vertex.
    reinforced: Vec<(u32, f64)>,
}

impl Edges {
    pub fn even(pheromone: f64) -> Self {
        Self { others: pheromone, reinforced: Vec::new() }
    }

    /// Multiplies each vertex's weight by the pheromone on the edge to it, to the power `alpha`.
    pub fn weigh(&self, alpha: f64, weights: &mut [f64]) {
        self.leads(alpha).for_each(|(to, lead)| weights[to as usize] *= lead);
    }

    /// The vertex of each reinforced edge, and how many times as much as the others that edge weighs.
    fn leads(&self, alpha: f64) -> impl Iterator<Item = (u32, f64)> {
        self.reinforced.iter().map(move |&(to, pheromone)| (to, raised(pheromone / self.others, alpha)))
    }

    /// The pheromone on the edge to a vertex.
    pub fn to(&mut self, vertex: u32) -> &mut f64 {
        let place = self.reinforced.binary_search_by_key(&vertex, |edge| edge.0);
        place.err().into_iter().for_each(|place| self.reinforced.insert(place, (vertex, self.others)));
        &mut self.reinforced[place.unwrap_or_else(|place| place)].1
    }

    /// Changes the pheromone on every edge.
    pub fn change(&mut self, new: impl Fn(f64) -> f64) {
        self.reinforced.iter_mut().for_each(|edge| edge.1 = new(edge.1));
        self.others = new(self.others);
    }
}

/// The edges out of each vertex. `None` is the start.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pheromone<V: Eq + Hash = u32>(FxHashMap<Option<V>, Edges>);

impl<V: Eq + Hash> Default for Pheromone<V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<V: Eq + Hash> Pheromone<V> {
    /// As [`Edges::weigh`].
    pub fn weigh(&self, from: Option<V>, alpha: f64, weights: &mut [f64]) {
        self.0.get(&from).into_iter().for_each(|edges| edges.weigh(alpha, weights));
    }

    /// As [`Edges::leads`].
    pub fn leads(&self, from: Option<V>, alpha: f64) -> impl Iterator<Item = (u32, f64)> {
        self.0.get(&from).into_iter().flat_map(move |edges| edges.leads(alpha))
    }

    /// The edges out of a vertex. If no ant has deposited on one of them, they all have `start`.
    pub fn out_of(&mut self, from: Option<V>, start: f64) -> &mut Edges {
        self.0.entry(from).or_insert_with(|| Edges::even(start))
    }

    /// As [`Edges::change`].
    pub fn change(&mut self, new: impl Fn(f64) -> f64) {
        self.0.values_mut().for_each(|edges| edges.change(&new));
    }
}

impl Pheromone {
    /// Multiplies a rule's edges by `gain`, and scales each vertex's edges to sum to 1, which is the evaporation.
    pub fn deposit(&mut self, rule: &[u32], gain: f64, bounds: Bounds, vertices: usize) {
        let even = 1.0 / vertices as f64;
        // The floor keeps ratios finite in a search that is told never to converge.
        let (least, most) = bounds.around(even).into_inner();
        let least = least.max(1e-100);
        for (from, to) in steps(rule.iter().copied()) {
            let edges = self.out_of(from, even);
            *edges.to(to) *= gain;
            let total = edges.reinforced.iter().map(|edge| edge.1).sum::<f64>()
                + edges.others * (vertices - edges.reinforced.len()) as f64;
            edges.change(|pheromone| (pheromone / total).clamp(least, most));
        }
    }
}

/// The edges of a walk from the start.
pub fn steps(walk: impl Iterator<Item = u32> + Clone) -> impl Iterator<Item = (Option<u32>, u32)> {
    [None].into_iter().chain(walk.clone().map(Some)).zip(walk)
}

/// A weight to a power, short of overflow in the roulette's sum.
pub fn raised(weight: f64, power: f64) -> f64 {
    if power == 1.0 { weight } else { libm::pow(weight, power).min(1e150) }
}

/// Brings the values of a `heuristic_formula` to between 0 and 1, so that no power of them overflows. Negative ones become 0.
pub fn scale_to_one<'a>(values: impl Iterator<Item = &'a mut f64>) {
    let values = Vec::from_iter(values);
    let most = values.iter().fold(f64::MIN_POSITIVE, |most, value| most.max(**value));
    values.into_iter().for_each(|value| *value = value.max(0.0) / most);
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
}
