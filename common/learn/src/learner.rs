//! The trait that an algorithm implements.

use std::ops::Range;
use std::sync::Arc;

use eciton_colony::{Seed, TracePoint};
use eciton_data::columns::Columns;
use eciton_data::{Dataset, Size};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cancel::stop_if_cancelled;
use crate::invalid::Invalid;
use crate::model::Model;
use crate::phase::{Estimate, Phase};
use crate::settings::SettingError;
use crate::shards::{Shard, ShardHost};
use crate::training_set::TrainingSet;

/// A way to train a model. The type that implements it is the struct of its settings.
///
/// A run is a series of phases. Each phase has independent tasks, such as the ants of one iteration, whose answers are
/// then merged into the run's state:
///
/// ```text
/// data = prepare(training rows)
/// state = start(data, seed)
/// while let Some(phase) = phase(state):
///     answers = [task(data, state, 0), task(data, state, 1), ...]     anywhere, in any order
///     merge(state, answers)
/// model = finish(data, state)
/// ```
///
/// Any step may run in another process than the one before, or run twice. So every method must depend on its arguments
/// alone: draw random numbers from the [`Seed`], and never read a clock or the order of a `HashMap`. In return, no
/// number of threads or workers, and no crash, changes a result.
pub trait Learner: Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// The training rows in the form that the tasks read. Each worker prepares its own.
    type Data: Send + Sync + 'static;
    /// All that changes in a run, such as the pheromone and the best-so-far. It travels with each lease and is saved in
    /// checkpoints, in a format with no field names: serde's `flatten`, `untagged` and `skip_serializing_if` do not
    /// work.
    type State: Serialize + DeserializeOwned + Send + Sync;
    /// What one task returns. It travels as the state does.
    type Answer: Serialize + DeserializeOwned + Send;
    type Model: Model;

    /// Whether, given shards, it takes a dataset whose cells are spilled.
    #[doc(hidden)]
    const STREAMS_ROWS: bool = false;
    /// Whether it takes a dataset whose cells are sparse. Any other gets them dense.
    #[doc(hidden)]
    const TAKES_SPARSE: bool = false;

    fn prepare(&self, training: TrainingSet) -> Result<Self::Data, Invalid>;

    /// The first state. The seed differs by repeat and fold, and is the same for every algorithm of a study.
    fn start(&self, data: &Self::Data, seed: Seed) -> Self::State;

    /// The next phase, or `None` when only [`Self::finish`] is left.
    fn phase(&self, state: &Self::State) -> Option<Phase>;

    /// Computes one task of the state's phase. They are numbered from 0.
    fn task(&self, data: &Self::Data, state: &Self::State, task: u32) -> Result<Self::Answer, Invalid>;

    /// Takes in the answers of all of a phase's tasks, in their order. A coordinator does this, and has no data.
    fn merge(&self, state: &mut Self::State, answers: Vec<Self::Answer>) -> Result<(), Invalid>;

    fn finish(&self, data: &Self::Data, state: Self::State) -> Result<Fitted<Self::Model>, Invalid>;

    /// Refuses settings that are each valid, but cannot go together.
    fn check(&self) -> Result<(), SettingError> {
        Ok(())
    }

    /// If a setting has no effect, what it would need to have one. A user who changes it then gets a notice.
    fn needs(&self, _setting: &str, _size: &Size) -> Option<&'static str> {
        None
    }

    /// Guesses the cost of a run. An error refuses the data, before any work starts.
    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        Ok(Estimate::new(0.01 + 1e-6 * size.rows as f64 * size.attributes as f64))
    }

    /// Refuses a dataset whose columns or target do not suit the settings, before any work starts. [`Self::prepare`] must
    /// refuse it too.
    #[doc(hidden)]
    fn check_data(&self, _dataset: &Dataset) -> Result<(), Invalid> {
        Ok(())
    }

    /// For a kind that [holds rows out](crate::Kind::holds_out): whether it does so with these settings.
    #[doc(hidden)]
    fn holds_out(&self) -> bool {
        true
    }

    /// Whether it aims at a number's mean, as the usual score assumes.
    #[doc(hidden)]
    fn predicts_mean(&self) -> bool {
        true
    }

    /// Computes many tasks at once, for a learner that gains by it, as in the [lanes](Phase::with_lanes) of a vector.
    /// It returns each piece of work's answers. Merging them must give the state that those of [`Self::task`] give.
    fn tasks(work: &[Work<'_, Self>]) -> Vec<Result<Vec<Self::Answer>, Invalid>> {
        let answers = |Work { learner, data, state, tasks }: &Work<'_, Self>| {
            tasks.clone().inspect(|_| stop_if_cancelled()).map(|task| learner.task(data, state, task)).collect()
        };
        work.iter().map(answers).collect()
    }

    /// The number of shards to spread the rows over; 0 for none. A sharded run is computed in the coordinator, and
    /// asks the workers about its rows through [`TrainingSet::shards`].
    ///
    /// It must be the value of a setting named `shards`, and must never change a result.
    fn shards(&self) -> u32 {
        0
    }

    /// On a worker, reads the bytes of one shard.
    fn open_shard(_bytes: &[u8]) -> Result<Box<dyn Shard>, Invalid> {
        Err(Invalid("this kind has no shards".into()))
    }
}

