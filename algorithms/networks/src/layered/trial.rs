//! A trial: one recipe is trained on the learning rows, for as long as that helps on the validation rows.

use eciton_colony::Seed;

use eciton_learn::stop_if_cancelled;

use serde::{Deserialize, Serialize};

use super::layers::Network;
use super::rows::{EncodedRows, Split};
use super::settings::Recipe;
use super::trainer::{Progress, Trainer};

/// How far past its best epoch a trial goes: a share of that epoch plus some epochs, and at least some steps.
const PATIENCE: (f64, u32, usize) = (0.3, 4, 150);
/// The gap between two checks is the epochs so far, divided by this.
const CHECK_EVERY: u32 = 6;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Best {
    pub recipe: Recipe,
    /// Its best length so far, and the error after it.
    pub epochs: u32,
    pub error: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Trial {
    pub best: Best,
    /// Its network at its best.
    pub network: Option<Network>,
    /// The member whose rows it has.
    pub member: u32,
    pub has_ended: bool,
    /// The epoch of its next check, and its network, if it is under way.
    paused: Option<(u32, Box<Progress>)>,
}

/// The mean over some rows of the squared errors of all outputs, which for classes is the Brier score. Unlike the
/// cross-entropy it goes on falling while the ranking improves, even if a few confident predictions are wrong.
fn squared_error(progress: &Progress, data: &EncodedRows, rows: &[u32]) -> f64 {
    let (mut prediction, weights, mut sum) = (vec![0.0; data.schema.outputs()], data.weights.select(rows), 0.0);
    progress.outputs(data, rows, |place, value| {
        stop_if_cancelled();
        data.outputs.predict(&data.schema, value, &mut prediction);

        sum += weights.of(place) * data.squared_error(rows[place] as usize, &mut prediction);
    });
    sum / rows.len() as f64
}

impl Trial {
    pub fn new(recipe: Recipe, member: u32) -> Self {
        Self {
            best: Best { recipe, epochs: 0, error: f64::MAX },
            network: None,
            member,
            has_ended: false,
            paused: None,
        }
    }

    /// The epochs so far, while the trial has not ended.
    pub fn epochs(&self) -> u32 {
        self.paused.as_ref().map_or(0, |(_, progress)| progress.epochs)
    }

    /// Goes on for at most `stretch` epochs.
    pub fn go_on(&self, data: &EncodedRows, split: &Split, seed: Seed, stretch: u32) -> Self {
        let (mut best, mut network, member, recipe) = (self.best, self.network.clone(), self.member, self.best.recipe);
        let start =
            || (data.plan.epochs.unwrap_or(1), Progress::new(data, split.learning.clone(), recipe, seed).into());
        let (mut check, progress) = self.paused.clone().unwrap_or_else(start);
        let last = data.plan.last_epoch(progress.connections(), split.learning.len());
        if best.epochs == 0 {
            best.epochs = last;
        }
        let mut trainer = Trainer::new(data, recipe, last, *progress);
        for epoch in self.epochs() + 1..=last {
            if epoch - self.epochs() > stretch {
                return Self {
                    best,
                    network,
                    member,
                    has_ended: false,
                    paused: Some((check, trainer.progress.into())),
                };
            }
            trainer.epoch();
            if epoch < check.min(last) {
                continue;
            }
            check = epoch + (epoch / CHECK_EVERY).max(1);
            let error = squared_error(&trainer.progress, data, &split.validation);
            if error < best.error {
                // The earlier network goes first, so that there are never two.
                (best, _) = (Best { recipe, epochs: epoch, error }, network.take());
                network = Some(trainer.progress.network(data));
            }
            let (since, (share, epochs, steps)) = (epoch.saturating_sub(best.epochs), PATIENCE);
            let is_stale =
                since > (share * f64::from(best.epochs)) as u32 + epochs && since as usize * trainer.steps() > steps;
            if is_stale && data.plan.stops_early {
                break;
            }
        }
        Self { best, network, member, has_ended: true, paused: None }
    }
}
