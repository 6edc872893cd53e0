//! How each family of learners joins the list of algorithms.

use eciton_colony::{Invalid, Seed};
use eciton_data::{Dataset, Size};
use eciton_neural::{NeuralData, NeuralLearner, NeuralModel};
use eciton_rules::{CommitteeLearner, RuleData, RuleLearner, RuleModel, TreeData, TreeLearner};

use crate::Body;
use crate::engine::{Estimate, Method, Shards};

impl Method for NeuralLearner {
    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        self.check(size)?;
        // Each run of a batch holds its own encoded rows and its own networks.
        let room = 64_000_000 / (size.rows * size.inputs + self.weights_at_once(size)).max(1);
        Ok(Estimate { seconds: self.seconds(size), batch: room.clamp(1, 16) as u32 })
    }

    fn prepare(&self, training: Dataset, seed: Seed, _: Shards) -> Result<NeuralData, Invalid> {
        self.prepare(&training, seed)
    }

    fn body(model: NeuralModel) -> Body {
        Body::Networks(model)
    }
}

fn alone(seconds: f64) -> Estimate {
    Estimate { seconds, batch: 1 }
}

impl Method for RuleLearner {
    fn conflict(&self) -> Option<(&'static str, &'static str)> {
        self.conflict()
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        self.seconds(size).map(alone)
    }

    fn prepare(&self, training: Dataset, seed: Seed, host: Shards) -> Result<RuleData, Invalid> {
        Ok(self.prepare(training, seed, host))
    }

    fn body(model: RuleModel) -> Body {
        Body::Rules(model)
    }
}

impl Method for TreeLearner {
    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        Ok(alone(self.seconds(size)))
    }

    fn prepare(&self, training: Dataset, seed: Seed, _: Shards) -> Result<TreeData, Invalid> {
        Ok(self.prepare(training, seed))
    }

    fn body(model: RuleModel) -> Body {
        Body::Rules(model)
    }
}

impl Method for CommitteeLearner {
    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        self.seconds(size).map(alone)
    }

    fn prepare(&self, training: Dataset, _: Seed, _: Shards) -> Result<TreeData, Invalid> {
        Ok(self.prepare(training))
    }

    fn body(model: RuleModel) -> Body {
        Body::Rules(model)
    }
}
