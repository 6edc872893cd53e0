//! The real scheduler on a virtual clock, with the measured costs of the ANN-Miner study's runs: how busy does it keep
//! a cluster? Usage: `cargo bench --bench scheduler -- STUDY_FOLDER`.
//!
//! A run's measured CPU time is shared between its iterations and its final training by their epochs. A phase of a
//! batch takes as long as its networks fill whole vectors. Each message takes a millisecond, and the scheduler is told
//! only what a coordinator would know.

use std::collections::BTreeMap;
use std::time::Duration;

use eciton_coordinator::scheduler::{Action, Config, Job, RunInfo, Scheduler};
use eciton_coordinator::store::Store;
use eciton_learn::{Algorithm, Phase};
use eciton_stats::Metric;

const WORKERS: u64 = 32;
const THREADS: usize = 8;
const LATENCY: Duration = Duration::from_millis(1);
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
                _ => (10, 0, 80, 80 * 50u32.saturating_sub(self.done).max(self.done / 2) + 1000),
            };
        let [seconds, remaining] = [epochs, remaining].map(|epochs| f64::from(epochs) * self.epoch);
        Some(Phase::new(tasks).with_lanes(LANES).with_stage(stage).with_seconds(seconds, remaining))
    }
}

/// Advances a batch as a worker would, and returns the seconds that this takes.
fn advance_runs(batch: &mut [(usize, Run)], slice: Duration) -> f64 {
    let mut seconds = 0.0;
    while let Some(stage) = batch
        .iter()
        .filter_map(|(_, run)| run.phase())
        .map(|phase| phase.stage)
        .min()
        .filter(|_| seconds < slice.as_secs_f64())
    {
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

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder =
        std::env::args().nth(1).filter(|word| word != "--bench").ok_or("name the folder of the ANN-Miner study")?;
    let (snapshot, mut scheduler, mut runs) =
        (Store::read(folder.as_ref())?.progress()?, Scheduler::new(Config::default()), Vec::new());
    let database = rusqlite::Connection::open(std::path::Path::new(&folder).join("study.db"))?;
    let stalled = "SELECT count(*) FROM traces, json_each(trace) WHERE traces.key = ? AND value ->> 0 <= 0";
    let kind = eciton_neural::kinds::ann_miner().into();
    for recorded in &snapshot.runs {
        let finished = recorded.finished.as_ref().ok_or("the study is unfinished")?;
        let iterations = finished.metric(&Metric::ITERATIONS).unwrap_or(0.0);
        runs.push(Run {
            epoch: finished.cpu_seconds / (80.0 * iterations + 1000.0),
            iterations: iterations as u32,
            stalled: database.query_row(stalled, [&recorded.key], |row| row.get(0))?,
            done: 0,
        });
        let settings = Vec::from_iter(snapshot.plan.algorithms[recorded.cell.algorithm].spec.settings.clone());
        let estimate =
            Algorithm::new(&kind, &settings)?.estimate(&snapshot.plan.datasets[recorded.cell.dataset].size)?;
        let id = scheduler.add(RunInfo {
            data: recorded.cell.dataset,
            learner: 0,
            batch: estimate.batch,
            seconds: estimate.seconds,
        });
        scheduler.resume(id, None);
    }
    (0..WORKERS).for_each(|worker| scheduler.join(worker, THREADS, Duration::ZERO));

    let (mut now, mut answers, mut busy, mut open) = (Duration::ZERO, BTreeMap::new(), 0.0, runs.len());
    while open > 0 {
        for action in scheduler.poll(now) {
            let Action::Lease { worker, lease, job } = action else { continue };
            let Job::Runs { runs: ids, slice, .. } = job else {
                return Err("ten ants share one vector, and are never spread".into());
            };
            let mut batch: Vec<(usize, Run)> = ids.into_iter().map(|id| (id, runs[id])).collect();
            let seconds = advance_runs(&mut batch, slice);
            answers.insert((now + 2 * LATENCY + Duration::from_secs_f64(seconds), lease), (worker, batch, seconds));
        }
        let ((time, lease), (worker, batch, seconds)) = answers.pop_first().ok_or("the scheduler has stalled")?;
        now = time;
        if scheduler.answer(worker, lease, now).is_some() {
            busy += seconds;
            for (id, run) in batch {
                runs[id] = run;
                open -= usize::from(run.phase().is_none());
                if run.phase().is_some() { scheduler.resume(id, run.phase()) } else { scheduler.close(id, &[]) }
            }
        }
    }
    let (cores, seconds) = (WORKERS as usize * THREADS, now.as_secs_f64());
    let share = |work: f64| 100.0 * work / (cores as f64 * seconds);
    println!(
        "{cores} cores: {seconds:.1} s, {:.1}% busy; the study's CPU time on two cores is {:.1}% of theirs",
        share(busy),
        share(snapshot.cpu_seconds())
    );
    Ok(())
}
