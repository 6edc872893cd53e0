//! How a run asks for inner runs, a round at a time.

use std::sync::Arc;

use eciton_learn::Invalid;
use eciton_learn::leads::Lead;
use eciton_stats::{Metric, rounded_mean};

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
    /// If it has kept them.
    pub leads: Option<Vec<Lead>>,
}

impl FinishedRun {
    /// Whether it has all that a run with its key is computed for.
    pub fn serves(&self, run: &Run) -> bool {
        let has = |metric: &Metric| metric.among(&self.metrics).is_some() || self.undefined.contains(metric);
        Keep { part: self.part.is_some(), leads: self.leads.is_some(), ..self.keep }.covers(run.keep)
            && run.metric.as_ref().is_none_or(has)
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

impl From<Invalid> for Halt {
    fn from(cause: Invalid) -> Self {
        Self::Fails(cause)
    }
}

pub(super) type Round = Vec<Arc<FinishedRun>>;

/// The rounds that have finished, in order.
pub(super) struct Rounds<'a> {
    left: std::slice::Iter<'a, Round>,
    /// Those of a search's iterations that the rounds so far have ended.
    pub evaluations: u32,
}

impl<'a> Rounds<'a> {
    pub fn new(finished: &'a [Round]) -> Self {
        Self { left: finished.iter(), evaluations: 0 }
    }

    /// The results of these runs, in order, if their round has finished. Otherwise it halts to ask for them.
    pub fn of(&mut self, runs: impl Iterator<Item = InnerRun>) -> Result<&'a Round, Halt> {
        self.left.next().ok_or_else(|| Halt::Needs(runs.collect()))
    }
}

/// Over the folds that have the metric. One with a single class has no `roc_auc`, for example.
pub(super) fn mean(metric: &Metric, folds: &[Arc<FinishedRun>]) -> Option<f64> {
    let values = Vec::from_iter(folds.iter().filter_map(|fold| metric.among(&fold.metrics)));
    (!values.is_empty()).then(|| rounded_mean(values.iter().sum::<f64>() / values.len() as f64, metric.has_units()))
}
