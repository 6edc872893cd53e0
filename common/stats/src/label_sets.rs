//! Scores of the set of labels that each row is given: those with a probability of at least a half. They are defined
//! as in scikit-learn.

use eciton_data::{Labels, Weights};
use ndarray::Axis;

use crate::Scores;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SetScores {
    /// The share of all rows' labels that are wrongly given or left out.
    pub hamming_loss: f64,
    /// The share of the rows that get exactly their labels.
    pub subset_accuracy: f64,
    pub micro_f1: f64,
}

pub fn score(scores: &Scores, labels: &Labels, weights: &Weights) -> SetScores {
    let is_given = |&share: &f64| share >= 0.5;
    let given = scores.groups.map_axis(Axis(1), |group| group.iter().filter(|share| is_given(share)).count());
    let (mut hits, mut mistakes, mut exact) = (0.0, 0.0, 0.0);
    for (row, labels, weight) in (0..labels.rows()).map(|row| (row, labels.of(row), weights.of(row))) {
        let own = labels.iter().filter(|&&label| is_given(&scores.row(row)[label as usize])).count();
        let wrong = given[scores.group_of_row[row] as usize] + labels.len() - 2 * own;
        (hits, mistakes, exact) =
            (hits + weight * own as f64, mistakes + weight * wrong as f64, exact + weight * f64::from(wrong == 0));
    }
    let rows = weights.total(labels.rows());
    SetScores {
        hamming_loss: mistakes / (rows * scores.groups.ncols() as f64),
        subset_accuracy: exact / rows,
        micro_f1: 2.0 * hits / (2.0 * hits + mistakes).max(f64::MIN_POSITIVE),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn worked_values() {
        let scores =
            Scores { groups: ndarray::array![[0.9, 0.5, 0.1], [0.4, 0.0, 0.2]], group_of_row: vec![0, 0, 1, 1] };
        let scored = score(&scores, &Labels::from_iter([&[0, 1][..], &[0, 2], &[], &[1]]), Weights::EQUAL);
        assert_eq!(scored, SetScores { hamming_loss: 3.0 / 12.0, subset_accuracy: 0.5, micro_f1: 6.0 / 9.0 });
    }
}
