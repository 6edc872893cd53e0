//! `scorecard`: a few lines whose points add up. A line is a rule, or one number times a weight.

mod candidates;
mod cholesky;
mod components;
mod constraints;

mod data;
mod draft;
mod fit;
mod lanes;
mod loss;
mod model;
mod numbers;
mod points;
mod prepare;
mod rounding;
mod scan;
mod search;
mod settings;
mod shrinking;
mod table;
mod targets;
#[cfg(test)]
mod tests;
mod trials;

use eciton_colony::Seed;
use eciton_data::{Dataset, Size};
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Loss, Phase, SettingError, TrainingSet, Vectors, ensure};

use crate::colony::{Ant, State};
use components::COMPONENTS;
use constraints::Constraints;
use data::CardData;
use loss::NumberLoss;
pub use model::Scorecard;
use points::is_second_rarer;
use search::Drawn;
pub use settings::CardLearner;

/// How many tests an ant draws by pheromone, to start its rules from, and how many rules of other ants.
const STOCK: usize = 256;
const RECALLED: usize = 8;

impl CardLearner {
    fn number_loss(&self) -> NumberLoss {
        NumberLoss::new(self.loss, self.quantile, self.power)
    }

    fn check_target(&self, dataset: &Dataset) -> Result<(), Invalid> {
        let schema = &dataset.schema;
        self.loss.check(schema.target())?;
        self.loss.check_numbers(self.power, dataset)?;
        ensure(self.scale.is_none() || schema.has_one_total() && schema.outputs() == 2, "`scale` needs two classes")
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

    fn check(&self) -> Result<(), SettingError> {
        let required = self.require.as_ref().map_or(0, Vec::len);
        let (setting, why) = match self.scale {
            Some(_) if self.whole_points => {
                ("scale", "`scale` gives rules whole points of its own size; leave `whole_points` out")
            }
            Some(scale) if !scale.is_sound() => {
                ("scale", "`scale` needs `odds` above 0 and a `double` of at least 1, and no number over a million")
            }
            _ if !self.shape.allows(required, required) => {
                ("require", "`require` names more attributes than `max_terms` or `max_rules` allows")
            }
            _ => return Ok(()),
        };
        Err(SettingError::new(setting, why))
    }

    fn needs(&self, setting: &str, _: &Size) -> Option<&'static str> {
        let own = (setting == "max_points" && !self.whole_points).then_some("`whole_points = true`");
        own.or(self.loss.needs(setting)).or(self.colony.needs(setting))
    }

    fn predicts_mean(&self) -> bool {
        self.loss != Loss::Quantile
    }

    fn check_data(&self, dataset: &Dataset) -> Result<(), Invalid> {
        self.check_target(dataset)?;
        let (schema, mut constraints) = (&dataset.schema, Constraints::new(self, dataset)?);
        // A direction is for the second class, and all else on a card for the rarer.
        if schema.positive.is_none()
            && !schema.target().is_number()
            && !constraints.directed.is_empty()
            && !is_second_rarer(dataset)
        {
            let [first, second] = [0, 1].map(|class| &schema.class_names()[class]);
            return Err(Invalid(format!(
                "`monotone` could be about `{first}` or `{second}`; name one as `positive` (--positive)"
            )));
        }
        let Some(lines) = self.shape.checked_lines(dataset)? else { return Ok(()) };
        constraints.find_signs(dataset);
        constraints.check(&lines, schema)
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        self.loss.check(size.target).map(|()| self.colony.estimate(self.ant_seconds(size)))
    }

    fn prepare(&self, training: TrainingSet) -> Result<CardData, Invalid> {
        let (seed, max_constructed) = (training.seed(), if training.may_construct { self.max_constructed } else { 0 });
        let dataset = training.into_dataset();
        self.check_target(&dataset)?;
        Self { max_constructed, ..self.clone() }.prepare_with(dataset, seed, Vectors::from_environment()?)
    }

    fn start(&self, data: &CardData, seed: Seed) -> State {
        self.colony.start(seed, data.table.rows, self.ant_seconds(&data.all.dataset.size()))
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        state.phase().filter(|_| self.shape.lines.is_none())
    }

    fn task(&self, data: &CardData, state: &State, ant: u32) -> Result<Ant, Invalid> {
        let (stock, mut random) = self.colony.draw(state, ant, &data.table.terms, STOCK)?;
        // The first ant stays with the best-so-far.
        let recalled = if ant == 0 || !data.is_fitted_whole() { 0 } else { RECALLED };
        let drawn = Drawn { stock, recalled: self.colony.recall(state, ant, recalled, &mut random)? };
        Ok(search::improve(data.goal(), &self.shape, self.colony.edits, state.best(), ant, drawn, &mut random))
    }

    fn merge(&self, state: &mut State, ants: Vec<Ant>) -> Result<(), Invalid> {
        self.colony.merge(state, ants)
    }

    fn finish(&self, data: &CardData, state: State) -> Result<Fitted<Scorecard>, Invalid> {
        let factors = data.given.clone().unwrap_or_else(|| model::factors(data, state.best()));
        points::card(self, data, &factors).map(|(card, columns)| state.fitted(Scorecard(card), columns))
    }
}
