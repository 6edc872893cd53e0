//! Turns ready runs into jobs, and gives jobs to workers.

use std::cmp::Reverse;
use std::time::Duration;

use eciton_learn::Phase;

use super::config::Grain;
use super::job::{Action, DataId, Job, JobId, RunId, Time, WorkerId};
use super::ready::Key;
use super::run::Standing;
use super::worker::Worker;
use super::{Lease, Open, Scheduler};

/// Ants are spread only in parts that take this long, as each costs a round trip.
const PART_SECONDS: f64 = 0.002;
/// A run is quick below this.
const QUICK_SECONDS: f64 = 0.25;
/// A worker takes the longest run. One whose data it already holds counts as this many times as long.
const AFFINITY: f64 = 2.0;
/// Slices shrink toward the end of a study, but not below this.
const SHORTEST_SLICE: Duration = Duration::from_millis(20);
/// With more threads than this, slices grow in step with them, up to so many times. Answers then come no faster than
/// the coordinator can take them.
const THREADS_AT_FULL_PACE: f64 = 256.0;
const LONGEST_STRETCH: f64 = 8.0;
/// A batch then gets only this part of a thread's share of the work, since one of its runs may go on far longer than
/// estimated, and is slowed by the others.
const BATCH_SHARE: f64 = 2.0 / 3.0;

impl Scheduler {
    pub(super) fn place(&mut self, now: Time) {
        self.place_waiting(now);
        while self.place_ready(now) {}
        self.double_stragglers(now);
    }

    fn free(&self, now: Time) -> impl Iterator<Item = (WorkerId, &Worker)> {
        self.in_service(now).filter(|(_, worker)| worker.leases.len() < worker.slots)
    }

    /// Whether a run of this standing may go beside the worker's runs other than `own`. Only clear runs share a job, so
    /// a job's first run speaks for it.
    fn admits(&self, worker: &Worker, standing: Standing, own: Option<RunId>) -> bool {
        let mut runs = worker.leases.iter().map(|lease| self.jobs[&self.leases[lease].job].job.runs()[0]);
        self.suspects.is_empty() || runs.all(|run| Some(run) == own || standing.goes_with(self.runs[run].standing()))
    }

    /// The free worker that holds the data, or else has the most room.
    fn choose(&self, data: DataId, now: Time, allowed: impl Fn(WorkerId, &Worker) -> bool) -> Option<WorkerId> {
        let candidates = self.free(now).filter(|&(id, worker)| allowed(id, worker));
        let best = candidates
            .min_by_key(|(_, worker)| Reverse((worker.holds.contains(&data), worker.slots - worker.leases.len())));
        best.map(|(id, _)| id)
    }

    /// Likewise, among the workers that may take this run.
    fn choose_for(&self, run: RunId, data: DataId, now: Time, allowed: impl Fn(WorkerId) -> bool) -> Option<WorkerId> {
        let (is_trusted, standing) = (self.trusted_with(run, now), self.runs[run].standing());
        self.choose(data, now, |id, worker| {
            allowed(id) && is_trusted(id, worker) && self.admits(worker, standing, Some(run))
        })
    }

    fn data(&self, job: &Job) -> DataId {
        if let Job::Shard { data, .. } = job { *data } else { self.runs[job.runs()[0]].info.data }
    }

    fn place_waiting(&mut self, now: Time) {
        let mut passed_over = Vec::new();
        while self.free(now).next().is_some()
            && let Some(id) = self.waiting.pop_front()
        {
            let job = self.jobs[&id].job.clone();
            let run = job.runs()[0];
            let home = if let Job::Shard { data, .. } = job { Some(self.home(run, data, now)) } else { None };
            match self.choose_for(run, self.data(&job), now, |id| home.is_none_or(|home| home == Some(id))) {
                Some(worker) => self.lease(id, worker, now),
                None => passed_over.push(id),
            }
        }
        passed_over.into_iter().rev().for_each(|id| self.waiting.push_front(id));
    }

    /// A shard stays where it is, unless that worker may no longer try its run, or has two more shards than another.
    fn home(&mut self, run: RunId, data: DataId, now: Time) -> Option<WorkerId> {
        let count = |id: WorkerId| self.homes.count(id);
        let able: Vec<WorkerId> = {
            let is_trusted = self.trusted_with(run, now);
            self.in_service(now).filter(|&(id, worker)| is_trusted(id, worker)).map(|(id, _)| id).collect()
        };
        let emptiest = able.iter().copied().min_by_key(|&id| count(id))?;
        let current = self.homes.of(data).filter(|home| able.contains(home));
        let home = match current {
            Some(home) if count(home) < count(emptiest) + 2 => home,
            None if count(emptiest) > 0 && now < self.last_join + self.config.join_window => return None,
            _ => emptiest,
        };
        self.homes.set(data, home);
        Some(home)
    }

