//! Training rows that are spread over workers, because they are too many for one.

use std::sync::Arc;

use crate::invalid::Invalid;

/// Some of a run's rows, on a worker.
pub trait Shard: Send + Sync {
    /// The answer must depend on the shard and the question alone.
    fn answer(&self, question: &[u8]) -> Result<Vec<u8>, Invalid>;
}

/// Refuses bytes that are no answer to a question.
pub type Check = Box<dyn Fn(&[u8]) -> Result<(), Invalid> + Send>;

/// Whoever gets shards to workers, and questions to shards.
pub trait ShardHost: Send + Sync {
    /// Takes the next shard.
    fn add(&self, shard: Vec<u8>);
    fn ask(&self, question: Vec<u8>, check: Check) -> Result<Vec<Vec<u8>>, Invalid>;
}

/// A learner's way to the workers that hold its shards.
#[derive(Clone)]
pub struct Shards(pub(crate) Arc<dyn ShardHost>);

impl Shards {
    /// Hands over the bytes of every shard. Call it once, before any question.
    pub fn store(&self, shards: Vec<Vec<u8>>) {
        shards.into_iter().for_each(|shard| self.add(shard));
    }

    /// Hands over one more shard, so that not all need be in memory at once.
    pub fn add(&self, shard: Vec<u8>) {
        self.0.add(shard);
    }

    /// Puts one question to every shard, and returns their answers in order. A shard whose answer fails `check` is
    /// asked again. It fails once the run has been stopped.
    pub fn ask(
        &self,
        question: Vec<u8>,
        check: impl Fn(&[u8]) -> Result<(), Invalid> + Send + 'static,
    ) -> Result<Vec<Vec<u8>>, Invalid> {
        self.0.ask(question, Box::new(check))
    }
}
