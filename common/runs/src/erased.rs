//! A learner with its types erased: its data is `Any`, and its states and answers are bytes.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use eciton_colony::Seed;
use eciton_data::{Dataset, Size};
use eciton_learn::{
    Estimate, Fitted, Invalid, Learner, Phase, SettingError, Shard, TrainingSet, Work, checked_answers, decode, encode,
    ensure,
};
use rayon::prelude::*;

use crate::any_model::AnyModel;
use crate::program::Ending;
use crate::with_columns::with_columns;

/// A phase is spread over threads only in pieces that are estimated to take this long.
const PIECE_SECONDS: f64 = 0.0002;
/// Tasks differ in length, so each thread gets several pieces.
const PIECES_A_THREAD: usize = 4;
/// A lone run's phase is computed in stretches of about this long, if each has so many tasks for every thread.
const STRETCH_SECONDS: f64 = 0.5;
const STRETCH_TASKS: usize = 8;

pub(crate) type AnyData = dyn Any + Send + Sync;

/// A run to advance, from its start if it has no state.
pub(crate) struct Resumed<'a> {
    pub learner: &'a dyn AnyLearner,
    pub data: &'a AnyData,
    pub seed: Seed,
    pub state: Option<&'a [u8]>,
}

pub(crate) enum Reached {
    State(Vec<u8>),
    End(Fitted<Arc<dyn AnyModel>>),
    /// Of an outside program.
    Ending(Box<Ending>),
}

/// What each of some runs has reached, and its estimated seconds of work.
pub(crate) type Advances = Vec<(Result<Reached, Invalid>, f64)>;

/// Follows runs while they advance, and may stop them. A closure can stand for one that only decides whether to go on.
pub trait Watcher {
    /// Says whether to begin the next phase. `divisible_seconds` is its estimate if its tasks could be spread, or else 0.
    fn proceed(&mut self, divisible_seconds: f64) -> bool;

    /// Hears the estimated share of the work that is done: before each phase, and now and then within a long one.
    fn report(&mut self, _share: f64) {}
}

impl<F: FnMut(f64) -> bool> Watcher for F {
    fn proceed(&mut self, divisible_seconds: f64) -> bool {
        self(divisible_seconds)
    }
}

