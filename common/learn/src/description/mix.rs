//! How a blend mixes the outputs of its parts.

use eciton_data::Target;
use serde::{Deserialize, Serialize};

/// Model files hold it as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mix {
    /// One for each part. Only their ratios count.
    pub weights: Vec<f64>,
    /// The power that the odds of the mean are raised to. Above 1 it makes probabilities surer, and below 1 less sure.
    pub sharpness: f64,
}

impl Mix {
    pub fn even(parts: usize) -> Self {
        Self { weights: vec![1.0; parts], sharpness: 1.0 }
    }

    /// Sets `out` to the mix of what each part fills in. All of those are whole rows of so many outputs.
    pub fn apply(&self, target: Target, outputs: usize, out: &mut [f64], mut fill: impl FnMut(usize, &mut [f64])) {
        let (mut own, total) = (vec![0.0; out.len()], self.weights.iter().sum::<f64>());
        out.fill(0.0);
        for (part, weight) in self.weights.iter().enumerate() {
            fill(part, &mut own);
            out.iter_mut().zip(&own).for_each(|(sum, own)| *sum += weight * own);
        }
        out.iter_mut().for_each(|sum| *sum /= total);
        out.chunks_exact_mut(outputs).for_each(|row| sharpen(row, self.sharpness, target));
    }

    pub fn fits(&self, parts: usize) -> bool {
        let is_sound = |number: &f64| (1e-9..=1e9).contains(number);
        self.weights.len() == parts && self.weights.iter().chain([&self.sharpness]).all(is_sound)
    }
}

/// With one class a row, each probability is raised to the power and divided by the sum of all. With several, each
/// class is taken with its opposite in that way. A number stays as it is.
pub fn sharpen(shares: &mut [f64], sharpness: f64, target: Target) {
    let raised = |share: f64| libm::pow(share.max(0.0), sharpness);
    if sharpness == 1.0 || target.is_number() {
        return;
    }
    if target.has_one_class() {
        shares.iter_mut().for_each(|share| *share = raised(*share));
        let sum = shares.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        shares.iter_mut().for_each(|share| *share /= sum);
    } else {
        shares.iter_mut().for_each(|share| *share = 1.0 / (1.0 + raised((1.0 - *share) / *share)));
    }
}
