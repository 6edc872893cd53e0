//! Permutation importance (Breiman, 2001): how much worse a model predicts once a column is shuffled.
//!
//! Unlike a sum of weights or of gains, it does not grow with the number of a column's values.

use eciton_colony::{Purpose, Seed};
use eciton_data::Dataset;
use eciton_rules::RuleModel;
use serde::{Deserialize, Serialize};

use crate::{Body, Model};

/// The usual range of the rows that are drawn. A small dataset's rows are drawn several times.
const DRAWS: (usize, usize) = (500, 4000);
/// Training spends on it at most an estimated second, or half its own time.
const ALWAYS_SECONDS: f64 = 1.0;
const STEP_SECONDS: f64 = 1e-9;

/// Fills in one row's probabilities, with the cell of one attribute changed.
type Variations<'a> = Box<dyn FnMut(usize, f64, &mut [f64]) + 'a>;

fn variations<'a>(model: &'a Model, row: &[f64]) -> Variations<'a> {
    match &model.model {
        Body::Networks(neural) => Box::new(neural.variations(row)),
        Body::Rules(RuleModel::Committee(committee)) => {
            let all = Vec::from_iter(0..committee.members.len() as u32);
            Box::new(committee.variations(&all, row, model.classes().len()))
        }
        Body::Prior(_) | Body::Rules(_) => {
            let mut row = row.to_vec();
            Box::new(move |attribute, cell, out| {
                let own = std::mem::replace(&mut row[attribute], cell);
                model.predict(&row, out);
                row[attribute] = own;
            })
        }
    }
}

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
    /// For each attribute, the rise in the Brier score.
    pub rises: Vec<f64>,
}

impl Importance {
    /// On a dataset that was read for the model.
    pub fn on_given_rows(model: &Model, dataset: &Dataset) -> Self {
        let rows = sample(model, dataset.rows(), DRAWS.1);
        measure(model, dataset, &rows, DRAWS.1, MeasuredOn::Given, |_, row| variations(model, row))
    }

    /// For a model that cannot be read, on the rows that it was trained on. `None` for any other, or if it would take
    /// too long beside the estimated `training_seconds`.
    pub(crate) fn on_training_rows(
        model: &Model,
        dataset: &Dataset,
        train: &[u32],
        training_seconds: f64,
    ) -> Option<Self> {
        let attributes = model.schema.attributes.len();
        let steps_of_one = match &model.model {
            Body::Networks(neural) => neural.steps_of_a_variation(),
            Body::Rules(RuleModel::Committee(committee)) => {
                2000 * committee.members.len() / attributes.max(1) + 3 * model.classes().len()
            }
            Body::Prior(_) | Body::Rules(_) => return None,
        };
        let seconds_of_draw = (attributes * steps_of_one) as f64 * STEP_SECONDS;
        let affordable = (ALWAYS_SECONDS.max(training_seconds / 2.0) / seconds_of_draw) as usize;
        // As many predictions as four passes over the rows, which is little beside the training.
        let draws = (4 * train.len() / attributes.max(1)).clamp(DRAWS.0, DRAWS.1).min(affordable);
        if draws < train.len().min(DRAWS.0) {
            return None;
        }
        let places = sample(model, train.len(), draws);
        let rows: Vec<u32> = places.iter().map(|&place| train[place as usize]).collect();
        if let Body::Rules(RuleModel::Committee(committee)) = &model.model {
            let judged = rows.iter().zip(committee.out_of_bag(&places)).filter(|(_, members)| !members.is_empty());
            let (rows, voters): (Vec<u32>, Vec<Vec<u32>>) = judged.unzip();
            if !rows.is_empty() {
                let vary = |place: usize, row: &[f64]| -> Variations<'_> {
                    Box::new(committee.variations(&voters[place], row, model.classes().len()))
                };
                return Some(measure(model, dataset, &rows, draws, MeasuredOn::OutOfBag, vary));
            }
        }
        Some(measure(model, dataset, &rows, draws, MeasuredOn::Training, |_, row| variations(model, row)))
    }
}

/// At most `most` of `0..rows`, in random order.
fn sample(model: &Model, rows: usize, most: usize) -> Vec<u32> {
    let mut all: Vec<u32> = (0..rows as u32).collect();
    Seed::new(model.seed).child(Purpose::Sample, 0).stream().shuffle(&mut all);
    all.truncate(most);
    all
}

/// Goes round `rows` until it has so many draws. `vary` is given a row's place among them, and its cells.
fn measure<'a>(
    model: &Model,
    dataset: &Dataset,
    rows: &[u32],
    draws: usize,
    measured_on: MeasuredOn,
    vary: impl Fn(usize, &[f64]) -> Variations<'a>,
) -> Importance {
    let places: Vec<usize> = (0..rows.len()).cycle().take(draws).collect();
    let cells = dataset.cells_for(&Vec::from_iter(places.iter().map(|&place| rows[place])), &model.schema);
    // One shuffle serves every column, so that chance favours none.
    let mut donors: Vec<usize> = (0..draws).collect();
    Seed::new(model.seed).child(Purpose::Sample, 1).stream().shuffle(&mut donors);

    let columns = model.columns_of(&dataset.schema.classes.names);
    let (mut rises, mut shares) = (vec![0.0; cells.ncols()], vec![0.0; model.classes().len()]);
    for ((own, &place), &donor) in cells.rows().into_iter().zip(&places).zip(&donors) {
        let own = own.to_slice().expect("cells are stored row by row");
        let mut predict = vary(place, own);
        let mut brier = |attribute: usize, cell: f64| {
            predict(attribute, cell, &mut shares);
            let truths = dataset.labels.of(rows[place] as usize).iter().filter_map(|&class| columns[class as usize]);
            truths.for_each(|class| shares[class] -= 1.0);
            shares.iter().map(|error| error * error).sum::<f64>()
        };
        let before = brier(0, own[0]);
        for (attribute, &other) in cells.row(donor).iter().enumerate() {
            if other.total_cmp(&own[attribute]).is_ne() {
                rises[attribute] += (brier(attribute, other) - before) / draws as f64;
            }
        }
    }
    Importance { measured_on, rows: rows.len(), rises }
}
