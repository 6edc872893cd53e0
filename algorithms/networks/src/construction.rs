//! How an ant picks a topology, and how it lays pheromone.

use std::borrow::Cow;

use eciton_colony::policy::{Graph, Iteration, Policy, Update};
use eciton_colony::{Ant, Bounds, Limits, Problem, Stream};
use serde::{Deserialize, Serialize};

use crate::network::{ABSENT, Network, Shape, is_present};
use crate::settings::NeuralSettings;

/// The construction graph: a decision for each possible connection, between "connected" and "not".
pub(crate) struct Topologies<'a> {
    pub settings: &'a NeuralSettings,
    pub shape: Shape,
}

impl Topologies<'_> {
    pub fn policy(&self) -> Box<dyn Policy<Self>> {
        self.settings.policy.policy(self.settings.depositor, self.settings.evaporation)
    }
}

impl Problem for Topologies<'_> {
    type Solution = Network;
    type Pheromone = Pheromone;

    fn pheromone(&self) -> Pheromone {
        Pheromone::new(self.shape, self.settings.density as f32)
    }

    /// An FNV-1a hash of which connections are there.
    fn fingerprint(&self, network: &Network) -> u64 {
        let step = |hash: u64, &weight: &f32| (hash ^ u64::from(is_present(weight))).wrapping_mul(0x100_0000_01b3);
        network.weights.iter().fold(0xcbf2_9ce4_8422_2325, step)
    }
}

impl Graph for Topologies<'_> {
    fn lay(&self, pheromone: &mut Pheromone, update: &Update<'_, Network>) {
        let (mut bounds, Limits { least, most, .. }) = (self.settings.bounds(), update.limits);
        if update.limits != Limits::NONE {
            // The two choices of a decision are scaled to sum to 1, so only the ratio of a policy's limits counts.
            bounds.least = bounds.least.max(2.0 * least / (least + most));
        }
        for &(network, amount) in &update.deposits {
            pheromone.deposit(network, amount, update.kept_at_each_deposit());
            pheromone.bound(self.shape, self.settings.density, bounds);
        }
    }

    fn amount(&self, ant: &Ant<Network>, iteration: &Iteration<'_, Network>) -> f64 {
        let Some(formula) = &self.settings.deposit_formula else { return ant.quality };
        let (connections, possible) = (ant.solution.connections() as f64, self.shape.possible_connections() as f64);
        formula.value(&[ant.quality, iteration.best.quality, iteration.number.into(), connections, possible])
    }

    fn decisions_and_choices(&self, _: &Network) -> (f64, f64) {
        (self.shape.possible_connections() as f64, 2.0)
    }
}

/// For each weight, the pheromone on "connected" as a share of that on "connected" and "not". Keeping the pair
/// scaled to 1 gives the paper's probabilities, and cannot overflow. A bias has 1, and keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pheromone(Vec<f32>);

/// Uniform in [0, 1), from the low 24 bits.
fn unit(bits: u64) -> f32 {
    (bits & 0xff_ffff) as f32 / 16_777_216.0
}

pub(crate) fn new_weight(bits: u64, range: f32) -> f32 {
    (2.0 * unit(bits) - 1.0) * range
}

impl Pheromone {
    pub fn new(shape: Shape, density: f32) -> Self {
        Self(Network::from_fn(shape, |_, source| if source == 0 { 1.0 } else { density }).weights)
    }

    /// The chances that ants go by: each connection's odds move from those of `density` by the power `alpha`.
    pub fn raised(&self, shape: Shape, density: f64, alpha: f64) -> Cow<'_, Self> {
        let mut raised = Cow::Borrowed(self);
        if alpha != 1.0 {
            raised.to_mut().change_connections(shape, |share| {
                let on = density * libm::pow(share / density, alpha);
                on / (on + (1.0 - density) * libm::pow((1.0 - share) / (1.0 - density), alpha))
            });
        }
        raised
    }

    /// Keeps both choices of each connection within the bounds.
    pub fn bound(&mut self, shape: Shape, density: f64, bounds: Bounds) {
        if bounds != Bounds::default() {
            let (on, off) = (bounds.around(density), bounds.around(1.0 - density));
            let (least, most) = (on.start().max(1.0 - off.end()), on.end().min(1.0 - off.start()));
            self.change_connections(shape, |share| share.max(least).min(most));
        }
    }

    fn change_connections(&mut self, shape: Shape, change: impl Fn(f64) -> f64) {
        // At a density of 0 only the biases have pheromone, which tells them from the connections.
        let connections = self.0.iter_mut().zip(Self::new(shape, 0.0).0).filter(|&(_, start)| start == 0.0);
        connections.for_each(|(share, _)| *share = change((*share).into()) as f32);
    }

    /// Decides each connection by its pheromone. One that `parent` has too starts from the parent's weight.
    pub fn construct(&self, shape: Shape, parent: Option<&Network>, range: f32, random: &mut Stream) -> Network {
        let weight = |(slot, &chance): (usize, &f32)| {
            let bits = random.bits();
            let inherited = parent.map_or(ABSENT, |parent| parent.weights[slot]);
            let weight = if is_present(inherited) { inherited } else { new_weight(bits, range) };
            if unit(bits >> 32) < chance { weight } else { ABSENT }
        };
        Network { shape, weights: self.0.iter().enumerate().map(weight).collect() }
    }

    /// Equation 6: the ant's choices are multiplied by 1 + `amount`, and the opposite choices by `kept`.
    pub fn deposit(&mut self, ant: &Network, amount: f64, kept: f64) {
        let gain = (1.0 + amount.max(0.0) as f32) / kept as f32;
        for (chance, &weight) in self.0.iter_mut().zip(&ant.weights) {
            let (on, off) =
                if is_present(weight) { (*chance * gain, 1.0 - *chance) } else { (*chance, (1.0 - *chance) * gain) };
            *chance = on / (on + off);
        }
    }
}

