//! The colony that searches for a whole model. An iteration is a phase, and each of its ants a task.
//!
//! An ant improves a model by local search, and draws the terms that it tries by their pheromone. The models that the
//! ants end with deposit on their tests, and on those tests' attributes.

use std::collections::BTreeMap;
use std::ops::Range;

use eciton_colony::policy::{Graph, Rank, Update};
use eciton_colony::search::{Schedule, Search};
use eciton_colony::{Problem, Seed, Stream};
use eciton_data::columns::Columns;
use eciton_learn::{Estimate, Fitted, Invalid, Phase};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::terms::{Rule, Terms};

/// To count as an improvement, a model must be better by this much, and by this much for each row. Qualities are
/// logarithms of probabilities.
const IMPROVEMENT: f64 = 0.25;
const IMPROVEMENT_A_ROW: f64 = 1e-4;
/// A rule whose deposit falls below this is dropped.
const FORGOTTEN: f64 = 1e-4;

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
    /// The ants in all, up to a whole iteration. It takes the place of `iterations` and `convergence`.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub evaluations: Option<u32>,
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

/// Most tests and rules have no deposit, so this stays small on wide data.
#[derive(Default, Serialize, Deserialize)]
pub struct Deposits {
    /// All tests together start with 1.
    tests: BTreeMap<u32, f64>,
    rules: BTreeMap<Rule, f64>,
}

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

    pub fn fitted<M>(&self, model: M, columns: Option<Columns>) -> Fitted<M> {
        let mut fitted =
            Fitted::new(model).with_trace(self.search.trace().to_vec()).with_evaluations(self.search.evaluations());
        fitted.columns = columns;
        fitted
    }
}

impl Problem for Colony {
    type Solution = Vec<Rule>;
    type Pheromone = Deposits;

    fn pheromone(&self) -> Deposits {
        Deposits::default()
    }
}

impl Graph for Colony {
    fn lay(&self, deposits: &mut Deposits, update: &Update<'_, Vec<Rule>>) {
        deposits.tests.values_mut().chain(deposits.rules.values_mut()).for_each(|deposit| *deposit *= update.kept);
        deposits.rules.retain(|_, deposit| *deposit > FORGOTTEN);
        for (rules, amount) in &update.deposits {
            let terms = rules.concat();
            terms
                .iter()
                .for_each(|term| *deposits.tests.entry(term.test() as u32).or_default() += amount / terms.len() as f64);
            rules.iter().for_each(|rule| *deposits.rules.entry(rule.clone()).or_default() += amount);
        }
    }

    /// Each term is in the model or not.
    fn decisions_and_choices(&self, rules: &Vec<Rule>) -> (f64, f64) {
        (rules.concat().len() as f64, 2.0)
    }
}

impl Colony {
    fn schedule(&self) -> Schedule {
        Schedule::new(self.ants, self.iterations, self.convergence).spending(self.evaluations)
    }

