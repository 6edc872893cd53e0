//! A program's phases, in the form of a learner's.
//!
//! A coordinator never runs the program, nor reads its state. So it only keeps a phase's answers beside that state, and
//! merging them is a phase of one task, for a worker.

use std::ops::Range;
use std::time::Duration;

use eciton_learn::{Invalid, Phase, TrainingSet, decode, encode, ensure};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::erased::{Advances, AnyData, AnyLearner, Reached, Resumed, Watcher};
use crate::program::{Ending, Spent, Standing, Steps};

/// For so long a program goes on without being asked again.
const STRETCH: Duration = Duration::from_millis(50);
/// For estimates only: a task's seconds until one has been timed, and the phases that are always taken to be left.
const FIRST_TASK_SECONDS: f64 = 0.01;
const PHASES_LEFT: f64 = 10.0;
const MOST_TASKS: u32 = 1_000_000;

/// Its data is a `Box<dyn Steps>`.
pub(crate) struct ProgramPhases;

#[derive(Default, Serialize, Deserialize)]
struct State {
    /// With what the whole run has spent so far.
    standing: Standing,
    /// Those of its phase, once all are in.
    answers: Vec<Vec<u8>>,
}

/// A task's answer, or the state after a merge; and what it has taken.
type Answer = (ByteBuf, Spent);

fn steps(data: &AnyData) -> &dyn Steps {
    &**data.downcast_ref::<Box<dyn Steps>>().expect("a program with phases has been opened")
}

impl State {
    fn phase(&self) -> Option<Phase> {
        let Standing { tasks, spent, .. } = self.standing;
        let each = if spent.tasks > 0.0 { spent.seconds / spent.tasks } else { FIRST_TASK_SECONDS };
        let seconds = each * f64::from(tasks);
        let (count, now) = if self.answers.is_empty() { (tasks, seconds) } else { (1, 0.0) };
        (tasks > 0).then(|| Phase::new(count).with_seconds(now, PHASES_LEFT * seconds))
    }

    /// Nothing is `known` at the start.
    fn advanced(known: Option<&Self>, steps: &dyn Steps, time: Duration) -> Result<Self, Invalid> {
        let answers = known.map_or(&[][..], |known| &known.answers);
        let mut standing = steps.advance(known.map(|known| &*known.standing.state), answers, time)?;
        ensure(standing.tasks <= MOST_TASKS, &format!("a phase has at most {MOST_TASKS} tasks"))?;
        known.into_iter().for_each(|known| standing.spent.add(known.standing.spent, 1.0));
        Ok(Self { standing, answers: Vec::new() })
    }
}

fn advance(run: &Resumed<'_>, watcher: &mut dyn Watcher, effort: &mut f64) -> Result<Reached, Invalid> {
    let steps = steps(run.data);
    let mut state = run.state.map_or_else(|| State::advanced(None, steps, Duration::ZERO), decode)?;
    while let Some(phase) = state.phase() {
        if !watcher.proceed(if phase.tasks > 1 { phase.seconds } else { 0.0 }) {
            return encode(&state).map(Reached::State);
        }
        // After a merge, the next phase may be one to spread.
        let (time, before) =
            (if state.answers.is_empty() { STRETCH } else { Duration::ZERO }, state.standing.spent.seconds);
        state = State::advanced(Some(&state), steps, time)?;
        *effort += state.standing.spent.seconds - before;
    }
    let mut ending = steps.finish(&state.standing.state)?;
    match &mut ending {
        Ending::Predicted(predicted) => predicted.provenance.cpu_seconds += state.standing.spent.cpu_seconds,
        Ending::Model(.., provenance) => provenance.cpu_seconds += state.standing.spent.cpu_seconds,
    }
    Ok(Reached::Ending(ending.into()))
}

impl AnyLearner for ProgramPhases {
    fn prepare(&self, _: TrainingSet) -> Result<Box<AnyData>, Invalid> {
        Err(Invalid("a program prepares its own rows".into()))
    }

    fn phase(&self, state: &[u8]) -> Result<Option<Phase>, Invalid> {
        Ok(decode::<State>(state)?.phase())
    }

    fn tasks(&self, data: &AnyData, state: &[u8], tasks: Range<u32>) -> Result<Vec<u8>, Invalid> {
        let state: State = decode(state)?;
        ensure(state.phase().is_some_and(|phase| tasks.end <= phase.tasks), "the phase has no such tasks")?;
        let (answers, spent) = if state.answers.is_empty() {
            steps(data).tasks(&state.standing.state, tasks)?
        } else {
            (vec![encode(&State::advanced(Some(&state), steps(data), Duration::ZERO)?)?], Spent::default())
        };
        let mut each = Spent::default();
        each.add(spent, 1.0 / answers.len() as f64);
        encode(&Vec::<Answer>::from_iter(answers.into_iter().map(|own| (own.into(), each))))
    }

    fn count_answers(&self, answers: &[u8]) -> Result<usize, Invalid> {
        decode::<Vec<Answer>>(answers).map(|answers| answers.len())
    }

    fn merge(&self, state: &[u8], answers: &[Vec<u8>]) -> Result<Vec<u8>, Invalid> {
        let mut state: State = decode(state)?;
        let mut all = answers.iter().map(|part| decode(part)).collect::<Result<Vec<Vec<Answer>>, _>>()?.concat();
        let is_whole = state.phase().is_some_and(|phase| phase.tasks as usize == all.len());
        ensure(is_whole, "the answers do not match the phase's tasks")?;
        if !state.answers.is_empty() {
            return Ok(all.remove(0).0.into_vec());
        }
        all.iter().for_each(|own| state.standing.spent.add(own.1, 1.0));
        state.answers = all.into_iter().map(|own| own.0.into_vec()).collect();
        encode(&state)
    }

    fn advance(&self, runs: &[Resumed<'_>], _: usize, watcher: &mut dyn Watcher) -> Advances {
        let advanced = |run| {
            let mut effort = 0.0;
            (advance(run, watcher, &mut effort), effort)
        };
        runs.iter().map(advanced).collect()
    }
}
