//! A neural run as phases: iterations of the search, then the final training a few epochs at a time.

pub mod aco_r;
mod cost;
mod data;
mod jobs;
pub mod parts;
mod state;
#[cfg(test)]
pub(crate) mod tests;

use eciton_colony::policy::PolicyName;
use eciton_colony::search::Search;
use eciton_colony::{Ant, Purpose, Report, Seed, TracePoint};
use eciton_data::Size;
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Phase, SettingError, TrainingSet, Work, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::construction::{Topologies, three_layers};
use crate::model::NeuralModel;
use crate::network::Network;
use crate::quality::Quality;
use crate::settings::{Amounts, NeuralSettings};
use cost::{LANES, USUAL_ITERATIONS, VECTOR_SECONDS, epoch_seconds, search_epochs};
use data::NeuralData;
use jobs::Jobs;
use state::{FinalNetwork, Stage, State};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct NeuralLearner(pub NeuralSettings);

impl Learner for NeuralLearner {
    type Data = NeuralData;
    type State = State;
    type Answer = Report<Network>;
    type Model = NeuralModel;

    fn check(&self) -> Result<(), SettingError> {
        self.0.bounds().fault().map_or(Ok(()), |why| Err(SettingError::new("max_pheromone", why)))
    }

    fn needs(&self, setting: &str, size: &Size) -> Option<&'static str> {
        let NeuralSettings { colonies, quality, alpha, patience, policy, .. } = self.0;
        match setting {
            "quality" | "quality_formula" | "power" | "output" if size.target.is_number() => Some("one class a row"),
            "quality" | "power" if self.0.quality_formula.is_some() => Some("`quality_formula` to be left out"),
            "policy" | "depositor" | "deposit_formula" | "evaporation" | "min_pheromone" | "max_pheromone"
                if alpha == 0.0 =>
            {
                Some("`alpha` above 0")
            }
            "depositor" if ![PolicyName::AntSystem, PolicyName::MaxMin].contains(&policy) => Some("another `policy`"),
            "deposit_formula" if policy == PolicyName::Rank => Some("another `policy` than rank"),
            "iterations" | "convergence" | "converge_on" if self.0.evaluations.is_some() => {
                Some("`evaluations` to be \"none\"")
            }
            "exchange_every" if colonies == 1 => Some("more than one of `colonies`"),
            "power" if quality != Quality::CpePower => Some("`quality` to be cpe2"),
            "validation" if !self.0.searches && patience == 0 => Some("`patience`"),
            _ => None,
        }
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        cost::estimate(&self.0, size)
    }

    fn prepare(&self, training: TrainingSet) -> Result<NeuralData, Invalid> {
        self.estimate(&training.size())?;
        let seed = training.seed();
        Ok(NeuralData::new(&self.0, &training.into_dataset(), seed))
    }

    fn start(&self, data: &NeuralData, seed: Seed) -> State {
        let NeuralSettings { members, weight_range, .. } = self.0;
        let (shape, rows) = (data.shape, data.all.len());
        let stage = if self.0.searches {
            let schedule = self.0.schedule(rows);
            Stage::Search(vec![Search::new(&Topologies { settings: &self.0, shape }, schedule); members as usize])
        } else {
            let stream = |member| seed.child(Purpose::Member, member).child(Purpose::Weights, 0).stream();
            Stage::final_training(
                (0..members).map(|member| three_layers(shape, weight_range as f32, &mut stream(member))),
            )
        };
        State::new(data, seed, stage)
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        let (members, Amounts { epochs, .. }) = (self.0.members, self.0.amounts(state.rows));
        let iterations = self.0.schedule(state.rows).iterations;
        let (tasks, stage, now, remaining) = match &state.stage {
            Stage::Search(searches) => {
                let tasks = searches.iter().map(Search::tasks).sum();
                // A search that is past the usual length tends to go on for three times as long again. One that
                // deposits nothing has stalled, and may go on to its limit.
                let done = state.trace.len() as u32;
                let has_stalled = done >= 10 && state.trace.last().is_some_and(|point| point.best <= 0.0);
                let left = match done {
                    _ if has_stalled || self.0.evaluations.is_some() => iterations,
                    ..=USUAL_ITERATIONS => (USUAL_ITERATIONS - done).max(done / 2),
                    _ => 3 * done,
                };
                let (left, now) = (left.min(iterations - done), search_epochs(&self.0, tasks));
                (tasks, 0, now, now * f64::from(left) + f64::from(members * epochs))
            }
            Stage::Final { epoch, finals } => {
                let tasks =
                    finals.iter().filter(|trained| *epoch < epochs && trained.is_training(&self.0)).count() as u32;
                let now = f64::from(tasks) * state.epochs_from(&self.0, *epoch).len() as f64;
                (tasks, 1, now, f64::from(tasks * (epochs - epoch)))
            }
        };
        let unit = epoch_seconds(state.shape, state.rows);
        let lanes = if f64::from(LANES) * now * unit > VECTOR_SECONDS * f64::from(tasks) { 1 } else { LANES };
        (tasks > 0)
            .then(|| Phase::new(tasks).with_lanes(lanes).with_stage(stage).with_seconds(now * unit, remaining * unit))
    }

    fn task(&self, data: &NeuralData, state: &State, task: u32) -> Result<Report<Network>, Invalid> {
        Work::one(self, data, state, task)
    }

    fn tasks(work: &[Work<'_, Self>]) -> Vec<Result<Vec<Report<Network>>, Invalid>> {
        let mut jobs = Jobs::default();
        work.iter().for_each(|work| jobs.add(&work.learner.0, work.data, work.state, work.tasks.clone()));
        jobs.train().into_iter().map(Ok).collect()
    }

    fn merge(&self, state: &mut State, answers: Vec<Report<Network>>) -> Result<(), Invalid> {
        state.check(&answers)?;
        let (graph, mut answers) = (Topologies { settings: &self.0, shape: state.shape }, answers.into_iter());
        let stretch =
            if let Stage::Final { epoch, .. } = state.stage { state.epochs_from(&self.0, epoch) } else { 0..0 };
        match &mut state.stage {
            Stage::Search(members) => {
                let mut means = Vec::new();
                for search in members.iter_mut().filter(|search| search.tasks() > 0) {
                    search.merge(&graph, &*graph.policy(), answers.by_ref().take(search.tasks() as usize))?;
                    means.extend(search.trace().last().map(|point| point.mean));
                }
                state.evaluations = members.iter().map(Search::evaluations).sum();
                let bests = || members.iter().filter_map(Search::best);
                let best = (bests().map(|ant| ant.quality).sum::<f64>() / members.len() as f64) as f32;
                state.trace.push(TracePoint { best, mean: means.iter().sum::<f32>() / means.len() as f32 });
                if members.iter().all(|search| search.tasks() == 0) {
                    state.stage = Stage::final_training(bests().map(|ant| ant.solution.clone()));
                }
            }
            Stage::Final { epoch, finals } => {
                *epoch = stretch.end;
                for trained in finals.iter_mut().filter(|trained| trained.is_training(&self.0)) {
                    let Some(Report { quality, solution: Some(network) }) = answers.next() else {
                        return Err(Invalid("a trained network is missing".into()));
                    };
                    ensure(network.is_finite(), "the weights overflowed in the final training; lower `rate`")?;
                    trained.stale += 1;
                    if self.0.patience > 0 && trained.best.as_ref().is_none_or(|best| quality > best.quality) {
                        (trained.best, trained.stale) = (Some(Ant { quality, solution: network.clone() }), 0);
                    }
                    trained.network = network;
                }
            }
        }
        Ok(())
    }

    fn finish(&self, data: &NeuralData, state: State) -> Result<Fitted<NeuralModel>, Invalid> {
        let Stage::Final { finals, .. } = state.stage else { return Err(Invalid("the search has not ended".into())) };
        let best = |trained: FinalNetwork| trained.best.map_or(trained.network, |best| best.solution);
        let mut networks: Vec<Network> = finals.into_iter().map(best).collect();
        ensure(networks.iter().all(Network::is_finite), "the weights of every ant overflowed; lower `ant_rate`")?;
        networks.iter_mut().for_each(Network::prune);
        let mut model =
            NeuralModel { encoding: data.encoding.clone(), neurons: data.neurons, networks, number: data.number };
        model.calibrate(&data.examples);
        let fitted = Fitted::new(model).with_trace(state.trace);
        Ok(if self.0.searches { fitted.with_evaluations(state.evaluations) } else { fitted })
    }
}
