//! Computes runs on the threads of this process.

use std::any::TypeId;
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use eciton_data::{Dataset, Target};
use eciton_learn::{Cancel, Cancelled, Invalid, OwnPool, contain, lending};
use rayon::prelude::*;

use crate::erased::Watcher;
use crate::outcome::Outcome;
use crate::prepared::{PreparedRun, Step, advance_runs};
use crate::run::Run;
use crate::tuning::{Choice, InnerScore};

/// The limit on threads.
const THREADS: usize = 4096;

/// How far a fit or a study has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The runs that have finished or failed.
    pub ended: usize,
    pub runs: usize,
    /// An estimate of the share of the work that is done. It never falls, and is 1 at the end.
    pub share: f64,
}

/// The threads that a fit or a study is computed on. Their number never changes a result.
#[derive(Clone, Default)]
pub struct Runner {
    /// 0 stands for all cores.
    threads: usize,
    on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    cancel: Cancel,
}

impl Runner {
    /// A runner on all cores.
    pub fn new() -> Self {
        Self::default()
    }

    /// With 1, all work is done on the calling thread. With 0, on all cores.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.min(THREADS), ..self }
    }

    /// Calls `report` before each phase, within a long one, and after each run: from any of the threads, but from one at a time.
    #[must_use]
    pub fn on_progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(report)), ..self }
    }

    #[must_use]
    pub fn cancelled_by(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }
}

impl fmt::Debug for Runner {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Runner").field("threads", &self.threads).finish_non_exhaustive()
    }
}

/// Runs that are computed together, by their places in the list of all.
struct Batch {
    runs: Vec<usize>,
    /// Estimated, and above 0.
    seconds: f64,
}

/// Puts together the runs that gain by it, but leaves a batch for each thread. The longest come first.
fn batches(runs: &[(Run, Arc<Dataset>)], threads: usize) -> Vec<Batch> {
    let (mut batches, mut filling) = (Vec::<Batch>::new(), HashMap::<(&str, TypeId), (usize, usize)>::new());
    for (place, (run, dataset)) in runs.iter().enumerate() {
        let estimate = run.algorithm.estimate(&dataset.size());
        let (seconds, most) = estimate.map_or((0.0, 1), |estimate| (estimate.seconds, estimate.batch as usize));
        let (batch, room) = filling.entry((&run.data, run.algorithm.learner_type())).or_default();
        if *room == 0 || batches[*batch].runs.len() >= most.min(*room) {
            (*batch, *room) = (batches.len(), runs.len().div_ceil(threads));
            batches.push(Batch { runs: Vec::new(), seconds: 1e-9 });
        }
        *room = most.min(*room);
        batches[*batch].runs.push(place);
        batches[*batch].seconds += seconds;
    }
    batches.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    batches
}

struct Session<'a> {
    runner: &'a Runner,
    /// Without one, the calling thread does all the work.
    pool: Option<rayon::ThreadPool>,
    threads: usize,
    /// Estimated, of all runs and their inner runs.
    seconds: f64,
    progress: Mutex<Progress>,
}

struct BatchWatcher<'a> {
    session: &'a Session<'a>,
    seconds: f64,
    /// The highest share so far.
    reported: f64,
}

impl Watcher for BatchWatcher<'_> {
    fn proceed(&mut self, _: f64) -> bool {
        !self.session.runner.cancel.is_cancelled()
    }

    fn report(&mut self, share: f64) {
        self.session.report(0, (share - self.reported).max(0.0) * self.seconds);
        self.reported = self.reported.max(share);
    }
}

