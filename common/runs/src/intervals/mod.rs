//! Prediction intervals for a number, by normalised conformal prediction on held-out rows.
//!
//! A small model says how large a row's error is likely to be. Each held-out error is divided by that size, and the
//! quantiles of those give the bounds. They keep their signs, and each range of predictions has its own.

mod bounds;
mod size;
#[cfg(test)]
mod tests;

use eciton_colony::Seed;
use eciton_data::{Dataset, Scale, Schema, Weights};
use eciton_learn::{Invalid, ensure};
use serde::{Deserialize, Serialize};

use crate::held_out::HeldOut;
use bounds::{Bounds, Error, LEVELS};
use size::{ErrorSize, Sample};

/// The held-out rows are thinned to about so many cells, but to no fewer than so many rows.
const CELLS: usize = 1 << 20;
const ROWS: usize = 1000;

/// A lower bound within so many deviations of 0 is 0. Many rows may be exactly 0, and would all lie just outside.
const NEAR_ZERO: f64 = 0.001;

/// What a model file keeps of its held-out errors. Those are in deviations of the target.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Intervals {
    size: ErrorSize,
    bounds: Bounds,
    /// Whether some training row's number is below 0. If none is, no bound is either.
    has_negatives: bool,
}

/// The intervals of one model at one level.
pub struct Interval {
    intervals: Intervals,
    level: f64,
    unit: f64,
}

/// Places among the held-out rows, with their weights. The errors of a group go together, so one of its rows, drawn by
/// weight, stands for them all.
fn independent_rows(held_out: &HeldOut, dataset: &Dataset, train: &[u32]) -> Vec<(usize, f64)> {
    let row = |at: usize| train[held_out.rows[at] as usize] as usize;
    let mut all = Vec::from_iter((0..held_out.rows.len()).map(|at| (at, dataset.weights.of(row(at)))));
    let Some(groups) = &dataset.partition.groups else { return all };
    all.sort_by_key(|&(at, _)| groups[row(at)]);
    let draw = |group: &[(usize, f64)]| {
        let weights = Vec::from_iter(group.iter().map(|own| own.1));
        (group[Seed::new(group[0].0 as u64).stream().roulette(&weights)].0, weights.iter().sum())
    };
    let mut drawn = Vec::from_iter(all.chunk_by(|a, b| groups[row(a.0)] == groups[row(b.0)]).map(draw));
    drawn.sort_by_key(|own| own.0);
    drawn
}

impl Intervals {
    /// The model reads the attributes `read` of this schema. `None` without held-out rows.
    pub fn fit(
        held_out: &HeldOut,
        schema: &Schema,
        read: &[usize],
        scale: Scale,
        dataset: &Dataset,
        train: &[u32],
    ) -> Option<Self> {
        let (kept, weights): (Vec<usize>, Vec<f64>) = independent_rows(held_out, dataset, train).into_iter().unzip();
        let stride = kept.len().div_ceil(ROWS.max(CELLS / schema.attributes.len())).max(1);
        let rows = Vec::from_iter(kept.iter().step_by(stride).map(|&at| train[held_out.rows[at] as usize]));
        if rows.is_empty() {
            return None;
        }
        let (predictions, weights) = (
            Vec::from_iter(kept.iter().step_by(stride).map(|&at| held_out.outputs[at])),
            Weights::new(weights).select(&Vec::from_iter((0..kept.len() as u32).step_by(stride))),
        );
        let error = |(number, prediction): (f64, &f64)| (number - prediction) / scale.unit();
        let errors = Vec::from_iter(dataset.numbers_of(&rows).into_iter().zip(&predictions).map(error));
        let (cells, weights) =
            (dataset.cells_for(&rows, schema), Vec::from_iter((0..rows.len()).map(|row| weights.of(row))));
        let sample = Sample { cells: cells.view(), predictions: &predictions, errors: &errors, weights: &weights };
        let (size, sizes) = ErrorSize::fit(&sample, schema, read);
        let scaled =
            |row: usize| Error { prediction: predictions[row], scaled: errors[row] / sizes[row], weight: weights[row] };
        let bounds = Bounds::fit((0..rows.len()).map(scaled).collect());
        let has_negatives = train.iter().any(|&row| dataset.numbers()[row as usize] < 0.0);
        Some(Self { size, bounds, has_negatives }).filter(|own| own.fits(schema))
    }

    pub fn fits(&self, schema: &Schema) -> bool {
        schema.target().is_number() && self.size.fits(schema) && self.bounds.is_sound()
    }

    pub fn check_level(level: f64) -> Result<(), Invalid> {
        let [least, .., most] = LEVELS;
        ensure(
            (least..=most).contains(&level),
            &format!("an interval's level is from {least} to {most}, and not {level}"),
        )
    }

    /// `scale` is that of the fit.
    pub fn at(&self, level: f64, scale: Scale) -> Result<Interval, Invalid> {
        self.bounds.check(level).map(|()| Interval { intervals: self.clone(), level, unit: scale.unit() })
    }
}

impl Interval {
    /// The lower and the upper bound for a row with this prediction.
    pub fn around(&self, row: &[f64], prediction: f64) -> [f64; 2] {
        let Intervals { size, bounds, has_negatives } = &self.intervals;
        let (size, least) = (size.of(row, prediction), if *has_negatives { f64::MIN } else { prediction.min(0.0) });
        let [lower, upper] =
            bounds.of(prediction, self.level).map(|bound| (prediction + bound * size * self.unit).max(least));
        [if !has_negatives && lower < NEAR_ZERO * self.unit { least } else { lower }, upper]
    }

    /// Both bounds of each of some rows, which `cells` holds one after another.
    pub fn around_each(&self, cells: &[f64], predictions: &[f64]) -> Vec<f64> {
        let rows = cells.chunks((cells.len() / predictions.len().max(1)).max(1));
        rows.zip(predictions).flat_map(|(row, &prediction)| self.around(row, prediction)).collect()
    }
}
