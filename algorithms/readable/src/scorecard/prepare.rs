//! From the training rows to what the search reads: with constructed columns, and a caution that suits the data.

use eciton_colony::{Purpose, Seed};
use eciton_data::columns::{Column, Operation};
use eciton_data::{Dataset, Truth};
use eciton_learn::leads::{find_leads, telling_outputs};
use eciton_learn::{Invalid, Vectors};

use super::components::{self, COMPONENTS};
use super::constraints::Constraints;
use super::data::{CardData, Caution};
use super::lanes::at;
use super::search::greedy;
use super::settings::CardLearner;
use super::table::Table;
use super::targets::{Family, Targets};
use super::trials;
use crate::sample::Sample;
use crate::shape::Shape;

/// Columns are constructed in rounds, each from the errors that are left with those before.
const ROUNDS: u32 = 2;
/// The least [strength](eciton_learn::leads::Lead::strength) of a column that is offered to the search.
const STRENGTH: f64 = 4.0;
/// The most terms of the card whose errors those are.
const GREEDY_TERMS: u32 = 30;

impl CardLearner {
    pub(crate) fn prepare_with(&self, dataset: Dataset, seed: Seed, vectors: Vectors) -> Result<CardData, Invalid> {
        let (sample, mut constraints) = (Sample::new(&dataset, &self.shape, seed), Constraints::new(self, &dataset)?);
        let mut all = self.shape.extend(dataset);
        let has_numbers = self.numbers && !self.whole_points;
        let table = Table::new(&all, &sample, &self.shape, constraints.least_rows, has_numbers);
        let targets = self.targets(&all.dataset, &sample, &table, seed);
        constraints.find_signs(&all.dataset);
        let (given, price) = (self.shape.given(&mut all)?, self.shape.term_price);

        let ridge = self.ridge.unwrap_or(trials::LEVELS[0].0);
        let caution = Caution { ridge, last_ridge: ridge, single_price: price, longer_price: price };
        let mut data = CardData { all, given, table, targets, constraints, caution, vectors };
        for round in 0..ROUNDS {
            let new = self.constructed(&data, &sample, seed.child(Purpose::Sample, 2 + round));
            if new.is_empty() {
                break;
            }
            data.all.constructed.extend(new);
            data.table = Table::new(&data.all, &sample, &self.shape, data.constraints.least_rows, has_numbers);
        }
        data.caution = trials::caution(self, &data, &sample);
        Ok(data)
    }

    fn targets(&self, dataset: &Dataset, sample: &Sample, table: &Table, seed: Seed) -> Targets {
        let (weights, classes, loss) = (&sample.weights, dataset.schema.outputs(), self.number_loss());
        let random = &mut seed.child(Purpose::Weights, 0).stream();
        match &dataset.truth.select(&sample.rows) {
            Truth::Numbers(numbers) => {
                Targets::number(loss, numbers, loss.scale(dataset).expect("it is a number"), weights)
            }
            Truth::Classes(labels) => match (dataset.schema.target().has_one_class(), classes <= COMPONENTS) {
                (true, true) => Targets::flat(classes, labels, weights),
                (true, false) => components::explained(labels, weights, classes, table, random),
                (false, true) => Targets::of_classes(Family::Logistic, 0..classes, labels, weights),
                (false, false) => components::principal(labels, weights, classes, random),
            },
        }
    }

    /// The ratios and differences that tell most of a greedy card's errors.
    fn constructed(&self, data: &CardData, sample: &Sample, seed: Seed) -> Vec<Column> {
        let CardData { all, constraints, .. } = data;
        let is_free =
            |attribute: usize| all.attribute(attribute).values.is_none() && constraints.sign(attribute) == 0.0;
        let has_pairs = (0..all.attributes()).filter(|&attribute| is_free(attribute)).nth(1).is_some();

        let room =
            (self.max_constructed as usize - all.constructed.len()).min(self.max_constructed.div_ceil(ROUNDS) as usize);
        if room == 0 || data.given.is_some() || !has_pairs || !data.is_fitted_whole() {
            return Vec::new();
        }
        let shape = Shape { max_terms: self.shape.max_terms.min(GREEDY_TERMS), ..self.shape.clone() };
        let residuals = greedy(data.goal(), &shape).fit.outputs.residuals;
        let errors = |output: usize| {
            let own = &residuals[output.min(residuals.len() - 1)];
            Vec::from_iter(
                (0..sample.rows.len()).map(|row| at(own, row) / sample.weights.of(row).max(f64::MIN_POSITIVE)),
            )
        };
        let errors = Vec::from_iter(telling_outputs(&all.dataset).into_iter().map(errors));
        let is_wanted = |column: &Column| matches!(*column, Column::Arithmetic(Operation::Difference | Operation::Ratio, a, b) if is_free(a) && is_free(b));
        let leads = find_leads(&all.dataset, &sample.rows, &errors, &all.constructed, &is_wanted, seed);
        let strong = leads.into_iter().filter(|lead| lead.strength >= STRENGTH);
        strong.take(room).map(|lead| lead.column).collect()
    }
}
