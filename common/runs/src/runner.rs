//! Computes runs on the threads of this process.

use std::any::TypeId;
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use eciton_data::Dataset;
use eciton_learn::{Cancel, Cancelled, Invalid, OwnPool, contain, lending};
use rayon::prelude::*;

use crate::erased::Watcher;
use crate::graph::{Action, Graph, NodeId, own_seconds};
use crate::outcome::Outcome;
use crate::prepared::{PreparedRun, Step, advance_runs};
use crate::run::Run;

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

pub type Outcomes = Vec<Result<Arc<Outcome>, Invalid>>;
/// Runs that have ended, by their numbers in the graph.
type Ended = Vec<(NodeId, Result<Outcome, Invalid>)>;

/// A run of the graph that is ready to be computed.
struct Started {
    id: NodeId,
    run: Run,
    state: Option<Vec<u8>>,
    dataset: Arc<Dataset>,
}

/// Runs that are computed together, by their places in the list of all.
struct Batch {
    runs: Vec<usize>,
    /// Estimated, and above 0.
    seconds: f64,
}

/// Puts together the runs that gain by it, but leaves a batch for each thread. The longest come first.
fn batches(runs: &[Started], threads: usize) -> Vec<Batch> {
    let (mut batches, mut filling) = (Vec::<Batch>::new(), HashMap::<(&str, TypeId), (usize, usize)>::new());
    for (place, Started { run, dataset, .. }) in runs.iter().enumerate() {
        let size = dataset.size();
        let most = run.algorithm.estimate(&size).map_or(1, |estimate| estimate.batch as usize);
        let (batch, room) = filling.entry((&run.data, run.algorithm.learner_type())).or_default();
        if *room == 0 || batches[*batch].runs.len() >= most.min(*room) {
            (*batch, *room) = (batches.len(), runs.len().div_ceil(threads));
            batches.push(Batch { runs: Vec::new(), seconds: 1e-9 });
        }
        *room = most.min(*room);
        batches[*batch].runs.push(place);
        batches[*batch].seconds += own_seconds(run, &size);
    }
    batches.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    batches
}

struct Session<'a> {
    runner: &'a Runner,
    /// Without one, the calling thread does all the work.
    pool: Option<rayon::ThreadPool>,
    threads: usize,
    /// Estimated, of the runs and the inner runs that are known from the start.
    seconds: f64,
    /// The graph numbers the runs that were asked for first.
    asked: usize,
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

    /// The outcomes of a batch's runs with their numbers, but for those that were cancelled.
    fn compute_batch(&self, runs: &[Started], batch: &Batch) -> Ended {
        let (mut ended, mut prepared, cancel) = (Vec::new(), Vec::new(), &self.runner.cancel);
        for &place in batch.runs.iter().take_while(|_| !cancel.is_cancelled()) {
            let Started { id, run, state, dataset } = &runs[place];
            match contain(|| PreparedRun::new(run.clone(), dataset.clone(), None)) {
                Ok(run) => prepared.push((*id, run, state.as_deref())),
                Err(cause) => ended.push((*id, Err(cause))),
            }
        }
        let mut watcher = BatchWatcher { session: self, seconds: batch.seconds, reported: 0.0 };
        let steps = self.advance(&Vec::from_iter(prepared.iter().map(|(_, run, state)| (run, *state))), &mut watcher);
        for (&(id, ..), step) in prepared.iter().zip(steps) {
            match step {
                Ok(Step::Paused(_)) => {}
                Ok(Step::Done(outcome)) => ended.push((id, Ok(*outcome))),
                Err(cause) => ended.push((id, Err(cause))),
            }
        }
        ended.retain(|(_, outcome)| outcome.is_ok() || !cancel.is_cancelled());
        if ended.len() == batch.runs.len() {
            let asked_for = ended.iter().filter(|(id, _)| *id < self.asked).count();
            self.report(asked_for, (1.0 - watcher.reported) * batch.seconds);
        }
        ended
    }

    /// After a crash, each run is tried alone, so that only the one at fault fails.
    fn advance(&self, runs: &[(&PreparedRun, Option<&[u8]>)], watcher: &mut dyn Watcher) -> Vec<Result<Step, Invalid>> {
        match contain(|| Ok(advance_runs(runs, self.threads, watcher))) {
            Ok(advanced) => advanced.into_iter().map(|advanced| advanced.step).collect(),
            Err(crash) if runs.len() == 1 || self.runner.cancel.is_cancelled() => {
                runs.iter().map(|_| Err(crash.clone())).collect()
            }
            Err(_) => runs.chunks(1).flat_map(|run| self.advance(run, watcher)).collect(),
        }
    }

    /// The outcomes in the order of their numbers.
    fn compute(&self, runs: &[Started]) -> Result<Ended, Cancelled> {
        let (batches, compute) = (batches(runs, self.threads), |batch| self.compute_batch(runs, batch));
        let mut ended: Vec<_> = match &self.pool {
            None => self.runner.cancel.watch(|| batches.iter().flat_map(compute).collect()),
            // A bridge hands the batches out in their order, which `par_iter` would not.
            Some(pool) => pool.install(|| batches.iter().par_bridge().flat_map_iter(compute).collect()),
        };
        if ended.len() < runs.len() {
            return Err(Cancelled);
        }
        ended.sort_by_key(|&(id, _)| id);
        Ok(ended)
    }
}

