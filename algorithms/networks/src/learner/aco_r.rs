//! A three-layer network whose weights ACO_R finds (Socha and Blum, 2007). Back-propagation may follow, as for `mlp`.

use std::collections::BTreeMap;

use eciton_colony::policy::{Archive, Guide};
use eciton_colony::search::{Search, reports};
use eciton_colony::{Ant, MergeError, Problem, Purpose, Report, Seed, Stream};
use eciton_data::Size;
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Phase, TrainingSet, Work, ensure, stop_if_cancelled};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::NeuralLearner;
use super::cost::{self, LANES, epoch_seconds};
use super::data::NeuralData;
use super::jobs::Jobs;
use super::state::{self, Stage};
use crate::construction::three_layers;
use crate::model::NeuralModel;
use crate::network::{Network, Shape, is_present};

/// For estimates only: the time to draw a weight, and that of judging a network as a share of an epoch's.
const DRAW_SECONDS: f64 = 2e-8;
const JUDGING: f64 = 0.5;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct WeightLearner {
    #[serde(flatten)]
    pub network: NeuralLearner,
    #[serde(flatten)]
    pub archive: Archive,
}

#[derive(Serialize, Deserialize)]
pub struct State {
    /// `None` once it has ended.
    search: Option<Search<Vec<Ant<Network>>, Network>>,
    /// The final training, which until then has no network.
    training: state::State,
}

struct Weights;

impl Problem for Weights {
    type Solution = Network;
    type Pheromone = Vec<Ant<Network>>;

    fn pheromone(&self) -> Self::Pheromone {
        Vec::new()
    }

    fn fingerprint(&self, network: &Network) -> u64 {
        network.weights.iter().fold(0, |hash, weight| eciton_colony::mix(hash ^ u64::from(weight.to_bits())))
    }
}

impl WeightLearner {
    /// The deviation to draw each weight with.
    fn deviations(&self, guide: &Guide<'_, Network>) -> Vec<f64> {
        let mut distances = vec![0.0; guide.solution.weights.len()];
        for ant in guide.archive {
            let pairs = ant.solution.weights.iter().zip(&guide.solution.weights);
            distances.iter_mut().zip(pairs).for_each(|(sum, (other, own))| *sum += (other - own).abs());
        }
        distances.into_iter().map(|sum: f32| self.archive.deviation(sum.into(), guide.archive.len())).collect()
    }

    /// One ant's network. Until the archive is full, its weights are new. `known` has the deviations around some guides.
    fn draw(
        &self,
        shape: Shape,
        archive: &[Ant<Network>],
        known: &mut BTreeMap<usize, Vec<f64>>,
        random: &mut Stream,
    ) -> Network {
        stop_if_cancelled();
        let Some(guide) = self.archive.guide(archive, random).filter(|_| archive.len() == self.archive.size) else {
            return three_layers(shape, self.network.0.weight_range as f32, random);
        };
        let deviations = known.entry(guide.rank).or_insert_with(|| self.deviations(&guide));
        let mut network = guide.solution.clone();
        for (weight, deviation) in network.weights.iter_mut().zip(deviations).filter(|own| is_present(*own.0)) {
            // Adding 0 keeps a weight of -0 present.
            *weight = (f64::from(*weight) + *deviation * random.normal()) as f32 + 0.0;
        }
        network
    }

    fn ant_seconds(&self, shape: Shape, rows: usize) -> f64 {
        DRAW_SECONDS * shape.weights() as f64
            + (JUDGING + f64::from(self.network.0.ant_epochs)) * epoch_seconds(shape, rows)
    }
}

/// The ants of one piece of work go through the rows together, each in a lane of the vector.
fn execute(work: &Work<'_, WeightLearner>) -> Result<Vec<Report<Network>>, Invalid> {
    let Work { learner, data, state: State { search, training }, tasks, .. } = work;
    let Some(search) = search else { return Work::new(&learner.network, *data, training, tasks.clone()).answers() };
    let (archive, mut known) = (&search.ant(tasks.start)?.0.pheromone, BTreeMap::new());
    let draw = |ant| learner.draw(data.shape, archive, &mut known, &mut search.seed(training.seed, ant).stream());
    let order = training.seed.child(Purpose::Iteration, search.iterations());
    let ants = Jobs::of_ants(&learner.network.0, data, order, tasks.clone().map(draw).collect());
    Ok(reports(&Weights, &learner.archive, ants))
}

impl Learner for WeightLearner {
    type Data = NeuralData;
    type State = State;
    type Answer = Report<Network>;
    type Model = NeuralModel;

    fn needs(&self, setting: &str, size: &Size) -> Option<&'static str> {
        let settings = &self.network.0;
        match setting {
            "rate" if settings.epochs == 0 => Some("`epochs` above 0"),
            "ant_rate" if settings.ant_epochs == 0 => Some("`ant_epochs` above 0"),
            "decay" if settings.epochs + settings.ant_epochs == 0 => Some("`epochs` or `ant_epochs` above 0"),
            _ => self.archive.needs(setting).or(self.network.needs(setting, size)),
        }
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        let (settings, shape) = (&self.network.0, self.network.0.shape(size));
        cost::check(size, shape, settings.ants as usize + self.archive.size, "lower `ants` or `archive_size`")?;
        let ants = f64::from(settings.ants) * f64::from(settings.schedule(size.rows).iterations);
        let training = f64::from(LANES * settings.epochs) * epoch_seconds(shape, size.rows) / 4.0;
        Ok(Estimate::new(ants * self.ant_seconds(shape, size.rows) + training))
    }

    fn prepare(&self, training: TrainingSet) -> Result<NeuralData, Invalid> {
        self.estimate(&training.size())?;
        self.network.prepare(training)
    }

    fn start(&self, data: &NeuralData, seed: Seed) -> State {
        let search = Some(Search::new(&Weights, self.network.0.schedule(data.all.len())));
        State { search, training: state::State::new(data, seed, Stage::final_training([].into_iter())) }
    }

    fn phase(&self, State { search, training }: &State) -> Option<Phase> {
        let Some(search) = search else { return self.network.phase(training) };
        let seconds = f64::from(search.tasks()) * self.ant_seconds(training.shape, training.rows);
        let left = seconds * f64::from(search.iterations_left());
        Some(Phase::new(search.tasks()).with_lanes(LANES).with_seconds(seconds, left))
    }

    fn task(&self, data: &NeuralData, state: &State, task: u32) -> Result<Report<Network>, Invalid> {
        Work::one(self, data, state, task)
    }

    fn tasks(work: &[Work<'_, Self>]) -> Vec<Result<Vec<Report<Network>>, Invalid>> {
        work.iter().map(execute).collect()
    }

    fn merge(&self, state: &mut State, answers: Vec<Report<Network>>) -> Result<(), Invalid> {
        let State { search: Some(search), training } = state else {
            return self.network.merge(&mut state.training, answers);
        };
        training.check(&answers)?;
        search.merge(&Weights, &self.archive, answers)?;
        if search.tasks() == 0 {
            let best = search.best().ok_or(MergeError::NoSolution)?;
            ensure(best.solution.is_finite(), "the weights of every ant overflowed; lower `ant_rate`")?;
            training.stage = Stage::final_training([best.solution.clone()].into_iter());
            (training.trace, training.evaluations) = (search.trace().to_vec(), search.evaluations());
            state.search = None;
        }
        Ok(())
    }

    fn finish(&self, data: &NeuralData, state: State) -> Result<Fitted<NeuralModel>, Invalid> {
        ensure(state.search.is_none(), "the search has not ended")?;
        self.network.finish(data, state.training)
    }
}
