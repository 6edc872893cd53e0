//! The baseline that knows only how common each class is, or a number's mean.

use eciton_colony::Seed;
use eciton_data::{Dataset, Schema, Size};
use eciton_learn::description::{Coverage, Prediction, Rule};
use eciton_learn::{Batch, Description, Estimate, Fitted, Invalid, Learner, Model, Phase, TrainingSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PriorLearner {}

#[derive(Clone, Serialize, Deserialize)]
pub struct Prior {
    /// Each class's share of the training rows, or their mean.
    prior: Vec<f64>,
}

impl Prior {
    pub(crate) fn new(training: &Dataset) -> Self {
        let all = Vec::from_iter(0..training.rows() as u32);
        Self { prior: Coverage::of_rows(training, &all).all_shares(&training.schema) }
    }
}

impl Learner for PriorLearner {
    type Data = Prior;
    type State = ();
    type Answer = ();
    type Model = Prior;

    const TAKES_SPARSE: bool = true;

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        Ok(Estimate::new(1e-4 + 1e-8 * (size.rows * size.attributes + size.labels) as f64))
    }

    fn prepare(&self, training: TrainingSet) -> Result<Prior, Invalid> {
        Ok(Prior::new(&training.into_dataset()))
    }

    fn start(&self, _: &Prior, _: Seed) {}

    fn phase(&self, (): &()) -> Option<Phase> {
        None
    }

    fn task(&self, _: &Prior, (): &(), _: u32) -> Result<(), Invalid> {
        Ok(())
    }

    fn merge(&self, (): &mut (), _: Vec<()>) -> Result<(), Invalid> {
        Ok(())
    }

    fn finish(&self, prior: &Prior, (): ()) -> Result<Fitted<Prior>, Invalid> {
        Ok(Fitted::new(prior.clone()))
    }
}

impl Model for Prior {
    const SIZES: &'static [&'static str] = &[];

    fn sizes(&self) -> Vec<usize> {
        Vec::new()
    }

    fn predict(&self, batch: Batch<'_>) {
        batch.rows().for_each(|(_, out)| out.copy_from_slice(&self.prior));
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        Description::rules([Rule::new([], Prediction::new(self.prior.iter().copied(), 0))])
    }

    fn decider(&self, _: &[f64]) -> Option<usize> {
        Some(0)
    }

    fn fits(&self, schema: &Schema) -> bool {
        self.prior.len() == schema.outputs()
    }
}
