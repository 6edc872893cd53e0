//! A trial: one recipe is trained on the learning rows, for as long as that helps on the validation rows.

use eciton_colony::Seed;
use eciton_learn::description::Link;
use eciton_learn::stop_if_cancelled;
use ndarray::Axis;
use serde::{Deserialize, Serialize};

use super::layers::Layers;
use super::rows::EncodedRows;
use super::settings::{LayeredSettings, Recipe};
use super::trainer::{Progress, Trainer};
use crate::simd;

/// By default a trial's most epochs are within `EPOCHS`, and keep weights x rows x epochs below `TRIAL_WORK`.
const EPOCHS: (u64, u64) = (20, 200);
const TRIAL_WORK: u64 = 1_000_000_000_000;
/// How far past its best epoch a trial goes: a share of that epoch plus some epochs, and at least some steps.
const PATIENCE: (f64, u32, usize) = (0.3, 4, 150);
/// The gap between two checks is the epochs so far, divided by this.
const CHECK_EVERY: u32 = 6;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Best {
    pub recipe: Recipe,
    /// Its best length so far, and the Brier score after it.
    pub epochs: u32,
    pub error: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Trial {
    pub best: Best,
    pub has_ended: bool,
    /// The epoch of its next check, and its network, if it is under way.
    paused: Option<(u32, Box<Progress>)>,
}

/// The mean over the validation rows of the squared errors of all classes. Unlike the cross-entropy it goes on falling
/// while the ranking improves, even if a few confident predictions are wrong.
fn brier_score(network: &Layers, data: &EncodedRows) -> f64 {
    let (mut probabilities, mut sum) = (vec![0.0; data.links.len()], 0.0);
    let (rows, weights) =
        (Vec::from_iter(data.validation.iter().map(|&row| row as usize)), data.weights.select(&data.validation));
    network.outputs(simd::level(), data.inputs.select(Axis(0), &rows).view(), |place, output| {
        stop_if_cancelled();
        Link::follow(&data.links, &data.schema, output, &mut probabilities);
        data.labels.of(rows[place]).iter().for_each(|&class| probabilities[class as usize] -= 1.0);
        sum += weights.of(place) * probabilities.iter().map(|error| error * error).sum::<f64>();
    });
    sum / rows.len() as f64
}

impl Trial {
    pub fn new(recipe: Recipe) -> Self {
        Self { best: Best { recipe, epochs: 0, error: f64::MAX }, has_ended: false, paused: None }
    }

    /// The epochs so far, while the trial has not ended.
    pub fn epochs(&self) -> u32 {
        self.paused.as_ref().map_or(0, |(_, progress)| progress.epochs)
    }

    /// Goes on for at most `stretch` epochs.
    pub fn go_on(&self, settings: &LayeredSettings, data: &EncodedRows, seed: Seed, stretch: u32) -> Self {
        let (mut best, recipe) = (self.best, self.best.recipe);
        let start = || {
            (settings.epochs.unwrap_or(1), Progress::new(settings, data, data.learning.clone(), recipe, seed).into())
        };
        let (mut check, progress) = self.paused.clone().unwrap_or_else(start);
        let affordable = TRIAL_WORK / (progress.average.connections() as u64 * data.learning.len() as u64).max(1);
        let last = settings.epochs.or(settings.max_epochs).unwrap_or(affordable.clamp(EPOCHS.0, EPOCHS.1) as u32);
        if best.epochs == 0 {
            best.epochs = last;
        }
        let mut trainer = Trainer::new(settings, data, recipe, *progress);
        for epoch in self.epochs() + 1..=last {
            if epoch - self.epochs() > stretch {
                return Self { best, has_ended: false, paused: Some((check, trainer.progress.into())) };
            }
            trainer.epoch();
            if epoch < check.min(last) {
                continue;
            }
            check = epoch + (epoch / CHECK_EVERY).max(1);
            let error = brier_score(&trainer.progress.average, data);
            if error < best.error {
                best = Best { recipe, epochs: epoch, error };
            }
            let (since, (share, epochs, steps)) = (epoch.saturating_sub(best.epochs), PATIENCE);
            if since > (share * f64::from(best.epochs)) as u32 + epochs && since as usize * trainer.steps() > steps {
                break;
            }
        }
        Self { best, has_ended: true, paused: None }
    }
}
