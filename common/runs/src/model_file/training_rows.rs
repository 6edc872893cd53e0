//! Records how a model's training rows, and its predictions for them, were spread.

use eciton_data::Dataset;
use eciton_learn::Batch;

use super::distributions::{Distribution, Distributions, number};
use super::file::ModelFile;
use crate::samples::{columns_for, most_even, scattered};

/// The most rows whose cells are counted, and of those the most cells. Fewer are predicted.
const ROWS: usize = 10_000;
const CELLS: usize = 40_000_000;
const PREDICTED_ROWS: usize = 2000;
const PREDICTED_OUTPUTS: usize = 1_000_000;
/// A model that reads more attributes keeps only the distributions of its outputs, and of those at most so many.
const ATTRIBUTES: usize = 1000;
const OUTPUTS: usize = 12;
/// Held-out predictions serve if at least one of so many rows has one.
const HELD_OUT: usize = 10;

impl ModelFile {
    /// It has just been trained on the rows `train`, and has kept what it needs.
    pub(crate) fn find_distributions(&self, dataset: &Dataset, train: &[u32]) -> Distributions {
        let (schema, width) = (&self.schema, self.schema.attributes.len());
        let rows = |places: &[u32]| Vec::from_iter(places.iter().map(|&place| train[place as usize]));
        let read =
            Vec::from_iter(self.reads.iter().map(|own| own.attribute).filter(|_| self.reads.len() <= ATTRIBUTES));
        let counted = rows(&scattered(train.len(), ROWS.min(CELLS / width)));
        let (columns, weights) = (columns_for(dataset, &counted, schema, &read), dataset.weights.select(&counted));
        let of_attribute =
            |(&own, cells): (&usize, &Vec<f64>)| Distribution::new(own, &schema.attributes[own], cells, &weights);
        let attributes = read.iter().zip(&columns).map(of_attribute).collect();

        // A model that fits its training rows closely is surer of those than of later ones, so it holds them out if it can.
        let places =
            scattered(train.len(), PREDICTED_ROWS.min(PREDICTED_OUTPUTS / schema.outputs().max(width / 4)).max(1));
        let (cells, mut outputs) =
            (dataset.cells_for(&rows(&places), schema), vec![0.0; places.len() * schema.outputs()]);
        let cells = cells.as_slice().expect("cells are stored row by row");
        let mut are_kept = self.model.held_out(&places, Batch::new(schema, cells, &mut outputs));
        if are_kept.iter().filter(|&&is_kept| is_kept).count() * HELD_OUT < places.len() {
            (outputs, are_kept) = (self.predict(cells), vec![true; places.len()]);
        }
        let hits = dataset.held_out_hits();
        for (row, own) in rows(&places).into_iter().zip(outputs.chunks_exact_mut(schema.outputs())) {
            self.vote(hits(row as usize), own);
        }
        let kept = Vec::from_iter((0..places.len()).filter(|&at| are_kept[at]));
        let weights = dataset.weights.select(&rows(&Vec::from_iter(kept.iter().map(|&at| places[at]))));
        let of_output = |output: usize| {
            let cells = Vec::from_iter(kept.iter().map(|&at| outputs[at * schema.outputs() + output]));
            cells.iter().all(|cell| cell.is_finite()).then(|| Distribution::new(output, &number(), &cells, &weights))
        };
        let (names, all) = (dataset.schema.class_names(), self.classes());
        let even =
            most_even(dataset, train).into_iter().filter_map(|class| all.iter().position(|own| *own == names[class]));
        let mut wanted = Vec::from_iter(even.take(OUTPUTS).chain(schema.positive_class()));
        wanted.sort_unstable();
        wanted.dedup();
        Distributions { attributes, outputs: wanted.into_iter().filter_map(of_output).collect() }
    }
}
