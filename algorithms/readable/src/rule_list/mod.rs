//! `rule-list`: ordered rules, searched and judged as a whole list.

mod anneal;
mod data;
mod edits;
mod evidence;
mod judge;
mod model;
mod practice;
mod sets;
#[cfg(test)]
mod tests;

use eciton_colony::{Purpose, Seed};
use eciton_data::{Dataset, Size, Truth};
use eciton_learn::description::Factor;
use eciton_learn::description::written::{NUMBER, WrittenLine};
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Phase, RuleList, SettingError, TrainingSet, Vectors};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::colony::{Ant, Colony, State};
use crate::sample::Sample;
use crate::shape::Shape;
use crate::terms::Terms;
use data::ListData;
use evidence::Evidence;
use practice::Rows;
use sets::Sets;

/// How many tests an ant draws by pheromone, to pick its edits' terms from.
const STOCK: usize = 2048;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListLearner {
    #[serde(flatten)]
    pub shape: Shape,
    /// On small numeric data, the search also sees synthetic rows that a scorecard has labelled. This is their total
    /// weight, as a multiple of that of the real rows. 0 adds none.
    #[schemars(range(min = 0, max = 10))]
    pub practice: f64,
    #[serde(flatten)]
    pub colony: Colony,
}

impl Default for ListLearner {
    fn default() -> Self {
        let shape = Shape { max_terms: 40, rule_length: 5, term_price: 0.5, ..Shape::default() };
        let colony = Colony {
            ants: 4,
            iterations: 8,
            convergence: 4,
            evaluations: None,
            edits: 20_000,
            alpha: 1.0,
            evaporation: 0.5,
        };
        Self { shape, practice: 1.0, colony }
    }
}

impl ListLearner {
    pub(crate) fn prepare_with(&self, dataset: Dataset, seed: Seed, vectors: Vectors) -> Result<ListData, Invalid> {
        let (sample, mut all) = (Sample::new(&dataset, &self.shape, seed), self.shape.extend(dataset));
        let columns = (0..all.columns()).map(|column| sample.column(&all, column));
        let (bins, bytes): (Vec<_>, Vec<_>) = columns.map(|(_, bins, bytes)| (bins, bytes)).unzip();
        let practice = if self.shape.lines.is_some() { 0.0 } else { self.practice };
        let rows = Rows::new(&all, &sample, &bins, &bytes, practice, seed.child(Purpose::Sample, 1))?;
        let terms = Terms::new(&all, bins, &self.shape, 1, |_| 0);
        let rules = |factors: Vec<Factor>| factors.iter().filter_map(|own| Some(own.conditions()?.to_vec())).collect();
        let (given, dataset) = (self.shape.given(&mut all)?.map(rules), &all.dataset);
        let sets = Sets::new(&rows, &dataset.schema, &terms);
        let evidence = match dataset.truth {
            Truth::Classes(_) => Evidence::of_classes(&sets),
            Truth::Numbers(_) => Evidence::of_number(&rows),
        };
        let term_price = self.shape.term_price;
        Ok(ListData { all, given, rows: sample.rows.len(), terms, term_price, sets, evidence, vectors })
    }

    fn ant_seconds(&self, size: &Size) -> f64 {
        let rows = size.rows.min(self.shape.search_rows as usize);
        f64::from(self.colony.edits) * (3e-7 + 3e-8 * size.outputs() as f64 + 5e-11 * rows as f64)
    }
}

impl Learner for ListLearner {
    type Data = ListData;
    type State = State;
    type Answer = Ant;
    type Model = RuleList;

    fn check(&self) -> Result<(), SettingError> {
        let is_number = |line: &WrittenLine| line.values().any(|tests| tests.get(NUMBER[0]).is_some());
        self.shape.lines.iter().flatten().position(is_number).map_or(Ok(()), |line| {
            Err(SettingError::new(&format!("lines.{line}"), "a list has only rules; `each_above` is for a scorecard"))
        })
    }

    fn needs(&self, setting: &str, _: &Size) -> Option<&'static str> {
        self.colony.needs(setting)
    }

    fn check_data(&self, dataset: &Dataset) -> Result<(), Invalid> {
        self.shape.checked_lines(dataset).map(drop)
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        Ok(self.colony.estimate(self.ant_seconds(size)))
    }

    fn prepare(&self, training: TrainingSet) -> Result<ListData, Invalid> {
        let seed = training.seed();
        self.prepare_with(training.into_dataset(), seed, Vectors::from_environment()?)
    }

    fn start(&self, data: &ListData, seed: Seed) -> State {
        self.colony.start(seed, data.rows, self.ant_seconds(&data.all.dataset.size()))
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        state.phase().filter(|_| self.shape.lines.is_none())
    }

    fn task(&self, data: &ListData, state: &State, ant: u32) -> Result<Ant, Invalid> {
        let (stock, mut random) = self.colony.draw(state, ant, &data.terms, STOCK)?;
        // Half of the ants start from the best-so-far, and the others from nothing.
        let start = if 2 * ant < self.colony.ants { state.best() } else { &[] };
        Ok(anneal::improve(data, &self.shape, self.colony.edits, start, &stock, &mut random))
    }

    fn merge(&self, state: &mut State, ants: Vec<Ant>) -> Result<(), Invalid> {
        self.colony.merge(state, ants)
    }

    fn finish(&self, data: &ListData, state: State) -> Result<Fitted<RuleList>, Invalid> {
        let (list, columns) = model::model(state.best(), data);
        Ok(state.fitted(list, columns))
    }
}
