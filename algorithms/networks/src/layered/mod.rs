//! `hm-network`: networks of full layers, for any target.
//!
//! Trials compare a few recipes on validation rows. With several classes a row, the best recipe is then trained on all
//! rows, for its best number of epochs. With one class or a number, its trials are the first members of a committee,
//! and each other member is such a trial on another fold. On large data every step is cut into stretches, between
//! which the run is saved.

mod adam;
mod describe;
mod embedding;
mod first_table;
mod layers;
mod matrix;
mod model;
mod outputs;
mod plan;
mod product;
mod rare;
mod rare_weights;
mod reader;
mod rows;
mod settings;
mod table;
#[cfg(test)]
mod tests;
mod trainer;
mod trial;
mod variations;

use eciton_colony::{Purpose, Seed};
use eciton_data::Size;
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Phase, TrainingSet, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use layers::Network;
pub use matrix::Matrix;
use model::{LayeredModel, Unseen};
use plan::Plan;
pub use product::{Left, Machine};
use rows::EncodedRows;
use settings::{LayeredSettings, Recipe};
use trainer::{Progress, Trainer};
use trial::Trial;

/// The limit on the weights of all members. Training holds four numbers for each.
const WEIGHTS: usize = 50_000_000;
/// The time that one task aims at. A state holds whole networks, so it should not travel often.
const STRETCH_SECONDS: f64 = 30.0;
/// A task passes over at least so many rows. The larger a network is, the longer they take, and the more memory the
/// copies of a paused one would need on their way.
const STRETCH_ROWS: usize = 1_000_000;
const UNBOUNDED: &str = "the weights have grown without bound; lower `rate`";

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct LayeredLearner(LayeredSettings);

#[derive(Serialize, Deserialize)]
pub struct State {
    seed: Seed,
    /// The estimated time of one epoch, and the epochs of one network.
    seconds: f64,
    usual_epochs: u32,
    /// The most epochs of one task.
    stretch: u32,
    members: Option<u32>,
    /// Once the recipe is chosen, only its own are left.
    trials: Vec<Trial>,
    stage: Stage,
}

#[derive(Serialize, Deserialize)]
enum Stage {
    Recipes,
    Members,
    Training(Recipe, u32, Option<Box<Progress>>),
    Trained(Recipe, u32, Network),
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Tried(Trial),
    Paused(Box<Progress>),
    Trained(Network),
}

impl State {
    /// The trials that have not ended, with their numbers.
    fn going(&self) -> impl Iterator<Item = (u32, &Trial)> {
        (0..).zip(&self.trials).filter(|(_, trial)| !trial.has_ended)
    }

    /// Goes on with the recipe whose trials have the least error in all.
    fn choose_recipe(&mut self) {
        let error = |own: &&[Trial]| own.iter().map(|trial| trial.best.error).sum::<f64>();
        let by_recipe = self.trials.chunk_by(|one, next| one.best.recipe == next.best.recipe);
        let best =
            by_recipe.min_by(|one, other| error(one).total_cmp(&error(other))).expect("there are trials")[0].best;
        self.trials.retain(|trial| trial.best.recipe == best.recipe);
        let others = self.trials.len() as u32..self.members.unwrap_or(1);
        self.trials.extend(others.map(|member| Trial::new(best.recipe, member)));
        self.stage = self.members.map_or(Stage::Training(best.recipe, best.epochs, None), |_| Stage::Members);
    }
}

impl LayeredLearner {
    pub(crate) fn fast() -> Self {
        Self(LayeredSettings { effort: 0.25, ..LayeredSettings::default() })
    }
}

impl Learner for LayeredLearner {
    type Data = EncodedRows;
    type State = State;
    type Answer = Answer;
    type Model = LayeredModel;

    const TAKES_SPARSE: bool = true;

