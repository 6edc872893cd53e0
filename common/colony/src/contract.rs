//! The one shape of every run: phases of pure tasks whose answers are merged in order.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Seed;

/// Why a run cannot go on: data that it cannot take, or a state or an answer that does not fit it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);

pub fn ensure(holds: bool, otherwise: &str) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid(otherwise.to_owned())) }
}

/// What a scheduler needs to know of a run's next step. Only `tasks` bears on the result; the rest are hints.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phase {
    /// How many independent tasks there are.
    pub tasks: u32,
    /// So many tasks take no longer than one, as they share a vector.
    pub lanes: u32,
    /// Rises as the run goes on. Only runs in one stage share vectors.
    pub stage: u8,
    /// Estimated seconds of one core for this phase.
    pub seconds: f64,
    /// Estimated seconds of one core to the end of the run.
    pub remaining: f64,
}

impl Phase {
    /// With estimates that are times, whatever a learner or a damaged state has said.
    #[must_use]
    pub fn bounded(self) -> Self {
        Self { seconds: bounded_seconds(self.seconds), remaining: bounded_seconds(self.remaining), ..self }
    }
}

/// An estimate held between 0 and thirty years. One that is no number is 0.
pub fn bounded_seconds(estimate: f64) -> f64 {
    if estimate > 0.0 { estimate.min(1e9) } else { 0.0 }
}

/// Some tasks of one run's current phase.
pub struct Work<'a, L: Learner> {
    pub learner: &'a L,
    pub data: &'a L::Data,
    pub state: &'a L::State,
    pub tasks: Range<u32>,
}

/// One iteration of a search.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TracePoint {
    /// The quality of the best-so-far.
    pub best: f32,
    /// The mean quality of the iteration's ants.
    pub mean: f32,
}

pub struct Fitted<M> {
    pub model: M,
    pub trace: Vec<TracePoint>,
    /// For a learner that searches several times, one search after another: the points of the first.
    pub first_search: Option<u32>,
}

impl<M> Fitted<M> {
    /// From one search, or with an empty trace from none.
    pub fn new(model: M, trace: Vec<TracePoint>) -> Self {
        Self { model, trace, first_search: None }
    }
}

/// An algorithm with checked settings.
///
/// A task's answer depends on the state, the data and the task's number, and on nothing else: not on which tasks
/// are computed beside it. That is why no way of cutting up a run changes its result.
pub trait Learner: Sized + Send + Sync + 'static {
    /// The training rows, in the form that the tasks read.
    type Data: Send + Sync;
    type State: Serialize + DeserializeOwned;
    type Answer: Serialize + DeserializeOwned;
    type Model;

    fn start(&self, data: &Self::Data, seed: Seed) -> Self::State;

    /// The next phase, or `None` when only [`Learner::finish`] is left.
    fn phase(&self, state: &Self::State) -> Option<Phase>;

    /// One answer for each task of each piece of work. The pieces may belong to different runs.
    fn execute(work: &[Work<'_, Self>]) -> Vec<Result<Vec<Self::Answer>, Invalid>>;

    /// Folds in the answers of all of a phase's tasks. It needs no data, so that a coordinator can do it.
    fn merge(&self, state: &mut Self::State, answers: Vec<Self::Answer>) -> Result<(), Invalid>;

    fn finish(&self, data: &Self::Data, state: Self::State) -> Result<Fitted<Self::Model>, Invalid>;
}

/// Takes a run from start to finish on the calling thread.
pub fn fit<L: Learner>(learner: &L, data: &L::Data, seed: Seed) -> Result<Fitted<L::Model>, Invalid> {
    let mut state = learner.start(data, seed);
    while let Some(phase) = learner.phase(&state) {
        let answers = L::execute(&[Work { learner, data, state: &state, tasks: 0..phase.tasks }]).remove(0)?;
        learner.merge(&mut state, answers)?;
    }
    learner.finish(data, state)
}

/// Refuses bytes that are no answer to a question.
pub type Check = Box<dyn Fn(&[u8]) -> Result<(), Invalid> + Send>;

/// Whoever holds a run's rows as shards, when they are too many for one worker.
pub trait ShardHost: Send + Sync {
    /// Hands over the shards, once, before any question.
    fn store(&self, shards: Vec<Vec<u8>>);

    /// Puts one question to every shard, and returns their answers in order. A shard whose answer fails the check is
    /// asked again.
    fn ask(&self, question: Vec<u8>, check: Check) -> Result<Vec<Vec<u8>>, Invalid>;
}

/// Runs `work`, and turns a panic into an error.
pub fn contain<T>(work: impl FnOnce() -> Result<T, Invalid>) -> Result<T, Invalid> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(Invalid(format!("the computation crashed: {}", message.unwrap_or("no message"))))
    })
}
