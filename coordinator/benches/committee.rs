//! How busy does one `rule-committee` keep a [cluster]? Each job is really computed, for its cost, and then takes that
//! long on the virtual clock. Usage: `cargo bench --bench committee -- DATA_FILE`.

mod cluster;

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use eciton_coordinator::scheduler::{Config, Job, RunInfo, Scheduler, WorkerId};
use eciton_formats::{Options, Source, load};
use eciton_runs::{Outcome, PreparedRun, Run, Step, advance_runs};

const CORES: usize = 64;

struct Committee {
    run: Run,
    prepared: PreparedRun,
    /// What a worker takes to prepare the rows, and when each has done so. Its other threads wait meanwhile.
    preparing: Duration,
    ready: BTreeMap<WorkerId, Duration>,
    state: Option<Vec<u8>>,
    parts: BTreeMap<u32, Vec<u8>>,
    tasks_left: usize,
    /// From the first job of trees to the end of the last, and their seconds in all.
    growing: Option<Range<Duration>>,
    growth_seconds: f64,
}

enum Answer {
    Step(Step),
    Part(Range<u32>, Vec<u8>),
}

impl cluster::Work for Committee {
    type Answer = Answer;

    fn compute(&mut self, worker: WorkerId, job: &Job, now: Duration) -> (Answer, f64) {
        let (ready, start) = (now.max(*self.ready.entry(worker).or_insert(now + self.preparing)), Instant::now());
        let answer = match job {
            Job::Ants { tasks, .. } => {
                let state = self.state.as_ref().expect("it has started");
                Answer::Part(tasks.clone(), self.prepared.tasks(state, tasks.clone()).expect("trees grow"))
            }
            _ => {
                let mut advanced = advance_runs(&[(&self.prepared, self.state.as_deref())], 1, &mut |_| false);
                Answer::Step(advanced.remove(0).step.expect("it starts and ends"))
            }
        };
        let end = ready + start.elapsed();
        if let Answer::Part(..) = answer {
            self.growing = Some(self.growing.clone().map_or(now..end, |so_far| so_far.start..so_far.end.max(end)));
            self.growth_seconds += (end - ready).as_secs_f64();
        }
        (answer, (end - now).as_secs_f64())
    }

    /// All of it is really done, and so is charged as the scheduler is.
    fn take(&mut self, answer: Answer, scheduler: &mut Scheduler) -> f64 {
        let algorithm = &self.run.algorithm;
        let state = match answer {
            Answer::Step(Step::Done(outcome)) => {
                Outcome::from_bytes(&outcome.to_bytes(), &self.run).expect("it is sound");
                scheduler.close(0, &[]);
                return 0.0;
            }
            Answer::Step(Step::Paused(state)) => state,
            Answer::Part(tasks, answers) => {
                algorithm.check_answers(&answers, tasks.len()).expect("they are sound");
                self.parts.insert(tasks.start, answers);
                self.tasks_left -= tasks.len();
                if self.tasks_left > 0 {
                    return 0.0;
                }
                let answers = Vec::from_iter(std::mem::take(&mut self.parts).into_values());
                algorithm.merge(self.state.as_ref().expect("it has started"), &answers).expect("they merge")
            }
        };
        let phase = algorithm.phase(&state).expect("it is sound");
        (self.state, self.tasks_left) = (Some(state), phase.map_or(0, |phase| phase.tasks as usize));
        scheduler.resume(0, phase);
        0.0
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).filter(|word| word != "--bench").ok_or("name a data file")?;
    let dataset = load(&Source::file(std::path::Path::new(&path), Options::default()))?.dataset;
    let run = Run::training(
        String::new(),
        eciton_runs::Registry::default()
            .with(eciton_trees::kinds::rule_committee())
            .algorithm("rule-committee", &[])?,
        1,
    );
    let (seconds, mut scheduler) =
        (run.algorithm.estimate(&dataset.size())?.seconds, Scheduler::new(Config::default()));
    let id = scheduler.add(RunInfo { data: 0, algorithm: 0, learner: 0, batch: 1, seconds });
    scheduler.resume(id, None);

    let start = Instant::now();
    let prepared = PreparedRun::new(run.clone(), dataset.into(), None)?;
    let (preparing, (ready, state, parts, tasks_left, growing, growth_seconds)) = (start.elapsed(), Default::default());
    let mut work = Committee { run, prepared, preparing, ready, state, parts, tasks_left, growing, growth_seconds };
    let (seconds, busy) = cluster::simulate(&mut work, scheduler, CORES);
    let growing = work.growing.map_or(0.0, |span| (span.end - span.start).as_secs_f64());
    let (share, preparing) = (|work: f64, span: f64| 100.0 * work / (CORES as f64 * span), preparing.as_secs_f64());
    println!("one committee on {CORES} cores: {seconds:.2} s, {:.1}% busy", share(busy, seconds));
    println!(
        "its trees: {growing:.3} s, {:.1}% busy growing them; of that, each worker prepares the rows for {preparing:.3} s",
        share(work.growth_seconds, growing)
    );
    Ok(())
}
