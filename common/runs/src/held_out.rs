//! Predictions for training rows, each by a model that did not learn from it. Blends and intervals are fitted to them.

use eciton_data::{Dataset, Schema};
use eciton_learn::{Batch, stop_if_cancelled};
use serde::{Deserialize, Serialize};

use crate::any_model::AnyModel;

/// Two fifths of the rows are kept, but about so many at the least and at the most. On large data each part of a blend
/// holds out only a few, and enough must be left that all have.
const ROWS: (usize, usize) = (20_000, 400_000);
/// The most outputs of all of them.
const OUTPUTS: usize = 4_000_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct HeldOut {
    /// Places among the training rows, in ascending order.
    pub rows: Vec<u32>,
    /// Those of each row, one after another.
    pub outputs: Vec<f64>,
}

impl HeldOut {
    /// Whether a place among so many training rows is one of those that are kept. All parts of a blend keep the same.
    pub fn keeps(rows: usize, outputs: usize) -> impl Fn(u32) -> bool {
        let most = (rows * 2 / 5).clamp(ROWS.0, ROWS.1).min(OUTPUTS / outputs).max(1) as u64;
        move |place| eciton_colony::mix(place.into()) % (rows as u64) < most
    }

    /// Of a model with this schema, which has just been trained on the rows `train`.
    pub fn of_model(model: &dyn AnyModel, schema: &Schema, dataset: &Dataset, train: &[u32]) -> Self {
        let (width, keeps) = (schema.outputs(), Self::keeps(train.len(), schema.outputs()));
        let places = Vec::from_iter((0..train.len() as u32).filter(|&place| keeps(place)));
        let (rows, mut places) = (Vec::from_iter(places.iter().map(|&place| train[place as usize])), &places[..]);
        let mut all = Self::default();
        dataset.each_stretch_for(&rows, schema, |cells| {
            stop_if_cancelled();
            let own = places.split_off(..cells.nrows()).expect("the stretches hold each row once");
            let (cells, mut outputs) =
                (cells.as_slice().expect("cells are stored row by row"), vec![0.0; own.len() * width]);
            let are_known = model.held_out(own, Batch::new(schema, cells, &mut outputs));
            for ((&place, outputs), _) in own.iter().zip(outputs.chunks(width)).zip(are_known).filter(|row| row.1) {
                all.rows.push(place);
                all.outputs.extend(outputs);
            }
        });
        all
    }
}
