//! The learner of the kinds with a MAX-MIN colony, which has a phase for each iteration.
//!
//! As a rule each ant builds a whole model. A kind may also find its model piece by piece, with a new colony for each.

use std::hash::BuildHasher;

use eciton_colony::formula::{Formula, Variables};
use eciton_colony::policy::{Graph, Iteration, MaxMin, Policy, Update};
use eciton_colony::search::{Schedule, Search, next_share, reports};
use eciton_colony::{
    Ant, Convergence, Depositor, Limits, MergeError, Problem, Purpose, Report, Seed, Stream, TracePoint,
};
use eciton_data::{Dataset, Size};
use eciton_learn::{
    Estimate, Fitted, Invalid, Learner, Model, Phase, SettingError, TrainingSet, Work, encode, ensure,
    stop_if_cancelled,
};
use rustc_hash::FxBuildHasher;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub struct OfDeposit;

impl Variables for OfDeposit {
    const NAMES: &'static [&'static str] = &["quality", "best", "iteration", "size"];
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Colony {
    /// Ants in an iteration.
    #[schemars(range(min = 1, max = 10_000))]
    pub ants: u32,
    /// The most iterations of a colony.
    #[schemars(range(min = 1, max = 100_000))]
    pub iterations: u32,
    /// A colony has converged once `converge_on` has held for this many iterations.
    #[schemars(range(min = 1, max = 100_000))]
    pub convergence: u32,
    /// `same`: the iteration's best repeats. `equal`: it ties with the best-so-far. `no-improvement`: the best-so-far stands.
    pub converge_on: Convergence,
    /// How often a converged colony starts again from even pheromone, before it stops.
    #[schemars(range(min = 0, max = 1000))]
    pub restarts: u32,
    /// The ants in all, up to a whole iteration. It takes the place of `iterations`, and any `restarts` go on until it is spent.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub evaluations: Option<u32>,
    /// The share of all pheromone that evaporates in an iteration.
    #[schemars(range(min = 0.001, max = 0.999))]
    pub evaporation: f64,
    /// The chance that an ant of a converged colony builds the best solution. It sets the least pheromone.
    #[schemars(range(min = 0.000_001, max = 1))]
    pub p_best: f64,
    /// Whether the least pheromone is kept exactly. Otherwise it is compared to two decimal places, as in MYRA, and so
    /// has no effect when it is under 0.01.
    pub exact_bounds: bool,
    /// Which ants deposit.
    pub depositor: Depositor,
    /// What an ant adds to the pheromone of its choices, in place of a fifth of its quality (for a tree, a tenth).
    pub deposit_formula: Option<Formula<OfDeposit>>,
    /// The power of the pheromone in an ant's choice. 0 switches the pheromone off.
    #[schemars(range(min = 0, max = 10))]
    pub alpha: f64,
    /// The power of the heuristic in that choice. 0 switches it off.
    #[schemars(range(min = 0, max = 10))]
    pub beta: f64,
    /// Whether the heuristic is computed anew for each choice, on the rows that have come so far.
    pub dynamic_heuristic: bool,
}

impl Colony {
    fn schedule(&self, budget: Option<u32>) -> Schedule {
        let Self { ants, iterations, convergence, converge_on, restarts, .. } = *self;
        Schedule { converge_on, restarts, ..Schedule::new(ants, iterations, convergence) }.spending(budget)
    }
}

impl Default for Colony {
    fn default() -> Self {
        Self {
            ants: 5,
            iterations: 500,
            convergence: 41,
            converge_on: Convergence::Equal,
            restarts: 1,
            evaluations: None,
            evaporation: 0.1,
            p_best: MaxMin::P_BEST,
            exact_bounds: false,
            depositor: Depositor::IterationBest,
            deposit_formula: None,
            alpha: 1.0,
            beta: 1.0,
            dynamic_heuristic: false,
        }
    }
}

/// The size of a construction graph.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct GraphSize {
    /// The vertices that an ant can choose.
    pub vertices: u32,
    /// The number of an ant's decisions, in the formula for the least pheromone.
    pub decisions: u32,
}

/// What an ant builds, and how it marks the pheromone.
pub trait Solution: Clone + Serialize + DeserializeOwned + Send + Sync {
    type Pheromone: Default + Serialize + DeserializeOwned + Send + Sync;
    /// The share of its quality that it deposits.
    const DEPOSIT: f64;

    /// Of equally good solutions, the smaller wins. The second number breaks a tie in the first.
    fn size(&self) -> [usize; 2];
    /// The number of choices in a decision, in the formula for the least pheromone.
    fn choices(&self, graph: GraphSize) -> f64;
    /// Checks a solution that came from a worker.
    fn is_on(&self, graph: GraphSize) -> bool;
    /// As [`Graph::lay`].
    fn lay(pheromone: &mut Self::Pheromone, update: &Update<'_, Self>);
}

/// The settings of one kind, and how its ants build.
pub trait Builder: Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static {
    type Data: Send + Sync + 'static;
    type Solution: Solution;
    type Model: Model;

