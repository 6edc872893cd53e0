//! The learner of the kinds whose ants each build a whole model: a MAX-MIN colony, with a phase for each iteration.

use std::hash::BuildHasher;
use std::marker::PhantomData;

use eciton_colony::formula::{Formula, Variables};
use eciton_colony::policy::{Graph, Iteration, MaxMin, Update};
use eciton_colony::search::{Schedule, Search};
use eciton_colony::{Ant, Convergence, Depositor, Problem, Seed, Stream};
use eciton_data::{Dataset, Size};
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Model, Phase, SettingError, TrainingSet, encode, ensure};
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
    /// Ants in an iteration. Each builds a whole model.
    #[schemars(range(min = 1, max = 10_000))]
    pub ants: u32,
    /// The most iterations.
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
    fn schedule(&self) -> Schedule {
        let Self { ants, iterations, convergence, converge_on, restarts, evaluations, .. } = *self;
        Schedule { converge_on, restarts, ..Schedule::new(ants, iterations, convergence) }.spending(evaluations)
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
    fn build(&self, data: &Self::Data, pheromone: &PheromoneOf<Self>, random: &mut Stream) -> Ant<Self::Solution>;
    fn model(&self, data: &Self::Data, best: &Self::Solution) -> Self::Model;
    /// The estimated time of one ant.
    fn seconds(size: &Size) -> f64;

    fn check(&self) -> Result<(), SettingError> {
        Ok(())
    }

    /// As [`Learner::needs`].
    fn needs(&self, _setting: &str) -> Option<&'static str> {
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
    graph: GraphSize,
    search: Search<S::Pheromone, S>,
}

/// A colony's settings on one construction graph, as the colony loop sees them.
struct Construction<'a, S>(&'a Colony, GraphSize, PhantomData<S>);

impl<S: Solution> Problem for Construction<'_, S> {
    type Solution = S;
    type Pheromone = S::Pheromone;

    fn pheromone(&self) -> S::Pheromone {
        S::Pheromone::default()
    }

    fn size(&self, solution: &S) -> [usize; 2] {
        solution.size()
    }

    fn fingerprint(&self, solution: &S) -> u64 {
        if self.0.converge_on == Convergence::Same { FxBuildHasher.hash_one(encode(solution).ok()) } else { 0 }
    }
}

impl<S: Solution> Graph for Construction<'_, S> {
    fn lay(&self, pheromone: &mut S::Pheromone, update: &Update<'_, S>) {
        S::lay(pheromone, update);
    }

    fn amount(&self, ant: &Ant<S>, iteration: &Iteration<'_, S>) -> f64 {
        let variables = [ant.quality, iteration.best.quality, iteration.number.into(), ant.solution.size()[0] as f64];
        self.0.deposit_formula.as_ref().map_or(S::DEPOSIT * ant.quality, |formula| formula.value(&variables)).max(0.0)
    }

    fn decisions_and_choices(&self, solution: &S) -> (f64, f64) {
        (self.1.decisions.into(), solution.choices(self.1))
    }
}

impl<B: Builder> Learner for MaxMinLearner<B> {
    type Data = (B::Data, GraphSize, Size);
    type State = State<B::Solution>;
    type Answer = Ant<B::Solution>;
    type Model = B::Model;

    fn check(&self) -> Result<(), SettingError> {
        self.0.check()
    }

    fn needs(&self, setting: &str, _: &Size) -> Option<&'static str> {
        let Colony { alpha, beta, evaluations, .. } = *self.0.colony();
        match setting {
            "iterations" if evaluations.is_some() => Some("`evaluations` to be \"none\""),
            "depositor" | "deposit_formula" | "evaporation" | "p_best" | "exact_bounds" if alpha == 0.0 => {
                Some("`alpha` above 0")
            }
            "dynamic_heuristic" | "heuristic" | "heuristic_formula" if beta == 0.0 => Some("`beta` above 0"),
            _ => self.0.needs(setting),
        }
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        let colony = self.0.colony();
        Ok(Estimate::new(f64::from(colony.ants) * f64::from(colony.schedule().iterations) * B::seconds(size)))
    }

    fn prepare(&self, training: TrainingSet) -> Result<Self::Data, Invalid> {
        let dataset = training.into_dataset();
        let (data, graph) = self.0.prepare(&dataset);
        Ok((data, graph, dataset.size()))
    }

    fn start(&self, &(_, graph, size): &Self::Data, seed: Seed) -> Self::State {
        let colony = self.0.colony();
        let search = Search::new(&Construction(colony, graph, PhantomData), colony.schedule());
        State { seed, seconds: f64::from(colony.ants) * B::seconds(&size), graph, search }
    }

    fn phase(&self, State { seconds, search, .. }: &Self::State) -> Option<Phase> {
        let left = seconds * f64::from(search.iterations_left());
        (search.tasks() > 0).then(|| Phase::new(search.tasks()).with_seconds(*seconds, left))
    }

    fn task(&self, (data, ..): &Self::Data, state: &Self::State, task: u32) -> Result<Self::Answer, Invalid> {
        let (colony, ant) = state.search.ant(task)?;
        Ok(self.0.build(data, &colony.pheromone, &mut state.search.seed(state.seed, ant).stream()))
    }

    fn merge(&self, state: &mut Self::State, ants: Vec<Self::Answer>) -> Result<(), Invalid> {
        let is_sound = |ant: &Self::Answer| ant.quality.abs() < 1e30 && ant.solution.is_on(state.graph);
        ensure(ants.iter().all(is_sound), "an ant's solution is not on the graph")?;
        let colony @ &Colony { depositor, evaporation, p_best, exact_bounds, .. } = self.0.colony();
        let policy = MaxMin { depositor, evaporation, p_best, is_exact: exact_bounds };
        Ok(state.search.merge(&Construction(colony, state.graph, PhantomData), &policy, ants)?)
    }

    fn finish(&self, (data, ..): &Self::Data, State { search, .. }: Self::State) -> Result<Fitted<B::Model>, Invalid> {
        let best = search.best().ok_or_else(|| Invalid("the search has not begun".into()))?;
        Ok(Fitted::new(self.0.model(data, &best.solution))
            .with_trace(search.trace().to_vec())
            .with_evaluations(search.evaluations()))
    }
}