/// The baseline's topology: inputs to hidden neurons, and those to outputs.
pub(crate) fn three_layers(shape: Shape, range: f32, random: &mut Stream) -> Network {
    Network::from_fn(shape, |neuron, source| {
        let is_connected = source == 0 || (neuron < shape.hidden) == (source < shape.first_hidden());
        if is_connected { new_weight(random.bits(), range) } else { ABSENT }
    })
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;

    use super::*;

    const SHAPE: Shape = Shape { inputs: 4, hidden: 7, outputs: 3 };

    #[test]
    fn the_graph_has_the_papers_four_kinds_of_connection() {
        let random = &mut Seed::new(1).stream();
        assert_eq!(Pheromone::new(SHAPE, 1.0).construct(SHAPE, None, 0.5, random).connections(), 28 + 12 + 21 + 21);
        assert_eq!(three_layers(SHAPE, 0.5, random).connections(), 28 + 21);
    }

    #[test]
    fn shared_connections_and_biases_are_inherited() {
        let (pheromone, random) = (Pheromone::new(SHAPE, 0.5), &mut Seed::new(2).stream());
        let parent = pheromone.construct(SHAPE, None, 0.5, random);
        let child = pheromone.construct(SHAPE, Some(&parent), 0.5, random);
        let graph = Topologies { settings: &NeuralSettings::default(), shape: SHAPE };
        assert_ne!(graph.fingerprint(&parent), graph.fingerprint(&child));
        assert!(parent.weights.iter().zip(&child.weights).all(|(&a, &b)| a == b || !is_present(a) || !is_present(b)));
        assert!((0..10).all(|neuron| is_present(child.of(neuron)[0]) && child.of(neuron)[0] == parent.of(neuron)[0]));
    }

    #[test]
    fn a_deposit_follows_equation_6_and_is_never_negative() {
        let shape = Shape { inputs: 2, hidden: 0, outputs: 1 };
        let (mut pheromone, ant) = (Pheromone::new(shape, 0.5), Network { shape, weights: vec![0.1, 0.2, ABSENT] });
        pheromone.deposit(&ant, -3.0, 1.0);
        assert_eq!(pheromone.0, [1.0, 0.5, 0.5]);
        pheromone.deposit(&ant, 0.5, 1.0);
        assert_eq!(pheromone.0, [1.0, 0.6, 0.4]);
    }

    #[test]
    fn the_limits_of_max_min_keep_both_choices_possible() {
        let shape = Shape { inputs: 2, hidden: 0, outputs: 1 };
        let graph = Topologies { settings: &NeuralSettings::default(), shape };
        let (mut pheromone, ant) = (graph.pheromone(), Network { shape, weights: vec![0.1, 0.2, ABSENT] });
        graph.lay(
            &mut pheromone,
            &Update { kept: 1.0, deposits: vec![(&ant, 99.0)], limits: Limits::between(1.0, 3.0) },
        );
        assert_eq!(pheromone.0, [1.0, 0.75, 0.25]);
    }

    #[test]
    fn evaporation_alpha_and_the_bounds_leave_a_bias_alone() {
        let shape = Shape { inputs: 2, hidden: 0, outputs: 1 };
        let (mut pheromone, ant) = (Pheromone::new(shape, 0.5), Network { shape, weights: vec![0.1, 0.2, ABSENT] });
        pheromone.deposit(&ant, 0.5, 0.5);
        assert_eq!(pheromone.0, [1.0, 0.75, 0.25]);
        assert_eq!(pheromone.raised(shape, 0.5, 2.0).0, [1.0, 0.9, 0.1]);
        assert_eq!(pheromone.raised(shape, 0.25, 0.0).0, [1.0, 0.25, 0.25]);
        pheromone.bound(shape, 0.5, Bounds { least: 0.75, most: 0.0 });
        assert_eq!(pheromone.0, [1.0, 0.625, 0.375]);
    }
}