/// The defaults are for a program, which answers those questions itself.
pub(crate) trait AnyLearner: Any + Send + Sync {
    fn check(&self) -> Result<(), SettingError> {
        Ok(())
    }
    fn needs(&self, _setting: &str, _: &Size) -> Option<&'static str> {
        None
    }
    fn estimate(&self, _: &Size) -> Result<Estimate, Invalid> {
        Ok(Estimate::new(0.0))
    }
    fn check_data(&self, _: &Dataset) -> Result<(), Invalid> {
        Ok(())
    }
    fn holds_out(&self) -> bool {
        false
    }
    fn predicts_mean(&self) -> bool {
        true
    }
    fn shards(&self) -> u32 {
        0
    }
    fn open_shard(&self, _: &[u8]) -> Result<Box<dyn Shard>, Invalid> {
        Err(Invalid("this kind has no shards".into()))
    }

    fn prepare(&self, training: TrainingSet) -> Result<Box<AnyData>, Invalid>;
    fn phase(&self, state: &[u8]) -> Result<Option<Phase>, Invalid>;

    fn tasks(&self, data: &AnyData, state: &[u8], tasks: Range<u32>) -> Result<Vec<u8>, Invalid>;
    fn count_answers(&self, answers: &[u8]) -> Result<usize, Invalid>;
    fn merge(&self, state: &[u8], answers: &[Vec<u8>]) -> Result<Vec<u8>, Invalid>;

    /// Advances runs of this learner's type together.
    /// With more than one of `threads`, a lone run's tasks are spread over the current rayon pool.
    fn advance(&self, runs: &[Resumed<'_>], threads: usize, watcher: &mut dyn Watcher) -> Advances;
}

pub(crate) struct Erased<L>(pub L);

fn other_type() -> Invalid {
    Invalid("runs of different learners cannot be computed together".into())
}

fn next_phase<L: Learner>(learner: &L, state: &L::State) -> Result<Option<Phase>, Invalid> {
    let phase = learner.phase(state);
    ensure(phase.is_none_or(|phase| phase.tasks > 0), "a phase has no tasks")?;
    Ok(phase.map(Phase::bounded))
}

impl<L: Learner> AnyLearner for Erased<L> {
    fn check(&self) -> Result<(), SettingError> {
        self.0.check()
    }

    fn needs(&self, setting: &str, size: &Size) -> Option<&'static str> {
        self.0.needs(setting, size)
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        self.0.estimate(size).map(|estimate| Estimate::new(estimate.seconds).with_batch(estimate.batch))
    }

    fn check_data(&self, dataset: &Dataset) -> Result<(), Invalid> {
        self.0.check_data(dataset)
    }

    fn holds_out(&self) -> bool {
        self.0.holds_out()
    }

    fn predicts_mean(&self) -> bool {
        self.0.predicts_mean()
    }

    fn shards(&self) -> u32 {
        self.0.shards()
    }

    fn open_shard(&self, bytes: &[u8]) -> Result<Box<dyn Shard>, Invalid> {
        L::open_shard(bytes)
    }

    fn prepare(&self, training: TrainingSet) -> Result<Box<AnyData>, Invalid> {
        let training = training.for_learner(L::TAKES_SPARSE, L::STREAMS_ROWS);
        Ok(Box::new(self.0.prepare(training)?))
    }

    fn phase(&self, state: &[u8]) -> Result<Option<Phase>, Invalid> {
        next_phase(&self.0, &decode(state)?)
    }

    fn tasks(&self, data: &AnyData, state: &[u8], tasks: Range<u32>) -> Result<Vec<u8>, Invalid> {
        let (state, data) = (decode(state)?, data.downcast_ref().ok_or_else(other_type)?);
        let exist = self.0.phase(&state).is_some_and(|phase| !tasks.is_empty() && tasks.end <= phase.tasks);
        ensure(exist, "the phase has no such tasks")?;
        encode(&Work::new(&self.0, data, &state, tasks).answers()?)
    }

    fn count_answers(&self, answers: &[u8]) -> Result<usize, Invalid> {
        decode::<Vec<L::Answer>>(answers).map(|answers| answers.len())
    }

    fn merge(&self, state: &[u8], answers: &[Vec<u8>]) -> Result<Vec<u8>, Invalid> {
        let (mut state, mut all) = (decode(state)?, Vec::new());
        for part in answers {
            all.extend(decode::<Vec<L::Answer>>(part)?);
        }
        let is_whole = self.0.phase(&state).is_some_and(|phase| phase.tasks as usize == all.len());
        ensure(is_whole, "the answers do not match the phase's tasks")?;
        self.0.merge(&mut state, all)?;
        encode(&state)
    }

    fn advance(&self, runs: &[Resumed<'_>], threads: usize, watcher: &mut dyn Watcher) -> Advances {
        let mut runs: Vec<(Result<Active<'_, L>, Invalid>, f64)> =
            runs.iter().map(|run| (Active::new(run), 0.0)).collect();
        loop {
            let phases = || runs.iter().filter_map(|(run, _)| run.as_ref().ok()?.phase);
            // Runs that are ahead wait for the others, so that their next stage fills a vector too.
            let Some(stage) = phases().map(|phase| phase.stage).min() else { break };
            let (done, left) = (runs.iter().map(|run| run.1).sum::<f64>(), phases().map(|phase| phase.remaining));
            let share = |more: f64, whole: f64| (done + more) / whole.max(f64::MIN_POSITIVE);
            let (whole, next) = (done + left.sum::<f64>(), || phases().filter(|phase| phase.stage == stage));
            let tasks: u64 = next().map(|phase| u64::from(phase.tasks)).sum();
            watcher.report(share(0.0, whole));
            if !watcher.proceed(next().filter(|phase| tasks > phase.lanes.into()).map(|phase| phase.seconds).sum()) {
                break;
            }
            let due = |run: &Active<'_, L>| run.phase.filter(|phase| phase.stage == stage);
            let active = runs.iter().filter_map(|(run, _)| run.as_ref().ok());
            let work: Vec<_> = active.filter_map(|run| Some(run.work(0..due(run)?.tasks))).collect();
            let mut answers = match &runs[..] {
                [(Ok(lone), _)] => vec![lone.answers(threads, &mut |seconds| watcher.report(share(seconds, whole)))],
                _ => checked_answers(&work),
            }
            .into_iter();
            for (run, seconds) in &mut runs {
                let Ok(active) = run else { continue };
                let Some(phase) = due(active) else { continue };
                *seconds += phase.seconds;
                if let Err(cause) =
                    answers.next().expect("each run that is due has work").and_then(|all| active.merge(all))
                {
                    *run = Err(cause);
                }
            }
        }
        runs.into_iter().map(|(run, seconds)| (run.and_then(Active::leave), seconds)).collect()
    }
}

/// A run that is being advanced, with its types restored.
struct Active<'a, L: Learner> {
    learner: &'a L,
    data: &'a L::Data,
    state: L::State,
    phase: Option<Phase>,
}

impl<'a, L: Learner> Active<'a, L> {
    fn new(run: &Resumed<'a>) -> Result<Self, Invalid> {
        let Erased::<L>(learner) = (run.learner as &dyn Any).downcast_ref().ok_or_else(other_type)?;
        let data = run.data.downcast_ref().ok_or_else(other_type)?;
        let state = run.state.map_or_else(|| Ok(learner.start(data, run.seed)), decode)?;
        Ok(Self { learner, data, phase: next_phase(learner, &state)?, state })
    }

    fn work(&self, tasks: Range<u32>) -> Work<'_, L> {
        Work::new(self.learner, self.data, &self.state, tasks)
    }

    /// The answers to all tasks of its phase. Between stretches, `report` hears the estimated seconds so far.
    fn answers(&self, threads: usize, report: &mut dyn FnMut(f64)) -> Result<Vec<L::Answer>, Invalid> {
        let (Some(phase), mut answers) = (self.phase, Vec::new()) else { return Ok(Vec::new()) };
        let seconds = |tasks: usize| phase.seconds * tasks as f64 / f64::from(phase.tasks);
        let full = (phase.tasks / phase.lanes) as usize / STRETCH_TASKS;
        for stretch in phase.cut(0..phase.tasks, full.min((phase.seconds / STRETCH_SECONDS) as usize) / threads) {
            if stretch.start > 0 {
                report(seconds(answers.len()));
            }
            if threads == 1 {
                answers.extend(self.work(stretch).answers()?);
                continue;
            }
            let count = (threads * PIECES_A_THREAD).min((seconds(stretch.len()) / PIECE_SECONDS) as usize);
            for piece in in_parallel(&phase.cut(stretch, count), &|tasks| self.work(tasks.clone()).answers()) {
                answers.extend(piece?);
            }
        }
        Ok(answers)
    }

    fn merge(&mut self, answers: Vec<L::Answer>) -> Result<(), Invalid> {
        self.learner.merge(&mut self.state, answers)?;
        self.phase = next_phase(self.learner, &self.state)?;
        Ok(())
    }

    fn leave(self) -> Result<Reached, Invalid> {
        if self.phase.is_some() {
            return encode(&self.state).map(Reached::State);
        }
        let fitted = self.learner.finish(self.data, self.state)?;
        Ok(Reached::End(fitted.map(|model, columns| with_columns(Arc::new(model), columns))))
    }
}

fn in_parallel<T: Send>(pieces: &[Range<u32>], compute: &(dyn Fn(&Range<u32>) -> T + Sync)) -> Vec<T> {
    pieces.par_iter().with_max_len(1).map(compute).collect()
}
