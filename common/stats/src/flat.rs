//! Scores for data with one class a row, defined as in scikit-learn.

use eciton_data::Weights;
use ndarray::ArrayView1;

use crate::confusion::Confusion;
use crate::precision_recall::Tally;
use crate::scores::Scores;
use crate::threshold::weigh;

/// Some rows with one class each, and what was predicted for them. A metric is a method here, or of its `confusion`.
pub struct OneClass<'a> {
    pub scores: &'a Scores,
    pub truths: &'a [u32],
    pub weights: &'a Weights,
    pub confusion: Confusion,
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

impl OneClass<'_> {
    /// The weighted mean of a value of each row's probabilities and true class.
    fn mean_of_rows(&self, value: impl Fn(ArrayView1<'_, f64>, usize) -> f64) -> f64 {
        let of_row = |row: usize| self.weights.of(row) * value(self.scores.row(row), self.truths[row] as usize);
        (0..self.truths.len()).fold(0.0, |sum, row| sum + of_row(row)) / self.weights.total(self.truths.len())
    }

    /// Each row's probability of a class, whether it has that class, and its weight.
    fn against_rest(&self, class: usize) -> impl Iterator<Item = (f64, bool, f64)> {
        let rows = self.truths.iter().enumerate();
        rows.map(move |(row, &truth)| (self.scores.row(row)[class], truth as usize == class, self.weights.of(row)))
    }

    fn occurring(&self) -> impl Iterator<Item = usize> {
        (0..self.confusion.actual.len()).filter(|&class| self.confusion.actual[class] > 0.0)
    }

    /// The mean recall of the classes that occur.
    pub fn balanced_accuracy(&self) -> Option<f64> {
        mean(self.occurring().map(|class| self.confusion.recall(class)))
    }

    /// Over the classes that occur or are predicted.
    pub fn macro_f1(&self) -> Option<f64> {
        let Confusion { actual, predicted, .. } = &self.confusion;
        let classes = (0..actual.len()).filter(|&class| actual[class] + predicted[class] > 0.0);
        mean(classes.map(|class| self.confusion.f1(class)))
    }

    pub fn log_loss(&self) -> f64 {
        self.mean_of_rows(|shares, truth| -libm::log(shares[truth].max(f64::EPSILON)))
    }

    /// The mean squared error, summed over the classes. With two classes it is that of one.
    pub fn brier(&self) -> f64 {
        self.mean_of_rows(|shares, truth| {
            let errors = shares.iter().enumerate().map(|(class, share)| share - f64::from(class == truth));
            errors.map(|error| error * error).sum::<f64>() / if shares.len() == 2 { 2.0 } else { 1.0 }
        })
    }

    /// The mean of one class against the rest, over the classes that occur; `None` if only one does.
    pub fn roc_auc(&self) -> Option<f64> {
        let area = |class: usize| {
            let (mut positives, mut negatives, mut pairs) = (0.0, 0.0, 0.0);
            let mut rows = Vec::from_iter(self.against_rest(class));
            rows.sort_by(|a, b| a.0.total_cmp(&b.0));
            for tied in rows.chunk_by(|a, b| a.0 == b.0) {
                let (own, others) = (weigh(tied, true), weigh(tied, false));
                pairs += own * (negatives + others / 2.0);
                (positives, negatives) = (positives + own, negatives + others);
            }
            pairs / (positives * negatives)
        };
        self.occurring().nth(1).and_then(|_| mean(self.occurring().map(area)))
    }

    pub fn average_precision(&self, class: usize) -> f64 {
        let mut tally = Tally::new(self.against_rest(class).filter(|row| row.1).map(|row| (row.0, row.2)).collect());
        self.against_rest(class).for_each(|(score, _, weight)| tally.add(score, weight));
        tally.curve().average_precision()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each metric of some rows, whose probabilities are those of these groups.
    fn metrics(group_of_row: &[u32], truths: &[u32], weights: &Weights) -> [f64; 9] {
        let groups = ndarray::array![[0.8, 0.2, 0.0], [0.4, 0.5, 0.1], [0.1, 0.2, 0.7]];
        let scores = &Scores { groups, group_of_row: group_of_row.to_vec() };
        let rows = OneClass { scores, truths, weights, confusion: scores.confusion(truths, weights, None) };
        let (table, [balanced, f1, area]) =
            (&rows.confusion, [rows.balanced_accuracy(), rows.macro_f1(), rows.roc_auc()].map(Option::unwrap));
        [
            table.accuracy(),
            balanced,
            f1,
            area,
            rows.log_loss(),
            rows.brier(),
            table.mcc(),
            table.recall(0),
            rows.average_precision(0),
        ]
    }

    fn assert_near(found: [f64; 9], wanted: [f64; 9]) {
        assert!(found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < 1e-12), "{found:?}");
    }

    #[test]
    fn worked_values() {
        let wanted = [
            0.6,
            (2.0 / 3.0 + 0.5) / 2.0,
            (0.8 + 0.5 + 0.0) / 3.0,
            (5.5 / 6.0 + 3.5 / 6.0) / 2.0,
            -(0.8 * 0.8 * 0.4 * 0.5 * 0.2f64).ln() / 5.0,
            (0.08 + 0.08 + 0.62 + 0.42 + 1.14) / 5.0,
            (15.0 - 10.0) / (12.0 * 16.0f64).sqrt(),
            2.0 / 3.0,
            (2.0 + 0.75) / 3.0,
        ];
        assert_near(metrics(&[0, 0, 1, 1, 2], &[0, 0, 0, 1, 1], Weights::EQUAL), wanted);
        let weighted = Weights::new(vec![0.6, 0.3, 0.3, 0.3]);
        assert_near(metrics(&[0, 1, 1, 2], &[0, 0, 1, 1], &weighted), wanted);
    }
}
