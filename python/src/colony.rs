//! The colony loop, its policies and its random streams, for a colony that is written in Python.

use std::cell::RefCell;

use eciton_colony::policy::{Graph, Iteration, MaxMin, Policy, PolicyName, Update};
use eciton_colony::search::{self, Schedule, next_share};
use eciton_colony::{Ant, Limits, Problem, Purpose, Seed};
use eciton_learn::{decode, encode};
use ndarray::Array2;
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use pyo3::types::PyType;
use serde::de::DeserializeOwned;

use crate::errors::refusal;

/// A setting that is one of some words.
fn word<T: DeserializeOwned>(setting: &str, word: &str) -> PyResult<T> {
    serde_json::from_value(word.into()).map_err(|why| refusal(format!("`{setting}` is an {why}")))
}

/// Python keeps the solutions and the pheromone. The loop knows a solution by its iteration's number and a fingerprint.
struct Kept;

impl Problem for Kept {
    type Solution = (u32, u64);
    type Pheromone = ();

    fn pheromone(&self) {}

    fn fingerprint(&self, solution: &(u32, u64)) -> u64 {
        solution.1
    }
}

impl Policy<Self> for Kept {
    fn update(&self, _: &Self, (): &mut (), _: &Iteration<'_, (u32, u64)>) {}
}

#[pyclass(module = "eciton._core")]
pub struct Search(search::Search<(), (u32, u64)>);

#[pymethods]
impl Search {
    #[new]
    fn new(stored: &[u8]) -> PyResult<Self> {
        decode(stored).map(Self).map_err(refusal)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Vec<u8>,))> {
        Ok((py.get_type::<Self>(), (encode(&self.0).map_err(refusal)?,)))
    }

    #[staticmethod]
    fn start(ants: u32, iterations: u32, convergence: u32, converge_on: &str, budget: Option<u32>) -> PyResult<Self> {
        let schedule =
            Schedule { converge_on: word("converge_on", converge_on)?, ..Schedule::new(ants, iterations, convergence) };
        Ok(Self(search::Search::new(&Kept, schedule.spending(budget))))
    }

    #[staticmethod]
    fn share(budget: u32, spent: u64, searches: usize) -> u32 {
        next_share(budget, spent, searches)
    }

    #[getter]
    fn tasks(&self) -> u32 {
        self.0.tasks()
    }

    #[getter]
    fn iterations(&self) -> u32 {
        self.0.iterations()
    }

    #[getter]
    fn trace(&self) -> Vec<(f32, f32)> {
        self.0.trace().iter().map(|point| (point.best, point.mean)).collect()
    }

    /// The seed of the next iteration, and those of some of its ants. `number` counts the searches before this one.
    fn seeds(&self, seed: u64, number: u32, first: u32, end: u32) -> (u64, Vec<u64>) {
        let own = Seed::new(seed).child(Purpose::Rule, number);
        let ants = Vec::from_iter((first..end).map(|ant| self.0.seed(own, ant).stream().bits()));
        (own.child(Purpose::Iteration, self.0.iterations()).stream().bits(), ants)
    }

    /// Ends an iteration, whose best ant has this fingerprint. Returns whether that is the new best-so-far.
    fn merge(&mut self, qualities: Vec<f64>, fingerprint: u64) -> PyResult<bool> {
        let solution = (self.0.iterations(), fingerprint);
        self.0.merge(&Kept, &Kept, qualities.into_iter().map(|quality| Ant { quality, solution })).map_err(refusal)?;
        Ok(self.0.best().is_some_and(|best| best.solution == solution))
    }
}

/// An amount for each choice. A solution is the places of its choices.
struct Amounts<'a>(RefCell<&'a mut [f64]>);

impl Problem for Amounts<'_> {
    type Solution = Vec<usize>;
    type Pheromone = ();

    fn pheromone(&self) {}
}

impl Graph for Amounts<'_> {
    fn lay(&self, (): &mut (), update: &Update<'_, Vec<usize>>) {
        let mut amounts = self.0.borrow_mut();
        amounts.iter_mut().for_each(|own| *own *= update.kept);
        for &(trail, amount) in &update.deposits {
            trail.iter().for_each(|&choice| amounts[choice] += amount);
        }
        amounts.iter_mut().for_each(|own| *own = update.limits.hold(*own));
    }

    fn decisions_and_choices(&self, trail: &Vec<usize>) -> (f64, f64) {
        let decisions = trail.len().max(1) as f64;
        (decisions, self.0.borrow().len() as f64 / decisions)
    }
}

type GivenAnt<'py> = (f64, PyReadonlyArray1<'py, usize>);

/// Applies a policy with its `depositor`, `evaporation` and `p_best`. The best-so-far comes after the iteration's ants, and `leader` is the place of their best.
#[pyfunction]
pub fn lay(
    settings: (String, String, f64, f64),
    mut pheromone: PyReadwriteArray1<'_, f64>,
    ants: Vec<GivenAnt<'_>>,
    leader: usize,
    number: u32,
) -> PyResult<()> {
    let (name, depositor, evaporation, p_best) = settings;
    let (name, depositor): (PolicyName, _) = (word("policy", &name)?, word("depositor", &depositor)?);
    let graph = Amounts(pheromone.as_slice_mut()?.into());
    let ants = Vec::from_iter(
        ants.iter().map(|(quality, trail)| Ant { quality: *quality, solution: trail.as_array().to_vec() }),
    );
    let (best, ants) = ants.split_last().expect("the best-so-far is given");
    if name != PolicyName::Rank && ants.iter().any(|ant| ant.quality < 0.0) {
        return Err(refusal(
            "with this `policy` an ant deposits its quality, so none may be below 0; \"rank\" takes any",
        ));
    }
    // On a small graph an ant may find the best by chance more often than `p_best`, and the limits would leave no room.
    let (decisions, choices) = graph.decisions_and_choices(&best.solution);
    let p_best = p_best.max(libm::pow(choices, -decisions / 2.0));
    let policy: Box<dyn Policy<_>> = match name {
        PolicyName::MaxMin => Box::new(MaxMin { depositor, evaporation, p_best, is_exact: true }),
        _ => name.policy(depositor, evaporation),
    };
    let mut iteration = Iteration { number, ants, leader: &ants[leader], best, limits: Limits::NONE };
    iteration.limits = policy.limits(&graph, &iteration);
    if number == 1 && iteration.limits != Limits::NONE {
        graph.0.borrow_mut().fill(iteration.limits.most);
    }
    policy.update(&graph, &mut (), &iteration);
    Ok(())
}

/// For each seed, so many numbers from 0 up to 1.
#[pyfunction]
pub fn uniform<'py>(py: Python<'py>, seeds: Vec<u64>, count: usize) -> Bound<'py, PyArray2<f64>> {
    let mut numbers = Array2::zeros((seeds.len(), count));
    for (mut row, seed) in numbers.rows_mut().into_iter().zip(seeds) {
        let mut random = Seed::new(seed).stream();
        row.iter_mut().for_each(|own| *own = random.unit());
    }
    numbers.into_pyarray(py)
}
