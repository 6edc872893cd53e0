//! Scores for data with one class a row, defined as in scikit-learn.

use crate::precision_recall::Tally;
use crate::ranks::{ranks_within, superiority};
use crate::{Confusion, Scores};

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
    pub mcc: f64,
    /// The mean squared error, summed over the classes. With two classes it is that of one.
    pub brier: f64,
    /// `None` unless some row has the positive class.
    pub positive: Option<PositiveScores>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PositiveScores {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub average_precision: f64,
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

fn average_precision(scores: &Scores, truths: &[u32], class: usize) -> f64 {
    let positives = (0..truths.len()).filter(|&row| truths[row] as usize == class);
    let mut tally = Tally::new(positives.map(|row| scores.row(row)[class]).collect());
    (0..truths.len()).for_each(|row| tally.add(scores.row(row)[class], 1));
    tally.curve().average_precision()
}

fn squared_error(scores: &Scores, row: usize, truth: u32) -> f64 {
    let errors = scores.row(row).into_iter().zip(0..).map(|(share, class)| share - f64::from(class == truth));
    errors.map(|error| error * error).sum::<f64>() / if scores.groups.ncols() == 2 { 2.0 } else { 1.0 }
}

/// `confusion` is that of these scores and truths.
pub fn score(scores: &Scores, truths: &[u32], confusion: &Confusion, positive: Option<usize>) -> FlatScores {
    let (classes, actual, predicted) = (scores.groups.ncols(), &confusion.actual, &confusion.predicted);
    let occurring = || (0..classes).filter(|&class| actual[class] > 0);
    let area = |class: usize| {
        let side = |is_in: bool| -> Vec<f64> {
            let rows = (0..truths.len()).filter(|&row| (truths[row] as usize == class) == is_in);
            rows.map(|row| scores.row(row)[class]).collect()
        };
        // Only equal probabilities tie, as in scikit-learn.
        let ranks = ranks_within(&[side(true), side(false)].concat(), |_| 0.0);
        superiority(&ranks, actual[class] as usize)
    };
    let f1 = (0..classes).filter(|&class| actual[class] + predicted[class] > 0).map(|class| confusion.f1(class));
    let losses =
        truths.iter().enumerate().map(|(row, &truth)| -libm::log(scores.row(row)[truth as usize].max(f64::EPSILON)));
    FlatScores {
        accuracy: confusion.accuracy(),
        balanced_accuracy: mean(occurring().map(|class| confusion.recall(class))).unwrap_or(0.0),
        macro_f1: mean(f1).unwrap_or(0.0),
        roc_auc: mean(occurring().filter(|&class| actual[class] < truths.len() as u32).map(area)),
        log_loss: mean(losses).unwrap_or(0.0),
        mcc: confusion.mcc(),
        brier: mean(truths.iter().enumerate().map(|(row, &truth)| squared_error(scores, row, truth))).unwrap_or(0.0),
        positive: positive.filter(|&class| actual[class] > 0).map(|class| PositiveScores {
            precision: confusion.precision(class),
            recall: confusion.recall(class),
            f1: confusion.f1(class),
            average_precision: average_precision(scores, truths, class),
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Threshold;

    fn score(scores: &Scores, truths: &[u32], positive: Option<usize>, threshold: Option<Threshold>) -> FlatScores {
        super::score(scores, truths, &scores.confusion(truths, threshold), positive)
    }

    #[test]
    fn worked_values() {
        let groups = ndarray::array![[0.8, 0.2, 0.0], [0.4, 0.5, 0.1], [0.1, 0.2, 0.7]];
        let (scores, truths) = (Scores { groups, group_of_row: vec![0, 0, 1, 1, 2] }, [0, 0, 0, 1, 1]);
        let scored = score(&scores, &truths, Some(0), None);
        assert_eq!(scored.accuracy, 0.6);
        assert_eq!(scored.balanced_accuracy, (2.0 / 3.0 + 0.5) / 2.0);
        assert_eq!(scored.macro_f1, (0.8 + 0.5 + 0.0) / 3.0);
        assert_eq!(scored.roc_auc, Some((5.5 / 6.0 + 3.5 / 6.0) / 2.0));
        assert!((scored.log_loss + (0.8 * 0.8 * 0.4 * 0.5 * 0.2f64).ln() / 5.0).abs() < 1e-12);
        assert!((scored.brier - (0.08 + 0.08 + 0.62 + 0.42 + 1.14) / 5.0).abs() < 1e-12);
        assert_eq!(scored.mcc, (15.0 - 10.0) / (12.0 * 16.0f64).sqrt());
        let average_precision = (2.0 + 0.75) / 3.0;
        assert_eq!(
            scored.positive,
            Some(PositiveScores { precision: 1.0, recall: 2.0 / 3.0, f1: 0.8, average_precision })
        );

        let eager = score(&scores, &truths, Some(0), Some(Threshold { positive: 0, least: 0.4 }));
        assert_eq!(
            eager.positive,
            Some(PositiveScores { precision: 0.75, recall: 1.0, f1: 6.0 / 7.0, average_precision })
        );
        assert_eq!(score(&scores, &truths, Some(2), None).positive, None);
    }
}
