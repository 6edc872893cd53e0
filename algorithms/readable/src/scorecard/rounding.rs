//! Rounds the points of a card, so that the card that is shown is the one that predicts.

use super::cholesky::Cholesky;

/// One output's fitted weights, the base's first, and how the cost rises around them.
pub struct Fitted {
    pub weights: Vec<f64>,
    pub hessian: Cholesky,
}

impl Fitted {
    /// For a number, the standard deviation of its residuals. The base's curvature is the rows over their variance.
    pub fn noise(&self, rows: usize) -> f64 {
        (rows as f64).sqrt() / self.hessian.row(0)[0]
    }

    /// Each weight as a count of its step, and about how much that raises the cost. Each count stays within its `bounds`.
    ///
    /// The last is rounded first, and those before it make up for its error (Babai's nearest plane).
    pub fn counts(&self, steps: &[f64], bounds: &[[f64; 2]]) -> (Vec<f64>, f64) {
        let size = self.weights.len();
        let (mut counts, mut errors, mut rise) = (vec![0.0; size], vec![0.0; size], 0.0);
        for own in (0..size).rev() {
            let diagonal = self.hessian.row(own)[own];
            let pull: f64 = (own + 1..size).map(|later| self.hessian.row(later)[own] * errors[later]).sum();
            let count = libm::round((self.weights[own] - pull / diagonal) / steps[own]);
            counts[own] = count.clamp(bounds[own][0], bounds[own][1]);
            errors[own] = counts[own] * steps[own] - self.weights[own];
            let left = diagonal * errors[own] + pull;
            rise += left * left / 2.0;
        }
        (counts, rise)
    }
}

/// What one point should be worth, to two digits, so that whole points of at most `most` lose the least. A fitted weight
/// of 1 is worth `deviation`.
pub fn best_unit(outputs: &[Fitted], most: f64, bounds: &[[f64; 2]], deviation: f64) -> f64 {
    let lines = outputs.iter().flat_map(|output| &output.weights[1..]);
    let largest = lines.fold(0.1, |largest, weight| weight.abs().max(largest));
    let units = (8..=48).map(|sixteenths| largest / most * f64::from(sixteenths) / 16.0 * deviation);
    let rise =
        |unit: f64| outputs.iter().map(|each| each.counts(&vec![unit; each.weights.len()], bounds).1).sum::<f64>();
    let short = units.map(|unit| format!("{unit:.1e}").parse().unwrap_or(unit));
    short.map(|unit| (unit, rise(unit / deviation))).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(1.0, |(unit, _)| unit)
}
