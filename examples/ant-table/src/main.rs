//! Eciton with one more kind. Ants choose a few tests, and the rows with the same outcomes get the same prediction.

mod table;

use eciton::learn::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use table::Table;

fn main() -> std::process::ExitCode {
    let defaults = AntTable { tests: 4, colony: Colony { ants: 20, iterations: 100, evaporation: 0.1 } };
    let kind = Kind::new("ant-table", "Ants choose the tests of a decision table.", defaults);
    eciton::main(eciton::Registry::new().with(kind))
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct AntTable {
    /// The tests that each row is put to.
    #[schemars(range(min = 1, max = 10))]
    tests: u32,
    colony: Colony,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Colony {
    /// The ants of one iteration.
    #[schemars(range(min = 1, max = 1000))]
    ants: u32,
    /// The length of the search.
    #[schemars(range(min = 1))]
    iterations: u32,
    /// The share of the pheromone that each iteration moves to its best ant's tests.
    #[schemars(range(min = 0, max = 1))]
    evaporation: f64,
}

/// An ant's quality, and the numbers of its tests.
type Ant = (f64, Vec<usize>);

#[derive(Serialize, Deserialize)]
struct Search {
    seed: Seed,
    pheromone: Vec<f64>,
    best: Ant,
    trace: Vec<TracePoint>,
}

impl Learner for AntTable {
    /// The rows, and all tests to choose from.
    type Data = (TrainingSet, Vec<Condition>);
    type State = Search;
    type Answer = Ant;
    type Model = Table;

    fn prepare(&self, rows: TrainingSet) -> Result<Self::Data, Invalid> {
        let mut tests = Vec::new();
        for (number, attribute) in rows.schema().attributes.iter().enumerate() {
            let mut cells = Vec::from_iter(rows.cells().column(number).iter().copied().filter(|cell| !cell.is_nan()));
            cells.sort_by(f64::total_cmp);
            let operator = if attribute.values.is_some() { Operator::Equal } else { Operator::AtMost };
            tests.extend(cells.chunks(cells.len() / 16 + 1).map(|some| Condition(number, operator, some[0])));
        }
        tests.dedup();
        if tests.is_empty() { Err(Invalid("all cells are missing".into())) } else { Ok((rows, tests)) }
    }

    fn start(&self, (_, tests): &Self::Data, seed: Seed) -> Search {
        Search { seed, pheromone: vec![1.0; tests.len()], best: (0.0, Vec::new()), trace: Vec::new() }
    }

    fn phase(&self, search: &Search) -> Option<Phase> {
        (search.trace.len() < self.colony.iterations as usize).then(|| Phase::new(self.colony.ants))
    }

    fn task(&self, data: &Self::Data, search: &Search, ant: u32) -> Result<Ant, Invalid> {
        let iteration = search.seed.child(Purpose::Iteration, search.trace.len() as u32);
        let mut random = iteration.child(Purpose::Ant, ant).stream();
        let chosen = Vec::from_iter((0..self.tests).map(|_| random.roulette(&search.pheromone)));
        Ok((Table::count(data, &chosen).hits() / data.0.rows() as f64, chosen))
    }

    fn merge(&self, search: &mut Search, ants: Vec<Ant>) -> Result<(), Invalid> {
        let mean = ants.iter().map(|ant| ant.0).sum::<f64>() / ants.len() as f64;
        let winner = ants.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("a phase has a task");
        let deposit = self.colony.evaporation * search.pheromone.len() as f64 / f64::from(self.tests);
        search.pheromone.iter_mut().for_each(|level| *level = (*level * (1.0 - self.colony.evaporation)).max(1.0));
        winner.1.iter().for_each(|&test| search.pheromone[test] += deposit);
        if winner.0 > search.best.0 {
            search.best = winner;
        }
        search.trace.push(TracePoint { best: search.best.0 as f32, mean: mean as f32 });
        Ok(())
    }

    fn finish(&self, data: &Self::Data, search: Search) -> Result<Fitted<Table>, Invalid> {
        Ok(Fitted::new(Table::count(data, &search.best.1)).with_trace(search.trace))
    }
}
