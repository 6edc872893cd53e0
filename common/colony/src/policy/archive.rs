//! An archive of the best solutions as the pheromone: ACO_R (Socha and Dorigo, 2008).
//!
//! An ant picks a guide from the archive by its rank, and draws each variable around the guide's.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::contract::{Iteration, Policy};
use crate::ant::Ant;
use crate::problem::Problem;
use crate::random::Stream;

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Archive {
    /// The best solutions that an archive keeps: the papers' k. With 0, ants draw at random.
    #[serde(rename = "archive_size")]
    #[schemars(range(min = 0, max = 1000))]
    pub size: usize,
    /// The smaller it is, the more the archive's best solutions guide: the papers' q.
    #[schemars(range(min = 0.000_001, max = 1000))]
    pub locality: f64,
    /// How far an ant strays from its guide, as a multiple of the mean distance within the archive: the papers' xi.
    #[schemars(range(min = 0, max = 10))]
    pub spread: f64,
}

impl<P: Problem<Pheromone = Vec<Ant<<P as Problem>::Solution>>>> Policy<P> for Archive {
    fn update(&self, _: &P, archive: &mut P::Pheromone, iteration: &Iteration<'_, P::Solution>) {
        iteration.ants.iter().for_each(|ant| _ = self.offer(archive, ant));
    }

    fn needs_all_ants(&self) -> bool {
        self.size > 0
    }
}

impl Archive {
    /// As `Learner::needs`: what a setting would need to have an effect.
    pub fn needs(&self, setting: &str) -> Option<&'static str> {
        match setting {
            "locality" if self.size == 0 => Some("`archive_size` above 0"),
            "spread" if self.size < 2 => Some("`archive_size` above 1"),
            _ => None,
        }
    }

    /// Takes an ant in if it is among the best, and says whether it was. The best come first, and of equals the earlier.
    pub(super) fn offer<S: Clone>(&self, archive: &mut Vec<Ant<S>>, ant: &Ant<S>) -> bool {
        let rank = archive.partition_point(|own| own.quality.total_cmp(&ant.quality).is_ge());
        if rank < self.size {
            archive.truncate(self.size - 1);
            archive.insert(rank, ant.clone());
        }
        rank < self.size
    }

    /// The weight of each of so many solutions: a normal density at its rank.
    pub(super) fn weights(&self, count: usize) -> Vec<f64> {
        let width = self.locality * self.size as f64;
        let peak = 1.0 / (width * std::f64::consts::TAU.sqrt());
        (0..count).map(|rank| peak * libm::exp(-0.5 * (rank as f64 / width).powi(2))).collect()
    }

    /// The standard deviation to draw a number with, from its distances to the guide's, summed over so many solutions.
    #[inline]
    pub fn deviation(&self, distances: f64, solutions: usize) -> f64 {
        self.spread * distances / (solutions - 1).max(1) as f64
    }

    /// `None` while the archive is empty.
    pub fn guide<'a, S>(&self, archive: &'a [Ant<S>], random: &mut Stream) -> Option<Guide<'a, S>> {
        let weights = self.weights(archive.len());
        let rank = random.roulette(&weights);
        Some(Guide { solution: &archive.get(rank)?.solution, rank, archive, weights, policy: *self })
    }
}

/// The solution that one ant follows.
pub struct Guide<'a, S> {
    pub solution: &'a S,
    /// Its place in the archive.
    pub rank: usize,
    pub archive: &'a [Ant<S>],
    weights: Vec<f64>,
    policy: Archive,
}

