//! `scorecard`: a few lines whose points add up. A line is a rule, or one number times a weight.

mod candidates;
mod cholesky;
mod components;
mod draft;
pub(crate) mod fit;
mod lanes;
mod model;
mod numbers;
mod rounding;
mod scan;
mod search;
mod shrinking;
mod table;
mod targets;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use eciton_colony::{Purpose, Seed};
use eciton_data::{Dataset, Scale, Size, Target};
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Phase, TrainingSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bins::Bins;
use crate::colony::{Ant, Colony, State};
use crate::shape::Shape;
use crate::terms::Term;
use crate::vectors::Vectors;
use components::{COMPONENTS, principal_components};
use lanes::Column;
pub use model::Scorecard;
use table::Table;
use targets::{Loss, Targets};

/// How many tests an ant draws by pheromone, to start its rules from.
const STOCK: usize = 256;
/// For a numeric target, `term_price` and `ridge` count so many times. One row can gain any amount there, and a weight in
/// deviations of the target is far smaller than one in log-odds.
const NUMBER_PRICE: f64 = 2.0;
const NUMBER_RIDGE: f64 = 25.0;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CardLearner {
    #[serde(flatten)]
    pub shape: Shape,
    /// Whether all points are whole numbers, to be added by hand. Every line is then a rule.
    pub whole_points: bool,
    /// With `whole_points`, the most that a rule gives or takes.
    #[schemars(range(min = 1, max = 1000))]
    pub max_points: u32,
    /// Half of this times the square of each weight is added to the loss. More gives smaller points. For a set of
    /// labels or a hierarchy it bears only on the search.
    #[schemars(range(min = 0.001, max = 1_000_000))]
    pub ridge: f64,
    #[serde(flatten)]
    pub colony: Colony,
}

impl Default for CardLearner {
    fn default() -> Self {
        Self {
            shape: Shape {
                max_terms: 30,
                max_rules: 0,
                rule_length: 4,
                term_price: 0.6,
                bins: 64,
                search_rows: 100_000,
            },
            whole_points: false,
            max_points: 9,
            ridge: 0.4,
            colony: Colony { ants: 3, iterations: 16, convergence: 4, edits: 6, alpha: 1.0, evaporation: 0.5 },
        }
    }
}

pub struct CardData {
    dataset: Dataset,
    table: Table,
    targets: Targets,
    ridge: f64,
    /// What a line costs beyond its terms: each further output gives it one more weight to fit noise with.
    line_price: f64,
    vectors: Vectors,
}

impl CardData {
    fn price(&self, line: &[Term]) -> f64 {
        self.line_price + self.table.terms.price(line)
    }

    fn column(&self, line: &[Term]) -> Rc<Column> {
        Rc::new(self.vectors.run(
            #[inline(always)]
            || self.table.column(line),
        ))
    }
}

impl CardLearner {
    pub(crate) fn prepare_with(&self, dataset: Dataset, seed: Seed, vectors: Vectors) -> CardData {
        let bins = Bins::new(&dataset, &self.shape, seed);
        let (labels, classes) = (dataset.labels().select(&bins.rows), dataset.schema.class_names().len());
        let targets = match dataset.schema.target() {
            Target::Class => Targets::flat(classes, &labels),
            Target::Number => Targets::number(
                &dataset.numbers_of(&bins.rows),
                Scale::of(dataset.numbers(), eciton_data::Weights::EQUAL),
            ),
            _ if classes <= COMPONENTS => Targets::of_classes(Loss::Logistic, 0..classes, &labels),
            _ => principal_components(&labels, classes, &mut seed.child(Purpose::Weights, 0).stream()),
        };
        let [price, ridge] = if targets.loss == Loss::Normal { [NUMBER_PRICE, NUMBER_RIDGE] } else { [1.0; 2] };
        let table = Table::new(&dataset, bins, price * self.shape.term_price, !self.whole_points);
        let more_outputs = if targets.loss == Loss::Squared { 0 } else { targets.truths.len() - 1 };
        let line_price = self.shape.term_price * more_outputs as f64 / 2.0;
        CardData { dataset, table, targets, ridge: ridge * self.ridge, line_price, vectors }
    }

    fn ant_seconds(&self, size: &Size) -> f64 {
        let rows = size.rows.min(self.shape.search_rows as usize) as f64;
        let outputs = if size.classes == 2 { 1.0 } else { size.classes as f64 };
        let outputs = if size.target.has_one_class() { outputs } else { outputs.min(COMPONENTS as f64) };
        f64::from(self.colony.edits) * rows * (1e-8 * size.attributes as f64 + 3e-7 * outputs)
    }
}

impl Learner for CardLearner {
    type Data = CardData;
    type State = State;
    type Answer = Ant;
    type Model = Scorecard;

    fn needs(&self, setting: &str, _: &Size) -> Option<&'static str> {
        (setting == "max_points" && !self.whole_points).then_some("`whole_points = true`")
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        Ok(Estimate::new(self.colony.all_ants() * self.ant_seconds(size)))
    }

    fn prepare(&self, training: TrainingSet) -> Result<CardData, Invalid> {
        let seed = training.seed();
        Ok(self.prepare_with(training.into_dataset(), seed, Vectors::from_environment()?))
    }

    fn start(&self, data: &CardData, seed: Seed) -> State {
        State::new(seed, data.table.bins.rows.len(), self.ant_seconds(&data.dataset.size()))
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        self.colony.phase(state)
    }

    fn task(&self, data: &CardData, state: &State, ant: u32) -> Result<Ant, Invalid> {
        let mut random = state.stream(ant);
        let stock = self.colony.draw(state, &data.table.terms, STOCK, &mut random);
        Ok(search::improve(self, data, state.best(), ant, &stock, &mut random))
    }

    fn merge(&self, state: &mut State, ants: Vec<Ant>) -> Result<(), Invalid> {
        self.colony.merge(state, ants)
    }

    fn finish(&self, data: &CardData, state: State) -> Result<Fitted<Scorecard>, Invalid> {
        Ok(Fitted::new(Scorecard::new(self, data, state.best())).with_trace(state.trace))
    }
}
