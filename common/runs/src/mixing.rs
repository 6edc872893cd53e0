//! Fits a blend's weights and its calibration to its parts' held-out predictions.

use std::collections::BTreeMap;

use eciton_data::{Target, Truth, Weights};
use eciton_learn::description::Mix;
use eciton_learn::stop_if_cancelled;

use crate::held_out::HeldOut;

/// How strongly the weights are drawn towards being equal, and the sharpness towards 1: the inverses of their variances
/// before any row is seen. So a few rows cannot sway them. The first is for each part, of at least three.
const EVEN: f64 = 10.0;
const UNSHARPENED: f64 = 25.0;
/// A part with less weight is left out.
const LEAST_WEIGHT: f64 = 0.03;
/// In calibration, no probability counts as less.
const FLOOR: f64 = 1e-6;

/// The training rows that the parts have predicted.
pub(crate) struct Truths<'a> {
    pub target: Target,
    pub outputs: usize,
    pub truth: &'a Truth,
    pub weights: &'a Weights,
}

pub(crate) struct Mixed {
    /// The parts that the mix has, by their places.
    pub parts: Vec<usize>,
    pub mix: Mix,
    pub held_out: HeldOut,
}

impl Truths<'_> {
    /// With no row that all parts have predicted, they count the same.
    pub fn mix(&self, parts: &[&HeldOut]) -> Mixed {
        let by_row =
            |part: &'_ &HeldOut| BTreeMap::from_iter(part.rows.iter().copied().zip((0..).step_by(self.outputs)));
        let places = Vec::from_iter(parts.iter().map(by_row));
        let rows =
            Vec::from_iter(places[0].keys().copied().filter(|row| places.iter().all(|own| own.contains_key(row))));
        let of = |part: usize, row: u32| &parts[part].outputs[places[part][&row]..][..self.outputs];
        let shares = self.weights.select(&rows);
        let (kept, weights) = weights(&self.products(parts.len(), &rows, &shares, of), rows.len());
        let (mut mix, mut outputs) = (Mix { weights, sharpness: 1.0 }, vec![0.0; rows.len() * self.outputs]);
        let fill = |part: usize, own: &mut [f64]| {
            own.chunks_exact_mut(self.outputs)
                .zip(&rows)
                .for_each(|(own, &row)| own.copy_from_slice(of(kept[part], row)));
        };
        mix.apply(self.target, self.outputs, &mut outputs, fill);
        if !self.target.is_number() {
            mix.sharpness = self.sharpness(&rows, &shares, &outputs);
            mix.apply(self.target, self.outputs, &mut outputs, fill);
        }
        Mixed { parts: kept, mix, held_out: HeldOut { rows, outputs } }
    }

    /// The weight of `revised` in a mix with the predictions that it is a revision of, for the same rows.
    pub fn share_of_revision(&self, first: &HeldOut, revised: &[f64]) -> f64 {
        let places = BTreeMap::from_iter(first.rows.iter().copied().zip((0..).step_by(self.outputs)));
        let of = |part: usize, row: u32| &[&first.outputs[..], revised][part][places[&row]..][..self.outputs];
        let products = self.products(2, &first.rows, &self.weights.select(&first.rows), of);
        let (kept, weights) = weights(&products, first.rows.len());
        kept.into_iter().zip(weights).find(|own| own.0 == 1).map_or(0.0, |own| own.1)
    }

    fn truths(&self, row: u32, out: &mut [f64]) {
        out.fill(0.0);
        match self.truth {
            Truth::Numbers(numbers) => out[0] = numbers[row as usize],
            Truth::Classes(labels) => labels.of(row as usize).iter().for_each(|&class| out[class as usize] = 1.0),
        }
    }

    /// For each two parts, the sum of the products of their errors, in any unit. A mix's squared error follows from those.
    fn products<'a>(
        &self,
        parts: usize,
        rows: &[u32],
        shares: &Weights,
        of: impl Fn(usize, u32) -> &'a [f64],
    ) -> Vec<Vec<f64>> {
        let (mut sums, mut truths) = (vec![vec![0.0; parts]; parts], vec![0.0; self.outputs]);
        let unit = if let Truth::Numbers(numbers) = self.truth {
            eciton_data::Scale::of(numbers, self.weights).unit()
        } else {
            1.0
        };
        for (place, &row) in rows.iter().enumerate() {
            stop_if_cancelled();
            self.truths(row, &mut truths);
            let errors =
                |part| Vec::from_iter(of(part, row).iter().zip(&truths).map(|(own, truth)| (own - truth) / unit));
            let errors = Vec::from_iter((0..parts).map(errors));
            for (sums, one) in sums.iter_mut().zip(&errors) {
                for (sum, other) in sums.iter_mut().zip(&errors) {
                    *sum += shares.of(place) * one.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
                }
            }
        }
        sums
    }

    /// The one with the least log loss, by Newton's method, to two decimals.
    fn sharpness(&self, rows: &[u32], shares: &Weights, outputs: &[f64]) -> f64 {
        let (mut sharpness, mut truths, log) =
            (1.0f64, vec![0.0; self.outputs], |share: f64| libm::log(share.max(FLOOR)));
        let logs = Vec::from_iter(
            outputs.iter().map(|&share| log(share) - if self.target.has_one_class() { 0.0 } else { log(1.0 - share) }),
        );
        for _ in 0..8 {
            let (mut slope, mut curvature) = (UNSHARPENED * (sharpness - 1.0), UNSHARPENED);
            for (place, (&row, logs)) in rows.iter().zip(logs.chunks_exact(self.outputs)).enumerate() {
                stop_if_cancelled();
                self.truths(row, &mut truths);
                // Of some alternatives: the mean and the variance of their logarithms, by their sharpened probabilities.
                let mut add = |logs: &[f64], truth: f64| {
                    let moments = |[all, sum, squares]: [f64; 3], log: &f64| {
                        let odds = libm::exp(sharpness * log);
                        [all + odds, sum + odds * log, squares + odds * log * log]
                    };
                    let [all, sum, squares] = logs.iter().fold([0.0; 3], moments);
                    slope += shares.of(place) * (sum / all - truth);
                    curvature += shares.of(place) * (squares / all - sum * sum / (all * all));
                };
                if self.target.has_one_class() {
                    add(logs, logs.iter().zip(&truths).map(|(log, truth)| log * truth).sum());
                } else {
                    logs.iter().zip(&truths).for_each(|(&log, truth)| add(&[0.0, log], log * truth));
                }
            }
            let step = (slope / curvature).clamp(-0.5, 0.5);
            sharpness = (sharpness - step).clamp(0.25, 4.0);
            if step.abs() < 0.02 {
                break;
            }
        }
        (100.0 * sharpness).round() / 100.0
    }
}

