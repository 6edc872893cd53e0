//! `neighbours`: the prior, revised by the votes of the training proteins among a row's hits.

use eciton_colony::Seed;
use eciton_data::{Dataset, Schema, Size};
use eciton_learn::{Batch, Description, Estimate, Fitted, Invalid, Learner, Model, Phase, TrainingSet, Voters};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::prior::Prior;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct NeighboursLearner {
    /// A hit with this bit score has one vote, and so counts as much as the prior, or in a blend as the other parts.
    #[schemars(range(min = 1, max = 100_000))]
    bits: f64,
    /// A hit's votes grow with this power of its bit score. At 0 all hits count the same.
    #[schemars(range(min = 0, max = 10))]
    power: f64,
}

impl Default for NeighboursLearner {
    fn default() -> Self {
        Self { bits: 50.0, power: 2.0 }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Neighbours {
    prior: Prior,
    voters: Voters,
}

impl Learner for NeighboursLearner {
    type Data = Neighbours;
    type State = ();
    type Answer = ();
    type Model = Neighbours;

    const TAKES_SPARSE: bool = true;

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        Ok(Estimate::new(1e-4 + 1e-8 * (size.rows * (size.attributes + size.classes)) as f64))
    }

    fn check_data(&self, dataset: &Dataset) -> Result<(), Invalid> {
        let useless = dataset.hits.as_ref().filter(|_| dataset.rows_with_hits() == [0, 0]);
        useless.map_or(Ok(()), |hits| Err(Invalid(hits.misfit(&dataset.names[0]))))
    }

    fn prepare(&self, training: TrainingSet) -> Result<Neighbours, Invalid> {
        let training = training.into_dataset();
        Ok(Neighbours { prior: Prior::new(&training), voters: Voters::new(&training, self.bits, self.power) })
    }

    fn start(&self, _: &Neighbours, _: Seed) {}

    fn phase(&self, (): &()) -> Option<Phase> {
        None
    }

    fn task(&self, _: &Neighbours, (): &(), _: u32) -> Result<(), Invalid> {
        Ok(())
    }

    fn merge(&self, (): &mut (), _: Vec<()>) -> Result<(), Invalid> {
        Ok(())
    }

    fn finish(&self, model: &Neighbours, (): ()) -> Result<Fitted<Neighbours>, Invalid> {
        Ok(Fitted::new(model.clone()))
    }
}

impl Model for Neighbours {
    const SIZES: &'static [&'static str] = &["voters"];

    fn sizes(&self) -> Vec<usize> {
        vec![self.voters.count()]
    }

    fn predict(&self, batch: Batch<'_>) {
        self.prior.predict(batch);
    }

    /// One row hardly moves the prior.
    fn held_out(&self, rows: &[u32], batch: Batch<'_>) -> Vec<bool> {
        self.predict(batch);
        vec![true; rows.len()]
    }

    fn voters(&self) -> Option<&Voters> {
        Some(&self.voters)
    }

    fn describe(&self, schema: &Schema) -> Description<'_> {
        self.prior.describe(schema)
    }

    fn fits(&self, schema: &Schema) -> bool {
        self.prior.fits(schema) && self.voters.fits(schema.outputs())
    }
}
