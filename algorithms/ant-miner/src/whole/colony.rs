//! The search: a phase for each iteration, and a task for each ant.

use std::cmp::Ordering;

use eciton_colony::formula::{Formula, Variables};
use eciton_colony::{Ant, Depositor, MaxMin, Purpose, Seed, Stream, TracePoint};
use eciton_data::{Dataset, Size};
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Model, Phase, SettingError, TrainingSet, ensure};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Stagnation {
    Equal,
    NoImprovement,
}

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
    /// The colony has stagnated once `converge_on` has held more than this many times since the best-so-far improved.
    #[schemars(range(min = 0, max = 100_000))]
    pub convergence: u32,
    /// `equal`: the iteration's best is as good and as small as the best-so-far. `no-improvement`: it is no better.
    pub converge_on: Stagnation,
    /// So many times, a colony that has stagnated starts again from even pheromone. The next time, it stops.
    #[schemars(range(min = 0, max = 1000))]
    pub restarts: u32,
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

impl Default for Colony {
    fn default() -> Self {
        Self {
            ants: 5,
            iterations: 500,
            convergence: 40,
            converge_on: Stagnation::Equal,
            restarts: 1,
            evaporation: 0.1,
            p_best: 0.05,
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
pub struct Graph {
    /// Those that an ant can choose.
    pub vertices: u32,
    /// What the lower bound takes for the number of an ant's decisions.
    pub decisions: u32,
}

/// What an iteration does to pheromone.
#[derive(Clone, Copy)]
pub struct Update {
    pub kept: f64,
    pub bounds: MaxMin,
}

impl Update {
    pub fn evaporated(self, pheromone: f64) -> f64 {
        self.bounds.hold(self.kept * pheromone)
    }

    pub fn add(self, pheromone: &mut f64, amount: f64) {
        *pheromone = self.bounds.hold(*pheromone + amount);
    }
}

/// What an ant builds, and how it marks the pheromone.
pub trait Solution: Clone + Serialize + DeserializeOwned + Send + Sync {
    type Pheromone: Default + Serialize + DeserializeOwned + Send + Sync;
    /// The share of its quality that it deposits.
    const DEPOSIT: f64;

    /// Of equally good solutions, the smaller wins. The second number breaks a tie in the first.
    fn size(&self) -> [usize; 2];
    /// What the lower bound takes for the number of choices in a decision.
    fn choices(&self, graph: Graph) -> f64;
    /// Checks one that came from a worker.
    fn is_on(&self, graph: Graph) -> bool;
    fn evaporate(pheromone: &mut Self::Pheromone, update: Update);
    fn deposit(&self, pheromone: &mut Self::Pheromone, amount: f64, update: Update);
}

/// The settings of one kind, and how its ants build.
pub trait Builder: Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static {
    type Data: Send + Sync + 'static;
    type Solution: Solution;
    type Model: Model;

    fn colony(&self) -> &Colony;
    fn prepare(&self, dataset: &Dataset) -> Self::Data;
    fn graph(data: &Self::Data) -> Graph;
    fn build(&self, data: &Self::Data, pheromone: &PheromoneOf<Self>, random: &mut Stream) -> Ant<Self::Solution>;
    fn model(&self, data: &Self::Data, best: &Self::Solution) -> Self::Model;
    /// An estimate, for one ant.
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
    size: Size,
    graph: Graph,
    pheromone: S::Pheromone,
    bounds: MaxMin,
    best: Option<Ant<S>>,
    stagnation: u32,
    restarts: u32,
    /// A point for each iteration so far.
    trace: Vec<TracePoint>,
}

/// The better is the greater.
fn compare<S: Solution>(one: &Ant<S>, other: &Ant<S>) -> Ordering {
    one.quality.total_cmp(&other.quality).then_with(|| other.solution.size().cmp(&one.solution.size()))
}

impl Colony {
    fn amount<S: Solution>(&self, ant: &Ant<S>, best: f64, iteration: usize) -> f64 {
        let variables = [ant.quality, best, iteration as f64, ant.solution.size()[0] as f64];
        self.deposit_formula.as_ref().map_or(S::DEPOSIT * ant.quality, |formula| formula.value(&variables)).max(0.0)
    }

    fn bounds<S: Solution>(&self, best: &Ant<S>, graph: Graph, iteration: usize) -> MaxMin {
        let (deposit, choices) = (self.amount(best, best.quality, iteration), best.solution.choices(graph));
        let bounds = MaxMin::new(deposit, self.evaporation, self.p_best, graph.decisions.into(), choices);
        if self.exact_bounds { bounds } else { bounds.to_two_places() }
    }

    /// Ends an iteration. There is at least one ant.
    fn iterate<S: Solution>(&self, state: &mut State<S>, ants: &[Ant<S>]) {
        let leader = ants.iter().fold(&ants[0], |best, ant| if compare(ant, best).is_gt() { ant } else { best });
        let (iteration, before) = (state.trace.len() + 1, state.best.as_ref());
        if before.is_none_or(|best| leader.quality > best.quality) {
            state.bounds = self.bounds(leader, state.graph, iteration);
        }
        match before.map_or(Ordering::Greater, |best| compare(leader, best)) {
            Ordering::Greater => (state.best, state.stagnation) = (Some(leader.clone()), 0),
            Ordering::Less if self.converge_on == Stagnation::Equal => {}
            _ => state.stagnation += 1,
        }
        let best = state.best.as_ref().unwrap_or(leader);
        let depositing = match self.depositor {
            Depositor::IterationBest => std::slice::from_ref(leader),
            Depositor::BestSoFar => std::slice::from_ref(best),
            Depositor::All => ants,
        };
        let update = Update { kept: 1.0 - self.evaporation, bounds: state.bounds };
        S::evaporate(&mut state.pheromone, update);
        for ant in depositing {
            ant.solution.deposit(&mut state.pheromone, self.amount(ant, best.quality, iteration), update);
        }
        if state.stagnation > self.convergence && state.restarts < self.restarts {
            (state.pheromone, state.stagnation, state.restarts) = (Default::default(), 0, state.restarts + 1);
        }
        let mean = ants.iter().map(|ant| ant.quality).sum::<f64>() / ants.len() as f64;
        state.trace.push(TracePoint { best: best.quality as f32, mean: mean as f32 });
    }
}

impl<B: Builder> Learner for MaxMinLearner<B> {
    type Data = (B::Data, Size);
    type State = State<B::Solution>;
    type Answer = Ant<B::Solution>;
    type Model = B::Model;

    fn check(&self) -> Result<(), SettingError> {
        self.0.check()
    }

    fn needs(&self, setting: &str, _: &Size) -> Option<&'static str> {
        let Colony { alpha, beta, .. } = *self.0.colony();
        match setting {
            "depositor" | "deposit_formula" | "evaporation" | "p_best" | "exact_bounds" if alpha == 0.0 => {
                Some("`alpha` above 0")
            }
            "dynamic_heuristic" | "heuristic" if beta == 0.0 => Some("`beta` above 0"),
            _ => self.0.needs(setting),
        }
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        let colony = self.0.colony();
        Ok(Estimate::new(f64::from(colony.ants) * f64::from(colony.iterations) * B::seconds(size)))
    }

    fn prepare(&self, training: TrainingSet) -> Result<Self::Data, Invalid> {
        let dataset = training.into_dataset();
        Ok((self.0.prepare(&dataset), dataset.size()))
    }

    fn start(&self, (data, size): &Self::Data, seed: Seed) -> Self::State {
        let (pheromone, bounds, trace) = Default::default();
        State {
            seed,
            size: *size,
            graph: B::graph(data),
            pheromone,
            bounds,
            best: None,
            stagnation: 0,
            restarts: 0,
            trace,
        }
    }

    fn phase(&self, state: &Self::State) -> Option<Phase> {
        let Colony { ants, iterations, convergence, .. } = *self.0.colony();
        let (left, seconds) =
            (iterations.saturating_sub(state.trace.len() as u32), f64::from(ants) * B::seconds(&state.size));
        let goes_on = left > 0 && state.stagnation <= convergence;
        goes_on.then(|| Phase::new(ants).with_seconds(seconds, seconds * f64::from(left)))
    }

    fn task(&self, (data, _): &Self::Data, state: &Self::State, task: u32) -> Result<Self::Answer, Invalid> {
        let seed = state.seed.child(Purpose::Iteration, state.trace.len() as u32).child(Purpose::Ant, task);
        Ok(self.0.build(data, &state.pheromone, &mut seed.stream()))
    }

    fn merge(&self, state: &mut Self::State, ants: Vec<Self::Answer>) -> Result<(), Invalid> {
        let is_sound = |ant: &Self::Answer| ant.quality.abs() < 1e30 && ant.solution.is_on(state.graph);
        ensure(!ants.is_empty() && ants.iter().all(is_sound), "an ant's solution is not on the graph")?;
        self.0.colony().iterate(state, &ants);
        Ok(())
    }

    fn finish(&self, (data, _): &Self::Data, state: Self::State) -> Result<Fitted<Self::Model>, Invalid> {
        let best = state.best.ok_or_else(|| Invalid("the search has not begun".into()))?;
        Ok(Fitted::new(self.0.model(data, &best.solution)).with_trace(state.trace))
    }
}