fn pool(threads: usize, cancel: &Cancel) -> Option<rayon::ThreadPool> {
    let spawn = |thread: rayon::ThreadBuilder| {
        let cancel = cancel.clone();
        let work = move || cancel.watch(|| lending(Arc::new(OwnPool), || thread.run()));
        std::thread::Builder::new().spawn(work).map(drop)
    };
    rayon::ThreadPoolBuilder::new().num_threads(threads).spawn_handler(spawn).build().ok()
}

/// Computes runs, each on its dataset, and returns their outcomes in order. Runs with one key share theirs.
pub fn run_locally(runner: &Runner, runs: &[(Run, Arc<Dataset>)]) -> Result<Outcomes, Cancelled> {
    let threads = match runner.threads {
        0 => std::thread::available_parallelism().map_or(1, usize::from),
        threads => threads,
    };
    // If the system has no threads to give, the calling one does all the work.
    let pool = (threads > 1).then(|| pool(threads, &runner.cancel)).flatten();
    let threads = if pool.is_some() { threads } else { 1 };
    let mut graph = Graph::default();
    let ids = runs.iter().map(|(run, dataset)| graph.add(run.clone(), dataset.size()).expect("none has finished"));
    let ids = Vec::from_iter(ids);
    let datasets = HashMap::<_, _>::from_iter(runs.iter().map(|(run, dataset)| (&run.data, (dataset, dataset.size()))));
    let (mut actions, asked) = (graph.poll(), ids.iter().max().map_or(0, |last| last + 1));
    let seconds = |action: &Action| {
        let Action::Open { run, .. } = action else { return 0.0 };
        own_seconds(run, &datasets[&run.data].1) + run.algorithm.search_seconds(&datasets[&run.data].1)
    };
    let (seconds, progress) =
        (actions.iter().map(seconds).sum::<f64>() + 1e-9, Progress { ended: 0, runs: asked, share: 0.0 });
    let (session, mut outcomes) =
        (Session { runner, pool, threads, seconds, asked, progress: progress.into() }, vec![None; asked]);
    while !actions.is_empty() {
        let (mut started, mut ended) = (Vec::new(), Vec::new());
        for action in actions {
            match action {
                Action::Start { id, run, state } => {
                    started.push(Started { id, dataset: datasets[&run.data].0.clone(), run: *run, state })
                }
                Action::Fail { id, cause } if graph.is_waiting(id) => {
                    graph.fail(id, &cause.0);
                    session.report(usize::from(id < asked), 0.0);
                    ended.push((id, Err(cause)));
                }
                Action::Abandon(id) if graph.is_waiting(id) && graph.is_unwanted(id) => graph.forget(id),
                _ => {}
            }
        }
        for (id, mut outcome) in session.compute(&started)? {
            match &mut outcome {
                Ok(outcome) => _ = graph.finish(id, outcome, 0.0),
                Err(Invalid(cause)) => graph.fail(id, cause),
            }
            ended.push((id, outcome));
        }
        for (id, outcome) in ended.into_iter().filter(|&(id, _)| id < asked) {
            outcomes[id] = Some(outcome.map(|outcome| Arc::new(Outcome { part: None, ..outcome })));
        }
        actions = graph.poll();
    }
    Ok(ids.into_iter().map(|id| outcomes[id].clone().expect("each run has ended")).collect())
}