/// The parts that are kept and their weights, to three decimals: those with the least squared error that are not
/// negative and add up to 1. It moves weight between two parts at a time.
fn weights(products: &[Vec<f64>], rows: usize) -> (Vec<usize>, Vec<f64>) {
    let parts = products.len();
    let variance = (0..parts).map(|part| products[part][part]).fold(f64::MAX, f64::min) / rows.max(1) as f64;
    let cost = |one: usize, other: usize| {
        products[one][other] + if one == other { (EVEN * parts.max(3) as f64 * variance).max(1e-300) } else { 0.0 }
    };
    let mut weights = vec![1.0 / parts as f64; parts];
    for (one, other) in (0..100).flat_map(|_| (0..parts).flat_map(|one| (0..one).map(move |other| (one, other)))) {
        let slope: f64 = (0..parts).map(|part| weights[part] * (cost(one, part) - cost(other, part))).sum();
        let step = slope / (cost(one, one) + cost(other, other) - 2.0 * cost(one, other));
        let step = if step.is_finite() { step.clamp(-weights[other], weights[one]) } else { 0.0 };
        (weights[one], weights[other]) = (weights[one] - step, weights[other] + step);
    }
    let least = LEAST_WEIGHT.min(0.5 / parts as f64);
    let kept = Vec::from_iter((0..parts).filter(|&part| weights[part] >= least));
    let total: f64 = kept.iter().map(|&part| weights[part]).sum();
    let rounded = kept.iter().map(|&part| (1000.0 * weights[part] / total).round() / 1000.0).collect();
    (kept, rounded)
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;

    use super::*;

    fn held_out(outputs: impl Iterator<Item = f64>, width: usize) -> HeldOut {
        let outputs = Vec::from_iter(outputs);
        HeldOut { rows: (0..(outputs.len() / width) as u32).collect(), outputs }
    }

    #[test]
    fn weights_go_by_the_inverse_of_independent_errors_and_a_useless_part_is_left_out() {
        let (random, truth) =
            (&mut Seed::new(1).stream(), &Truth::Numbers((0..8000).map(|row| 1e200 * f64::from(row % 7)).collect()));
        let mut part =
            |noise: f64| held_out((0..8000).map(|row| 1e200 * (f64::from(row % 7) + noise * (random.unit() - 0.5))), 1);
        let parts = [part(1.0), part(30.0), part(2.0)];
        let Mixed { parts, mix, .. } =
            Truths { target: Target::Number, outputs: 1, truth, weights: Weights::EQUAL }.mix(&parts.each_ref());
        assert!(parts == [0, 2] && (mix.weights[0] - 0.8).abs() < 0.02 && mix.sharpness == 1.0, "{mix:?}");
    }

    #[test]
    fn probabilities_that_are_too_timid_are_sharpened() {
        let random = &mut Seed::new(1).stream();
        let odds = Vec::from_iter((0..6000).map(|_| libm::exp(6.0 * random.unit() - 3.0)));
        let truth = &Truth::Classes(odds.iter().map(|odds| [u32::from(random.unit() < odds / (1.0 + odds))]).collect());
        let timid = held_out(odds.iter().flat_map(|odds| [1.0, odds.sqrt()].map(|own| own / (1.0 + odds.sqrt()))), 2);
        for target in [Target::Class, Target::Labels] {
            let mix = Truths { target, outputs: 2, truth, weights: Weights::EQUAL }.mix(&[&timid]).mix;
            assert!((mix.sharpness - 2.0).abs() < 0.15, "{mix:?}");
        }
    }

    #[test]
    fn with_no_row_in_common_parts_count_the_same() {
        let (truth, parts) = (&Truth::Numbers(vec![1.0, 2.0]), [held_out([1.0].into_iter(), 1), HeldOut::default()]);
        let mixed =
            Truths { target: Target::Number, outputs: 1, truth, weights: Weights::EQUAL }.mix(&parts.each_ref());
        assert_eq!(mixed.mix, Mix { weights: vec![0.5; 2], sharpness: 1.0 });
    }
}
