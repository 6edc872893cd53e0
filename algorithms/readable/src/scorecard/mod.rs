//! `scorecard`: a few lines whose points add up. A line is a rule, or one number times a weight.

mod candidates;
mod cholesky;
mod components;
mod data;
mod draft;
mod fit;
mod lanes;
mod loss;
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

use eciton_colony::{Purpose, Seed};
use eciton_data::{Dataset, Scale, Size, Truth};
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Phase, TrainingSet, Vectors};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::colony::{Ant, Colony, State};
use crate::sample::Sample;
use crate::shape::Shape;
use components::COMPONENTS;
use data::CardData;
use loss::Loss;
pub use model::Scorecard;
use table::Table;
use targets::{Family, Targets};

/// How many tests an ant draws by pheromone, to start its rules from.
const STOCK: usize = 256;
/// For a numeric target, `term_price` and `ridge` are multiplied by these. One row can gain any amount there, and points
/// in deviations of the target are far smaller than points in log-odds.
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
    /// The L2 penalty on the points. More gives smaller points. For a set of labels or a hierarchy, it bears only on the
    /// search.
    #[schemars(range(min = 0.001, max = 1_000_000))]
    pub ridge: f64,
    /// What the points minimise. `auto` is `log` for classes and `squared` for a number.
    pub loss: Loss,
    #[serde(flatten)]
    pub colony: Colony,
}

impl Default for CardLearner {
    fn default() -> Self {
        let shape =
            Shape { max_terms: 30, max_rules: 0, rule_length: 4, term_price: 0.6, bins: 64, search_rows: 100_000 };
        let colony = Colony { ants: 3, iterations: 16, convergence: 4, edits: 6, alpha: 1.0, evaporation: 0.5 };
        Self { shape, whole_points: false, max_points: 9, ridge: 0.4, loss: Loss::Auto, colony }
    }
}

impl CardLearner {
    pub(crate) fn prepare_with(&self, dataset: Dataset, seed: Seed, vectors: Vectors) -> CardData {
        let (sample, classes) = (Sample::new(&dataset, &self.shape, seed), dataset.schema.outputs());
        let (weights, target) = (&sample.weights, dataset.schema.target());
        let [price, ridge] = if target.is_number() { [NUMBER_PRICE, NUMBER_RIDGE] } else { [1.0; 2] };
        let table = Table::new(&dataset, &sample, price * self.shape.term_price, !self.whole_points);
        let random = &mut seed.child(Purpose::Weights, 0).stream();
        let targets = match &dataset.truth.select(&sample.rows) {
            Truth::Numbers(numbers) => {
                Targets::number(self.loss, numbers, Scale::of(dataset.numbers(), &dataset.weights), weights)
            }
            Truth::Classes(labels) => match (target.has_one_class(), classes <= COMPONENTS) {
                (true, true) => Targets::flat(classes, labels, weights),
                (true, false) => components::explained(labels, weights, classes, &table, random),
                (false, true) => Targets::of_classes(Family::Logistic, 0..classes, labels, weights),
                (false, false) => components::principal(labels, weights, classes, random),
            },
        };
        let more_outputs =
            if targets.family == Family::Components && !target.has_one_class() { 0 } else { targets.truths.len() - 1 };
        let line_price = self.shape.term_price * more_outputs as f64 / 2.0;
        CardData { dataset, table, targets, ridge: ridge * self.ridge, line_price, vectors }
    }

    fn ant_seconds(&self, size: &Size) -> f64 {
        let rows = size.rows.min(self.shape.search_rows as usize) as f64;
        let outputs = match size.outputs() {
            2 => 1.0,
            outputs @ ..=COMPONENTS => outputs as f64,
            // Least squares on the components take as long as so many classes.
            _ => 6.0,
        };
        f64::from(self.colony.edits) * rows * (1e-8 * size.attributes as f64 + 3e-7 * outputs)
    }
}

impl Learner for CardLearner {
    type Data = CardData;
    type State = State;
    type Answer = Ant;
    type Model = Scorecard;

    const TAKES_SPARSE: bool = true;

    fn needs(&self, setting: &str, _: &Size) -> Option<&'static str> {
        (setting == "max_points" && !self.whole_points).then_some("`whole_points = true`")
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        self.loss.check(size.target).map(|()| self.colony.estimate(self.ant_seconds(size)))
    }

    fn prepare(&self, training: TrainingSet) -> Result<CardData, Invalid> {
        self.loss.check(training.schema().target())?;
        let seed = training.seed();
        Ok(self.prepare_with(training.into_dataset(), seed, Vectors::from_environment()?))
    }

    fn start(&self, data: &CardData, seed: Seed) -> State {
        self.colony.start(seed, data.table.rows, self.ant_seconds(&data.dataset.size()))
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        state.phase()
    }

    fn task(&self, data: &CardData, state: &State, ant: u32) -> Result<Ant, Invalid> {
        let (stock, mut random) = self.colony.draw(state, ant, &data.table.terms, STOCK)?;
        Ok(search::improve(data, &self.shape, self.colony.edits, state.best(), ant, &stock, &mut random))
    }

    fn merge(&self, state: &mut State, ants: Vec<Ant>) -> Result<(), Invalid> {
        self.colony.merge(state, ants)
    }

    fn finish(&self, data: &CardData, state: State) -> Result<Fitted<Scorecard>, Invalid> {
        Ok(state.fitted(Scorecard::new(data, state.best(), self.whole_points.then_some(self.max_points))))
    }
}
