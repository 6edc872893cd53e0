//! Calibration and gains: the rows in tenths, by their predictions.

use eciton_stats::calibration::Predicted;
use serde::Serialize;

use super::trial::Trial;

const BANDS: usize = 10;
/// The normal deviate of a 95% interval.
const DEVIATE: f64 = 1.959_963_984_540_054;

/// Rows with equal predictions are in one band, so there may be fewer. The highest predictions come first.
#[derive(Serialize)]
pub struct Band {
    pub output: String,
    pub rows: usize,
    /// The least prediction, and the mean one.
    pub from: f64,
    pub predicted: f64,
    /// The mean outcome, with its 95% interval: for a class, Wilson's.
    pub observed: f64,
    pub low: f64,
    pub high: f64,
    /// Of this band and those before it: their share of all rows, and of all outcomes unless some are below 0.
    pub share_of_rows: f64,
    pub share_of_outcomes: Option<f64>,
}

impl Trial<'_> {
    pub(super) fn bands(&self, output: usize, rows: &[u32]) -> Vec<Band> {
        let sorted = self.sorted(output, rows);
        let sum = |rows: &[Predicted], of: &dyn Fn(&Predicted) -> f64| {
            rows.iter().map(|row| row.weight * of(row)).sum::<f64>()
        };
        let (total, outcomes) = (sum(&sorted, &|_| 1.0), sum(&sorted, &|row| row.outcome));
        let has_gains = outcomes > 0.0 && sorted.iter().all(|row| row.outcome >= 0.0);
        let mut parts = parted(&sorted, total);
        parts.reverse();
        let (mut rows_so_far, mut outcomes_so_far) = (0.0, 0.0);
        let band = |rows: &[Predicted]| {
            let (weight, own) = (sum(rows, &|_| 1.0), sum(rows, &|row| row.outcome));
            (rows_so_far, outcomes_so_far) = (rows_so_far + weight, outcomes_so_far + own);
            // Unequal weights count as fewer rows (Kish).
            let (observed, size) = (own / weight, weight * weight / sum(rows, &|row| row.weight));
            let (centre, reach) = if self.model.scale.is_some() {
                let variance = sum(rows, &|row| (row.outcome - observed).powi(2)) / weight;
                (observed, DEVIATE * (variance / (size - 1.0).max(1.0)).sqrt())
            } else {
                let added = DEVIATE * DEVIATE / size;
                let reach = (added * (observed * (1.0 - observed) + added / 4.0)).sqrt();
                ((observed + added / 2.0) / (1.0 + added), reach / (1.0 + added))
            };
            Band {
                output: self.name(output),
                rows: rows.len(),
                from: rows[0].prediction,
                predicted: sum(rows, &|row| row.prediction) / weight,
                observed,
                low: if self.model.scale.is_some() { centre - reach } else { (centre - reach).max(0.0) },
                high: centre + reach,
                share_of_rows: rows_so_far / total,
                share_of_outcomes: has_gains.then_some(outcomes_so_far / outcomes),
            }
        };
        parts.into_iter().map(band).collect()
    }
}

/// Cut after each tenth of the weight, and after the rows that tie with the one there.
fn parted(sorted: &[Predicted], total: f64) -> Vec<&[Predicted]> {
    let (mut parts, mut start, mut below, mut band) = (Vec::new(), 0, 0.0, 1);
    for (at, row) in sorted.iter().enumerate() {
        below += row.weight;
        let is_past = |band: usize| band < BANDS && below > band as f64 * (total - 1.0) / BANDS as f64;
        if sorted.get(at + 1).is_none_or(|next| next.prediction > row.prediction && is_past(band)) {
            parts.push(&sorted[start..=at]);
            start = at + 1;
            band += (band..).take_while(|&band| is_past(band)).count();
        }
    }
    parts
}
