//! The quantiles of the scaled errors, for each range of predictions.

use eciton_data::bins::shortest;
use eciton_learn::Invalid;
use serde::{Deserialize, Serialize};

/// The levels whose bounds are kept. Any other lies on the line between two of them.
pub const LEVELS: [f64; 11] = [0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.98, 0.99];
/// There are at most so many ranges, each of about so many rows or more.
const RANGES: usize = 10;
const ROWS_A_RANGE: f64 = 250.0;

/// One held-out row.
pub struct Error {
    pub prediction: f64,
    pub scaled: f64,
    pub weight: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bounds {
    /// The greatest prediction of each range but the last.
    cuts: Vec<f64>,
    /// For each range, the lower and upper bound at as many of the levels as its rows allow.
    ranges: Vec<Vec<[f32; 2]>>,
}

/// How many rows of equal weight would tell as much as these (Kish, 1965).
fn effective_rows(errors: &[Error]) -> f64 {
    let (sum, squares) =
        errors.iter().fold((0.0, 0.0), |(sum, squares), own| (sum + own.weight, squares + own.weight * own.weight));
    if squares > 0.0 { sum * sum / squares } else { 0.0 }
}

/// With fewer rows, a new error is too likely to lie beyond all of theirs.
fn rows_for(level: f64) -> f64 {
    (2.0 / (1.0 - level) - 1.0 - 1e-9).ceil()
}

impl Bounds {
    pub fn fit(mut errors: Vec<Error>) -> Self {
        errors.sort_unstable_by(|a, b| {
            a.prediction
                .total_cmp(&b.prediction)
                .then(a.scaled.total_cmp(&b.scaled))
                .then(a.weight.total_cmp(&b.weight))
        });
        let mut left = ((effective_rows(&errors) / ROWS_A_RANGE) as usize).min(RANGES);
        let (mut cuts, mut ranges, mut rest) = (Vec::new(), Vec::new(), &mut errors[..]);
        while left > 1 {
            let last = rest[(rest.len() / left).max(1) - 1].prediction;
            let end = rest.partition_point(|own| own.prediction <= last);
            left -= 1;
            // Equal predictions or a few heavy rows may leave a side too little for the highest level.
            if [&rest[..end], &rest[end..]].iter().all(|side| effective_rows(side) >= rows_for(0.99)) {
                cuts.push(shortest(last, rest[end].prediction));
                ranges.push(of_range(rest.split_off_mut(..end).expect("`end` is within it")));
            }
        }
        ranges.push(of_range(rest));
        Self { cuts, ranges }
    }

    fn levels(&self) -> usize {
        self.ranges.iter().map(Vec::len).min().unwrap_or(0)
    }

    pub fn is_sound(&self) -> bool {
        let is_sound =
            |&[lower, upper]: &[f32; 2]| (f32::MIN..=0.0).contains(&lower) && (0.0..=f32::MAX).contains(&upper);
        self.ranges.len() == self.cuts.len() + 1
            && self.levels() <= LEVELS.len()
            && self.ranges.iter().flatten().all(is_sound)
    }

    /// Refuses a level that the rows were too few for.
    pub fn check(&self, level: f64) -> Result<(), Invalid> {
        let needed = LEVELS.partition_point(|&own| own < level);
        if needed < self.levels() {
            return Ok(());
        }
        let allowed = LEVELS[..self.levels()].last().map_or("none".into(), |most| format!("up to {most}"));
        let rows = rows_for(LEVELS[needed]);
        Err(Invalid(format!(
            "an interval of {level} needs {rows} held-out training rows or groups, or more if their weights differ; the model had fewer, which allow {allowed}"
        )))
    }

    /// The level has passed the [check](Self::check).
    pub fn of(&self, prediction: f64, level: f64) -> [f64; 2] {
        let bounds = &self.ranges[self.cuts.partition_point(|&cut| cut < prediction)];
        let above = LEVELS.partition_point(|&own| own < level);
        let below = above.saturating_sub(1);
        let share = if above == below { 1.0 } else { (level - LEVELS[below]) / (LEVELS[above] - LEVELS[below]) };
        [0, 1].map(|side| f64::from(bounds[below][side]) * (1.0 - share) + f64::from(bounds[above][side]) * share)
    }
}

/// A new error is as likely to fall into any gap between the sorted ones, or beyond either end. So the `k`th of `n`
/// stands at `k / (n + 1)`.
fn of_range(errors: &mut [Error]) -> Vec<[f32; 2]> {
    errors.sort_by(|a, b| a.scaled.total_cmp(&b.scaled));
    let (rows, total) = (effective_rows(errors), errors.iter().map(|own| own.weight).sum::<f64>());
    let place = |below: &mut f64, own: &Error| {
        *below += own.weight;
        Some(((*below - own.weight / 2.0) / total * rows + 0.5) / (rows + 1.0))
    };
    let places = Vec::from_iter(errors.iter().scan(0.0, place));
    let quantile = |share: f64| {
        let above = places.partition_point(|&own| own < share);
        let (below, above) = (above.saturating_sub(1), above.min(places.len() - 1));
        let part = if above == below { 0.0 } else { (share - places[below]) / (places[above] - places[below]) };
        errors[below].scaled + part * (errors[above].scaled - errors[below].scaled)
    };
    let share_of = |counts: fn(f64) -> bool| {
        errors.iter().filter(|own| counts(own.scaled)).map(|own| own.weight).sum::<f64>() / total
    };
    let (negative, positive) = (share_of(|own| own < 0.0), share_of(|own| own > 0.0));
    let bounds = |&level: &f64| {
        // As many errors are left out on each side, unless the interval would then miss the prediction itself.
        let below = ((1.0 - level) / 2.0).min(1.0 - positive).max(negative - level);
        [quantile(below).min(0.0), quantile(below + level).max(0.0)].map(rounded)
    };
    LEVELS.iter().take_while(|&&level| rows + 1e-6 >= rows_for(level)).map(bounds).collect()
}

/// To three digits, so that it is no row's error.
pub fn rounded(number: f64) -> f32 {
    format!("{number:.2e}").parse().unwrap_or(f32::NAN)
}
