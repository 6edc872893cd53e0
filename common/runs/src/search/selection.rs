//! How an ant draws the attributes that it leaves out. Each list of them ascends.

use eciton_colony::Stream;
use itertools::Itertools;

/// The odds that an ant keeps an attribute are e to the power of this times its trail.
const PULL: f64 = 0.5;
/// An ant keeps up to so many times as many attributes as its guide, or as few.
const RESIZING: f64 = 2.5;

/// For each attribute, how much better the ants that keep it rank than chance would have it, in standard errors. All ants
/// count, so that no lucky one decides.
#[derive(Default)]
pub(super) struct Trails(Vec<f64>);

impl Trails {
    /// From each ant's score, and what it has left out.
    pub fn new(attributes: usize, ants: &[(f64, &[usize])]) -> Self {
        let scores = ants.iter().map(|ant| ant.0).sorted_by(f64::total_cmp).collect_vec();
        let (mut sums, mut squares) = (vec![0.0; attributes], vec![0.1; attributes]);
        for &(score, left_out) in ants {
            let rank = scores.partition_point(|&other| other < score) as f64 / ants.len() as f64 - 0.5;
            let share = left_out.len() as f64 / attributes as f64;
            for attribute in 0..attributes {
                let surprise = share - f64::from(left_out.binary_search(&attribute).is_ok());
                sums[attribute] += surprise * rank;
                squares[attribute] += surprise * surprise;
            }
        }
        // Ranks that are spread evenly over a length of 1 have a variance of a twelfth.
        Self(sums.iter().zip(squares).map(|(sum, squares)| sum / (squares / 12.0).sqrt()).collect())
    }

    /// It keeps about as many attributes as a guide that leaves out these, and draws them by their trails.
    pub fn follow(&self, guide: &[usize], random: &mut Stream) -> Vec<usize> {
        let factor = libm::pow(RESIZING, random.unit() - random.unit());
        let kept = (((self.0.len() - guide.len()) as f64 * factor).round() as usize).max(1);
        let mut wait = |trail: f64| -libm::log(1.0 - random.unit()) / libm::exp(PULL * trail);
        let order = self.0.iter().map(|&trail| wait(trail)).enumerate().sorted_by(|a, b| a.1.total_cmp(&b.1));
        order.skip(kept).map(|(attribute, _)| attribute).sorted().collect()
    }
}

/// It keeps any share of the attributes, and at least one.
pub(super) fn at_random(attributes: usize, random: &mut Stream) -> Vec<usize> {
    let share = random.unit();
    let mut left_out = Vec::from_iter((0..attributes).filter(|_| random.unit() < share));
    if left_out.len() == attributes {
        left_out.remove(random.below(attributes));
    }
    left_out
}

/// The attributes that most of some ants leave out. `None` if that is all of them.
pub(super) fn consensus(attributes: usize, ants: &[&[usize]]) -> Option<Vec<usize>> {
    let votes = |attribute: &usize| ants.iter().filter(|ant| ant.binary_search(attribute).is_ok()).count();
    let left_out = Vec::from_iter((0..attributes).filter(|attribute| 2 * votes(attribute) > ants.len()));
    (left_out.len() < attributes).then_some(left_out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trail_is_strong_where_keeping_the_attribute_goes_with_a_good_rank() {
        let ants: [(f64, &[usize]); 4] = [(0.9, &[1]), (0.8, &[2]), (0.2, &[0]), (0.1, &[0])];
        let Trails(trails) = Trails::new(3, &ants);
        assert!(trails[0] > 1.0 && trails[1] < trails[2] && trails[2] < 0.0, "{trails:?}");
    }

    #[test]
    fn the_consensus_keeps_an_attribute_on_a_tie_and_is_never_empty() {
        assert_eq!(consensus(3, &[&[0, 1], &[0, 1], &[0], &[2]]), Some(vec![0]));
        assert_eq!(consensus(3, &[&[0, 1], &[1, 2], &[0, 2]]), None);
    }
}
