//! Scores for data with one class a row, defined as in scikit-learn.

use crate::ranks::{ranks_within, superiority};
use crate::{Scores, most_likely};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlatScores {
    pub accuracy: f64,
    /// The mean recall of the classes that occur.
    pub balanced_accuracy: f64,
    /// Over the classes that occur or are predicted.
    pub macro_f1: f64,
    /// The mean of one class against the rest, over the classes that occur; `None` if only one does.
    pub roc_auc: Option<f64>,
    pub log_loss: f64,
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

pub fn score(scores: &Scores, truths: &[u32]) -> FlatScores {
    let classes = scores.groups.ncols();
    let [mut actual, mut predicted, mut hits] = [(); 3].map(|()| vec![0.0; classes]);
    for (row, &truth) in truths.iter().enumerate() {
        let guess = most_likely(scores.row(row));
        actual[truth as usize] += 1.0;
        predicted[guess] += 1.0;
        hits[guess] += f64::from(guess == truth as usize);
    }
    let occurring = || (0..classes).filter(|&class| actual[class] > 0.0);
    let area = |class: usize| {
        let side = |is_in: bool| -> Vec<f64> {
            let rows = (0..truths.len()).filter(|&row| (truths[row] as usize == class) == is_in);
            rows.map(|row| scores.row(row)[class]).collect()
        };
        // Only equal probabilities tie, as in scikit-learn.
        let ranks = ranks_within(&[side(true), side(false)].concat(), |_| 0.0);
        superiority(&ranks, actual[class] as usize)
    };
    let f1 =
        (0..classes).filter(|&c| actual[c] + predicted[c] > 0.0).map(|c| 2.0 * hits[c] / (actual[c] + predicted[c]));
    let losses =
        truths.iter().enumerate().map(|(row, &truth)| -libm::log(scores.row(row)[truth as usize].max(f64::EPSILON)));
    FlatScores {
        accuracy: hits.iter().sum::<f64>() / truths.len() as f64,
        balanced_accuracy: mean(occurring().map(|class| hits[class] / actual[class])).unwrap_or(0.0),
        macro_f1: mean(f1).unwrap_or(0.0),
        roc_auc: mean(occurring().filter(|&class| actual[class] < truths.len() as f64).map(area)),
        log_loss: mean(losses).unwrap_or(0.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn worked_values() {
        let groups = ndarray::array![[0.8, 0.2, 0.0], [0.4, 0.5, 0.1], [0.1, 0.2, 0.7]];
        let scored = score(&Scores { groups, group_of_row: vec![0, 0, 1, 1, 2] }, &[0, 0, 0, 1, 1]);
        assert_eq!(scored.accuracy, 0.6);
        assert_eq!(scored.balanced_accuracy, (2.0 / 3.0 + 0.5) / 2.0);
        assert_eq!(scored.macro_f1, (0.8 + 0.5 + 0.0) / 3.0);
        assert_eq!(scored.roc_auc, Some((5.5 / 6.0 + 3.5 / 6.0) / 2.0));
        assert!((scored.log_loss + (0.8 * 0.8 * 0.4 * 0.5 * 0.2f64).ln() / 5.0).abs() < 1e-12);
    }
}
