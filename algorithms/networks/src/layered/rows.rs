//! The training rows as a network reads them: their inputs, and what each output is to learn from them.
//!
//! An output learns its class's share among the rows of one parent, and so only from those rows.

use std::cmp::Reverse;

use eciton_data::{Dataset, Labels, Schema, Size, folds};
use eciton_learn::description::{Link, Share};
use eciton_learn::{Invalid, SimdLevel, TrainingSet};

use super::matrix::Matrix;
use super::settings::LayeredSettings;
use crate::settings::Scaling;
use crate::{Encoding, Input};

/// A standardised number is held within so many standard deviations.
const BOUND: f64 = 5.0;

pub struct EncodedRows {
    pub level: SimdLevel,
    pub size: Size,
    pub learning: Vec<u32>,
    pub validation: Vec<u32>,
    pub schema: Schema,
    pub labels: Labels,
    pub encoding: Encoding,
    inputs: Vec<f32>,
    width: usize,
    pub links: Vec<Link>,
    /// Each output's share in all these rows.
    pub priors: Vec<f64>,
    /// The outputs of the top classes, and those that learn from each class's rows.
    tops: Vec<u32>,
    below: Vec<Vec<u32>>,
}

/// Each class follows its rarest parent. It gets an output if it has enough rows, and they are not all of that
/// parent's; the commonest classes first.
fn links(dataset: &Dataset, settings: &LayeredSettings) -> (Vec<Link>, Vec<f64>) {
    let counts = dataset.labels().counts(dataset.schema.class_names().len());
    let (mut links, mut learnt) = (Vec::new(), Vec::new());
    for (class, &rows) in counts.iter().enumerate() {
        let parent = dataset.schema.parents(class).iter().copied().min_by_key(|&parent| counts[parent as usize]);
        let among = parent.map_or(dataset.rows() as u32, |parent| counts[parent as usize]);
        let share = f64::from(rows) / f64::from(among.max(1));
        links.push(Link { parent, share: Share::Fixed(share) });
        learnt.extend((settings.min_rows..among).contains(&rows).then_some((class, share)));
    }
    learnt.sort_by_key(|&(class, _)| Reverse(counts[class]));
    learnt.truncate(settings.max_outputs as usize);
    (0..).zip(&learnt).for_each(|(output, &(class, _))| links[class].share = Share::Output(output));
    // A network has an output even if no class reads it.
    learnt.extend(learnt.is_empty().then_some((0, 0.5)));
    (links, learnt.into_iter().map(|(_, share)| share).collect())
}

impl EncodedRows {
    pub fn new(training: TrainingSet, settings: &LayeredSettings) -> Result<Self, Invalid> {
        let (seed, size, dataset) = (training.seed(), training.size(), training.into_dataset());
        let (learning, validation) = folds::validation(&dataset, settings.validation, seed);
        let mut encoding = Encoding::fit(&dataset, Scaling::Standard, 0);
        for input in &mut encoding.0 {
            if let Input::Number { ramps, .. } = input {
                ramps[0].bound = ramps[0].bound.min(BOUND);
            }
        }
        let mut inputs = Vec::with_capacity(dataset.rows() * encoding.inputs());
        (0..dataset.rows()).for_each(|row| encoding.encode(dataset.row(row), &mut inputs));
        let (links, priors) = links(&dataset, settings);
        let (mut tops, mut below) = (Vec::new(), vec![Vec::new(); links.len()]);
        for link in &links {
            if let Share::Output(output) = link.share {
                link.parent.map_or(&mut tops, |parent| &mut below[parent as usize]).push(output);
            }
        }
        let (level, width) = (SimdLevel::from_environment().map_err(Invalid)?, encoding.inputs());
        let (labels, schema) = (dataset.labels().clone(), dataset.schema);
        Ok(Self {
            level,
            size,
            learning,
            validation,
            schema,
            labels,
            encoding,
            inputs,
            width,
            links,
            priors,
            tops,
            below,
        })
    }

    pub fn inputs(&self, row: u32) -> &[f32] {
        &self.inputs[row as usize * self.width..][..self.width]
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
