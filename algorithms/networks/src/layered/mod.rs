//! `hm-network`: a network of full layers for sets of labels and hierarchies.
//!
//! Trials compare a few recipes on validation rows. The best recipe is then trained on all rows, for its best number of
//! epochs. On large data both steps are cut into stretches, between which the run is saved.

mod adam;
mod layers;
mod matrix;
mod model;
mod product;
mod rows;
mod settings;
#[cfg(test)]
mod tests;
mod trainer;
mod trial;

use eciton_colony::{Purpose, Seed};
use eciton_data::{Size, limits};
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Phase, TrainingSet, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use layers::Layers;
pub use matrix::Matrix;
use model::LayeredModel;
pub use product::{Left, Machine};
use rows::EncodedRows;
use settings::{LayeredSettings, Recipe};
use trainer::{Progress, Trainer};
use trial::Trial;

/// The limit on one network's weights. Training holds four numbers for each.
const WEIGHTS: usize = 50_000_000;
/// For estimates: the seconds that one weight takes for one row in an epoch.
const WEIGHT_SECONDS: f64 = 1e-10;
/// A trial's length in estimates, and the training's length if the rows are too few for trials.
const USUAL_EPOCHS: u32 = 40;
/// The time that one task aims at. A state holds whole networks, so it should not travel often.
const STRETCH_SECONDS: f64 = 30.0;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct LayeredLearner(LayeredSettings);

#[derive(Serialize, Deserialize)]
pub struct State {
    seed: Seed,
    /// The estimated time of one epoch.
    seconds: f64,
    stage: Stage,
}

#[derive(Serialize, Deserialize)]
enum Stage {
    Trials(Vec<Trial>),
    Training(Recipe, u32, Option<Box<Progress>>),
    Trained(Recipe, u32, Layers),
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Tried(Trial),
    Paused(Box<Progress>),
    Trained(Layers),
}

impl State {
    /// The most epochs of one task.
    fn stretch(&self) -> u32 {
        ((STRETCH_SECONDS / self.seconds) as u32).max(1)
    }
}

impl LayeredLearner {
    /// An upper bound on the weights of the deepest recipe's network.
    fn weights(&self, size: &Size) -> usize {
        let layers = self.0.recipes().iter().map(|recipe| recipe.layers as usize).max().unwrap_or(1);
        let (hidden, outputs) = (self.0.hidden as usize, size.classes.min(self.0.max_outputs as usize));
        hidden * (size.inputs + (layers - 1) * hidden + outputs)
    }

    fn epoch_seconds(&self, size: &Size) -> f64 {
        WEIGHT_SECONDS * self.weights(size) as f64 * size.rows as f64
    }

    fn usual_epochs(&self) -> u32 {
        self.0.epochs.unwrap_or(USUAL_EPOCHS.min(self.0.max_epochs.unwrap_or(u32::MAX)))
    }
}

impl Learner for LayeredLearner {
    type Data = EncodedRows;
    type State = State;
    type Answer = Answer;
    type Model = LayeredModel;

