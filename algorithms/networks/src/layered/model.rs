//! A trained `hm-network`.

use std::sync::OnceLock;

use eciton_data::Schema;
use eciton_learn::{Batch, Description, Model, SimdLevel, Variations};
use serde::{Deserialize, Serialize};

use super::layers::Network;
use super::matrix::Matrix;
use super::outputs::Outputs;
use super::reader::Reader;
use super::settings::Recipe;
use crate::simd;

#[derive(Serialize, Deserialize)]
pub struct LayeredModel {
    pub reader: Reader,
    /// How it was trained. The epochs are the mean of the members'.
    pub recipe: Recipe,
    pub epochs: u32,
    /// Their predictions are averaged.
    pub members: Vec<Network>,
    pub outputs: Outputs,
    #[serde(skip)]
    pub unseen: Unseen,
    /// Each member's layers with a row for each source, once they are needed.
    #[serde(skip)]
    pub transposed: OnceLock<Vec<Vec<Matrix>>>,
}

/// The training rows that each network was judged on, in ascending order. No file has them.
#[derive(Default)]
pub struct Unseen {
    pub rows: Vec<Vec<u32>>,
    /// The best trial's network stands in for a member that has learnt from all rows.
    pub trial: Option<Network>,
}

impl LayeredModel {
    /// Shows `each` one network's prediction for each row.
    pub(super) fn predict_by(
        &self,
        level: SimdLevel,
        network: &Network,
        schema: &Schema,
        rows: &[&[f64]],
        mut each: impl FnMut(usize, &[f64]),
    ) {
        let mut own = vec![0.0; schema.outputs()];
        let write = |row: usize, batch: &mut Vec<f32>| self.reader.encode(rows[row], batch);
        network.outputs(
            level,
            (&self.reader, &self.outputs),
            rows.len(),
            write,
            |_, _| {},
            |row, value| {
                self.outputs.predict(schema, value, &mut own);
                each(row, &own);
            },
        );
    }
}

/// Makes `mean` that of one more prediction. The mean of equal numbers is exactly that number.
pub fn average_in(mean: &mut [f64], earlier: usize, own: &[f64]) {
    mean.iter_mut().zip(own).for_each(|(mean, own)| *mean += (own - *mean) / (earlier + 1) as f64);
}

impl Model for LayeredModel {
    const SIZES: &'static [&'static str] = &["connections", "layers", "epochs"];

    fn sizes(&self) -> Vec<usize> {
        let connections = self.members.iter().map(Network::connections).sum();
        vec![connections, self.members[0].layers.len() - 1, self.epochs as usize]
    }

    fn predict(&self, batch: Batch<'_>) {
        let (schema, (rows, mut means)): (_, (Vec<_>, Vec<_>)) = (batch.schema(), batch.rows().unzip());
        for (earlier, member) in self.members.iter().enumerate() {
            self.predict_by(simd::level(), member, schema, &rows, |row, own| average_in(means[row], earlier, own));
        }
    }

    fn held_out(&self, training: &[u32], batch: Batch<'_>) -> Vec<bool> {
        let (schema, (rows, mut means)): (_, (Vec<_>, Vec<_>)) = (batch.schema(), batch.rows().unzip());
        let mut counts = vec![0; rows.len()];
        for (network, unseen) in self.unseen.trial.iter().chain(&self.members).zip(&self.unseen.rows) {
            let places = Vec::from_iter((0..rows.len()).filter(|&at| unseen.binary_search(&training[at]).is_ok()));
            let rows = Vec::from_iter(places.iter().map(|&at| rows[at]));
            self.predict_by(simd::level(), network, schema, &rows, |row, own| {
                average_in(means[places[row]], counts[places[row]], own);
                counts[places[row]] += 1;
            });
        }
        counts.into_iter().map(|count| count > 0).collect()
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        match &self.members[..] {
            [only] => self.describe_one(only),
            members => Description::mean(members.len(), |member| self.describe_one(&members[member])),
        }
    }

    fn fits(&self, schema: &Schema) -> bool {
        let Self { reader, members, .. } = self;
        let fits = |member: &Network| {
            let fitting = |sources: usize, layer: &Matrix| (layer.columns() == sources + 1).then_some(layer.rows());
            let outputs = member.layers.iter().try_fold(reader.inputs(), fitting);
            let shape = (!reader.embeddings.is_empty()).then(|| (reader.table_rows(), super::embedding::WIDTH));
            member.table.as_ref().map(|table| (table.rows(), table.columns())) == shape
                && member.layers.len() > 1
                && member.is_finite()
                && outputs.is_some_and(|outputs| self.outputs.fit(schema, outputs))
        };
        reader.fits(schema) && !members.is_empty() && members.iter().all(fits)
    }

    fn variations(&self) -> Option<&dyn Variations> {
        Some(self)
    }
}
