//! How busy does the scheduler keep a [cluster], with the measured costs of the ANN-Miner study's runs? They are
//! repeated to make up each size of study. Usage: `cargo bench --bench scheduler -- STUDY_FOLDER`.
//!
//! A run's measured CPU time is shared between its iterations and its final training by their epochs. A phase of a
//! batch takes as long as its networks fill whole vectors. The scheduler is told only what a coordinator would know.

mod cluster;

use std::time::Duration;

use eciton_coordinator::scheduler::{Config, Job, RunInfo, Scheduler, WorkerId};
use eciton_coordinator::store::Store;
use eciton_learn::Phase;
use eciton_stats::Metric;

/// Runs, and the cores for them.
const SIZES: [(usize, usize); 2] = [(24_000, 256), (240_000, 2048)];
/// What the coordinator's own thread takes for each run of an answer, from its CPU time in a part of that study on Zen 3.
const ANSWER_SECONDS: f64 = 22e-6;
const LANES: u32 = 16;
/// The final training's 1000 epochs go in 40 phases; an ant trains for 10 epochs on 80% of the rows.
const STRETCHES: u32 = 40;

#[derive(Clone, Copy)]
struct Run {
    /// Measured seconds for one epoch of one lane.
    epoch: f64,
    iterations: u32,
    /// The iterations before the quality first rose above 0.
    stalled: u32,
    done: u32,
}

impl Run {
    fn phase(self) -> Option<Phase> {
        let (tasks, stage, epochs, remaining) =
            match (self.iterations + STRETCHES).checked_sub(self.done).filter(|&left| left > 0)? {
                left if left <= STRETCHES => (1, 1, 25, 25 * left),
                _ if (10..=self.stalled).contains(&self.done) => (10, 0, 80, 80 * (1000 - self.done) + 1000),
                _ if self.done > 50 => (10, 0, 80, 80 * (3 * self.done).min(1000 - self.done) + 1000),
                _ => (10, 0, 80, 80 * (50 - self.done).max(self.done / 2) + 1000),
            };
        let [seconds, remaining] = [epochs, remaining].map(|epochs| f64::from(epochs) * self.epoch);
        Some(Phase::new(tasks).with_lanes(LANES).with_stage(stage).with_seconds(seconds, remaining))
    }
}

/// Advances a batch as a worker would, and returns the seconds that this takes.
fn advance_runs(batch: &mut [(usize, Run)], slice: Duration, phase_seconds: f64) -> f64 {
    let mut seconds = 0.0;
    while let Some(stage) = batch
        .iter()
        .filter_map(|(_, run)| run.phase())
        .map(|phase| phase.stage)
        .min()
        .filter(|_| seconds < slice.as_secs_f64())
    {
        let due = || batch.iter().filter_map(|(_, run)| run.phase()).filter(|phase| phase.stage == stage);
        let is_divisible = due().map(|phase| phase.tasks).sum::<u32>() > LANES;
        if is_divisible && due().map(|phase| phase.seconds).sum::<f64>() > phase_seconds {
            break;
        }
        let (mut tasks, mut work) = (0, 0.0);
        for (_, run) in &mut *batch {
            if let Some(phase) = run.phase().filter(|phase| phase.stage == stage) {
                (tasks, work, run.done) = (tasks + phase.tasks, work + phase.seconds, run.done + 1);
            }
        }
        seconds += work / f64::from(tasks) * f64::from(tasks.next_multiple_of(LANES));
    }
    seconds
}

struct Runs(Vec<Run>);

impl cluster::Work for Runs {
    type Answer = Vec<(usize, Run)>;

    fn compute(&mut self, _: WorkerId, job: &Job, _: Duration) -> (Self::Answer, f64) {
        let Job::Runs { runs, slice, phase_seconds } = job else {
            panic!("ten ants share one vector, and are never spread")
        };
        let mut batch = Vec::from_iter(runs.iter().map(|&id| (id, self.0[id])));
        let seconds = advance_runs(&mut batch, *slice, phase_seconds.unwrap_or(f64::INFINITY));
        (batch, seconds)
    }

    fn take(&mut self, _: WorkerId, batch: Self::Answer, scheduler: &mut Scheduler) -> f64 {
        for &(id, run) in &batch {
            self.0[id] = run;
            if run.phase().is_some() { scheduler.resume(id, run.phase()) } else { scheduler.close(id, &[]) }
        }
        ANSWER_SECONDS * batch.len() as f64
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder =
        std::env::args().nth(1).filter(|word| word != "--bench").ok_or("name the folder of the ANN-Miner study")?;
    let (snapshot, mut measured) = (Store::read(folder.as_ref())?.progress()?, Vec::new());
    let database = rusqlite::Connection::open(std::path::Path::new(&folder).join("study.db"))?;
    let registry = eciton_runs::Registry::default().with(eciton_networks::kinds::ann_miner());
    for recorded in &snapshot.runs {
        let finished = recorded.finished.as_ref().ok_or("the study is unfinished")?;
        let iterations = Metric::ITERATIONS.among(&finished.metrics).unwrap_or(0.0);
        let trace: String =
            database.query_row("SELECT trace FROM traces WHERE key = ?", [&recorded.key], |row| row.get(0))?;
        let run = Run {
            epoch: finished.cpu_seconds / (80.0 * iterations + 1000.0),
            iterations: iterations as u32,
            stalled: serde_json::from_str::<Vec<[f32; 2]>>(&trace)?.iter().filter(|[best, _]| *best <= 0.0).count()
                as u32,
            done: 0,
        };
        let (cell, plan) = (recorded.cell, &snapshot.plan);
        let settings = Vec::from_iter(plan.algorithms[cell.algorithm].spec.settings.clone());
        let estimate = registry.algorithm("ann-miner", &settings)?.estimate(&plan.datasets[cell.dataset].size)?;
        measured.push((
            run,
            RunInfo { data: cell.dataset, algorithm: 0, learner: 0, batch: estimate.batch, seconds: estimate.seconds },
        ));
    }
    for (runs, cores) in SIZES {
        let (mut scheduler, all) = (Scheduler::new(Config::default()), measured.iter().cycle().take(runs));
        for &(_, info) in all.clone() {
            let id = scheduler.add(info);
            scheduler.resume(id, None);
        }
        let mut work = Runs(all.map(|&(run, _)| run).collect());
        let (seconds, busy) = cluster::simulate(&mut work, scheduler, cores);
        assert!(work.0.iter().all(|run| run.phase().is_none()), "the scheduler has stalled");
        let share = |work: f64| 100.0 * work / (cores as f64 * seconds);
        let least = snapshot.cpu_seconds() * runs as f64 / measured.len() as f64;
        println!(
            "{runs} runs on {cores} cores: {seconds:.1} s, {:.1}% busy; {:.1}% of a perfect speed-up",
            share(busy),
            share(least)
        );
    }
    Ok(())
}