    /// Makes one job, or one phase's jobs, of the ready runs. Returns whether it could.
    fn place_ready(&mut self, now: Time) -> bool {
        if self.ready.len() == 0 || self.free(now).next().is_none() {
            return false;
        }
        let takes_clear = self.free(now).any(|(_, worker)| self.admits(worker, Standing::Clear, None));
        let has_room = |key: &Key, first: RunId| match key.standing {
            Standing::Clear if key.declined.is_none() => takes_clear,
            _ => self.choose_for(first, key.data, now, |_| true).is_some(),
        };
        let quickness = |key: &Key, first: RunId| match self.runs[first].info.seconds.max(self.runs[first].remaining) {
            seconds @ ..QUICK_SECONDS if has_room(key, first) => (seconds + 1e-6).powi(-2),
            _ => 0.0,
        };
        let quickest = (now < self.last_join + self.config.warm_up).then(|| self.ready.best(quickness)).flatten();
        let Some((longest, run)) = quickest.or_else(|| self.ready.best(|key, first| f64::from(has_room(key, first))))
        else {
            return false;
        };
        let Some(id) = self.choose_for(run, longest.data, now, |_| true) else { return false };
        let worker @ Worker { holds, .. } = &self.workers[&id];
        let weight = |key: &Key, first: RunId| match () {
            () if key.standing != Standing::Clear || !self.can_compute(worker, first) => 0.0,
            () if holds.contains(&key.data) => AFFINITY,
            () => 1.0,
        };
        let key = match longest.standing {
            Standing::Clear if quickest.is_none() && !holds.contains(&longest.data) => {
                self.ready.best(weight).map_or(longest, |best| best.0)
            }
            _ => longest,
        };
        let Some(first) = self.ready.pop(key, |_| true) else { return false };

        if let Some(parts) = self.spread(first, now) {
            parts.into_iter().for_each(|job| self.enqueue(job));
            self.place_waiting(now);
        } else {
            let job = self.batch(key, first, now);
            let job = self.open(job);
            self.lease(job, id, now);
        }
        true
    }

    /// The threads that a run which has just been taken could have, if the ready ones got as many.
    fn idle_share(&self, run: RunId, now: Time) -> usize {
        let able = self.free(now).filter(|(_, worker)| self.can_compute(worker, run));
        able.map(|(_, worker)| worker.slots - worker.leases.len()).sum::<usize>() / (self.ready.len() + 1)
    }

    fn long_seconds(&self) -> f64 {
        2.0 * self.config.part.as_secs_f64()
    }

    /// Into how many parts so many tasks of a phase are cut, to keep each short.
    pub(super) fn parts(&self, phase: Phase, tasks: usize) -> usize {
        let seconds = phase.seconds * tasks as f64 / f64::from(phase.tasks);
        if seconds > self.long_seconds() {
            (seconds / self.config.part.as_secs_f64()).min(1e6).ceil() as usize
        } else {
            1
        }
    }

    /// The jobs of a run's phase, if it is to be spread: when it is long, or threads would otherwise stand idle.
    fn spread(&self, run: RunId, now: Time) -> Option<Vec<Job>> {
        let phase = self.runs[run].phase.filter(|_| !self.runs[run].undivided)?;
        let (phase, threads) = match self.config.grain {
            Grain::Runs => return None,
            Grain::Ants => (phase.with_lanes(1), self.slots(now).max(2)),
            Grain::Auto => (phase, self.idle_share(run, now).min((phase.seconds / PART_SECONDS) as usize).max(1)),
        };
        let parts = phase.cut(0..phase.tasks, self.parts(phase, phase.tasks as usize).next_multiple_of(threads));
        (parts.len() > 1 || self.config.grain == Grain::Ants)
            .then(|| parts.into_iter().map(|tasks| Job::Ants { run, tasks }).collect())
    }

