//! Scores of predicted numbers, defined as in scikit-learn.

use eciton_data::{Scale, Weights};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberScores {
    pub rmse: f64,
    pub mae: f64,
    /// The `rmse` over that of the rows' own mean. `None` if they all have the same number.
    pub rrmse: Option<f64>,
}

impl NumberScores {
    pub fn r2(&self) -> Option<f64> {
        self.rrmse.map(|rrmse| 1.0 - rrmse * rrmse)
    }
}

pub fn score(predictions: &[f64], truths: &[f64], weights: &Weights) -> NumberScores {
    let errors = predictions.iter().zip(truths).map(|(predicted, truth)| (predicted - truth).abs());
    let (rmse, deviation) = (weights.root_mean_square(errors.clone()), Scale::of(truths, weights).deviation);
    NumberScores { rmse, mae: weights.mean(errors), rrmse: (deviation > 0.0).then(|| rmse / deviation) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn worked_values_hold_at_any_scale() {
        for factor in [1.0, 1e290, 1e-290] {
            let [predictions, truths] = [[1.0, 4.0, 1.0, 5.0], [1.0, 1.0, 5.0, 5.0]].map(|all| all.map(|x| x * factor));
            let scores = score(&predictions, &truths, Weights::EQUAL);
            let found = [scores.rmse / factor, scores.mae / factor, scores.rrmse.unwrap(), scores.r2().unwrap()];
            assert!(found.iter().zip([2.5, 1.75, 1.25, -0.5625]).all(|(a, b)| (a - b).abs() < 1e-12), "{found:?}");
        }
        assert_eq!(score(&[1.0, 3.0], &[2.0, 2.0], Weights::EQUAL), NumberScores { rmse: 1.0, mae: 1.0, rrmse: None });
    }
}
