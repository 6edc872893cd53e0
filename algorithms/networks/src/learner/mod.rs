//! A neural run as phases: iterations of the search, then the final training a few epochs at a time.

mod jobs;

use eciton_colony::{Ant, Deposit, Islands, Purpose, Report, Schedule, Seed, TracePoint};
use eciton_data::{Size, folds};
use eciton_learn::description::Restoring;
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Phase, SettingError, TrainingSet, Work, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::construction::{Pheromone, three_layers};
use crate::model::Stored;
use crate::settings::{Amounts, Quality};
use crate::{Encoding, Examples, Network, NeuralModel, NeuralSettings, Neurons, Output, Shape, formulas};

/// The limits on one network's possible connections, and on those of all networks of an iteration.
const CONNECTIONS: usize = 5_000_000;
const CONNECTIONS_AT_ONCE: usize = 100_000_000;
/// The most inputs and weights of the runs that are trained together.
const NUMBERS_IN_A_BATCH: usize = 64_000_000;
/// The quality of a network whose weights have overflowed.
const DIVERGED: f64 = -1e9;
const LANES: u32 = 16;
/// For estimates only: the time to train one weight of one lane on one row, and a search's usual length.
const WEIGHT_SECONDS: f64 = 6e-11;
const USUAL_ITERATIONS: u32 = 50;
/// A phase of the final training has at most so many epochs, and takes a vector about this long at most.
const STRETCH: (u32, f64) = (25, 2.0);
/// Networks that would take longer in one vector are trained one by one, so that each is saved when it is done.
const VECTOR_SECONDS: f64 = 20.0;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct NeuralLearner {
    #[serde(flatten)]
    pub settings: NeuralSettings,
    /// Without a search this is the baseline: a full three-layer network, trained from new weights.
    pub searches: bool,
}

/// The training rows of one member: those that it learns from, and those that it is judged on.
struct Holdout {
    learn: Vec<u32>,
    check: Vec<u32>,
    priors: Vec<f64>,
}

pub struct NeuralData {
    encoding: Encoding,
    examples: Examples,
    shape: Shape,
    neurons: Neurons,
    number: Option<Restoring>,
    /// With many inputs, a step at a higher rate would carry a linear output past its target.
    most_rate: f64,
    all: Vec<u32>,
    /// One for each member.
    holdouts: Vec<Holdout>,
}

#[derive(Serialize, Deserialize)]
pub struct State {
    seed: Seed,
    shape: Shape,
    rows: usize,
    trace: Vec<TracePoint>,
    stage: Stage,
}

/// Each stage has one entry for each member.
#[derive(Serialize, Deserialize)]
enum Stage {
    Search(Vec<Islands<Pheromone, Network>>),
    Final { epoch: u32, finals: Vec<FinalNetwork> },
}

/// A member's network in its final training.
#[derive(Serialize, Deserialize)]
struct FinalNetwork {
    network: Network,
    /// With early stopping: the best weights so far, and the epochs since.
    best: Option<Ant<Network>>,
    stale: u32,
}

impl FinalNetwork {
    fn new(network: Network) -> Self {
        Self { network, best: None, stale: 0 }
    }
}

impl NeuralLearner {
    fn shape(&self, size: &Size) -> Shape {
        let NeuralSettings { hidden, max_hidden, .. } = self.settings;
        let hidden = if hidden == 0 { size.attributes + size.classes } else { hidden as usize };
        let hidden = if max_hidden == 0 { hidden } else { hidden.min(max_hidden as usize) };
        // An estimate: a nominal attribute gets no ramps, and a number's cells decide how many it gets.
        Shape { inputs: size.inputs + size.attributes * self.settings.ramps as usize, hidden, outputs: size.classes }
    }

    /// The weights of all networks of one iteration.
    fn weights_at_once(&self, size: &Size) -> usize {
        let NeuralSettings { ants, colonies, members, .. } = self.settings;
        self.shape(size)
            .weights()
            .saturating_mul(if self.searches { ants * colonies * members } else { members } as usize)
    }

