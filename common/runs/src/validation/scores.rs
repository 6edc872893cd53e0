//! Each score with its interval, by the percentile bootstrap.

use eciton_colony::{Purpose, Seed};
use eciton_stats::{Scores, calibration};
use ndarray::Array2;
use rayon::prelude::*;
use serde::Serialize;

use super::trial::Trial;

/// The fewest and the most resamples. Between those, all together have about so many outputs.
const RESAMPLES: (usize, usize) = (200, 1000);
const OUTPUTS: usize = 20_000_000;
/// The share of the resamples that lies beyond each end of an interval.
const TAIL: f64 = 0.025;

#[derive(Serialize)]
pub struct Score {
    pub metric: String,
    pub value: f64,
    /// The ends of its 95% interval, unless over a tenth of the resamples lack the score.
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Trial<'_> {
    pub(super) fn resamples(&self) -> usize {
        (OUTPUTS / (self.dataset.rows() * self.dataset.schema.outputs())).clamp(RESAMPLES.0, RESAMPLES.1)
    }

    /// Of some rows, which ascend.
    pub(super) fn scores(&self, rows: &[u32]) -> Vec<Score> {
        let resample = |number: usize| {
            let mut random = Seed::new(self.model.seed).child(Purpose::Sample, number as u32).stream();
            let mut drawn = Vec::from_iter(rows.iter().map(|_| rows[random.below(rows.len())]));
            drawn.sort_unstable();
            self.values(&drawn)
        };
        let resamples: Vec<_> = (0..self.resamples()).into_par_iter().map(resample).collect();
        let score = |(metric, value): (String, f64)| {
            let mut all = Vec::from_iter(
                resamples.iter().filter_map(|own| own.iter().find(|own| own.0 == metric)).map(|own| own.1),
            );
            all.sort_by(f64::total_cmp);
            let end = |share: f64| {
                (10 * all.len() >= 9 * resamples.len()).then(|| all[(share * (all.len() - 1) as f64).round() as usize])
            };
            Score { value, low: end(TAIL), high: end(1.0 - TAIL), metric }
        };
        self.values(rows).into_iter().map(score).collect()
    }

    /// Every metric, and if one output is looked at, how its predictions match its outcomes.
    fn values(&self, rows: &[u32]) -> Vec<(String, f64)> {
        let Scores { groups, group_of_row } = &self.predictions;
        // Only the groups of these rows are kept, as a score expects of each that it has some.
        let (mut kept, mut places) = (Vec::new(), vec![None; groups.nrows()]);
        let place = |&row: &u32| {
            let group = group_of_row[row as usize] as usize;
            *places[group].get_or_insert_with(|| {
                kept.push(group);
                kept.len() as u32 - 1
            })
        };
        let group_of_row = rows.iter().map(place).collect();
        let groups =
            Array2::from_shape_fn((kept.len(), groups.ncols()), |(place, output)| groups[[kept[place], output]]);
        let predictions = Scores { groups, group_of_row };
        let metrics = self.judge.score(&predictions, rows).metrics.into_iter();
        let mut all = Vec::from_iter(metrics.map(|(metric, value)| (metric.to_string(), value)));
        if let [(output, _)] = self.outputs[..] {
            let (sorted, is_number) = (self.sorted(output, rows), self.model.scale.is_some());
            let mean = |of: fn(&calibration::Predicted) -> f64| {
                sorted.iter().map(|row| row.weight * of(row) / rows.len() as f64).sum()
            };
            let line =
                if is_number { calibration::of_numbers(&sorted) } else { calibration::of_probabilities(&sorted) };
            let more = [
                ("ks", calibration::ks(&sorted).filter(|_| !is_number)),
                ("mean_prediction", Some(mean(|row| row.prediction))),
                ("mean_outcome", Some(mean(|row| row.outcome))),
                ("calibration_intercept", line.map(|line| line[0])),
                ("calibration_slope", line.map(|line| line[1])),
            ];
            all.extend(more.into_iter().filter_map(|(name, value)| Some((name.into(), value?))));
        }
        all.retain(|own| own.1.is_finite());
        all
    }
}
