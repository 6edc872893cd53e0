//! How a run asks for inner runs, a round at a time.

use std::sync::Arc;

use eciton_learn::Invalid;
use eciton_stats::Metric;

use crate::run::{Keep, Run};

/// What the graph knows of a run that has finished.
#[derive(Clone, Debug, Default)]
pub struct FinishedRun {
    pub keep: Keep,
    pub metrics: Vec<(Metric, f64)>,
    /// The scores that fit its data, and have no value on its test rows.
    pub undefined: Vec<Metric>,
    pub cpu_seconds: f64,
    /// Its [part](crate::Outcome::part), for as long as a blend needs that.
    pub part: Option<Arc<[u8]>>,
}

impl FinishedRun {
    /// Whether it has all that a run with its key is computed for.
    pub fn serves(&self, run: &Run) -> bool {
        let has = |metric: &Metric| metric.among(&self.metrics).is_some() || self.undefined.contains(metric);
        Keep { part: self.part.is_some(), ..self.keep }.covers(run.keep) && run.metric.as_ref().is_none_or(has)
    }
}

pub(super) struct InnerRun {
    pub run: Run,
    /// What it is to the run that needs it, for the message if it fails.
    pub role: String,
}

/// Why a run cannot be computed yet.
pub(super) enum Halt {
    Needs(Vec<InnerRun>),
    Fails(Invalid),
}

pub(super) type Round = Vec<Arc<FinishedRun>>;

/// The rounds that have finished, in order.
pub(super) struct Rounds<'a>(pub std::slice::Iter<'a, Round>);

impl<'a> Rounds<'a> {
    /// The results of these runs, in order, if their round has finished. Otherwise it halts to ask for them.
    pub fn of(&mut self, runs: impl Iterator<Item = InnerRun>) -> Result<&'a Round, Halt> {
        self.0.next().ok_or_else(|| Halt::Needs(runs.collect()))
    }
}
