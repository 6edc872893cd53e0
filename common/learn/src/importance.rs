//! Permutation importance (Breiman, 2001): how much worse a model predicts once a column is shuffled.
//!
//! Unlike a sum of weights or of gains, it does not grow with the number of a column's values.

use eciton_colony::{Purpose, Seed};
use eciton_data::{Dataset, Scale, Schema};
use serde::{Deserialize, Serialize};

use crate::cancel::stop_if_cancelled;
use crate::model::{AnyModel, vary};

/// The least and the most rows to draw. A small dataset's rows are drawn several times.
const DRAWS: (usize, usize) = (500, 4000);
/// Training spends on it at most an estimated second, or half its own time.
const ALWAYS_SECONDS: f64 = 1.0;
const STEP_SECONDS: f64 = 1e-9;

/// The rows that an importance was measured on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MeasuredOn {
    Training,
    /// Training rows, each predicted by those members of a committee that did not learn from it.
    OutOfBag,
    /// A file of the user's.
    Given,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Importance {
    pub measured_on: MeasuredOn,
    /// How many different rows were drawn.
    pub rows: usize,
    /// For each attribute, the rise in the Brier score; for a number, in the squared error over the target's variance.
    pub rises: Vec<f64>,
}

/// A model, and the dataset to measure it on.
pub(crate) struct Subject<'a> {
    pub model: &'a dyn AnyModel,
    pub schema: &'a Schema,
    pub scale: Option<Scale>,
    pub seed: u64,
    pub dataset: &'a Dataset,
    /// The place of each of the dataset's classes among the model's.
    pub columns: Vec<Option<usize>>,
}

impl Subject<'_> {
    pub fn on_given_rows(&self) -> Importance {
        self.measure(&self.sample(self.dataset.rows(), DRAWS.1), DRAWS.1, MeasuredOn::Given, None)
    }

    /// `None` if the model can be read, or if measuring would take too long beside the estimated `training_seconds`.
    pub fn on_training_rows(&self, train: &[u32], training_seconds: f64) -> Option<Importance> {
        let (variations, attributes) = (self.model.variations()?, self.schema.attributes.len());
        let seconds_of_draw = (attributes * variations.steps(self.schema)) as f64 * STEP_SECONDS;
        let affordable = (ALWAYS_SECONDS.max(training_seconds / 2.0) / seconds_of_draw) as usize;
        // As many predictions as four passes over the rows, which is little beside the training.
        let draws = (4 * train.len() / attributes).clamp(DRAWS.0, DRAWS.1).min(affordable);
        if draws < train.len().min(DRAWS.0) {
            return None;
        }
        let places = self.sample(train.len(), draws);
        let rows: Vec<u32> = places.iter().map(|&place| train[place as usize]).collect();
        let unseen = rows.iter().zip(variations.out_of_bag(&places)).filter(|(_, voters)| !voters.is_empty());
        let (unseen, voters): (Vec<u32>, Vec<Vec<u32>>) = unseen.unzip();
        Some(if unseen.is_empty() {
            self.measure(&rows, draws, MeasuredOn::Training, None)
        } else {
            self.measure(&unseen, draws, MeasuredOn::OutOfBag, Some(&voters))
        })
    }

    /// At most `most` of `0..rows`, in random order.
    fn sample(&self, rows: usize, most: usize) -> Vec<u32> {
        let mut all: Vec<u32> = (0..rows as u32).collect();
        Seed::new(self.seed).child(Purpose::Sample, 0).stream().shuffle(&mut all);
        all.truncate(most);
        all
    }

    /// Goes round `rows` until it has so many draws. `voters` has, for each of the rows, the members that predict it.
    fn measure(&self, rows: &[u32], draws: usize, measured_on: MeasuredOn, voters: Option<&[Vec<u32>]>) -> Importance {
        let places: Vec<usize> = (0..rows.len()).cycle().take(draws).collect();
        let cells = self.dataset.cells_for(&Vec::from_iter(places.iter().map(|&place| rows[place])), self.schema);
        // One shuffle serves every column, so that chance favours none.
        let mut donors: Vec<usize> = (0..draws).collect();
        Seed::new(self.seed).child(Purpose::Sample, 1).stream().shuffle(&mut donors);

        let (mut rises, mut shares) = (vec![0.0; cells.ncols()], vec![0.0; self.schema.class_names().len()]);
        for ((own, &place), &donor) in cells.rows().into_iter().zip(&places).zip(&donors) {
            stop_if_cancelled();
            let own = own.to_slice().expect("cells are stored row by row");
            let mut predict = vary(self.model, self.schema, own, voters.map(|voters| &voters[place][..]));
            let labels = self.dataset.labels.of(rows[place] as usize);
            let mut loss = |attribute: usize, cell: f64| {
                predict(attribute, cell, &mut shares);
                if let Some(scale) = self.scale {
                    shares[0] = (shares[0] - self.dataset.numbers[rows[place] as usize]) / scale.unit();
                }
                labels.iter().filter_map(|&class| self.columns[class as usize]).for_each(|class| shares[class] -= 1.0);
                shares.iter().map(|error| error * error).sum::<f64>()
            };
            let before = loss(0, own[0]);
            for (attribute, &other) in cells.row(donor).iter().enumerate() {
                if other.total_cmp(&own[attribute]).is_ne() {
                    rises[attribute] += (loss(attribute, other) - before) / draws as f64;
                }
            }
        }
        Importance { measured_on, rows: rows.len(), rises }
    }
}
