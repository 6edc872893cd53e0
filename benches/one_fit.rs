//! How busy does one fit keep a [cluster]? Each job is really computed, for its cost, and then takes that long on the
//! virtual clock. Usage: `cargo bench --bench one_fit -- DATA_FILE CORES KIND [SETTING=JSON ...]`.
//!
//! The first trees of a forest stand for the others, and no worker lends its idle threads.

mod cluster;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use eciton_coordinator::scheduler::{Config, Job, RunInfo, Scheduler, WorkerId};
use eciton_data::Dataset;
use eciton_formats::{Options, Source, load};
use eciton_runs::graph::{Action, Graph};
use eciton_runs::{Outcome, PreparedRun, Run, Step, advance_runs, own_seconds};

/// A run that has started.
struct Open {
    run: Run,
    state: Option<Vec<u8>>,
    /// With the seconds that a worker takes to prepare it, and the workers that have.
    prepared: Option<(PreparedRun, f64, BTreeSet<WorkerId>)>,
    parts: BTreeMap<u32, Vec<u8>>,
    tasks_left: usize,
}

struct Fit {
    dataset: Arc<Dataset>,
    graph: Graph,
    open: BTreeMap<usize, Open>,
    /// Of a forest: the answers to so many tasks, and their seconds.
    trees: BTreeMap<usize, (Vec<u8>, f64)>,
    /// The seconds of all jobs, without those in which a second worker prepares a run again.
    work: f64,
    /// When the last job began.
    last_start: Duration,
}

enum Answer {
    Step(Step),
    Part(Range<u32>, Vec<u8>),
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = ThreadTime::now();
    (work(), start.elapsed().as_secs_f64())
}

impl Fit {
    fn follow_graph(&mut self, scheduler: &mut Scheduler) {
        for action in self.graph.poll() {
            match action {
                Action::Open { run, .. } => {
                    let seconds = own_seconds(&run, &self.dataset.size());
                    scheduler.add(RunInfo { data: 0, algorithm: 0, learner: 0, batch: 1, seconds });
                }
                Action::Start { id, run, state } => {
                    self.open
                        .insert(id, Open { run: *run, state, prepared: None, parts: BTreeMap::new(), tasks_left: 0 });
                    scheduler.resume(id, None);
                }
                Action::Fail { cause, .. } => panic!("{cause}"),
                Action::Abandon(_) | Action::Release(_) | Action::Found { .. } => {}
            }
        }
    }
}

impl cluster::Work for Fit {
    type Answer = (usize, Answer);

    fn compute(&mut self, worker: WorkerId, job: &Job, now: Duration) -> (Self::Answer, f64) {
        let (id, open) = (job.runs()[0], self.open.get_mut(&job.runs()[0]).expect("it has started"));
        let (prepared, preparing, workers) = open.prepared.get_or_insert_with(|| {
            let (prepared, seconds) = timed(|| PreparedRun::new(open.run.clone(), self.dataset.clone(), None));
            self.work += seconds;
            (prepared.expect("the data suits it"), seconds, BTreeSet::new())
        });
        let (answer, seconds) = match job {
            Job::Ants { tasks, .. } => {
                let state = open.state.as_ref().expect("it has a phase");
                let compute = || timed(|| prepared.tasks(state, tasks.clone()).expect("its tasks succeed"));
                let is_forest = id == 0 && open.run.algorithm.kind().name() == "rule-committee";
                let (answers, seconds) =
                    if is_forest { self.trees.entry(tasks.len()).or_insert_with(compute).clone() } else { compute() };
                (Answer::Part(tasks.clone(), answers), seconds)
            }
            &Job::Runs { slice, phase_seconds, .. } => timed(|| {
                let start = Instant::now();
                let mut proceed =
                    |divisible| start.elapsed() < slice && phase_seconds.is_none_or(|most| divisible <= most);
                let mut advanced = advance_runs(&[(prepared, open.state.as_deref())], 1, &mut proceed);
                Answer::Step(advanced.remove(0).step.expect("it succeeds"))
            }),
            Job::Shard { .. } => panic!("shards are not simulated"),
        };
        (self.work, self.last_start) = (self.work + seconds, now);
        // A worker's other threads wait while one prepares the run.
        let is_ready = workers.contains(&worker);
        ((id, answer), seconds + if is_ready { 0.0 } else { *preparing })
    }

    /// All of it is really done, and so is charged as the scheduler is.
    fn take(&mut self, worker: WorkerId, (id, answer): Self::Answer, scheduler: &mut Scheduler) -> f64 {
        let open = self.open.get_mut(&id).expect("it has started");
        open.prepared.iter_mut().for_each(|(.., workers)| _ = workers.insert(worker));
        let algorithm = &open.run.algorithm;
        let state = match answer {
            Answer::Step(Step::Done(outcome)) => {
                let mut outcome = Outcome::from_bytes(&outcome.to_bytes(), &open.run).expect("it is sound");
                self.graph.finish(id, &mut outcome, 0.0);
                self.open.remove(&id);
                scheduler.close(id, &[]);
                self.follow_graph(scheduler);
                return 0.0;
            }
            Answer::Step(Step::Paused(state)) => state,
            Answer::Part(tasks, answers) => {
                algorithm.check_answers(&answers, tasks.len()).expect("they are sound");
                open.parts.insert(tasks.start, answers);
                open.tasks_left -= tasks.len();
                if open.tasks_left > 0 {
                    return 0.0;
                }
                let answers = Vec::from_iter(std::mem::take(&mut open.parts).into_values());
                algorithm.merge(open.state.as_ref().expect("it has a phase"), &answers).expect("they merge")
            }
        };
        let phase = algorithm.phase(&state).expect("it is sound");
        (open.state, open.tasks_left) = (Some(state), phase.map_or(0, |phase| phase.tasks as usize));
        scheduler.resume(id, phase);
        0.0
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    let [path, cores, kind, settings @ ..] = &words[..] else {
        return Err("name a data file, cores and a kind".into());
    };
    let setting = |word: &String| word.split_once('=').and_then(|(name, json)| Some((name.into(), json.parse().ok()?)));
    let settings = settings.iter().map(setting).collect::<Option<Vec<_>>>().ok_or("a setting is NAME=JSON")?;
    let algorithm = eciton::Registry::new().into_inner().algorithm(kind, &settings)?;
    let dataset = Arc::new(load(&Source::file(std::path::Path::new(path), Options::default()))?.dataset);

    let (graph, open, trees, work, last_start) = Default::default();
    let (mut fit, mut scheduler) =
        (Fit { dataset, graph, open, trees, work, last_start }, Scheduler::new(Config::default()));
    fit.graph.add(Run::training(String::new(), algorithm, 1), fit.dataset.size());
    fit.follow_graph(&mut scheduler);
    let (seconds, _) = cluster::simulate(&mut fit, scheduler, cores.parse()?);
    let (busy, last) = (100.0 * fit.work / seconds / cores.parse::<f64>()?, seconds - fit.last_start.as_secs_f64());
    println!(
        "{kind} on {cores} cores: {:.0} CPU s in {seconds:.2} s, {busy:.1}% busy; the last job takes {last:.2} s",
        fit.work
    );
    Ok(())
}
