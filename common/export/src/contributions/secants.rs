//! Carries a question through a link, such as from a probability to the log-odds that it is made from.
//!
//! The link is replaced by the straight line from the base to the row. So contributions keep their proportions, and
//! still add up.

use eciton_data::Target;

use super::question::weighted;

/// A probability counts as at least this, which has a logarithm.
const LEAST_SHARE: f64 = 1e-15;

/// The change from one positive number to another, over that of their logarithms.
fn logarithmic_mean(one: f64, other: f64) -> f64 {
    let change = libm::log(one) - libm::log(other);
    if change.abs() < 1e-6 { one.midpoint(other) } else { (one - other) / change }
}

/// The change of each output from `base` to `now`, over that of its logarithm; with several classes a row, over that of
/// its log-odds.
pub fn slopes(now: &[f64], base: &[f64], target: Target) -> Vec<f64> {
    let least = if target.is_number() { f64::MIN_POSITIVE } else { LEAST_SHARE };
    let mean = |one: f64, other: f64| logarithmic_mean(one.max(least), other.max(least));
    let of_odds = |one: f64, other: f64| 1.0 / (1.0 / mean(one, other) + 1.0 / mean(1.0 - one, 1.0 - other));
    let slope = |(&one, &other)| if target.has_several_classes() { of_odds(one, other) } else { mean(one, other) };
    now.iter().zip(base).map(slope).collect()
}

/// Turns weights of outputs into weights of the totals that a softmax, the logistic function or `exp` has made them from.
pub fn to_totals(weights: &mut [f64], now: &[f64], base: &[f64], target: Target) {
    let slopes = slopes(now, base, target);
    // The probabilities of one class a row add up to 1, so one rises only as the others fall.
    let mean = if target.has_one_class() { weighted(weights, &slopes) / slopes.iter().sum::<f64>() } else { 0.0 };
    weights.iter_mut().zip(slopes).for_each(|(weight, slope)| *weight = slope * (*weight - mean));
}