    /// Refuses data on which the networks would be too large.
    fn check_size(&self, size: &Size) -> Result<(), Invalid> {
        let (weights, at_once) = (self.shape(size).weights(), self.weights_at_once(size));
        let advice = "lower `max_hidden`, or `ignore` columns with many values";
        ensure(
            weights <= CONNECTIONS,
            &format!("a network would have {weights} connections, over the limit of {CONNECTIONS}; {advice}"),
        )?;
        let too_many =
            format!("an iteration would hold {at_once} connections, over the limit of {CONNECTIONS_AT_ONCE}");
        ensure(at_once <= CONNECTIONS_AT_ONCE, &format!("{too_many}; use fewer ants, colonies or members"))?;
        ensure(
            size.rows.saturating_mul(self.shape(size).inputs) <= eciton_data::limits::CELLS,
            &format!("the encoded rows are too large; {advice}"),
        )
    }

    /// Estimated seconds for a whole run.
    fn seconds(&self, size: &Size) -> f64 {
        let NeuralSettings { colonies, members, .. } = self.settings;
        let Amounts { ants, iterations, epochs } = self.settings.amounts(size.rows);
        let search = if self.searches { ants * colonies * members } else { 0 };
        // On hard data a search by `ce` may run to its limit. A high estimate starts those runs early.
        let usual = USUAL_ITERATIONS * if self.settings.quality == Quality::CrossEntropy { 4 } else { 1 };
        let epochs = self.search_epochs(search) * f64::from(iterations.min(usual)) + f64::from(members * epochs);
        epochs * epoch_seconds(self.shape(size), size.rows)
    }

    fn schedule(&self, rows: usize) -> Schedule {
        let NeuralSettings { convergence, converge_on, exchange_every, depositor, .. } = self.settings;
        let Amounts { ants, iterations, .. } = self.settings.amounts(rows);
        Schedule { ants, iterations, convergence, converge_on, exchange_every, depositor }
    }

    fn deposit(&self, pheromone: &mut Pheromone, turn: &Deposit<'_, Network>) {
        let (settings, network) = (&self.settings, &turn.ant.solution);
        let by_formula = settings.deposit_formula.as_ref().map(|formula| formulas::deposit(formula, turn));
        pheromone.deposit(network, by_formula.unwrap_or(turn.ant.quality), turn.kept(settings.evaporation));
        pheromone.bound(network.shape, settings.density, settings.bounds());
    }

    fn search_epochs(&self, ants: u32) -> f64 {
        f64::from(ants) * f64::from(self.settings.ant_epochs) * (1.0 - self.settings.validation)
    }

    /// The epochs of the final training's phase that starts at `epoch`.
    fn epochs_from(&self, epoch: u32, shape: Shape, rows: usize) -> std::ops::Range<u32> {
        let stretch = ((STRETCH.1 / (f64::from(LANES) * epoch_seconds(shape, rows))) as u32).clamp(1, STRETCH.0);
        epoch..self.settings.amounts(rows).epochs.min(epoch + if self.settings.patience > 0 { 1 } else { stretch })
    }

    fn is_training(&self, trained: &FinalNetwork) -> bool {
        self.settings.patience == 0 || trained.stale < self.settings.patience
    }
}

fn epoch_seconds(shape: Shape, rows: usize) -> f64 {
    (shape.weights() + 15 * shape.neurons()) as f64 * rows as f64 * WEIGHT_SECONDS
}

impl Learner for NeuralLearner {
    type Data = NeuralData;
    type State = State;
    type Answer = Report<Network>;
    type Model = Stored;

    fn check(&self) -> Result<(), SettingError> {
        self.settings.bounds().fault().map_or(Ok(()), |why| Err(SettingError::new("max_pheromone", why)))
    }

