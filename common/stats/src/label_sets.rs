//! Scores of the set of labels that each row is given: those with a probability of at least a half. They are defined
//! as in scikit-learn.

use crate::Scores;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SetScores {
    /// The share of all rows' labels that are wrongly given or left out.
    pub hamming_loss: f64,
    /// The share of the rows that get exactly their labels.
    pub subset_accuracy: f64,
    pub micro_f1: f64,
}

pub fn score<'a>(scores: &Scores, labels: impl Iterator<Item = &'a [u32]>) -> SetScores {
    let is_given = |&share: &f64| share >= 0.5;
    let given = Vec::from_iter(
        scores.groups.rows().into_iter().map(|row| row.into_iter().filter(|share| is_given(share)).count()),
    );
    let (mut hits, mut mistakes, mut exact) = (0, 0, 0);
    for (row, labels) in labels.enumerate() {
        let own = labels.iter().filter(|&&label| is_given(&scores.row(row)[label as usize])).count();
        let wrong = given[scores.group_of_row[row] as usize] + labels.len() - 2 * own;
        (hits, mistakes, exact) = (hits + own, mistakes + wrong, exact + usize::from(wrong == 0));
    }
    let rows = scores.group_of_row.len() as f64;
    SetScores {
        hamming_loss: mistakes as f64 / (rows * scores.groups.ncols() as f64),
        subset_accuracy: exact as f64 / rows,
        micro_f1: 2.0 * hits as f64 / (2 * hits + mistakes).max(1) as f64,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn worked_values() {
        let scores =
            Scores { groups: ndarray::array![[0.9, 0.5, 0.1], [0.4, 0.0, 0.2]], group_of_row: vec![0, 0, 1, 1] };
        let scored = score(&scores, [&[0, 1][..], &[0, 2], &[], &[1]].into_iter());
        assert_eq!(scored, SetScores { hamming_loss: 3.0 / 12.0, subset_accuracy: 0.5, micro_f1: 6.0 / 9.0 });
    }
}
