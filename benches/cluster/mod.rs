//! The real scheduler on a virtual clock. Each message takes a millisecond. The coordinator does one thing at a time,
//! and is charged the real time of the scheduler.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use eciton_coordinator::scheduler::{Action, Job, Scheduler, WorkerId};

const THREADS: usize = 8;
const LATENCY: Duration = Duration::from_millis(1);

/// What the simulated runs do.
pub trait Work {
    type Answer;

    /// A job's answer, and the seconds that its worker takes.
    fn compute(&mut self, worker: WorkerId, job: &Job, now: Duration) -> (Self::Answer, f64);

    /// Resumes or closes the runs of an answer, and returns the seconds that the coordinator takes.
    fn take(&mut self, worker: WorkerId, answer: Self::Answer, scheduler: &mut Scheduler) -> f64;
}

/// The seconds until no work is left, and those that the cores were busy for in all.
pub fn simulate<W: Work>(work: &mut W, mut scheduler: Scheduler, cores: usize) -> (f64, f64) {
    (0..cores / THREADS).for_each(|worker| scheduler.join(worker as WorkerId, THREADS, Duration::ZERO));
    let (mut now, mut coming, mut busy) = (Duration::ZERO, BTreeMap::new(), 0.0);
    loop {
        let start = Instant::now();
        let actions = scheduler.poll(now);
        std::hint::black_box(scheduler.deadline(now));
        now += start.elapsed();
        for action in actions {
            let Action::Lease { worker, lease, job } = action else { continue };
            let (answer, seconds) = work.compute(worker, &job, now + LATENCY);
            coming.insert((now + 2 * LATENCY + Duration::from_secs_f64(seconds), lease), (worker, answer, seconds));
        }
        let Some((&(next, _), _)) = coming.first_key_value() else { return (now.as_secs_f64(), busy) };
        // As in the real loop, all that has arrived is heard before more is leased.
        let heard = now.max(next);
        now = heard;
        while let Some(arrived) = coming.first_entry().filter(|entry| entry.key().0 <= heard) {
            let ((_, lease), (worker, answer, seconds)) = arrived.remove_entry();
            let start = Instant::now();
            scheduler.renew_all(worker, now);
            if scheduler.answer(worker, lease, now).is_some() {
                busy += seconds;
                now += Duration::from_secs_f64(work.take(worker, answer, &mut scheduler));
            }
            now += start.elapsed();
        }
    }
}