    fn needs(&self, setting: &str, size: &Size) -> Option<&'static str> {
        let has_several = size.target.has_several_classes();
        match setting {
            "max_epochs" if self.0.epochs.is_some() => Some("`epochs` to be \"none\""),
            "validation" if !Plan::new(&self.0, size).has_trials() => Some("a choice for trials to make"),
            "members" if has_several => Some("one class or a number a row"),
            "min_rows" | "max_outputs" if !has_several => Some("several classes a row"),
            _ => None,
        }
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        let plan = Plan::new(&self.0, size);
        let weights = plan.weights * plan.members.unwrap_or(1) as usize;
        let advice = if plan.members > Some(1) { "lower `hidden` or `members`" } else { "lower `hidden`" };
        ensure(
            weights <= WEIGHTS,
            &format!("the model would have {weights} weights, over the limit of {WEIGHTS}; {advice}"),
        )?;
        let trials = if plan.has_trials() { plan.recipes.len() as u32 * plan.judges } else { 0 };
        let networks = trials + plan.members.map_or(1, |members| members - plan.judges);
        Ok(Estimate::new(f64::from(networks * plan.usual_epochs(size.rows)) * plan.epoch_seconds))
    }

    fn prepare(&self, training: TrainingSet) -> Result<EncodedRows, Invalid> {
        Ok(EncodedRows::new(training, &self.0))
    }

    fn start(&self, data: &EncodedRows, seed: Seed) -> State {
        let &Plan { ref recipes, epoch_seconds: seconds, members, judges, .. } = &data.plan;
        // Members in time would all lack the latest rows, so one network then learns from all.
        let (members, judges) = if data.is_in_time { (None, 1) } else { (members, judges) };
        let usual_epochs = data.plan.usual_epochs(data.rows);
        let (trials, stage) = if data.plan.has_trials() && data.split(0).is_some() {
            let trials_of = |&recipe| (0..judges).map(move |member| Trial::new(recipe, member));
            (recipes.iter().flat_map(trials_of).collect(), Stage::Recipes)
        } else {
            (Vec::new(), Stage::Training(recipes[0], usual_epochs, None))
        };
        let stretch = ((STRETCH_SECONDS / seconds) as u32).max(STRETCH_ROWS.div_ceil(data.rows) as u32);
        let mut state = State { seed, seconds, usual_epochs, stretch, members, trials, stage };
        if recipes.len() == 1 && members.is_some() && !state.trials.is_empty() {
            state.choose_recipe();
        }
        state
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        let usual = state.usual_epochs;
        let of_trials = || state.going().map(|(_, trial)| usual.saturating_sub(trial.epochs()).max(trial.epochs() / 4));
        // The epochs that each task's network has left, and those that come after them.
        let (left, later): (Vec<u32>, _) = match &state.stage {
            Stage::Recipes => {
                let judges = state.trials.last().map_or(0, |last| last.member + 1);
                (of_trials().collect(), usual * state.members.map_or(1, |members| members - judges))
            }
            Stage::Members => (of_trials().collect(), 0),
            Stage::Training(_, epochs, paused) => {
                (vec![epochs.saturating_sub(paused.as_ref().map_or(0, |so_far| so_far.epochs))], 0)
            }
            Stage::Trained(..) => (Vec::new(), 0),
        };
        let seconds = |most: u32| left.iter().map(|&epochs| f64::from(epochs.min(most)) * state.seconds).sum::<f64>();
        let remaining = seconds(u32::MAX) + f64::from(later) * state.seconds;
        (!left.is_empty()).then(|| Phase::new(left.len() as u32).with_seconds(seconds(state.stretch), remaining))
    }

    fn task(&self, data: &EncodedRows, state: &State, task: u32) -> Result<Answer, Invalid> {
        let no_task = || Invalid("the phase has no such task".into());
        match state.stage {
            Stage::Recipes | Stage::Members => {
                let (number, trial) = state.going().nth(task as usize).ok_or_else(no_task)?;
                let (purpose, number) =
                    state.members.map_or((Purpose::Tuning, number), |_| (Purpose::Member, trial.member));
                let split = data.split(trial.member).ok_or_else(no_task)?;
                Ok(Answer::Tried(trial.go_on(data, split, state.seed.child(purpose, number), state.stretch)))
            }
            Stage::Training(recipe, epochs, ref paused) => {
                let start = || Progress::new(data, (0..data.rows as u32).collect(), recipe, state.seed);
                let mut trainer = Trainer::new(data, recipe, epochs, paused.as_deref().cloned().unwrap_or_else(start));
                (trainer.progress.epochs..epochs).take(state.stretch as usize).for_each(|_| trainer.epoch());
                let progress = trainer.progress;
                ensure(progress.is_finite(), UNBOUNDED)?;
                Ok(if progress.epochs < epochs {
                    Answer::Paused(progress.into())
                } else {
                    Answer::Trained(progress.network(data))
                })
            }
            Stage::Trained(..) => Err(no_task()),
        }
    }

    fn merge(&self, state: &mut State, answers: Vec<Answer>) -> Result<(), Invalid> {
        let (mut answers, misfit) = (answers.into_iter(), || Invalid("the answers are of another phase".into()));
        match state.stage {
            Stage::Recipes | Stage::Members => {
                for trial in state.trials.iter_mut().filter(|trial| !trial.has_ended) {
                    let Some(Answer::Tried(further)) = answers.next() else { return Err(misfit()) };
                    *trial = further;
                }
                if matches!(state.stage, Stage::Recipes) && state.going().next().is_none() {
                    state.choose_recipe();
                }
            }
            Stage::Training(recipe, epochs, _) => {
                state.stage = match answers.next() {
                    Some(Answer::Paused(progress)) => Stage::Training(recipe, epochs, Some(progress)),
                    Some(Answer::Trained(network)) => Stage::Trained(recipe, epochs, network),
                    _ => return Err(misfit()),
                }
            }
            Stage::Trained(..) => return Err(misfit()),
        }
        Ok(())
    }

    fn finish(&self, data: &EncodedRows, State { trials, stage, .. }: State) -> Result<Fitted<LayeredModel>, Invalid> {
        let (count, first) = (trials.len() as u32, trials.first().map(|trial| trial.best.recipe));
        let all_epochs: u32 = trials.iter().map(|trial| trial.best.epochs).sum();
        let judged = |trial: Trial| Some((trial.network?, data.split(trial.member)?.validation.clone()));
        let (mut networks, rows): (Vec<_>, Vec<_>) = trials.into_iter().filter_map(judged).unzip();
        let (recipe, epochs, members, trial) = match (stage, first) {
            (Stage::Trained(recipe, epochs, network), _) => (recipe, epochs, vec![network], networks.pop()),
            (Stage::Members, Some(recipe)) => {
                ensure(networks.len() == count as usize && networks.iter().all(Network::is_finite), UNBOUNDED)?;
                (recipe, all_epochs.div_ceil(count), networks, None)
            }
            _ => return Err(Invalid("the network is not trained yet".into())),
        };
        let (reader, outputs, unseen) =
            (data.rare.whole_reader(&data.reader), data.outputs.clone(), Unseen { rows, trial });
        Ok(Fitted::new(LayeredModel {
            reader,
            recipe,
            epochs,
            members,
            outputs,
            unseen,
            transposed: Default::default(),
        }))
    }
}
