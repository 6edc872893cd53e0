//! An archive of the best solutions as the pheromone: ACO_R (Socha and Dorigo, 2008), and for variables that are no
//! numbers, ACO_MV (after Liao and others, 2014).
//!
//! An ant picks a guide from the archive by its rank, and draws each variable around the guide's.

use super::contract::{Iteration, Policy};
use crate::ant::Ant;
use crate::problem::Problem;
use crate::random::Stream;

#[derive(Clone, Copy, Debug)]
pub struct Archive {
    /// The solutions that are kept: the papers' k.
    pub size: usize,
    /// The smaller it is, the more the best solutions guide: q.
    pub locality: f64,
    /// How far an ant strays, as a multiple of the distances within the archive: xi.
    pub spread: f64,
}

/// The best come first. Of two that are equally good, the earlier does.
impl<P: Problem<Pheromone = Vec<Ant<<P as Problem>::Solution>>>> Policy<P> for Archive {
    fn update(&self, _: &P, archive: &mut P::Pheromone, iteration: &Iteration<'_, P::Solution>) {
        archive.extend_from_slice(iteration.ants);
        archive.sort_by(|one, other| other.quality.total_cmp(&one.quality));
        archive.truncate(self.size);
    }
}

impl Archive {
    /// The chance that each of so many solutions guides. It falls with the rank as a normal density does.
    fn chances(&self, count: usize) -> Vec<f64> {
        let width = self.locality * self.size as f64;
        let weights = Vec::from_iter((0..count).map(|rank| libm::exp(-0.5 * (rank as f64 / width).powi(2))));
        let total: f64 = weights.iter().sum();
        weights.iter().map(|weight| weight / total).collect()
    }

    /// `None` while the archive is empty.
    pub fn guide<'a, S>(&self, archive: &'a [Ant<S>], random: &mut Stream) -> Option<Guide<'a, S>> {
        let chances = self.chances(archive.len());
        let solution = &archive.get(random.roulette(&chances))?.solution;
        Some(Guide { solution, archive, chances, spread: self.spread })
    }
}

/// The solution that one ant follows.
pub struct Guide<'a, S> {
    pub solution: &'a S,
    pub archive: &'a [Ant<S>],
    chances: Vec<f64>,
    spread: f64,
}

impl<S> Guide<'_, S> {
    /// The standard deviation to draw a number with: the mean distance of the others from the guide, times the spread.
    pub fn deviation(&self, number: impl Fn(&S) -> f64) -> f64 {
        let distances = self.archive.iter().map(|ant| (number(&ant.solution) - number(self.solution)).abs());
        self.spread * distances.sum::<f64>() / (self.archive.len() - 1).max(1) as f64
    }

    /// The solution to copy a variable from, if that is no number: half of the time the guide, and otherwise any by its
    /// rank. The paper favours the values that few solutions have, which needs a far larger archive.
    pub fn donor(&self, random: &mut Stream) -> &S {
        if random.unit() < 0.5 { self.solution } else { &self.archive[random.roulette(&self.chances)].solution }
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
    fn chances_and_deviations_are_the_worked_ones() {
        let policy = Archive { size: 4, locality: 0.25, spread: 0.5 };
        // In proportion to 1, exp(-0.5) and exp(-2).
        let rounded = Vec::from_iter(policy.chances(3).iter().map(|chance| (1000.0 * chance).round()));
        assert_eq!(rounded, [574.0, 348.0, 78.0]);
        let archive = [2.0, 5.0, 1.0].map(|solution| Ant { quality: 0.0, solution });
        let guide = Archive { locality: 1e-3, ..policy }.guide(&archive, &mut Seed::new(1).stream()).unwrap();
        assert_eq!((*guide.solution, guide.deviation(|&own| own)), (2.0, 1.0));
    }

    #[test]
    fn it_finds_the_minimum_of_a_sphere() {
        let (policy, random) = (Archive { size: 30, locality: 0.1, spread: 0.85 }, &mut Seed::new(1).stream());
        let mut search = Search::new(&Points, Schedule::new(10, 300, u32::MAX));
        while let Ok((colony, _)) = search.ant(0) {
            let ants = Vec::from_iter((0..search.tasks()).map(|_| {
                let guide = policy.guide(&colony.pheromone, random);
                let solution = Vec::from_iter((0..5).map(|at| match &guide {
                    Some(guide) => guide.solution[at] + guide.deviation(|own| own[at]) * random.normal(),
                    None => 10.0 * random.unit() - 3.0,
                }));
                Ant { quality: -solution.iter().map(|own| own * own).sum::<f64>(), solution }
            }));
            search.merge(&Points, &policy, ants).unwrap();
        }
        assert!(search.best().unwrap().quality > -1e-8, "{:?}", search.best());
    }
}
