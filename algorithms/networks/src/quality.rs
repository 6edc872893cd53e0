//! The paper's seven quality functions. Higher is better for all of them.

use crate::settings::Quality;

/// Probabilities are kept this far from 0 and 1, where a logarithm would be infinite.
const MARGIN: f64 = 1e-7;

/// Equation 5: a network's outputs as probabilities.
pub(crate) fn probabilities(outputs: &[f32]) -> impl Iterator<Item = f64> {
    let total: f64 = outputs.iter().map(|&output| f64::from(output)).sum();
    outputs.iter().map(move |&output| f64::from(output) / total)
}

/// Whether the true class is the likeliest. Ties go to the first.
pub(crate) fn is_correct(p: &[f64], truth: usize) -> bool {
    (0..p.len()).all(|k| p[k] < p[truth] || p[k] == p[truth] && k >= truth)
}

pub(crate) struct Judge<'a> {
    pub quality: Quality,
    pub power: f64,
    /// Each class's share of the learning rows.
    pub priors: &'a [f64],
}

impl Judge<'_> {
    /// `outputs` has the network's outputs for each row, and `truths` each row's class.
    pub fn score(&self, outputs: &[f32], truths: impl Iterator<Item = u32>) -> f64 {
        let mut p = Vec::with_capacity(self.priors.len());
        let row = |(outputs, truth): (&[f32], u32)| {
            p.clear();
            p.extend(probabilities(outputs));
            self.row(&p, truth as usize)
        };
        let mut scores: Vec<f64> = outputs.chunks(self.priors.len()).zip(truths).map(row).collect();
        if self.quality != Quality::CpeMedian {
            return scores.iter().sum::<f64>() / scores.len() as f64;
        }
        scores.sort_unstable_by(f64::total_cmp);
        (scores[(scores.len() - 1) / 2] + scores[scores.len() / 2]) / 2.0
    }

    fn row(&self, p: &[f64], truth: usize) -> f64 {
        let error = 1.0 - p[truth];
        match self.quality {
            Quality::Accuracy => is_correct(p, truth).into(),
            Quality::Cpe | Quality::CpeMedian => 1.0 - error,
            Quality::CpePower if self.power == 2.0 => 1.0 - error * error,
            Quality::CpePower => 1.0 - libm::pow(error, self.power),
            Quality::QuadraticLoss => {
                1.0 - (0..).zip(p).map(|(k, p)| p - f64::from(k == truth)).map(|miss| miss * miss).sum::<f64>()
            }
            Quality::CrossEntropy => 1.0 + log(p[truth]),
            Quality::InformationReward => self.information_reward(p, truth),
        }
    }

    /// Equations 19 to 21, with the leading `1 -` that the printed penalty lacks.
    fn information_reward(&self, p: &[f64], truth: usize) -> f64 {
        let occurring = || (0..p.len()).filter(|&k| self.priors[k] > 0.0);
        let reward = |k: usize| match k == truth {
            true => 1.0 - log(p[k]) / log(self.priors[k]),
            false => 1.0 - log(1.0 - p[k]) / log(1.0 - self.priors[k]),
        };
        let classes = occurring().count() as f64;
        let phi = 50.0 / classes;
        phi + occurring().map(reward).sum::<f64>() / classes / phi
    }
}

/// The quality for a number: 1 less the mean squared error, in variances of the training rows.
pub(crate) fn explained_variance(outputs: &[f32], truths: impl Iterator<Item = f32>) -> f64 {
    let misses = outputs.iter().zip(truths).map(|(&output, truth)| f64::from(output) - f64::from(truth));
    1.0 - misses.map(|miss| miss * miss).sum::<f64>() / outputs.len() as f64
}

fn log(p: f64) -> f64 {
    libm::log(p.clamp(MARGIN, 1.0 - MARGIN))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(quality: Quality, power: f64, priors: &[f64], rows: &[[f32; 3]], expected: f64) {
        let score = Judge { quality, power, priors }.score(rows.as_flattened(), std::iter::repeat(0));
        assert!((score - expected).abs() < 1e-6, "{quality:?}: {score} is not {expected}");
    }

    #[test]
    fn worked_values() {
        let rows = [[0.9, 0.1, 0.0], [0.6, 0.4, 0.0], [0.6, 0.2, 0.2]];
        let priors = [0.5, 0.25, 0.25];
        // The paper's first example: the errors are 0.1, 0.4, 0.4 and the quadratic losses 0.02, 0.32, 0.24.
        for (row, (error, loss)) in rows.iter().zip([(0.1, 0.02), (0.4, 0.32), (0.4, 0.24)]) {
            check(Quality::Cpe, 2.0, &priors, &[*row], 1.0 - error);
            check(Quality::QuadraticLoss, 2.0, &priors, &[*row], 1.0 - loss);
        }
        check(Quality::Accuracy, 2.0, &priors, &[rows[0], [0.2, 0.7, 0.1]], 0.5);
        check(Quality::CpePower, 2.0, &priors, &rows, 1.0 - 0.33 / 3.0);
        check(Quality::CpePower, 3.0, &priors, &rows, 1.0 - 0.129 / 3.0);
        check(Quality::CpeMedian, 2.0, &priors, &rows, 0.6);
        check(Quality::CpeMedian, 2.0, &priors, &rows[..2], 0.75);
        check(Quality::CrossEntropy, 2.0, &priors, &rows, 1.0 - (0.105_360_5 + 2.0 * 0.510_825_6) / 3.0);
        // Outputs are scaled to sum to 1 first.
        check(Quality::Cpe, 2.0, &priors, &[[0.9, 0.6, 0.3]], 0.5);
    }

    #[test]
    fn information_is_measured_from_the_prior() {
        let (bir, priors, phi) = (Quality::InformationReward, [0.5, 0.25, 0.25], 50.0 / 3.0);
        check(bir, 2.0, &priors, &[[0.5, 0.25, 0.25]], phi);
        check(bir, 2.0, &priors, &[[0.6, 0.2, 0.2]], phi + (0.263_034_4 + 2.0 * 0.224_339_7) / 3.0 / phi);
        // A class with no learning row does not count, and confidence in a wrong class is punished.
        check(bir, 2.0, &[0.5, 0.5, 0.0], &[[0.25, 0.75, 0.0]], 25.0 - 1.0 / 25.0);
    }
}
