//! The colony that searches for a whole model. An iteration is a phase, and each of its ants a task.
//!
//! An ant improves a model by local search, and draws the terms that it tries by their pheromone. The models that the
//! ants end with deposit on their tests, and on those tests' attributes.

use std::collections::BTreeMap;

use eciton_colony::{Purpose, Seed, Stream, TracePoint};
use eciton_learn::{Invalid, Phase, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::terms::{Rule, Terms};

/// What an iteration deposits in all, where all tests together start with 1.
const DEPOSIT: f64 = 1.0;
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
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ant {
    pub rules: Vec<Rule>,
    pub quality: f64,
}

#[derive(Serialize, Deserialize)]
pub struct State {
    seed: Seed,
    /// By test. Most have none, so it stays small however wide the data is.
    deposits: BTreeMap<u32, f64>,
    best: Option<Ant>,
    /// Iterations since the last improvement.
    stale: u32,
    least_improvement: f64,
    pub trace: Vec<TracePoint>,
    ant_seconds: f64,
}

impl State {
    pub fn new(seed: Seed, rows: usize, ant_seconds: f64) -> Self {
        let least_improvement = IMPROVEMENT.max(IMPROVEMENT_A_ROW * rows as f64);
        Self {
            seed,
            deposits: BTreeMap::new(),
            best: None,
            stale: 0,
            least_improvement,
            trace: Vec::new(),
            ant_seconds,
        }
    }

    /// The best-so-far. It has no rules at first.
    pub fn best(&self) -> &[Rule] {
        self.best.as_ref().map_or(&[], |best| &best.rules)
    }

    pub fn stream(&self, ant: u32) -> Stream {
        self.seed.child(Purpose::Iteration, self.trace.len() as u32).child(Purpose::Ant, ant).stream()
    }
}

impl Colony {
    pub fn phase(&self, state: &State) -> Option<Phase> {
        let left = self.iterations.saturating_sub(state.trace.len() as u32);
        let seconds = f64::from(self.ants) * state.ant_seconds;
        (left > 0 && state.stale < self.convergence)
            .then(|| Phase::new(self.ants).with_seconds(seconds, seconds * f64::from(left)))
    }

    /// The most ants of a run.
    pub fn all_ants(&self) -> f64 {
        f64::from(self.ants) * f64::from(self.iterations)
    }

    pub fn merge(&self, state: &mut State, mut ants: Vec<Ant>) -> Result<(), Invalid> {
        ensure(!ants.is_empty() && ants.iter().all(|ant| ant.quality.is_finite()), "an ant's quality is no number")?;
        let mean = ants.iter().map(|ant| ant.quality).sum::<f64>() / ants.len() as f64;
        ants.sort_by(|a, b| b.quality.total_cmp(&a.quality));
        state.deposits.values_mut().for_each(|deposit| *deposit *= 1.0 - self.evaporation);
        // Of n ants, the best deposits n shares and the worst one.
        let shares = (ants.len() * (ants.len() + 1) / 2) as f64;
        for (ant, own) in ants.iter().rev().zip(1..) {
            let terms = ant.rules.concat();
            let amount = DEPOSIT * f64::from(own) / shares / terms.len() as f64;
            terms.iter().for_each(|term| *state.deposits.entry(term.test() as u32).or_default() += amount);
        }
        let (winner, before) = (ants.swap_remove(0), state.best.as_ref().map_or(f64::MIN, |best| best.quality));
        state.stale = if winner.quality > before + state.least_improvement { 0 } else { state.stale + 1 };
        state.trace.push(TracePoint { best: winner.quality.max(before) as f32, mean: mean as f32 });
        if winner.quality > before {
            state.best = Some(winner);
        }
        Ok(())
    }

    /// So many tests, drawn by their pheromone. With none deposited, every attribute is as likely as another.
    pub fn draw(&self, state: &State, terms: &Terms, count: usize, random: &mut Stream) -> Vec<u32> {
        let attributes = terms.of_attribute.iter().filter(|tests| !tests.is_empty());
        let (share, mut sum) = (1.0 / attributes.clone().count() as f64, 0.0);
        let mut sums = Vec::with_capacity(terms.tests.len());
        for tests in attributes {
            let deposits = state.deposits.range(tests.start as u32..tests.end as u32);
            // Half of a deposit stays on its test, and half spreads over the attribute.
            let spread = deposits.map(|(_, deposit)| deposit).sum::<f64>() / 2.0 / share;
            let start = share / tests.len() as f64;
            let usual = start * libm::pow(1.0 + spread, self.alpha);
            for test in tests.clone() {
                let own = state.deposits.get(&(test as u32));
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
        if sums.is_empty() { Vec::new() } else { (0..count).map(&mut pick).collect() }
    }
}

#[cfg(test)]
mod tests {
    use eciton_data::synthetic;

    use super::*;
    use crate::bins::Bins;
    use crate::rule_list::ListLearner;
    use crate::terms::Term;

    #[test]
    fn tests_of_good_models_are_drawn_more_often_unless_alpha_is_0() {
        let (ListLearner { shape, colony, .. }, seed) = (ListLearner::default(), Seed::new(1));
        let terms = Terms::new(&Bins::new(&synthetic::flat(200, 8, 2, seed), &shape, seed), 1.0, |_| 0);
        let draw = |colony: &Colony, state: &State| colony.draw(state, &terms, 4000, &mut seed.stream());
        let mut state = State::new(seed, 200, 0.0);
        let before = draw(&colony, &state);
        let ant = |test, quality| Ant { rules: vec![vec![Term::new(test, false)]], quality };
        colony.merge(&mut state, vec![ant(3, -9.0), ant(5, -2.0)]).unwrap();
        let count = |test| draw(&colony, &state).into_iter().filter(|&drawn| drawn == test).count();
        assert!(count(5) > count(3) && count(3) > 10 * count(4) && count(4) > 0);
        assert_eq!(draw(&Colony { alpha: 0.0, ..colony }, &state), before);
    }
}