    /// A job of `first` and as many runs of its queue as fit in its vector, or fit in one thread's fair share
    /// of all that is left without making a phase long.
    fn batch(&mut self, key: Key, first: RunId, now: Time) -> Job {
        let share = self.remaining.max(0.0) / self.slots(now).max(1) as f64;
        let (mut runs, mut seconds, mut caution) = (vec![first], self.runs[first].remaining, self.runs[first].caution);
        let mut spare = self.runs[first].phase.map_or(0, |phase| phase.lanes.saturating_sub(phase.tasks));
        let (mut step, long) = (self.runs[first].step(), self.long_seconds());
        let stretch = (self.threads as f64 / THREADS_AT_FULL_PACE).clamp(1.0, LONGEST_STRETCH);
        let room = if stretch > 1.0 { BATCH_SHARE * share } else { share };
        let is_alone = key.standing != Standing::Clear || self.config.grain == Grain::Ants;
        while !is_alone && runs.len() < self.runs[first].info.batch as usize {
            let tasks = |id: RunId| self.runs[id].phase.map_or(u32::MAX, |phase| phase.tasks);
            let fits = |id: RunId| {
                runs.len() < self.runs[id].info.batch as usize
                    && (tasks(id) <= spare
                        || seconds + self.runs[id].remaining <= room && step + self.runs[id].step() <= long)
            };
            let Some(id) = self.ready.pop(key, fits) else { break };
            (seconds, spare) = (seconds + self.runs[id].remaining, spare.saturating_sub(tasks(id)));
            (caution, step) = (caution.max(self.runs[id].caution), step + self.runs[id].step());
            runs.push(id);
        }
        let slice = Duration::from_secs_f64((share / 4.0).min(stretch * self.config.slice.as_secs_f64()));
        let slice = slice.max(SHORTEST_SLICE.mul_f64(stretch));
        let slice = if self.config.grain == Grain::Ants && !self.runs[first].undivided {
            Duration::ZERO
        } else {
            (slice / (1 << caution)).max(Duration::from_micros(1))
        };
        // The phases that are known here are always begun, so the lease gets somewhere.
        let worth_spreading = if self.idle_share(first, now) > 1 { 2.0 * PART_SECONDS } else { long };
        let phase_seconds = (self.config.grain != Grain::Runs).then_some(worth_spreading.max(1.01 * step));
        Job::Runs { runs, slice, phase_seconds }
    }

    /// With nothing else to do, a free worker repeats a job that has taken far longer than it should.
    fn double_stragglers(&mut self, now: Time) {
        if self.free(now).next().is_none() {
            return;
        }
        let is_clear = |open: &Open| self.runs[open.job.runs()[0]].standing() == Standing::Clear;
        let late =
            self.jobs.iter().filter(|(_, open)| open.overdue.is_some_and(|overdue| overdue <= now) && is_clear(open));
        for id in late.map(|(&id, _)| id).collect::<Vec<JobId>>() {
            let open = &self.jobs[&id];
            let is_other = |id, worker: &Worker| {
                open.leases.iter().all(|lease| self.leases[lease].worker != id)
                    && open.job.runs().iter().all(|&run| self.can_compute(worker, run))
                    && self.admits(worker, Standing::Clear, None)
            };
            if let Some(worker) = self.choose(self.data(&open.job), now, is_other) {
                self.lease(id, worker, now);
            }
        }
    }

    fn lease(&mut self, id: JobId, worker: WorkerId, now: Time) {
        let job = self.jobs[&id].job.clone();
        debug_assert!(job.runs().iter().all(|&run| self.can_compute(&self.workers[&worker], run)));
        let runs = job.runs().iter().map(|&run| &self.runs[run]);
        let step: f64 = runs.map(|run| run.phase.map_or(run.remaining / 10.0, |phase| phase.seconds)).sum();
        let expected = match job {
            Job::Runs { slice, .. } => Some(slice.as_secs_f64() + step),
            Job::Ants { .. } => Some(step),
            Job::Shard { .. } => None,
        };
        self.counter += 1;
        let (lease, data) = (self.counter, self.data(&job));
        self.jobs.entry(id).and_modify(|open| {
            let expected = expected.filter(|_| open.leases.is_empty());
            open.overdue = expected.map(|seconds| now + Duration::from_secs_f64((1.0 + 3.0 * seconds).min(1e6)));
            open.leases.push(lease);
        });
        self.workers.entry(worker).and_modify(|worker| {
            worker.leases.insert(lease);
            worker.holds.insert(data);
        });
        self.leases.insert(lease, Lease { job: id, worker, expires: now + self.config.lease });
        self.actions.push(Action::Lease { worker, lease, job });
    }
}
