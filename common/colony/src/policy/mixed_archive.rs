//! An archive for a choice and a number together: ACO_MV (Liao and others, 2014). Each is drawn without regard to the other.
//!
//! Ants draw far more often than the archive changes, so each change works out what the draws need.

use serde::{Deserialize, Serialize};

use super::archive::Archive;
use crate::ant::Ant;
use crate::random::Stream;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mixed {
    pub choice: u32,
    pub number: f64,
}

/// It guides no ant until it is full.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MixedArchive {
    ants: Vec<Ant<Mixed>>,
    /// For each of those: the sum of the weights up to its own, and the deviation around its number.
    guides: Vec<(f64, f64)>,
    /// For each choice among them: the sum of the weights up to its own, and the choice.
    choices: Vec<(f64, u32)>,
    locality: f64,
}

impl MixedArchive {
    pub fn offer(&mut self, policy: &Archive, ant: &Ant<Mixed>) {
        if !policy.offer(&mut self.ants, ant) || self.ants.len() < policy.size {
            return;
        }
        let (weights, solutions) = (policy.weights(policy.size), || self.ants.iter().map(|ant| ant.solution));
        (self.guides, self.choices, self.locality) = (Vec::new(), Vec::new(), policy.locality);
        let (mut of_guides, mut of_choices) = (0.0, 0.0);
        for (Mixed { choice, number }, weight) in solutions().zip(weights) {
            of_guides += weight;
            let distances = solutions().map(|other| (other.number - number).abs()).sum();
            self.guides.push((of_guides, policy.deviation(distances, policy.size)));
            // A choice has the weight of its best solution, shared among all that have it.
            if self.choices.iter().all(|known| known.1 != choice) {
                of_choices += weight / solutions().filter(|other| other.choice == choice).count() as f64;
                self.choices.push((of_choices, choice));
            }
        }
    }

    /// One of so many choices. While some are not in the archive, each also has the locality divided by their number.
    #[inline(always)]
    pub fn choice(&self, count: u32, random: &mut Stream) -> u32 {
        let any = random.below(count as usize) as u32;
        let Some(&(total, _)) = self.choices.last() else { return any };
        let unused = count.saturating_sub(self.choices.len() as u32);
        let even = if unused > 0 { self.locality * f64::from(count) / f64::from(unused) } else { 0.0 };
        let spin = random.unit() * (total + even);
        // Counted without a branch, which would often be mispredicted.
        *self.choices.get(self.choices.iter().filter(|own| own.0 <= spin).count()).map_or(&any, |own| &own.1)
    }

    /// Around the number of a guide that is picked by its rank, or until there are guides, uniform in [0, 1).
    #[inline]
    pub fn number(&self, random: &mut Stream) -> f64 {
        let spin = random.unit();
        let Some(&(total, _)) = self.guides.last() else { return spin };
        let rank = self.guides.iter().position(|own| spin * total < own.0).unwrap_or(0);
        self.ants[rank].solution.number + self.guides[rank].1 * random.normal()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;

    const DRAWS: usize = 100_000;

    /// By rank, the weights are 0.3989, 0.2420, 0.0540 and 0.0044.
    fn archive(ants: &[(u32, f64)]) -> MixedArchive {
        let (policy, mut archive) = (Archive { size: 4, locality: 0.25, spread: 0.6 }, MixedArchive::default());
        for (&(choice, number), rank) in ants.iter().zip(0..) {
            archive.offer(&policy, &Ant { quality: -f64::from(rank), solution: Mixed { choice, number } });
        }
        archive
    }

    #[track_caller]
    fn check_choices(choices: &[u32], weights: &[f64]) {
        let (archive, random) =
            (archive(&Vec::from_iter(choices.iter().map(|&own| (own, 0.0)))), &mut Seed::new(1).stream());
        let mut shares = vec![0.0; weights.len()];
        (0..DRAWS).for_each(|_| shares[archive.choice(weights.len() as u32, random) as usize] += 1.0 / DRAWS as f64);
        let total: f64 = weights.iter().sum();
        assert!(shares.iter().zip(weights).all(|(share, weight)| (share - weight / total).abs() < 0.005), "{shares:?}");
    }

    #[test]
    fn choices_have_their_worked_chances() {
        check_choices(&[1, 1, 0], &[1.0, 1.0, 1.0]);
        check_choices(&[1, 1, 0, 1], &[0.0540, 0.3989 / 3.0]);
        // Two choices are unused, so all get 0.25 / 2 more.
        check_choices(&[1, 1, 0, 1], &[0.0540 + 0.125, 0.3989 / 3.0 + 0.125, 0.125, 0.125]);
    }

    #[test]
    fn numbers_have_their_worked_mean_and_variance() {
        let moments = |numbers: &[f64]| {
            let (archive, random) =
                (archive(&Vec::from_iter(numbers.iter().map(|&own| (0, own)))), &mut Seed::new(1).stream());
            let drawn = Vec::from_iter((0..DRAWS).map(|_| archive.number(random)));
            [1, 2].map(|power| drawn.iter().map(|own| own.powi(power)).sum::<f64>() / DRAWS as f64)
        };
        // The guides' chances are 0.5705, 0.3460, 0.0772 and 0.0063, and their deviations 0.6 x (1, 1, 1, 3) / 3.
        let square = 0.9937 * 0.2 * 0.2 + 0.0063 * (1.0 + 0.6 * 0.6);
        for (numbers, expected) in [(&[0.0, 0.0, 0.0, 1.0][..], [0.0063, square]), (&[9.0; 3], [0.5, 1.0 / 3.0])] {
            let found = moments(numbers);
            assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.002), "{found:?}");
        }
    }
}
