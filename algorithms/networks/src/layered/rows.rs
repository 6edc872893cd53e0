//! The training rows as a network reads them: their inputs, and what each output is to learn from them.
//!
//! An output learns its class's share among the rows of one parent, and so only from those rows.

use eciton_data::{Dataset, Labels, Schema, Size, Weights, folds};
use eciton_learn::TrainingSet;
use eciton_learn::description::{Link, Share};
use ndarray::Array2;

use super::matrix::Matrix;
use super::settings::LayeredSettings;
use crate::encoding::{Encoding, Input, Scaling};

/// The most standard deviations that an input lies from its mean.
const BOUND: f64 = 5.0;
/// A prior is kept this far from 0 and 1, where its log-odds would be infinite.
const MARGIN: f64 = 1e-12;

pub struct EncodedRows {
    pub size: Size,
    pub learning: Vec<u32>,
    pub validation: Vec<u32>,
    pub schema: Schema,
    pub labels: Labels,
    pub weights: Weights,
    pub encoding: Encoding,
    pub inputs: Array2<f32>,
    pub links: Vec<Link>,
    /// Each output's share in all these rows.
    pub priors: Vec<f64>,
    /// The outputs of the top classes, and those that learn from each class's rows.
    tops: Vec<u32>,
    below: Vec<Vec<u32>>,
}

/// Links each class to its rarest parent, and returns the outputs' priors too. A class gets an output if it has enough
/// rows, but not all of that parent's. The commonest classes get theirs first.
fn links(dataset: &Dataset, settings: &LayeredSettings) -> (Vec<Link>, Vec<f64>) {
    let counts = dataset.labels().counts(dataset.schema.outputs());
    let (weights, total) =
        (dataset.labels().weighted_counts(counts.len(), &dataset.weights), dataset.weights.total(dataset.rows()));
    let (mut links, mut learnt) = (Vec::new(), Vec::new());
    for (class, &rows) in counts.iter().enumerate() {
        let parent = dataset.schema.parents(class).iter().copied().min_by_key(|&parent| counts[parent as usize]);
        let among = parent.map_or(dataset.rows() as u32, |parent| counts[parent as usize]);
        let share = weights[class] / parent.map_or(total, |parent| weights[parent as usize]).max(f64::MIN_POSITIVE);
        links.push(Link { parent, share: Share::Fixed(share) });
        learnt.extend((settings.min_rows..among).contains(&rows).then_some((class, share)));
    }
    learnt.sort_by(|one, other| weights[other.0].total_cmp(&weights[one.0]));
    learnt.truncate(settings.max_outputs as usize);
    (0..).zip(&learnt).for_each(|(output, &(class, _))| links[class].share = Share::Output(output));
    // A network has an output even if no class reads it.
    learnt.extend(learnt.is_empty().then_some((0, 0.5)));
    (links, learnt.into_iter().map(|(_, share)| share.clamp(MARGIN, 1.0 - MARGIN)).collect())
}

impl EncodedRows {
    pub fn new(training: TrainingSet, settings: &LayeredSettings) -> Self {
        let (seed, size, dataset) = (training.seed(), training.size(), training.into_dataset());
        let (learning, validation) = folds::validation(&dataset, settings.validation, seed);
        let mut encoding = Encoding::fit(&dataset, Scaling::Standard, 0);
        for input in &mut encoding.0 {
            if let Input::Number { ramps, .. } = input {
                ramps[0].bound = ramps[0].bound.min(BOUND);
            }
        }
        let inputs = encoding.encode((0..dataset.rows()).map(|row| dataset.row(row)));
        let (links, priors) = links(&dataset, settings);
        let (mut tops, mut below) = (Vec::new(), vec![Vec::new(); links.len()]);
        for link in &links {
            if let Share::Output(output) = link.share {
                link.parent.map_or(&mut tops, |parent| &mut below[parent as usize]).push(output);
            }
        }
        let (labels, Dataset { schema, weights, .. }) = (dataset.labels().clone(), dataset);
        Self { size, learning, validation, schema, labels, weights, encoding, inputs, links, priors, tops, below }
    }

    /// The slope of the cross-entropy at each output's sum, for each row of a batch.
    pub fn set_errors(&self, batch: &[u32], outputs: &Matrix, errors: &mut Matrix) {
        errors.padded_mut(outputs.rows()).fill(0.0);
        for (example, &row) in batch.iter().enumerate() {
            let labels = self.labels.of(row as usize);
            for &output in labels.iter().flat_map(|&class| &self.below[class as usize]).chain(&self.tops) {
                errors.row_mut(output as usize)[example] = outputs.row(output as usize)[example];
            }
            for &class in labels {
                if let Share::Output(output) = self.links[class as usize].share {
                    errors.row_mut(output as usize)[example] -= 1.0;
                }
            }
        }
    }
}