impl<S> Guide<'_, S> {
    /// The standard deviation to draw a number with: the mean distance of the others from the guide, times the spread.
    pub fn deviation(&self, number: impl Fn(&S) -> f64) -> f64 {
        let distances = self.archive.iter().map(|ant| (number(&ant.solution) - number(self.solution)).abs());
        self.policy.deviation(distances.sum(), self.archive.len())
    }

    /// The solution to copy a variable from, if that is no number: half of the time the guide, and otherwise any by its
    /// rank. A [`MixedArchive`](super::MixedArchive) has the published way, which needs a far larger archive.
    pub fn donor(&self, random: &mut Stream) -> &S {
        if random.unit() < 0.5 { self.solution } else { &self.archive[random.roulette(&self.weights)].solution }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;
    use crate::search::{Schedule, Search};

    struct Points;

    impl Problem for Points {
        type Solution = Vec<f64>;
        type Pheromone = Vec<Ant<Vec<f64>>>;

        fn pheromone(&self) -> Self::Pheromone {
            Vec::new()
        }
    }

    #[test]
    fn weights_and_deviations_are_the_worked_ones() {
        let policy = Archive { size: 4, locality: 0.25, spread: 0.5 };
        // The standard normal density at 0, 1 and 2, as q k is 1.
        let rounded = Vec::from_iter(policy.weights(3).iter().map(|weight| (1e4 * weight).round()));
        assert_eq!(rounded, [3989.0, 2420.0, 540.0]);
        let archive = [2.0, 5.0, 1.0].map(|solution| Ant { quality: 0.0, solution });
        let guide = Archive { locality: 1e-3, ..policy }.guide(&archive, &mut Seed::new(1).stream()).unwrap();
        // 0.5 x (3 + 1) / 2
        assert_eq!((*guide.solution, guide.deviation(|&own| own)), (2.0, 1.0));
    }

    #[test]
    fn it_keeps_the_best_and_of_equals_the_earlier() {
        let (policy, mut archive) = (Archive { size: 3, locality: 1.0, spread: 1.0 }, Vec::new());
        let ants = [(1.0, 'a'), (3.0, 'b'), (1.0, 'c'), (1.0, 'd'), (3.0, 'e')];
        let taken = ants.map(|(quality, solution)| policy.offer(&mut archive, &Ant { quality, solution }));
        assert_eq!(taken, [true, true, true, false, true]);
        assert_eq!(String::from_iter(archive.iter().map(|ant| ant.solution)), "bea");
    }

    /// The lowest value found in ten dimensions, from a first archive within -5 and 5.
    fn minimum(policy: Archive, seed: u64, iterations: u32, function: fn(&[f64]) -> f64) -> f64 {
        let random = &mut Seed::new(seed).stream();
        let mut search = Search::new(&Points, Schedule::new(10, iterations, u32::MAX));
        while let Ok((colony, _)) = search.ant(0) {
            let ants = Vec::from_iter((0..search.tasks()).map(|_| {
                let guide = policy.guide(&colony.pheromone, random).filter(|own| own.archive.len() == policy.size);
                let solution = Vec::from_iter((0..10).map(|at| match &guide {
                    Some(guide) => guide.solution[at] + guide.deviation(|own| own[at]) * random.normal(),
                    None => 10.0 * random.unit() - 5.0,
                }));
                Ant { quality: -function(&solution), solution }
            }));
            search.merge(&Points, &policy, ants).unwrap();
        }
        -search.best().unwrap().quality
    }

    const POLICY: Archive = Archive { size: 50, locality: 0.1, spread: 0.85 };

    #[test]
    fn it_finds_the_minimum_of_the_sphere() {
        let sphere = |point: &[f64]| point.iter().map(|own| own * own).sum();
        let found = [POLICY, Archive { size: 0, ..POLICY }].map(|policy| minimum(policy, 1, 500, sphere));
        assert!(found[0] < 1e-10 && found[1] > 1.0, "{found:?}");
    }

    #[test]
    fn it_finds_the_minimum_of_rosenbrocks_function() {
        let rosenbrock = |point: &[f64]| {
            point.windows(2).map(|pair| 100.0 * (pair[1] - pair[0] * pair[0]).powi(2) + (1.0 - pair[0]).powi(2)).sum()
        };
        let found = [1, 2].map(|seed| minimum(POLICY, seed, 20_000, rosenbrock));
        assert!(found.iter().all(|&found| found < 1e-5), "{found:?}");
    }
}
