//! `hm-network`: a network of full layers for sets of labels and hierarchies.
//!
//! One phase tries some recipes side by side. The next trains the best of them on all rows, for as long as was best.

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

use eciton_colony::{Invalid, Purpose, Seed, ensure};
use eciton_data::{Size, limits};
use eciton_learn::{Estimate, Fitted, Learner, Phase, TrainingSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use layers::Layers;
pub use matrix::Matrix;
use model::DenseModel;
pub use product::{Left, Machine};
use rows::EncodedRows;
use settings::{DenseSettings, Recipe};
use trainer::Trainer;
use trial::Trial;

/// The limit on one network's weights. Training holds four numbers for each.
const WEIGHTS: usize = 50_000_000;
/// What a weight costs for a row in an epoch.
const WEIGHT_SECONDS: f64 = 1e-10;
/// How long a trial is taken to be; and the training, if the rows are too few for trials.
const USUAL_EPOCHS: u32 = 40;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct DenseLearner(DenseSettings);

#[derive(Serialize, Deserialize)]
pub struct State {
    seed: Seed,
    /// Estimated, for one epoch.
    seconds: f64,
    stage: Stage,
}

#[derive(Serialize, Deserialize)]
enum Stage {
    Trials,
    Training(Recipe, u32),
    Trained(Recipe, u32, Layers),
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Tried(Trial),
    Trained(Layers),
}

impl DenseLearner {
    /// At most, of the deepest recipe.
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

impl Learner for DenseLearner {
    type Data = EncodedRows;
    type State = State;
    type Answer = Answer;
    type Model = DenseModel;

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
        ensure(
            weights <= WEIGHTS,
            &format!("a network would have {weights} weights, over the limit of {WEIGHTS}; {advice}"),
        )?;
        let most = limits::CELLS;
        ensure(cells <= most, &format!("the rows would have {cells} inputs in all, over the limit of {most}"))?;
        let networks = 1 + if self.0.has_trials() { self.0.recipes().len() } else { 0 };
        Ok(Estimate::new(networks as f64 * f64::from(self.usual_epochs()) * self.epoch_seconds(size)))
    }

    fn prepare(&self, training: TrainingSet) -> Result<EncodedRows, Invalid> {
        EncodedRows::new(training, &self.0)
    }

    fn start(&self, data: &EncodedRows, seed: Seed) -> State {
        let can_try = self.0.has_trials() && !data.learning.is_empty() && !data.validation.is_empty();
        let stage = if can_try { Stage::Trials } else { Stage::Training(self.0.recipes()[0], self.usual_epochs()) };
        State { seed, seconds: self.epoch_seconds(&data.size), stage }
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        let seconds = |epochs: u32| f64::from(epochs) * state.seconds;
        match state.stage {
            Stage::Trials => {
                let (trials, each) = (self.0.recipes().len() as u32, seconds(self.usual_epochs()));
                Some(Phase::new(trials).with_seconds(f64::from(trials) * each, f64::from(trials + 1) * each))
            }
            Stage::Training(_, epochs) => Some(Phase::new(1).with_seconds(seconds(epochs), seconds(epochs))),
            Stage::Trained(..) => None,
        }
    }

    fn task(&self, data: &EncodedRows, state: &State, task: u32) -> Result<Answer, Invalid> {
        let Stage::Training(recipe, epochs) = state.stage else {
            let (recipe, seed) = (self.0.recipes()[task as usize], state.seed.child(Purpose::Tuning, task));
            return Ok(Answer::Tried(Trial::run(&self.0, data, recipe, seed)));
        };
        let mut trainer = Trainer::new(&self.0, data, &Vec::from_iter(0..data.size.rows as u32), recipe, state.seed);
        (0..epochs).for_each(|_| trainer.epoch());
        ensure(trainer.average.is_finite(), "the weights have grown without bound; lower `rate`")?;
        Ok(Answer::Trained(trainer.average))
    }

    fn merge(&self, state: &mut State, mut answers: Vec<Answer>) -> Result<(), Invalid> {
        let trials =
            answers.iter().filter_map(|answer| if let Answer::Tried(trial) = answer { Some(*trial) } else { None });
        let best = trials.min_by(|a, b| a.error.total_cmp(&b.error));
        state.stage = match (&state.stage, best, answers.pop()) {
            (Stage::Trials, Some(best), _) => Stage::Training(best.recipe, best.epochs),
            (&Stage::Training(recipe, epochs), _, Some(Answer::Trained(layers))) => {
                Stage::Trained(recipe, epochs, layers)
            }
            _ => return Err(Invalid("the answers are of another phase".into())),
        };
        Ok(())
    }

    fn finish(&self, data: &EncodedRows, state: State) -> Result<Fitted<DenseModel>, Invalid> {
        let Stage::Trained(recipe, epochs, layers) = state.stage else {
            return Err(Invalid("the network is not trained yet".into()));
        };
        Ok(Fitted::new(DenseModel {
            encoding: data.encoding.clone(),
            recipe,
            epochs,
            layers,
            classes: data.links.clone(),
        }))
    }
}
