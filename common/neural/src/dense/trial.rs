//! A trial: one recipe is trained on the learning rows, for as long as that helps on the validation rows.

use eciton_colony::Seed;
use eciton_learn::description::Link;
use eciton_learn::stop_if_cancelled;
use serde::{Deserialize, Serialize};

use super::layers::Layers;
use super::rows::EncodedRows;
use super::settings::{DenseSettings, Recipe};
use super::trainer::Trainer;

/// Unless the user sets one, a trial's limit on epochs is within these, and keeps weights x rows x epochs below this.
const EPOCHS: (u64, u64) = (20, 200);
const TRIAL_WORK: u64 = 1_000_000_000_000;
/// A trial ends once it has gone on past its best epoch for this share of it, these epochs more, and these steps.
const PATIENCE: (f64, u32, usize) = (0.3, 4, 150);
/// The gaps between checks grow, to this part of the epochs so far.
const CHECK_EVERY: u32 = 6;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Trial {
    pub recipe: Recipe,
    /// The best length, and the Brier score after it.
    pub epochs: u32,
    pub error: f64,
}

/// The mean over the validation rows of the squared errors of all classes. Unlike the cross-entropy it goes on falling
/// while the ranking improves, even if a few confident predictions are wrong.
fn brier_score(network: &Layers, data: &EncodedRows) -> f64 {
    let (mut probabilities, mut sum) = (vec![0.0; data.links.len()], 0.0);
    let rows = Vec::from_iter(data.validation.iter().map(|&row| data.inputs(row)));
    network.outputs(data.level, &rows, |place, output| {
        stop_if_cancelled();
        Link::follow(&data.links, &data.schema, output, &mut probabilities);
        data.labels.of(data.validation[place] as usize).iter().for_each(|&class| probabilities[class as usize] -= 1.0);
        sum += probabilities.iter().map(|error| error * error).sum::<f64>();
    });
    sum / rows.len() as f64
}

impl Trial {
    pub fn run(settings: &DenseSettings, data: &EncodedRows, recipe: Recipe, seed: Seed) -> Self {
        let mut trainer = Trainer::new(settings, data, &data.learning, recipe, seed);
        let affordable = TRIAL_WORK / (trainer.average.connections() as u64 * data.learning.len() as u64).max(1);
        let last = settings.epochs.or(settings.max_epochs).unwrap_or(affordable.clamp(EPOCHS.0, EPOCHS.1) as u32);
        let (mut best, mut check) = (Self { recipe, epochs: last, error: f64::MAX }, settings.epochs.unwrap_or(1));
        for epoch in 1..=last {
            trainer.epoch();
            if epoch < check.min(last) {
                continue;
            }
            check = epoch + (epoch / CHECK_EVERY).max(1);
            let error = brier_score(&trainer.average, data);
            if error < best.error {
                best = Self { recipe, epochs: epoch, error };
            }
            let (since, (share, epochs, steps)) = (epoch.saturating_sub(best.epochs), PATIENCE);
            if since > (share * f64::from(best.epochs)) as u32 + epochs && since as usize * trainer.steps() > steps {
                break;
            }
        }
        best
    }
}