    /// As [`Learner::needs`](eciton_learn::Learner::needs).
    pub fn needs(&self, setting: &str) -> Option<&'static str> {
        (["iterations", "convergence"].contains(&setting) && self.evaluations.is_some())
            .then_some("`evaluations` to be \"none\"")
    }

    pub fn start(&self, seed: Seed, rows: usize, ant_seconds: f64) -> State {
        let least_improvement = IMPROVEMENT.max(IMPROVEMENT_A_ROW * rows as f64);
        State { seed, search: Search::new(self, Schedule { least_improvement, ..self.schedule() }), ant_seconds }
    }

    pub fn estimate(&self, ant_seconds: f64) -> Estimate {
        Estimate::new(f64::from(self.ants) * f64::from(self.schedule().iterations) * ant_seconds)
    }

    pub fn merge(&self, state: &mut State, ants: Vec<Ant>) -> Result<(), Invalid> {
        Ok(state.search.merge(self, &Rank { evaporation: self.evaporation }, ants)?)
    }

    /// An ant's stock of so many tests, drawn by their pheromone, and its random stream. With none deposited, every
    /// attribute is as likely as another.
    pub fn draw(&self, state: &State, ant: u32, terms: &Terms, count: usize) -> Result<(Vec<u32>, Stream), Invalid> {
        let (deposits, mut random) =
            (&state.search.ant(ant)?.0.pheromone.tests, state.search.seed(state.seed, ant).stream());
        let usable = |tests: &Range<usize>| tests.clone().filter(|&test| terms.is_usable(test)).count();
        let (share, mut sum) = (1.0 / terms.of_attribute.iter().filter(|tests| usable(tests) > 0).count() as f64, 0.0);
        let mut sums = Vec::with_capacity(terms.tests.len());
        for tests in &terms.of_attribute {
            let laid = deposits.range(tests.start as u32..tests.end as u32);
            // Half of a deposit stays on its test, and half spreads over the attribute.
            let spread = laid.map(|(_, deposit)| deposit).sum::<f64>() / 2.0 / share;
            let start = share / usable(tests) as f64;
            let usual = start * libm::pow(1.0 + spread, self.alpha);
            for test in tests.clone() {
                let own = deposits.get(&(test as u32));
                if terms.is_usable(test) {
                    sum += own.map_or(usual, |own| start * libm::pow(1.0 + spread + own / 2.0 / start, self.alpha));
                }
                sums.push(sum);
            }
        }
        // Evenly spaced pointers give each test close to its share.
        let (offset, mut test) = (random.unit(), 0);
        let mut pick = |pointer: usize| {
            while sums[test] < sum && sums[test] <= (pointer as f64 + offset) / count as f64 * sum {
                test += 1;
            }
            test as u32
        };
        Ok((if sum > 0.0 { (0..count).map(&mut pick).collect() } else { Vec::new() }, random))
    }

    /// Up to so many rules that other ants have ended with and that the best-so-far lacks, drawn by their pheromone.
    pub fn recall(&self, state: &State, ant: u32, count: usize, random: &mut Stream) -> Result<Vec<Rule>, Invalid> {
        let deposits = &state.search.ant(ant)?.0.pheromone.rules;
        let others = deposits.iter().filter(|(rule, _)| self.alpha > 0.0 && !state.best().contains(rule));
        let (mut rules, mut weights): (Vec<_>, Vec<_>) =
            others.map(|(rule, &own)| (rule, libm::pow(own, self.alpha))).unzip();
        let drawn = (0..count.min(rules.len())).map(|_| {
            let place = random.roulette(&weights).min(rules.len() - 1);
            weights.swap_remove(place);
            rules.swap_remove(place).clone()
        });
        Ok(drawn.collect())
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
        let (sample, rows) = (Sample::new(&dataset, &shape, seed), shape.extend(dataset));
        let terms = Terms::new(&rows, (0..8).map(|column| sample.column(&rows, column).1).collect(), &shape, 1, |_| 0);
        let colony = Colony { ants: 2, ..colony };
        let draw = |colony: &Colony, state: &State| colony.draw(state, 0, &terms, 4000).unwrap().0;
        let mut state = colony.start(seed, 200, 0.0);
        let ant = |test, quality| Ant { solution: vec![vec![TermId::new(test, false)]], quality };
        colony.merge(&mut state, vec![ant(3, -9.0), ant(5, -2.0)]).unwrap();
        let count = |test| draw(&colony, &state).into_iter().filter(|&drawn| drawn == test).count();
        assert!(count(5) > count(3) && count(3) > 10 * count(4) && count(4) > 0);
        let recall = |colony: &Colony| colony.recall(&state, 1, 8, &mut seed.stream()).unwrap();
        assert_eq!([recall(&colony), recall(&Colony { alpha: 0.0, ..colony })], [ant(3, 0.0).solution, Vec::new()]);
        let blind = draw(&Colony { alpha: 0.0, ..colony }, &state);
        let counts = [3, 4, 5].map(|test| blind.iter().filter(|&&drawn| drawn == test).count());
        assert!(counts.iter().all(|count| count.abs_diff(counts[0]) <= 1), "{counts:?}");
    }
}
