//! What a scheduler is told of a run: its next phase, and how long it may take.

use std::ops::Range;

/// What a task is taken to cost, and how many phases to be left, where a learner gives no estimate.
const USUAL_TASK_SECONDS: f64 = 0.001;
const USUAL_PHASES_LEFT: f64 = 10.0;

/// The next step of a run. Only the number of tasks bears on the result; the rest helps to schedule them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Phase {
    pub tasks: u32,
    pub lanes: u32,
    pub stage: u8,
    pub seconds: f64,
    pub remaining: f64,
}

impl Phase {
    /// A phase of so many independent tasks, at least one.
    pub fn new(tasks: u32) -> Self {
        let seconds = f64::from(tasks) * USUAL_TASK_SECONDS;
        Self { tasks, lanes: 1, stage: 0, seconds, remaining: seconds * USUAL_PHASES_LEFT }
    }

    /// Estimates the seconds of one core for this phase, and from its start to the end of the run.
    #[must_use]
    pub fn with_seconds(self, seconds: f64, remaining: f64) -> Self {
        Self { seconds: bounded_seconds(seconds), remaining: bounded_seconds(remaining), ..self }
    }

    /// Says that so many tasks take no longer than one, because they share a vector.
    #[must_use]
    pub fn with_lanes(self, lanes: u32) -> Self {
        Self { lanes: lanes.max(1), ..self }
    }

    /// Only runs at the same stage are computed together. The stage rises as a run goes on.
    #[must_use]
    pub fn with_stage(self, stage: u8) -> Self {
        Self { stage, ..self }
    }

    /// Cuts some of its tasks into about so many ranges: at least one, and never through a vector.
    #[doc(hidden)]
    pub fn cut(self, tasks: Range<u32>, count: usize) -> Vec<Range<u32>> {
        let vectors = tasks.len().div_ceil(self.lanes as usize);
        let count = count.min(vectors).max(1);
        let end = |part: usize| tasks.start + (part * vectors / count * self.lanes as usize).min(tasks.len()) as u32;
        (0..count).map(|part| end(part)..end(part + 1)).collect()
    }

    /// Brings the estimates into range. The fields are public, so a learner may have set them to anything.
    pub fn bounded(self) -> Self {
        self.with_seconds(self.seconds, self.remaining).with_lanes(self.lanes)
    }
}

/// A guess at the cost of a whole run. The longest runs are started first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    pub seconds: f64,
    pub batch: u32,
}

impl Estimate {
    /// So many seconds of one core.
    pub fn new(seconds: f64) -> Self {
        Self { seconds: bounded_seconds(seconds), batch: 1 }
    }

    /// Says that up to so many runs on one dataset gain from being computed together.
    #[must_use]
    pub fn with_batch(self, batch: u32) -> Self {
        Self { batch: batch.max(1), ..self }
    }
}

/// Between 0 and thirty years. NaN becomes 0.
fn bounded_seconds(estimate: f64) -> f64 {
    if estimate > 0.0 { estimate.min(1e9) } else { 0.0 }
}
