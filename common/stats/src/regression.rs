//! Scores of predicted numbers, defined as in scikit-learn.

use eciton_data::{Scale, Weights};

/// Some rows with a number each, and what was predicted for them. Each public method is a metric.
pub struct Numbers<'a> {
    pub predictions: &'a [f64],
    pub truths: &'a [f64],
    pub weights: &'a Weights,
}

impl Numbers<'_> {
    fn errors(&self) -> impl ExactSizeIterator<Item = f64> + Clone {
        self.predictions.iter().zip(self.truths).map(|(predicted, truth)| (predicted - truth).abs())
    }

    pub fn rmse(&self) -> f64 {
        self.weights.root_mean_square(self.errors())
    }

    pub fn mae(&self) -> f64 {
        self.weights.mean(self.errors())
    }

    /// The `rmse` over that of the rows' own mean. `None` if they all have the same number.
    pub fn rrmse(&self) -> Option<f64> {
        let deviation = Scale::of(self.truths, self.weights).deviation;
        (deviation > 0.0).then(|| self.rmse() / deviation)
    }

    pub fn r2(&self) -> Option<f64> {
        self.rrmse().map(|rrmse| 1.0 - rrmse * rrmse)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn worked_values_hold_at_any_scale() {
        for factor in [1.0, 1e290, 1e-290] {
            let [predictions, truths] = [[1.0, 4.0, 1.0, 5.0], [1.0, 1.0, 5.0, 5.0]].map(|all| all.map(|x| x * factor));
            let scores = Numbers { predictions: &predictions, truths: &truths, weights: Weights::EQUAL };
            let found = [scores.rmse() / factor, scores.mae() / factor, scores.rrmse().unwrap(), scores.r2().unwrap()];
            assert!(found.iter().zip([2.5, 1.75, 1.25, -0.5625]).all(|(a, b)| (a - b).abs() < 1e-12), "{found:?}");
        }
        assert_eq!(Numbers { predictions: &[1.0, 3.0], truths: &[2.0, 2.0], weights: Weights::EQUAL }.rrmse(), None);
    }
}
