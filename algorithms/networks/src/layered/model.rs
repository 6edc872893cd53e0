//! A trained `hm-network`.

use eciton_data::Schema;
use eciton_learn::description::{Activation, Link, Network, Neuron};
use eciton_learn::{Batch, Description, Model, Variations, Vary};
use serde::{Deserialize, Serialize};

use super::layers::Layers;
use super::matrix::Matrix;
use super::settings::Recipe;
use crate::encoding::Encoding;
use crate::simd;

#[derive(Serialize, Deserialize)]
pub struct LayeredModel {
    pub encoding: Encoding,
    /// How it was trained.
    pub recipe: Recipe,
    pub epochs: u32,
    pub layers: Layers,
    pub classes: Vec<Link>,
}

impl LayeredModel {
    /// Fills in the probabilities of each row.
    fn predict_rows<'a>(&self, schema: &Schema, rows: impl Iterator<Item = (&'a [f64], &'a mut [f64])>) {
        let (rows, mut outs): (Vec<_>, Vec<_>) = rows.unzip();
        let inputs = self.encoding.encode(rows.into_iter());
        self.layers.outputs(simd::level(), inputs.view(), |row, output| {
            Link::follow(&self.classes, schema, output, outs[row])
        });
    }
}

impl Model for LayeredModel {
    const SIZES: &'static [&'static str] = &["connections", "layers", "epochs"];

    fn sizes(&self) -> Vec<usize> {
        vec![self.layers.connections(), self.layers.0.len() - 1, self.epochs as usize]
    }

    fn predict(&self, batch: Batch<'_>) {
        self.predict_rows(batch.schema(), batch.rows());
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        let (inputs, mut hidden, mut outputs, mut first) = (self.encoding.describe(), Vec::new(), Vec::new(), 0);
        for layer in &self.layers.0 {
            let sources = layer.columns() - 1;
            let neuron = |row: &[f32]| Neuron::new(row[sources], (first..).zip(row[..sources].iter().copied()));
            hidden
                .extend(std::mem::replace(&mut outputs, (0..layer.rows()).map(|own| neuron(layer.row(own))).collect()));
            first += sources;
        }
        let mut network = Network::new(inputs, hidden, Activation::Relu, outputs, Activation::Logistic);
        let (Recipe { dropout, input_dropout, .. }, epochs) = (self.recipe, self.epochs);
        network.links.clone_from(&self.classes);
        network.training = Some(format!("epochs = {epochs}, dropout = {dropout} and input_dropout = {input_dropout}"));
        Description::network(network)
    }

    fn fits(&self, schema: &Schema) -> bool {
        let fitting = |sources: usize, layer: &Matrix| (layer.columns() == sources + 1).then_some(layer.rows());
        let outputs = self.layers.0.iter().try_fold(self.encoding.inputs(), fitting);
        self.encoding.fits(schema)
            && !self.layers.0.is_empty()
            && self.layers.is_finite()
            && outputs.is_some_and(|outputs| Link::fit(&self.classes, schema, outputs))
    }

    fn variations(&self) -> Option<&dyn Variations> {
        Some(self)
    }
}

impl Variations for LayeredModel {
    fn steps(&self, schema: &Schema) -> usize {
        self.layers.connections() / 2 + 10 * schema.class_names().len()
    }

    fn of_row<'a>(&'a self, row: &[f64], schema: &'a Schema, _: Option<&[u32]>) -> Vary<'a> {
        let mut row = row.to_vec();
        Box::new(move |attribute, cell, out| {
            let own = std::mem::replace(&mut row[attribute], cell);
            self.predict_rows(schema, [(&row[..], out)].into_iter());
            row[attribute] = own;
        })
    }
}