impl Session<'_> {
    fn report(&self, ended: usize, seconds: f64) {
        let Some(report) = &self.runner.on_progress else { return };
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        progress.ended += ended;
        let is_all = progress.ended == progress.runs;
        progress.share = if is_all { 1.0 } else { (progress.share + seconds / self.seconds).min(1.0) };
        report(*progress);
    }

    /// The outcomes of a batch's runs with their places, but for those that were cancelled.
    fn compute_batch(&self, runs: &[(Run, Arc<Dataset>)], batch: &Batch) -> Vec<(usize, Result<Outcome, Invalid>)> {
        let (mut ended, mut prepared) = (Vec::new(), Vec::new());
        for &place in batch.runs.iter().take_while(|_| !self.runner.cancel.is_cancelled()) {
            let (run, dataset) = runs[place].clone();
            match contain(|| PreparedRun::new(run, dataset, None)) {
                Ok(run) => prepared.push((place, run)),
                Err(_) if self.runner.cancel.is_cancelled() => {}
                Err(cause) => ended.push((place, Err(cause))),
            }
        }
        let mut watcher = BatchWatcher { session: self, seconds: batch.seconds, reported: 0.0 };
        let fresh = Vec::from_iter(prepared.iter().map(|(_, run)| (run, None)));
        let steps = match contain(|| Ok(advance_runs(&fresh, self.threads, &mut watcher))) {
            Ok(advanced) => advanced.into_iter().map(|advanced| advanced.step).collect(),
            Err(crash) => Vec::from_iter(fresh.iter().map(|_| Err(crash.clone()))),
        };
        for ((place, _), step) in prepared.iter().zip(steps) {
            match step {
                Ok(Step::Paused(_)) => {}
                Err(_) if self.runner.cancel.is_cancelled() => {}
                Ok(Step::Done(outcome)) => ended.push((*place, Ok(*outcome))),
                Err(cause) => ended.push((*place, Err(cause))),
            }
        }
        if ended.len() == batch.runs.len() {
            let outer = batch.runs.iter().filter(|&&place| runs[place].0.inner.is_none());
            self.report(outer.count(), (1.0 - watcher.reported) * batch.seconds);
        }
        ended
    }

    /// The outcomes, in order, of runs that have nothing left to choose.
    fn compute(&self, runs: &[(Run, Arc<Dataset>)]) -> Result<Vec<Result<Outcome, Invalid>>, Cancelled> {
        let (batches, compute) = (batches(runs, self.threads), |batch| self.compute_batch(runs, batch));
        let mut ended: Vec<_> = match &self.pool {
            None => self.runner.cancel.watch(|| batches.iter().flat_map(compute).collect()),
            // A bridge hands the batches out in their order, which `par_iter` would not.
            Some(pool) => pool.install(|| batches.iter().par_bridge().flat_map_iter(compute).collect()),
        };
        if ended.len() < runs.len() {
            return Err(Cancelled);
        }
        ended.sort_by_key(|&(place, _)| place);
        Ok(ended.into_iter().map(|(_, outcome)| outcome).collect())
    }
}

fn pool(threads: usize, cancel: &Cancel) -> Option<rayon::ThreadPool> {
    let spawn = |thread: rayon::ThreadBuilder| {
        let cancel = cancel.clone();
        std::thread::Builder::new()
            .spawn(move || cancel.watch(|| lending(Arc::new(OwnPool), || thread.run())))
            .map(drop)
    };
    rayon::ThreadPoolBuilder::new().num_threads(threads).spawn_handler(spawn).build().ok()
}

/// A run as it is to be computed. A tuned one takes the outcomes of its inner runs from the front of `inner`.
fn settle(
    run: &Run,
    target: Target,
    inner: &mut impl Iterator<Item = Result<Outcome, Invalid>>,
) -> Result<(Run, Option<Choice>), Invalid> {
    let Some(tuning) = run.algorithm.tuning() else { return Ok((run.clone(), None)) };
    let (own, metric) = (Vec::from_iter(inner.take(tuning.tune.inner_runs())), tuning.tune.metric(target));
    let score = |(place, outcome): (usize, Result<Outcome, Invalid>)| {
        outcome
            .map(|outcome| InnerScore::of(&outcome, &metric))
            .map_err(|cause| Invalid(tuning.failure(place, &cause.0)))
    };
    let scores: Vec<_> = own.into_iter().enumerate().map(score).collect::<Result<_, _>>()?;
    run.choose(&scores, target)
}

/// Computes runs, each on its dataset, and returns their outcomes in order.
pub fn run_locally(runner: &Runner, runs: &[(Run, Arc<Dataset>)]) -> Result<Vec<Result<Outcome, Invalid>>, Cancelled> {
    let threads = match runner.threads {
        0 => std::thread::available_parallelism().map_or(1, usize::from),
        threads => threads,
    };
    // If the system has no threads to give, the calling one does all the work.
    let pool = (threads > 1).then(|| pool(threads, &runner.cancel)).flatten();
    let threads = if pool.is_some() { threads } else { 1 };
    let inner = runs.iter().flat_map(|(run, dataset)| run.inner_runs().map(move |inner| (inner, dataset.clone())));
    let inner = Vec::from_iter(inner);
    let estimates = runs.iter().chain(&inner).flat_map(|(run, dataset)| run.algorithm.estimate(&dataset.size()));
    let seconds = estimates.map(|estimate| estimate.seconds).sum::<f64>() + 1e-9;
    let progress = Progress { ended: 0, runs: runs.len(), share: 0.0 }.into();
    let session = Session { runner, pool, threads, seconds, progress };

    let (mut inner, mut settled, mut choices) = (session.compute(&inner)?.into_iter(), Vec::new(), Vec::new());
    for (run, dataset) in runs {
        choices.push(settle(run, dataset.schema.target(), &mut inner).map(|(run, choice)| {
            settled.push((run, dataset.clone()));
            choice
        }));
    }
    if settled.len() < runs.len() {
        session.report(runs.len() - settled.len(), 0.0);
    }
    let mut outcomes = session.compute(&settled)?.into_iter();
    let mut next = || outcomes.next().expect("each settled run has an outcome");
    Ok(choices.into_iter().map(|choice| choice.and_then(|choice| Ok(Outcome { choice, ..next()? }))).collect())
}
