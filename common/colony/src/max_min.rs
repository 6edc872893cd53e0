//! MAX-MIN Ant System (Stützle and Hoos, 2000), whose bounds follow the best-so-far.

use serde::{Deserialize, Serialize};

/// Below this, the ratio of two amounts of pheromone could overflow.
const LEAST: f64 = 1e-100;

/// The least and the most pheromone on a choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MaxMin {
    pub least: f64,
    pub most: f64,
    /// Pheromone below this is raised to `least`.
    too_little: f64,
}

impl MaxMin {
    /// `most` is where a choice levels off if it gets `deposit` in every iteration. `least` is such that an ant then
    /// builds the best solution with the probability `p_best`, in so many `decisions`, each among so many `choices`.
    pub fn new(deposit: f64, evaporation: f64, p_best: f64, decisions: f64, choices: f64) -> Self {
        let (most, p_each) = ((deposit / evaporation).max(LEAST), libm::pow(p_best, 1.0 / decisions));
        let least = if choices > 1.0 { most * (1.0 - p_each) / ((choices - 1.0) * p_each) } else { most };
        let least = least.clamp(LEAST, most);
        Self { least, most, too_little: least }
    }

    /// Compares with the lower bound to two decimal places, as MYRA does. A bound under 0.01 then holds nothing up.
    #[must_use]
    pub fn to_two_places(self) -> Self {
        Self { too_little: libm::floor(self.least * 100.0) / 100.0, ..self }
    }

    #[inline]
    pub fn hold(self, pheromone: f64) -> f64 {
        if pheromone < self.too_little { self.least } else { pheromone.min(self.most).max(LEAST) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bounds_have_their_worked_values() {
        // most = 0.16 / 0.1. The tenth root of 0.05 is 0.741134, so least = 1.6 x 0.258866 / (4 x 0.741134).
        let bounds = MaxMin::new(0.16, 0.1, 0.05, 10.0, 5.0);
        assert!((bounds.most - 1.6).abs() < 1e-12 && (bounds.least - 0.139_713).abs() < 1e-6, "{bounds:?}");
        let p_each = bounds.most / (bounds.most + 4.0 * bounds.least);
        assert!((libm::pow(p_each, 10.0) - 0.05).abs() < 1e-12);
        assert_eq!([0.135, 1.0, 9.0].map(|pheromone| bounds.hold(pheromone)), [bounds.least, 1.0, bounds.most]);
    }

    #[test]
    fn the_least_never_passes_the_most() {
        for choices in [0.5, 1.0, 1.5] {
            let bounds = MaxMin::new(0.2, 0.1, 0.05, 3.0, choices);
            assert_eq!(bounds.least, bounds.most);
        }
    }

    #[test]
    fn to_two_places_a_small_lower_bound_holds_nothing_up() {
        let bounds = MaxMin::new(0.16, 0.1, 0.05, 10.0, 5.0).to_two_places();
        assert_eq!([0.135, 0.129].map(|pheromone| bounds.hold(pheromone)), [0.135, bounds.least]);
        let bounds = MaxMin::new(0.16, 0.1, 0.05, 60.0, 30.0);
        assert_eq!([bounds, bounds.to_two_places()].map(|bounds| bounds.hold(1e-9)), [bounds.least, 1e-9]);
    }
}
