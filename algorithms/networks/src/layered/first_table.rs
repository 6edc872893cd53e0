//! The embeddings that a network starts with.
//!
//! A number's first input is the number itself, and its others are slow waves over its rank. A few nominal values are
//! one-hot, and many start near 0. A missing cell starts at the mean of the others.

use std::f64::consts::PI;

use eciton_colony::Stream;

use super::embedding::{Embedding, Places, WIDTH};
use super::matrix::Matrix;
use super::rows::EncodedRows;

/// A number is held softly within so many interquartile ranges of its median, as in RealMLP (Holzmüller and others, 2024).
const REACH: f64 = 3.0;
/// No deviation counts as less, so that the rare cells of a column of zeros do not become huge.
const LEAST_DEVIATION: f64 = 0.25;
/// The deviation of a wave, and the range of one of many values.
const WAVE: f64 = 0.3;
const VALUE: f64 = 0.1;
/// No input starts at exactly 0, which training takes for one that was left out.
const NOISE: f64 = 0.01;

/// Brings numbers, each for a share of the rows, to a mean of 0 and this deviation.
fn standardised(numbers: Vec<f64>, shares: &[f32], deviation: f64) -> Vec<f64> {
    let pairs = || numbers.iter().zip(shares).map(|(&number, &share)| (number, f64::from(share)));
    let total: f64 = pairs().map(|(_, share)| share).sum();
    let mean = pairs().map(|(number, share)| number * share).sum::<f64>() / total;
    let variance = pairs().map(|(number, share)| (number - mean) * (number - mean) * share).sum::<f64>() / total;
    pairs().map(|(number, _)| deviation * (number - mean) / variance.sqrt().max(LEAST_DEVIATION)).collect()
}

/// For each knot, the share of the known numbers up to it.
fn reached(shares: &[f32]) -> Vec<f64> {
    let (total, mut sum) = (shares.iter().copied().map(f64::from).sum::<f64>(), 0.0);
    let add = |&share: &f32| {
        sum += f64::from(share);
        sum / total
    };
    shares.iter().map(add).collect()
}

fn squashed(knots: &[f64], shares: &[f32]) -> Vec<f64> {
    let (reached, last) = (reached(shares), knots.len() - 1);
    let [low, median, high] = [0.25, 0.5, 0.75].map(|share| reached.partition_point(|&own| own < share).min(last));
    let (low, high) = if low < high { (low, high) } else { (low.saturating_sub(1), last.min(high + 1)) };
    let squash = |&knot: &f64| {
        let scaled = ((knot / 2.0 - knots[median] / 2.0) / (knots[high] / 2.0 - knots[low] / 2.0)).clamp(-1e6, 1e6);
        scaled / (1.0 + scaled * scaled / (REACH * REACH)).sqrt()
    };
    knots.iter().map(squash).collect()
}

/// One input of an embedding, for each row of its block but the first.
fn input(embedding: &Embedding, lane: usize, shares: &[f32], noise: &mut impl FnMut(f64) -> f64) -> Vec<f64> {
    match &embedding.places {
        Places::Knots(knots) if lane == 0 => standardised(squashed(knots, shares), shares, 1.0),
        Places::Knots(_) => {
            let (phase, ranks) = (noise(PI), reached(shares).into_iter().zip(shares));
            let wave = |(reached, &share): (f64, &f32)| {
                libm::cos(phase + PI * lane as f64 * (reached - f64::from(share) / 2.0))
            };
            standardised(ranks.map(wave).collect(), shares, WAVE)
        }
        Places::Values(_) if shares.len() <= WIDTH => {
            (0..shares.len()).map(|row| f64::from(row == lane) - f64::from(shares[lane])).collect()
        }
        Places::Values(_) => shares.iter().map(|_| noise(VALUE)).collect(),
    }
}

pub fn first_table(data: &EncodedRows, random: &mut Stream) -> Matrix {
    let mut table = Matrix::zeros(data.reader.table_rows(), WIDTH);
    let noise = &mut |range: f64| range * (2.0 * random.unit() - 1.0);
    for (embedding, block) in data.reader.embeddings.iter().zip(data.reader.blocks()) {
        let shares = &data.shares[block.rows.start + 1..block.rows.end];
        for lane in 0..embedding.width {
            for (row, number) in block.rows.clone().zip([0.0].into_iter().chain(input(embedding, lane, shares, noise)))
            {
                table.row_mut(row)[lane] = (number + noise(NOISE)) as f32;
            }
        }
    }
    table
}
