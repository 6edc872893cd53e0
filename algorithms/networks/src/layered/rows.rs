//! The training rows as a network reads them: their inputs, and what each output is to learn from them.
//!
//! With several classes a row, an output learns its class's share among the rows of one parent, and so only from those
//! rows.

use eciton_colony::{Purpose, Seed};
use eciton_data::{Dataset, Labels, Schema, Weights, folds};
use eciton_learn::TrainingSet;
use eciton_learn::description::{Link, Restoring, Share};

use super::matrix::Matrix;
use super::outputs::Outputs;
use super::plan::Plan;
use super::rare::RareInputs;
use super::reader::{Encoded, Reader};
use super::settings::LayeredSettings;

use crate::encoding::BOUND;

/// A prior is kept this far from 0 and 1, where its log-odds would be infinite.
const MARGIN: f64 = 1e-12;

pub struct EncodedRows {
    pub plan: Plan,
    pub rows: usize,
    /// Whether the rows have times, so that only the latest can judge a network.
    pub is_in_time: bool,
    /// None has an empty side, so tiny data may have none.
    splits: Vec<Split>,
    pub schema: Schema,
    pub labels: Labels,
    pub numbers: Vec<f64>,
    pub weights: Weights,
    /// Neither of these two has the rare inputs.
    pub reader: Reader,
    pub encoded: Encoded,
    pub rare: RareInputs,
    /// For each row of a table of embeddings, the share of these rows that read it.
    pub shares: Vec<f32>,
    pub outputs: Outputs,
    /// Those with which each output gives its mean over all these rows.
    pub biases: Vec<f64>,
    /// The outputs of the top classes, and those that learn from each class's rows.
    tops: Vec<u32>,
    below: Vec<Vec<u32>>,
}

/// The rows that a network learns from, and those that judge it.
pub struct Split {
    pub learning: Vec<u32>,
    pub validation: Vec<u32>,
}

/// Each member is judged on a fold of its own. In time all take the last, as an earlier one would cost them the rows
/// after it.
fn splits(dataset: &Dataset, plan: &Plan, seed: Seed) -> Vec<Split> {
    let sides = match plan.members {
        Some(members) if dataset.partition.times.is_none() => {
            let count = ((1.0 / plan.validation).round() as u32).max(2);
            let tested_in = folds::tested_in(dataset, count, seed.child(Purpose::Validation, 0));
            (0..count.min(members)).map(|fold| folds::rows_of(dataset, &tested_in, fold)).collect()
        }
        _ => vec![folds::validation(dataset, plan.validation, seed)],
    };
    let sides = sides.into_iter().filter(|(learning, validation)| !learning.is_empty() && !validation.is_empty());
    sides.map(|(learning, validation)| Split { learning, validation }).collect()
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

/// The outputs, and their first biases.
fn outputs(dataset: &Dataset, settings: &LayeredSettings) -> (Outputs, Vec<f64>) {
    if let Some(restoring) = Restoring::of(dataset.numbers(), &dataset.weights) {
        return (Outputs::Number(restoring), vec![0.0]);
    }
    if dataset.schema.target().has_one_class() {
        let counts = dataset.labels().weighted_counts(dataset.schema.outputs(), &dataset.weights);
        let total = dataset.weights.total(dataset.rows());
        return (Outputs::Softmax, counts.into_iter().map(|count| libm::log((count / total).max(MARGIN))).collect());
    }
    let (links, priors) = links(dataset, settings);
    (Outputs::Shares(links), priors.into_iter().map(|prior| libm::log(prior / (1.0 - prior))).collect())
}

impl EncodedRows {
    pub fn new(training: TrainingSet, settings: &LayeredSettings) -> Self {
        let (seed, mut size, dataset) = (training.seed(), training.size(), training.into_dataset());
        let rare = RareInputs::find(&dataset);
        // Rare inputs take next to no time.
        size.inputs -= rare.attributes.len();
        let plan = Plan::new(settings, &size);
        let (rows, splits) = (dataset.rows(), splits(&dataset, &plan, seed));
        let reader = Reader::fit(&dataset, &plan, &rare.attributes);
        let (encoded, is_in_time) = (Encoded::new(&reader, &dataset.cells), dataset.partition.times.is_some());
        let (shares, (outputs, biases)) = (encoded.shares(&reader, rows), outputs(&dataset, settings));
        let (mut tops, mut below) = (Vec::new(), vec![Vec::new(); dataset.schema.outputs()]);
        for link in if let Outputs::Shares(links) = &outputs { &links[..] } else { &[] } {
            if let Share::Output(output) = link.share {
                link.parent.map_or(&mut tops, |parent| &mut below[parent as usize]).push(output);
            }
        }
        let (labels, numbers, Dataset { schema, weights, .. }) =
            (dataset.labels().clone(), dataset.numbers().to_vec(), dataset);
        Self {
            plan,
            rows,
            is_in_time,
            splits,
            schema,
            labels,
            numbers,
            weights,
            reader,
            encoded,
            rare,
            shares,
            outputs,
            biases,
            tops,
            below,
        }
    }

    /// `None` if the rows are too few. With more members than folds, some share one.
    pub fn split(&self, member: u32) -> Option<&Split> {
        self.splits.get((member as usize).checked_rem(self.splits.len())?)
    }

    /// The slope of the loss at each output's sum, for each row of a batch. The loss is the cross-entropy, or for a
    /// number half the squared error.
    pub fn set_errors(&self, batch: &[u32], outputs: &Matrix, errors: &mut Matrix) {
        errors.padded_mut(outputs.rows()).fill(0.0);
        for (example, row) in batch.iter().map(|&row| row as usize).enumerate() {
            let mut set = |output: u32, truth: f32| {
                errors.row_mut(output as usize)[example] = outputs.row(output as usize)[example] - truth;
            };
            match &self.outputs {
                Outputs::Number(own) => set(0, own.scale.standard(self.numbers[row]).clamp(-BOUND, BOUND) as f32),
                Outputs::Softmax => {
                    (0..outputs.rows() as u32).for_each(|class| set(class, f32::from(self.labels.of(row) == [class])));
                }
                Outputs::Shares(links) => {
                    let labels = self.labels.of(row);
                    labels
                        .iter()
                        .flat_map(|&class| &self.below[class as usize])
                        .chain(&self.tops)
                        .for_each(|&output| set(output, 0.0));
                    for &class in labels {
                        if let Share::Output(output) = links[class as usize].share {
                            set(output, 1.0);
                        }
                    }
                }
            }
        }
    }

    /// The sum of the squared errors of one row's prediction, which it overwrites. A number's is in deviations.
    pub fn squared_error(&self, row: usize, prediction: &mut [f64]) -> f64 {
        match &self.outputs {
            Outputs::Number(own) => prediction[0] = (prediction[0] - self.numbers[row]) / own.scale.unit(),
            _ => self.labels.of(row).iter().for_each(|&class| prediction[class as usize] -= 1.0),
        }
        prediction.iter().map(|error| error * error).sum()
    }
}