    fn needs(&self, setting: &str, _: &Size) -> Option<&'static str> {
        match setting {
            "max_epochs" if self.0.epochs.is_some() => Some("`epochs` to be \"none\""),
            "validation" if !self.0.has_trials() => Some("a choice for trials to make"),
            _ => None,
        }
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        let (weights, cells) = (self.weights(size), size.rows * size.inputs);
        let advice = "lower `hidden`, or leave out nominal columns with many values";
        let too_many = format!("a network would have {weights} weights, over the limit of {WEIGHTS}; {advice}");
        ensure(weights <= WEIGHTS, &too_many)?;
        let most = limits::CELLS;
        ensure(cells <= most, &format!("the rows would have {cells} inputs in all, over the limit of {most}"))?;
        let networks = 1 + if self.0.has_trials() { self.0.recipes().len() } else { 0 };
        Ok(Estimate::new(networks as f64 * f64::from(self.usual_epochs()) * self.epoch_seconds(size)))
    }

    fn prepare(&self, training: TrainingSet) -> Result<EncodedRows, Invalid> {
        Ok(EncodedRows::new(training, &self.0))
    }

    fn start(&self, data: &EncodedRows, seed: Seed) -> State {
        let can_try = self.0.has_trials() && !data.learning.is_empty() && !data.validation.is_empty();
        let stage = if can_try {
            Stage::Trials(self.0.recipes().into_iter().map(Trial::new).collect())
        } else {
            Stage::Training(self.0.recipes()[0], self.usual_epochs(), None)
        };
        State { seed, seconds: self.epoch_seconds(&data.size), stage }
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        let usual = self.usual_epochs();
        // The epochs that each task's network has left, and those that come after them.
        let (left, later): (Vec<u32>, _) = match &state.stage {
            Stage::Trials(trials) => {
                let going = trials.iter().filter(|trial| !trial.has_ended).map(Trial::epochs);
                (going.map(|done| usual.saturating_sub(done).max(done / 4)).collect(), usual)
            }
            Stage::Training(_, epochs, paused) => {
                (vec![epochs.saturating_sub(paused.as_ref().map_or(0, |so_far| so_far.epochs))], 0)
            }
            Stage::Trained(..) => return None,
        };
        let seconds = |most: u32| left.iter().map(|&epochs| f64::from(epochs.min(most)) * state.seconds).sum::<f64>();
        let remaining = seconds(u32::MAX) + f64::from(later) * state.seconds;
        Some(Phase::new(left.len() as u32).with_seconds(seconds(state.stretch()), remaining))
    }

    fn task(&self, data: &EncodedRows, state: &State, task: u32) -> Result<Answer, Invalid> {
        let no_task = || Invalid("the phase has no such task".into());
        match state.stage {
            Stage::Trials(ref trials) => {
                let (number, trial) =
                    (0..).zip(trials).filter(|(_, trial)| !trial.has_ended).nth(task as usize).ok_or_else(no_task)?;
                let seed = state.seed.child(Purpose::Tuning, number);
                Ok(Answer::Tried(trial.go_on(&self.0, data, seed, state.stretch())))
            }
            Stage::Training(recipe, epochs, ref paused) => {
                let start = || Progress::new(&self.0, data, (0..data.size.rows as u32).collect(), recipe, state.seed);
                let mut trainer = Trainer::new(&self.0, data, recipe, paused.as_deref().cloned().unwrap_or_else(start));
                (trainer.progress.epochs..epochs).take(state.stretch() as usize).for_each(|_| trainer.epoch());
                let progress = trainer.progress;
                ensure(progress.average.is_finite(), "the weights have grown without bound; lower `rate`")?;
                Ok(if progress.epochs < epochs {
                    Answer::Paused(progress.into())
                } else {
                    Answer::Trained(progress.average)
                })
            }
            Stage::Trained(..) => Err(no_task()),
        }
    }

    fn merge(&self, state: &mut State, answers: Vec<Answer>) -> Result<(), Invalid> {
        let (mut answers, misfit) = (answers.into_iter(), || Invalid("the answers are of another phase".into()));
        match state.stage {
            Stage::Trials(ref mut trials) => {
                for trial in trials.iter_mut().filter(|trial| !trial.has_ended) {
                    let Some(Answer::Tried(further)) = answers.next() else { return Err(misfit()) };
                    *trial = further;
                }
                let best = trials.iter().map(|trial| trial.best).min_by(|a, b| a.error.total_cmp(&b.error));
                if let Some(best) = best.filter(|_| trials.iter().all(|trial| trial.has_ended)) {
                    state.stage = Stage::Training(best.recipe, best.epochs, None);
                }
            }
            Stage::Training(recipe, epochs, _) => {
                state.stage = match answers.next() {
                    Some(Answer::Paused(progress)) => Stage::Training(recipe, epochs, Some(progress)),
                    Some(Answer::Trained(layers)) => Stage::Trained(recipe, epochs, layers),
                    _ => return Err(misfit()),
                }
            }
            Stage::Trained(..) => return Err(misfit()),
        }
        Ok(())
    }

    fn finish(&self, data: &EncodedRows, state: State) -> Result<Fitted<LayeredModel>, Invalid> {
        let Stage::Trained(recipe, epochs, layers) = state.stage else {
            return Err(Invalid("the network is not trained yet".into()));
        };
        let (encoding, classes) = (data.encoding.clone(), data.links.clone());
        Ok(Fitted::new(LayeredModel { encoding, recipe, epochs, layers, classes }))
    }
}