    fn colony(&self) -> &Colony;
    fn prepare(&self, dataset: &Dataset) -> (Self::Data, GraphSize);
    /// A function that builds one ant's solution. `found` has the best of each earlier colony.
    fn builder<'a>(
        &'a self,
        data: &'a Self::Data,
        found: &'a [Self::Solution],
        pheromone: &'a PheromoneOf<Self>,
    ) -> impl FnMut(&mut Stream) -> Ant<Self::Solution>;
    /// From the best of each colony.
    fn model(&self, data: &Self::Data, found: &[Self::Solution]) -> Self::Model;
    /// The estimated time of one ant.
    fn seconds(&self, size: &Size) -> f64;

    /// Whether what has been found on so many rows is a whole model.
    fn is_whole(&self, found: &[Self::Solution], _rows: u32) -> bool {
        !found.is_empty()
    }

    /// Whether colonies follow one another.
    fn is_in_series(&self) -> bool {
        false
    }

    /// Keeps more of an iteration's best ant than its deposit.
    fn remember(&self, _pheromone: &mut PheromoneOf<Self>, _leader: &Ant<Self::Solution>) {}

    fn check(&self) -> Result<(), SettingError> {
        Ok(())
    }

    /// As [`Learner::needs`].
    fn needs(&self, _setting: &str, _size: &Size) -> Option<&'static str> {
        None
    }
}

pub type PheromoneOf<B> = <<B as Builder>::Solution as Solution>::Pheromone;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct MaxMinLearner<B>(pub B);

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct State<S: Solution> {
    seed: Seed,
    /// The estimated time of one iteration.
    seconds: f64,
    rows: u32,
    graph: GraphSize,
    /// `None` once the model is whole, or the budget spent.
    search: Option<Search<S::Pheromone, S>>,
    /// Of the searches that have ended: each one's best and its trace, and the ants of all.
    found: Vec<S>,
    traces: Vec<Vec<TracePoint>>,
    evaluations: u64,
}

/// For estimates only: the usual number of colonies in a series.
const USUAL_COLONIES: f64 = 10.0;

/// A kind's settings on one construction graph, as the colony loop sees them.
struct Construction<'a, B>(&'a B, GraphSize);

impl<B: Builder> Construction<'_, B> {
    fn max_min(&self) -> MaxMin {
        let Colony { depositor, evaporation, p_best, exact_bounds, .. } = *self.0.colony();
        MaxMin { depositor, evaporation, p_best, is_exact: exact_bounds }
    }
}

impl<B: Builder> Problem for Construction<'_, B> {
    type Solution = B::Solution;
    type Pheromone = PheromoneOf<B>;

    fn pheromone(&self) -> Self::Pheromone {
        Default::default()
    }

    fn size(&self, solution: &B::Solution) -> [usize; 2] {
        solution.size()
    }

    fn fingerprint(&self, solution: &B::Solution) -> u64 {
        if self.0.colony().converge_on == Convergence::Same { FxBuildHasher.hash_one(encode(solution).ok()) } else { 0 }
    }
}

impl<B: Builder> Graph for Construction<'_, B> {
    fn lay(&self, pheromone: &mut Self::Pheromone, update: &Update<'_, B::Solution>) {
        B::Solution::lay(pheromone, update);
    }

    fn amount(&self, ant: &Ant<B::Solution>, iteration: &Iteration<'_, B::Solution>) -> f64 {
        let variables = [ant.quality, iteration.best.quality, iteration.number.into(), ant.solution.size()[0] as f64];
        let formula = self.0.colony().deposit_formula.as_ref();
        formula.map_or(B::Solution::DEPOSIT * ant.quality, |formula| formula.value(&variables)).max(0.0)
    }

    fn decisions_and_choices(&self, solution: &B::Solution) -> (f64, f64) {
        (self.1.decisions.into(), solution.choices(self.1))
    }
}

/// MAX-MIN, and whatever else the kind remembers.
impl<B: Builder> Policy<Self> for Construction<'_, B> {
    fn update(&self, graph: &Self, pheromone: &mut PheromoneOf<B>, iteration: &Iteration<'_, B::Solution>) {
        self.max_min().update(graph, pheromone, iteration);
        self.0.remember(pheromone, iteration.leader);
    }

    fn needs_all_ants(&self) -> bool {
        Policy::<Self>::needs_all_ants(&self.max_min())
    }

    fn limits(&self, graph: &Self, iteration: &Iteration<'_, B::Solution>) -> Limits {
        self.max_min().limits(graph, iteration)
    }
}

impl<B: Builder> MaxMinLearner<B> {
    /// Starts the next colony's search, if there is to be one.
    fn go_on(&self, state: &mut State<B::Solution>) {
        let (colony, searches) = (self.0.colony(), state.found.len());
        let share =
            |budget| if self.0.is_in_series() { next_share(budget, state.evaluations, searches) } else { budget };
        let (budget, problem) = (colony.evaluations.map(share), Construction(&self.0, state.graph));
        let has_ended = budget == Some(0) || self.0.is_whole(&state.found, state.rows);
        state.search = (!has_ended).then(|| Search::new(&problem, colony.schedule(budget)));
    }
}

