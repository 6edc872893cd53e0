//! The baseline that knows only how common each class is.

use eciton_colony::{Fitted, Invalid, Learner, Phase, Seed, Work};
use eciton_data::{Dataset, Size};

use crate::Body;
use crate::engine::{Estimate, Method, Shards};

pub(crate) struct Prior;

impl Learner for Prior {
    type Data = Vec<f64>;
    type State = ();
    type Answer = ();
    type Model = Vec<f64>;

    fn start(&self, _: &Vec<f64>, _: Seed) {}

    fn phase(&self, (): &()) -> Option<Phase> {
        None
    }

    fn execute(work: &[Work<'_, Self>]) -> Vec<Result<Vec<()>, Invalid>> {
        vec![Ok(Vec::new()); work.len()]
    }

    fn merge(&self, (): &mut (), _: Vec<()>) -> Result<(), Invalid> {
        Ok(())
    }

    fn finish(&self, shares: &Vec<f64>, (): ()) -> Result<Fitted<Vec<f64>>, Invalid> {
        Ok(Fitted::new(shares.clone(), Vec::new()))
    }
}

impl Method for Prior {
    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        Ok(Estimate { seconds: 1e-4 + 1e-8 * (size.rows * size.attributes + size.labels) as f64, batch: 1 })
    }

    fn prepare(&self, training: Dataset, _: Seed, _: Shards) -> Result<Vec<f64>, Invalid> {
        let counts = training.labels.counts(training.schema.classes.names.len());
        Ok(counts.into_iter().map(|count| f64::from(count) / training.rows() as f64).collect())
    }

    fn body(shares: Vec<f64>) -> Body {
        Body::Prior(shares)
    }
}