/// Some tasks of one run's current phase.
#[non_exhaustive]
pub struct Work<'a, L: Learner> {
    pub learner: &'a L,
    pub data: &'a L::Data,
    pub state: &'a L::State,
    pub tasks: Range<u32>,
}

impl<'a, L: Learner> Work<'a, L> {
    /// Computes one task by [`Learner::tasks`]. A learner that has its own `tasks` can write `task` as this.
    pub fn one(learner: &'a L, data: &'a L::Data, state: &'a L::State, task: u32) -> Result<L::Answer, Invalid> {
        Ok(Self { learner, data, state, tasks: task..task + 1 }.answers()?.remove(0))
    }

    #[doc(hidden)]
    pub fn new(learner: &'a L, data: &'a L::Data, state: &'a L::State, tasks: Range<u32>) -> Self {
        Self { learner, data, state, tasks }
    }

    #[doc(hidden)]
    pub fn answers(self) -> Result<Vec<L::Answer>, Invalid> {
        checked_answers(&[self]).remove(0)
    }
}

/// Calls [`Learner::tasks`], and makes sure of one answer for each task.
pub fn checked_answers<L: Learner>(work: &[Work<'_, L>]) -> Vec<Result<Vec<L::Answer>, Invalid>> {
    let mut answers = L::tasks(work).into_iter();
    let checked = |work: &Work<'_, L>| match answers.next() {
        Some(Ok(answers)) if answers.len() == work.tasks.len() => Ok(answers),
        Some(Err(cause)) => Err(cause),
        _ => Err(Invalid("the learner's `tasks` did not give one answer for each task".into())),
    };
    work.iter().map(checked).collect()
}

/// A model, with the trace of the search that found it.
#[non_exhaustive]
pub struct Fitted<M> {
    pub model: M,
    pub trace: Vec<TracePoint>,
    /// How many points at the start of the trace are the first search's.
    pub first_search: usize,
    /// The solutions that its ants have built and scored, if it counts them.
    pub evaluations: Option<u64>,
    /// The columns that the model reads, if the learner has [constructed](TrainingSet::may_construct) some.
    #[doc(hidden)]
    pub columns: Option<Columns>,
}

impl<M> Fitted<M> {
    pub fn new(model: M) -> Self {
        Self { model, trace: Vec::new(), first_search: 0, evaluations: None, columns: None }
    }

    /// Adds a point for each iteration. The report plots them.
    #[must_use]
    pub fn with_trace(self, trace: Vec<TracePoint>) -> Self {
        Self { first_search: trace.len(), trace, ..self }
    }

    /// Gives the run the metric `evaluations`.
    #[must_use]
    pub fn with_evaluations(self, evaluations: u64) -> Self {
        Self { evaluations: Some(evaluations), ..self }
    }

    /// The same search, with another model.
    #[doc(hidden)]
    pub fn map<N>(self, change: impl FnOnce(M, Option<Columns>) -> N) -> Fitted<N> {
        let Self { model, trace, first_search, evaluations, columns } = self;
        Fitted { model: change(model, columns), trace, first_search, evaluations, columns: None }
    }

    /// For a trace of several searches, one after another: only so many points are the first's, and are plotted.
    #[must_use]
    pub fn with_first_search(self, points: usize) -> Self {
        Self { first_search: points, ..self }
    }
}

/// The contract as plain code, for tests: trains on all rows, one task at a time.
pub fn fit<L: Learner>(
    learner: &L,
    dataset: &Dataset,
    seed: Seed,
    host: Option<Arc<dyn ShardHost>>,
) -> Result<Fitted<L::Model>, Invalid> {
    let training = TrainingSet::new(dataset.clone(), seed, host.filter(|_| learner.shards() > 0));
    let data = learner.prepare(training.for_learner(L::TAKES_SPARSE, L::STREAMS_ROWS))?;
    let mut state = learner.start(&data, seed);
    while let Some(phase) = learner.phase(&state) {
        let answers = (0..phase.tasks).map(|task| learner.task(&data, &state, task)).collect::<Result<_, _>>()?;
        learner.merge(&mut state, answers)?;
    }
    learner.finish(&data, state)
}

/// Runs `work`, and turns a panic into an error, so that a bug fails one run and no more.
pub fn contain<T>(work: impl FnOnce() -> Result<T, Invalid>) -> Result<T, Invalid> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(Invalid(format!("the computation crashed: {}", message.unwrap_or("no message"))))
    })
}
