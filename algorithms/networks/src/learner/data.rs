//! What a run prepares from its training rows.

use eciton_colony::{Purpose, Seed};
use eciton_data::{Dataset, Weights, folds};
use eciton_learn::description::Restoring;

use crate::encoding::Encoding;
use crate::examples::Examples;
use crate::network::{Neurons, Output, Shape};
use crate::settings::NeuralSettings;

/// The training rows of one member: those that it learns from, and those that it is judged on.
pub struct Holdout {
    pub learn: Vec<u32>,
    pub check: Vec<u32>,
    pub check_weights: Weights,
    /// Each class's share of the learning rows.
    pub priors: Vec<f64>,
}

pub struct NeuralData {
    pub encoding: Encoding,
    pub examples: Examples,
    pub shape: Shape,
    pub neurons: Neurons,
    pub number: Option<Restoring>,
    /// With many inputs, a step at a higher rate would carry a linear output past its target.
    pub most_rate: f64,
    pub all: Vec<u32>,
    /// One for each member.
    pub holdouts: Vec<Holdout>,
}

impl NeuralData {
    pub fn new(settings: &NeuralSettings, dataset: &Dataset, seed: Seed) -> Self {
        let encoding = Encoding::fit(dataset, settings.scaling, settings.ramps);
        let shape = Shape { inputs: encoding.inputs(), ..settings.shape(&dataset.size()) };
        let (examples, all) = (Examples::encode(dataset, &encoding), Vec::from_iter(0..dataset.rows() as u32));
        let number = Restoring::of(dataset.numbers(), &dataset.weights);
        let holdout = |member| {
            let seed = seed.child(Purpose::Member, member).child(Purpose::Validation, 0);
            let (mut learn, mut check) = folds::hold_out(dataset, settings.validation, seed);
            if learn.is_empty() || check.is_empty() {
                (learn, check) = (all.clone(), all.clone());
            }
            let priors = if number.is_some() { Vec::new() } else { priors(dataset, &learn) };
            Holdout { priors, check_weights: dataset.weights.select(&check), learn, check }
        };
        let holdouts = (0..settings.members).map(holdout).collect();
        let (output, most_rate) = match number {
            Some(_) => (Output::Linear, 1.0 / examples.mean_square_length()),
            None => (settings.output, f64::INFINITY),
        };
        let neurons = Neurons { activation: settings.activation, output };
        Self { encoding, examples, shape, neurons, number, most_rate, all, holdouts }
    }
}

fn priors(dataset: &Dataset, rows: &[u32]) -> Vec<f64> {
    let counts = dataset.labels().select(rows).weighted_counts(dataset.schema.outputs(), &dataset.weights.select(rows));
    counts.iter().map(|count| count / rows.len() as f64).collect()
}