fn build<B: Builder>(work: &Work<'_, MaxMinLearner<B>>) -> Result<Vec<Report<B::Solution>>, Invalid> {
    let Work { learner: MaxMinLearner(kind), data: (data, ..), state, tasks, .. } = work;
    let search = state.search.as_ref().ok_or(MergeError::AntCount)?;
    let mut build = kind.builder(data, &state.found, &search.ant(tasks.start)?.0.pheromone);
    let ants =
        tasks.clone().inspect(|_| stop_if_cancelled()).map(|ant| build(&mut search.seed(state.seed, ant).stream()));
    let problem = Construction(kind, state.graph);
    Ok(reports(&problem, &problem, ants.collect()))
}

impl<B: Builder> Learner for MaxMinLearner<B> {
    type Data = (B::Data, GraphSize, Size);
    type State = State<B::Solution>;
    type Answer = Report<B::Solution>;
    type Model = B::Model;

    fn check(&self) -> Result<(), SettingError> {
        self.0.check()
    }

    fn needs(&self, setting: &str, size: &Size) -> Option<&'static str> {
        let Colony { alpha, beta, evaluations, restarts, .. } = *self.0.colony();
        match setting {
            "iterations" if evaluations.is_some() => Some("`evaluations` to be \"none\""),
            "convergence" | "converge_on" if evaluations.is_some() && restarts == 0 => {
                Some("`restarts` above 0, or `evaluations` to be \"none\"")
            }
            "depositor" | "deposit_formula" | "evaporation" | "p_best" | "exact_bounds" if alpha == 0.0 => {
                Some("`alpha` above 0")
            }
            "dynamic_heuristic" | "heuristic" | "heuristic_formula" if beta == 0.0 => Some("`beta` above 0"),
            _ => self.0.needs(setting, size),
        }
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        let colony = self.0.colony();
        let ants = f64::from(colony.ants) * f64::from(colony.schedule(colony.evaluations).iterations);
        let colonies = if self.0.is_in_series() && colony.evaluations.is_none() { USUAL_COLONIES } else { 1.0 };
        Ok(Estimate::new(colonies * ants * self.0.seconds(size)))
    }

    fn prepare(&self, training: TrainingSet) -> Result<Self::Data, Invalid> {
        let dataset = training.into_dataset();
        let (data, graph) = self.0.prepare(&dataset);
        Ok((data, graph, dataset.size()))
    }

    fn start(&self, &(_, graph, size): &Self::Data, seed: Seed) -> Self::State {
        let (seconds, rows) = (f64::from(self.0.colony().ants) * self.0.seconds(&size), size.rows as u32);
        let (search, found, traces, evaluations) = Default::default();
        let mut state = State { seed, seconds, rows, graph, search, found, traces, evaluations };
        self.go_on(&mut state);
        state
    }

    fn phase(&self, State { seconds, search, found, .. }: &Self::State) -> Option<Phase> {
        let search = search.as_ref()?;
        let to_follow = if self.0.is_in_series() { (USUAL_COLONIES - found.len() as f64).max(1.0) } else { 0.0 };
        let left = f64::from(search.iterations_left()) * (1.0 + to_follow) + f64::from(search.iterations()) * to_follow;
        Some(Phase::new(search.tasks()).with_seconds(*seconds, seconds * left))
    }

    fn task(&self, data: &Self::Data, state: &Self::State, task: u32) -> Result<Self::Answer, Invalid> {
        Work::one(self, data, state, task)
    }

    /// Ants that are built together share their memory, and only the best one's solution is sent.
    fn tasks(work: &[Work<'_, Self>]) -> Vec<Result<Vec<Self::Answer>, Invalid>> {
        work.iter().map(build).collect()
    }

    fn merge(&self, state: &mut Self::State, ants: Vec<Self::Answer>) -> Result<(), Invalid> {
        let is_sound = |ant: &Self::Answer| {
            ant.quality.abs() <= 1e30 && ant.solution.as_ref().is_none_or(|own| own.is_on(state.graph))
        };
        ensure(ants.iter().all(is_sound), "an ant's solution is not on the graph")?;
        let (problem, search) =
            (Construction(&self.0, state.graph), state.search.as_mut().ok_or(MergeError::AntCount)?);
        search.merge(&problem, &problem, ants)?;
        if search.tasks() == 0 {
            state.found.extend(search.best().map(|best| best.solution.clone()));
            state.traces.push(search.trace().to_vec());
            state.evaluations += search.evaluations();
            state.seed = state.seed.child(Purpose::Rule, 0);
            self.go_on(state);
        }
        Ok(())
    }

    fn finish(&self, (data, ..): &Self::Data, state: Self::State) -> Result<Fitted<B::Model>, Invalid> {
        ensure(state.search.is_none(), "the search has not ended")?;
        Ok(Fitted::new(self.0.model(data, &state.found))
            .with_trace(state.traces.concat())
            .with_first_search(state.traces.first().map_or(0, Vec::len))
            .with_evaluations(state.evaluations))
    }
}