    fn needs(&self, setting: &str, size: &Size) -> Option<&'static str> {
        let NeuralSettings { colonies, quality, alpha, patience, .. } = self.settings;
        match setting {
            "quality" | "quality_formula" | "power" | "output" if size.target.is_number() => Some("one class a row"),
            "quality" | "power" if self.settings.quality_formula.is_some() => Some("`quality_formula` to be left out"),
            "depositor" | "deposit_formula" | "evaporation" | "min_pheromone" | "max_pheromone" if alpha == 0.0 => {
                Some("`alpha` above 0")
            }
            "exchange_every" if colonies == 1 => Some("more than one of `colonies`"),
            "power" if quality != Quality::CpePower => Some("`quality` to be cpe2"),
            "validation" if !self.searches && patience == 0 => Some("`patience`"),
            _ => None,
        }
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        self.check_size(size)?;
        // Each run of a batch holds its own encoded rows and its own networks.
        let room = NUMBERS_IN_A_BATCH / (size.rows * size.inputs + self.weights_at_once(size)).max(1);
        Ok(Estimate::new(self.seconds(size)).with_batch(room.min(LANES as usize) as u32))
    }

    fn prepare(&self, training: TrainingSet) -> Result<NeuralData, Invalid> {
        let (seed, dataset) = (training.seed(), &training.into_dataset());
        self.check_size(&dataset.size())?;
        let encoding = Encoding::fit(dataset, self.settings.scaling, self.settings.ramps);
        let shape = Shape { inputs: encoding.inputs(), ..self.shape(&dataset.size()) };
        let all: Vec<u32> = (0..dataset.rows() as u32).collect();
        let holdout = |member| {
            let seed = seed.child(Purpose::Member, member).child(Purpose::Validation, 0);
            let (mut learn, mut check) = folds::hold_out(dataset, self.settings.validation, seed);
            if learn.is_empty() || check.is_empty() {
                (learn, check) = (all.clone(), all.clone());
            }
            let counts = dataset.labels().select(&learn).counts(shape.outputs);
            Holdout {
                priors: counts.iter().map(|&count| f64::from(count) / learn.len() as f64).collect(),
                learn,
                check,
            }
        };
        let holdouts = (0..self.settings.members).map(holdout).collect();
        let (examples, number) =
            (Examples::encode(dataset, &encoding), Restoring::of(dataset.numbers(), eciton_data::Weights::EQUAL));
        let output = if number.is_some() { Output::Linear } else { self.settings.output };
        let neurons = Neurons { activation: self.settings.activation, output };
        let most_rate = if number.is_some() { 1.0 / examples.mean_square_length() } else { f64::INFINITY };
        Ok(NeuralData { encoding, examples, shape, neurons, number, most_rate, all, holdouts })
    }

    fn start(&self, data: &NeuralData, seed: Seed) -> State {
        let NeuralSettings { members, colonies, density, weight_range, .. } = self.settings;
        let stage = if self.searches {
            Stage::Search(vec![Islands::new(colonies, Pheromone::new(data.shape, density as f32)); members as usize])
        } else {
            let stream = |member| seed.child(Purpose::Member, member).child(Purpose::Weights, 0).stream();
            let fresh = |member| FinalNetwork::new(three_layers(data.shape, weight_range as f32, &mut stream(member)));
            Stage::Final { epoch: 0, finals: (0..members).map(fresh).collect() }
        };
        State { seed, shape: data.shape, rows: data.all.len(), trace: Vec::new(), stage }
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        let (members, Amounts { iterations, epochs, .. }) = (self.settings.members, self.settings.amounts(state.rows));
        let (tasks, stage, now, remaining) = match &state.stage {
            Stage::Search(colonies) => {
                let tasks = colonies.iter().map(|islands| islands.tasks(&self.schedule(state.rows))).sum();
                // A search that is past the usual length tends to go on for three times as long again. One that
                // deposits nothing has stalled, and may go on to its limit.
                let done = state.trace.len() as u32;
                let has_stalled = done >= 10 && state.trace.last().is_some_and(|point| point.best <= 0.0);
                let left = match done {
                    _ if has_stalled => iterations,
                    ..=USUAL_ITERATIONS => (USUAL_ITERATIONS - done).max(done / 2),
                    _ => 3 * done,
                };
                let left = left.min(iterations - done);
                let now = self.search_epochs(tasks);
                (tasks, 0, now, now * f64::from(left) + f64::from(members * epochs))
            }
            Stage::Final { epoch, finals } => {
                let tasks = finals.iter().filter(|trained| *epoch < epochs && self.is_training(trained)).count() as u32;
                (
                    tasks,
                    1,
                    f64::from(tasks) * self.epochs_from(*epoch, state.shape, state.rows).len() as f64,
                    f64::from(tasks * (epochs - epoch)),
                )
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
        jobs::train(work)
    }

    fn merge(&self, state: &mut State, answers: Vec<Report<Network>>) -> Result<(), Invalid> {
        let mut networks = answers.iter().filter_map(|report| report.solution.as_ref());
        ensure(networks.all(|network| network.has_shape(state.shape)), "a network has the wrong shape")?;
        let (schedule, mut answers) = (self.schedule(state.rows), answers.into_iter());
        match &mut state.stage {
            Stage::Search(members) => {
                let mut means = Vec::new();
                for islands in members.iter_mut().filter(|islands| islands.tasks(&schedule) > 0) {
                    let own = answers.by_ref().take(islands.tasks(&schedule) as usize).collect();
                    let inspect = |network: &Network| Ok::<_, Invalid>(network.fingerprint());
                    let point = islands.merge(&schedule, own, inspect, |laid, turn| self.deposit(laid, &turn))?;
                    means.push(point.mean);
                }
                let bests = || members.iter().filter_map(Islands::best);
                let best = bests().map(|ant| ant.quality).sum::<f64>() / members.len() as f64;
                state
                    .trace
                    .push(TracePoint { best: best as f32, mean: means.iter().sum::<f32>() / means.len() as f32 });
                if members.iter().all(|islands| islands.tasks(&schedule) == 0) {
                    state.stage = Stage::Final {
                        epoch: 0,
                        finals: bests().map(|ant| FinalNetwork::new(ant.solution.clone())).collect(),
                    };
                }
            }
            Stage::Final { epoch, finals } => {
                *epoch = self.epochs_from(*epoch, state.shape, state.rows).end;
                for trained in finals.iter_mut().filter(|trained| self.is_training(trained)) {
                    let Some(Report { quality, solution: Some(network) }) = answers.next() else {
                        return Err(Invalid("a trained network is missing".into()));
                    };
                    ensure(quality > DIVERGED, "the weights overflowed in the final training; lower `rate`")?;
                    trained.stale += 1;
                    if self.settings.patience > 0 && trained.best.as_ref().is_none_or(|best| quality > best.quality) {
                        (trained.best, trained.stale) = (Some(Ant { quality, solution: network.clone() }), 0);
                    }
                    trained.network = network;
                }
            }
        }
        Ok(())
    }

    fn finish(&self, data: &NeuralData, state: State) -> Result<Fitted<Stored>, Invalid> {
        let Stage::Final { finals, .. } = state.stage else { return Err(Invalid("the search has not ended".into())) };
        let best = |trained: FinalNetwork| trained.best.map_or(trained.network, |best| best.solution);
        let mut networks: Vec<Network> = finals.into_iter().map(best).collect();
        ensure(networks.iter().all(Network::is_finite), "the weights of every ant overflowed; lower `ant_rate`")?;
        networks.iter_mut().for_each(Network::prune);
        let mut model =
            NeuralModel { encoding: data.encoding.clone(), neurons: data.neurons, networks, number: data.number };
        model.calibrate(&data.examples);
        Ok(Fitted::new(Stored { model }).with_trace(state.trace))
    }
}
