//! The colony that searches for a whole model. An iteration is a phase, and each of its ants a task.
//!
//! An ant improves a model by local search, and draws the terms that it tries by their pheromone. The models that the
//! ants end with deposit on their tests, and on those tests' attributes.

use std::collections::BTreeMap;

use eciton_colony::policy::{Graph, Rank, Update};
use eciton_colony::search::{Schedule, Search};
use eciton_colony::{Problem, Seed, Stream};
use eciton_learn::{Estimate, Fitted, Invalid, Phase};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::terms::{Rule, Terms};

/// To count as an improvement, a model must be better by this much, and by this much for each row. Qualities are
/// logarithms of probabilities.
const IMPROVEMENT: f64 = 0.25;
const IMPROVEMENT_A_ROW: f64 = 1e-4;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Colony {
    /// Ants in an iteration.
    #[schemars(range(min = 1, max = 10_000))]
    pub ants: u32,
    /// The most iterations.
    #[schemars(range(min = 1, max = 100_000))]
    pub iterations: u32,
    /// The search ends once the best-so-far has stood for this many iterations.
    #[schemars(range(min = 1, max = 100_000))]
    pub convergence: u32,
    /// The changes that each ant tries.
    #[schemars(range(min = 1, max = 100_000_000))]
    pub edits: u32,
    /// The power of the pheromone in an ant's choice of a term. 0 switches the pheromone off.
    #[schemars(range(min = 0, max = 10))]
    pub alpha: f64,
    /// The share of the deposited pheromone that is lost in each iteration.
    #[schemars(range(min = 0, max = 1))]
    pub evaporation: f64,
}

/// The model that an ant ends with.
pub type Ant = eciton_colony::Ant<Vec<Rule>>;

/// The deposits by test, where all tests together start with 1. Most have none, so it stays small on wide data.
type Deposits = BTreeMap<u32, f64>;

#[derive(Serialize, Deserialize)]
pub struct State {
    seed: Seed,
    search: Search<Deposits, Vec<Rule>>,
    ant_seconds: f64,
}

impl State {
    /// The best-so-far. It has no rules at first.
    pub fn best(&self) -> &[Rule] {
        self.search.best().map_or(&[], |best| &best.solution)
    }

    pub fn phase(&self) -> Option<Phase> {
        let (ants, left) = (self.search.tasks(), f64::from(self.search.iterations_left()));
        let seconds = f64::from(ants) * self.ant_seconds;
        (ants > 0).then(|| Phase::new(ants).with_seconds(seconds, seconds * left))
    }

    pub fn fitted<M>(&self, model: M) -> Fitted<M> {
        Fitted::new(model).with_trace(self.search.trace().to_vec())
    }
}

impl Problem for Colony {
    type Solution = Vec<Rule>;
    type Pheromone = Deposits;

    fn pheromone(&self) -> Deposits {
        Deposits::new()
    }
}

impl Graph for Colony {
    fn lay(&self, deposits: &mut Deposits, update: &Update<'_, Vec<Rule>>) {
        deposits.values_mut().for_each(|deposit| *deposit *= update.kept);
        for (rules, amount) in &update.deposits {
            let terms = rules.concat();
            terms
                .iter()
                .for_each(|term| *deposits.entry(term.test() as u32).or_default() += amount / terms.len() as f64);
        }
    }

    /// Each term is in the model or not.
    fn decisions_and_choices(&self, rules: &Vec<Rule>) -> (f64, f64) {
        (rules.concat().len() as f64, 2.0)
    }
}

impl Colony {
    pub fn start(&self, seed: Seed, rows: usize, ant_seconds: f64) -> State {
        let least_improvement = IMPROVEMENT.max(IMPROVEMENT_A_ROW * rows as f64);
        let schedule = Schedule { least_improvement, ..Schedule::new(self.ants, self.iterations, self.convergence) };
        State { seed, search: Search::new(self, schedule), ant_seconds }
    }

    pub fn estimate(&self, ant_seconds: f64) -> Estimate {
        Estimate::new(f64::from(self.ants) * f64::from(self.iterations) * ant_seconds)
    }

    pub fn merge(&self, state: &mut State, ants: Vec<Ant>) -> Result<(), Invalid> {
        Ok(state.search.merge(self, &Rank { evaporation: self.evaporation }, ants)?)
    }

    /// An ant's stock of so many tests, drawn by their pheromone, and its random stream. With none deposited, every
    /// attribute is as likely as another.
    pub fn draw(&self, state: &State, ant: u32, terms: &Terms, count: usize) -> Result<(Vec<u32>, Stream), Invalid> {
        let (deposits, mut random) = (&state.search.ant(ant)?.0.pheromone, state.search.seed(state.seed, ant).stream());
        let attributes = terms.of_attribute.iter().filter(|tests| !tests.is_empty());
        let (share, mut sum) = (1.0 / attributes.clone().count() as f64, 0.0);
        let mut sums = Vec::with_capacity(terms.tests.len());
        for tests in attributes {
            let laid = deposits.range(tests.start as u32..tests.end as u32);
            // Half of a deposit stays on its test, and half spreads over the attribute.
            let spread = laid.map(|(_, deposit)| deposit).sum::<f64>() / 2.0 / share;
            let start = share / tests.len() as f64;
            let usual = start * libm::pow(1.0 + spread, self.alpha);
            for test in tests.clone() {
                let own = deposits.get(&(test as u32));
                sum += own.map_or(usual, |own| start * libm::pow(1.0 + spread + own / 2.0 / start, self.alpha));
                sums.push(sum);
            }
        }
        // Evenly spaced pointers give each test close to its share.
        let (offset, mut test) = (random.unit(), 0);
        let mut pick = |pointer: usize| {
            while test + 1 < sums.len() && sums[test] <= (pointer as f64 + offset) / count as f64 * sum {
                test += 1;
            }
            test as u32
        };
        Ok((if sums.is_empty() { Vec::new() } else { (0..count).map(&mut pick).collect() }, random))
    }
}

#[cfg(test)]
mod tests {
    use eciton_data::synthetic;

    use super::*;
    use crate::rule_list::ListLearner;
    use crate::sample::Sample;
    use crate::terms::TermId;

    #[test]
    fn tests_of_good_models_are_drawn_more_often_unless_alpha_is_0() {
        let (ListLearner { shape, colony, .. }, seed) = (ListLearner::default(), Seed::new(1));
        let dataset = synthetic::flat(200, 8, 2, seed);
        let sample = Sample::new(&dataset, &shape, seed);
        let terms = Terms::new((0..8).map(|attribute| sample.column(&dataset, attribute).1).collect(), 1.0, |_| 0);
        let colony = Colony { ants: 2, ..colony };
        let draw = |colony: &Colony, state: &State| colony.draw(state, 0, &terms, 4000).unwrap().0;
        let mut state = colony.start(seed, 200, 0.0);
        let ant = |test, quality| Ant { solution: vec![vec![TermId::new(test, false)]], quality };
        colony.merge(&mut state, vec![ant(3, -9.0), ant(5, -2.0)]).unwrap();
        let count = |test| draw(&colony, &state).into_iter().filter(|&drawn| drawn == test).count();
        assert!(count(5) > count(3) && count(3) > 10 * count(4) && count(4) > 0);
        let blind = draw(&Colony { alpha: 0.0, ..colony }, &state);
        let counts = [3, 4, 5].map(|test| blind.iter().filter(|&&drawn| drawn == test).count());
        assert!(counts.iter().all(|count| count.abs_diff(counts[0]) <= 1), "{counts:?}");
    }
}
