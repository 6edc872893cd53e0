//! Who computes what, and when: a state machine with no I/O and no clock. Events and the time go in; actions come out.
//!
//! A run is ready, or out as jobs. A job is a time slice of some runs, some tasks of one run's phase, or a question to
//! one shard. Each attempt at a job is a lease with a new number. The first answer to a job wins, and an answer whose
//! number is no longer live is ignored.

mod blame;
mod config;
mod declines;
mod homes;
mod job;
mod placement;
mod ready;
mod run;
mod status;
#[cfg(test)]
mod tests;
mod worker;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

use eciton_learn::Phase;

pub use config::{Config, Grain};
use homes::Homes;
use job::JobId;
pub use job::{Action, AlgorithmId, DataId, Job, LeaseId, RunId, Time, WorkerId};
use ready::Ready;
pub use run::{LOSSES, RunInfo};
use run::{Run, Standing};
use worker::Worker;

#[derive(Debug)]
struct Open {
    job: Job,
    leases: Vec<LeaseId>,
    /// From this time on, a worker with nothing else to do gets the job too.
    overdue: Option<Time>,
}

#[derive(Debug)]
struct Lease {
    job: JobId,
    worker: WorkerId,
    expires: Time,
}

#[derive(Debug, Default)]
pub struct Scheduler {
    config: Config,
    runs: Vec<Run>,
    ready: Ready,
    jobs: BTreeMap<JobId, Open>,
    /// Jobs of ants or shards that have no lease.
    waiting: VecDeque<JobId>,
    leases: BTreeMap<LeaseId, Lease>,
    workers: BTreeMap<WorkerId, Worker>,
    homes: Homes,
    /// The open runs whose standing is not clear.
    suspects: BTreeSet<RunId>,
    /// The algorithms that some worker has declined, even one that has left since.
    declined: BTreeSet<AlgorithmId>,
    last_join: Time,
    threads: usize,
    /// Estimated seconds of all open runs.
    remaining: f64,
    counter: u64,
    lost: u64,
    actions: Vec<Action>,
}

impl Scheduler {
    pub fn new(config: Config) -> Self {
        Self { config, ..Self::default() }
    }

    /// Runs are numbered from 0. A new run does nothing until it is [resumed](Self::resume) or [asks](Self::ask).
    pub fn add(&mut self, info: RunInfo) -> RunId {
        self.remaining += info.seconds;
        let is_declined = self.declined.contains(&info.algorithm);
        self.runs.push(Run { info, remaining: info.seconds, is_declined, ..Run::default() });
        self.runs.len() - 1
    }

    /// Makes a run ready for its next phase, or with `None`, to be started or scored.
    pub fn resume(&mut self, id: RunId, phase: Option<Phase>) {
        self.set_phase(id, phase);
        self.ready.insert(id, &self.runs[id]);
    }

    /// Goes on with a phase of which only these tasks are left.
    pub fn resume_tasks(&mut self, id: RunId, phase: Phase, left: &[Range<u32>]) {
        self.set_phase(id, Some(phase));
        for tasks in left {
            let parts = self.parts(phase, tasks.len());
            phase.cut(tasks.clone(), parts).into_iter().for_each(|tasks| self.enqueue(Job::Ants { run: id, tasks }));
        }
    }

    fn set_phase(&mut self, id: RunId, phase: Option<Phase>) {
        let run = &mut self.runs[id];
        let remaining = phase.map(|phase| phase.remaining).or(run.phase.map(|_| 0.0)).unwrap_or(run.remaining);
        self.remaining += remaining - run.remaining;
        (run.phase, run.remaining) = (phase, remaining);
    }

    /// Makes a run ready for the same phase again, on one worker, after its parts would not merge. That worker then
    /// either gets past the phase or is known to have failed it.
    pub fn redo(&mut self, id: RunId) {
        self.runs[id].undivided = true;
        self.ready.insert(id, &self.runs[id]);
    }

    /// Takes back a run that is ready, so that it can be closed. Says whether it was ready.
    pub fn recall(&mut self, id: RunId) -> bool {
        self.ready.remove(id, &self.runs[id])
    }

    /// Puts a question to each of a run's shards.
    pub fn ask(&mut self, run: RunId, shards: &[DataId]) {
        (0..).zip(shards).for_each(|(shard, &data)| self.enqueue(Job::Shard { run, shard, data }));
    }

    /// Ends a run that is not ready, whether it has finished or failed, and withdraws any job that it still has.
    pub fn close(&mut self, id: RunId, shards: &[DataId]) {
        let run = &mut self.runs[id];
        self.remaining -= std::mem::take(&mut run.remaining);
        run.closed = true;
        shards.iter().for_each(|&shard| self.homes.remove(shard));
        self.suspects.remove(&id);
        if run.jobs == 0 {
            return;
        }
        let own: BTreeSet<JobId> =
            self.jobs.iter().filter(|(_, open)| open.job.runs() == [id]).map(|(&job, _)| job).collect();
        self.waiting.retain(|job| !own.contains(job));
        own.into_iter().for_each(|job| drop(self.withdraw(job)));
    }

    /// Workers are numbered in the order in which they join.
    pub fn join(&mut self, id: WorkerId, slots: usize, now: Time) {
        let (leases, holds, record, declines) = Default::default();
        self.workers.insert(id, Worker { slots, leases, holds, heard: now, record, declines });
        (self.last_join, self.threads) = (now, self.threads + slots);
    }

    /// The worker's connection has closed. Unless it said goodbye, its runs may be to blame.
    pub fn leave(&mut self, id: WorkerId, orderly: bool) {
        let leases = self.workers.get(&id).map(|worker| Vec::from_iter(worker.leases.iter().copied()));
        self.lose(&leases.unwrap_or_default(), !orderly);
        self.threads -= self.workers.remove(&id).map_or(0, |worker| worker.slots);
        self.homes.evict(id);
    }

    /// Renews the leases that the worker says it has. One that it never got, or whose answer went astray, runs out.
    pub fn heartbeat(&mut self, id: WorkerId, leases: &[LeaseId], holds: impl IntoIterator<Item = DataId>, now: Time) {
        let Some(worker) = self.workers.get_mut(&id) else { return };
        (worker.heard, worker.holds) = (now, holds.into_iter().collect());
        for number in leases {
            if let Some(lease) = self.leases.get_mut(number).filter(|lease| lease.worker == id) {
                lease.expires = now + self.config.lease;
            }
        }
    }

    /// For a worker that cannot list its leases, because a long message is under way to it or from it.
    pub fn renew_all(&mut self, id: WorkerId, now: Time) {
        let Some(worker) = self.workers.get_mut(&id) else { return };
        worker.heard = now;
        for number in &worker.leases {
            self.leases.entry(*number).and_modify(|lease| lease.expires = now + self.config.lease);
        }
    }

    /// The job of a lease that this worker still holds.
    pub fn job(&self, worker: WorkerId, lease: LeaseId) -> Option<&Job> {
        self.leases.get(&lease).filter(|lease| lease.worker == worker).map(|lease| &self.jobs[&lease.job].job)
    }

    /// Takes an answer, and returns its job unless it is late or repeated. The caller then resumes or closes each
    /// run whose jobs are all answered.
    pub fn answer(&mut self, worker: WorkerId, lease: LeaseId, now: Time) -> Option<Job> {
        self.job(worker, lease)?;
        let job = self.release(lease)?.job;
        let job = self.withdraw(job)?;
        for &run in job.runs() {
            self.suspects.remove(&run);
            let run = &mut self.runs[run];
            (run.losses, run.caution, run.undivided) = (0, run.caution.saturating_sub(1), false);
            for other in run.failed_on.drain(..) {
                self.workers.entry(other).and_modify(|other| other.record.refute());
            }
        }
        self.workers.entry(worker).and_modify(|worker| {
            worker.heard = now;
            worker.record.succeed();
        });
        Some(job)
    }

    /// The worker could not compute a lease, or its answer is of no use.
    pub fn reject(&mut self, id: WorkerId, lease: LeaseId, now: Time) {
        let Some(job) = self.job(id, lease).cloned() else { return };
        job.runs().iter().for_each(|&run| self.runs[run].failed_on.push(id));
        self.workers.entry(id).and_modify(|worker| {
            worker.heard = now;
            worker.record.fail(self.runs[job.runs()[0]].info.algorithm, now);
        });
        self.lose(&[lease], !self.is_at_fault(&self.workers[&id].record));
    }

    /// Lets time pass and gives free workers work. Call it after any events, and at the [deadline](Self::deadline).
    pub fn poll(&mut self, now: Time) -> Vec<Action> {
        let expired = self.leases.iter().filter(|(_, lease)| lease.expires <= now);
        let (expired, cancels): (Vec<_>, Vec<_>) =
            expired.map(|(&lease, held)| (lease, Action::Cancel { worker: held.worker, lease })).unzip();
        self.actions.extend(cancels);
        self.lose(&expired, true);
        self.place(now);
        std::mem::take(&mut self.actions)
    }

    /// The next moment at which [`Self::poll`] may have something to do, if no event comes first.
    pub fn deadline(&self, now: Time) -> Option<Time> {
        let expiries = self.leases.values().map(|lease| lease.expires);
        let overdue = self.jobs.values().filter_map(|open| open.overdue);
        // Waiting work may get a worker when its preferred one falls silent, or when the join window ends.
        let silences = self.workers.values().map(|worker| worker.heard + self.config.lease);
        let changes = silences.chain(self.returns_to_service()).chain([self.last_join + self.config.join_window]);
        let changes = changes.take_while(|_| self.ready.len() + self.waiting.len() > 0);
        expiries.chain(overdue).chain(changes).filter(|&time| time > now).min()
    }

    /// The threads of all workers that are connected.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The threads of all workers that may be given work.
    pub fn slots(&self, now: Time) -> usize {
        self.in_service(now).map(|(_, worker)| worker.slots).sum()
    }

    fn is_silent(&self, worker: &Worker, now: Time) -> bool {
        now >= worker.heard + self.config.lease
    }

    fn open(&mut self, job: Job) -> JobId {
        self.counter += 1;
        job.runs().iter().for_each(|&run| self.runs[run].jobs += 1);
        self.jobs.insert(self.counter, Open { job, leases: Vec::new(), overdue: None });
        self.counter
    }

    fn enqueue(&mut self, job: Job) {
        let id = self.open(job);
        self.waiting.push_back(id);
    }

    fn release(&mut self, number: LeaseId) -> Option<Lease> {
        let lease = self.leases.remove(&number)?;
        self.workers.entry(lease.worker).and_modify(|worker| worker.leases.retain(|&other| other != number));
        self.jobs.entry(lease.job).and_modify(|open| open.leases.retain(|&other| other != number));
        Some(lease)
    }

    /// Removes a job, and cancels its leases.
    fn withdraw(&mut self, job: JobId) -> Option<Job> {
        let open = self.jobs.remove(&job)?;
        open.job.runs().iter().for_each(|&run| self.runs[run].jobs -= 1);
        for lease in open.leases {
            let cancel = self.release(lease).map(|held| Action::Cancel { worker: held.worker, lease });
            self.actions.extend(cancel);
        }
        Some(open.job)
    }

    fn lose(&mut self, leases: &[LeaseId], blame: bool) {
        self.lost += leases.len() as u64;
        self.take_back(leases, blame);
    }

    /// Leases that were out together count once against a run.
    fn take_back(&mut self, leases: &[LeaseId], blame: bool) {
        let (mut blamed, mut dissolved) = (BTreeSet::new(), Vec::new());
        for &number in leases {
            let Some(Lease { job, .. }) = self.release(number) else { continue };
            let open = self.jobs.get_mut(&job).expect("a lease's job is open");
            if !open.leases.is_empty() {
                // The job's other lease may be a slow one. Unless the run is blamed, an idle worker may repeat it at once.
                open.overdue = Some(Time::ZERO).filter(|_| !blame);
                continue;
            }
            open.overdue = None;
            blamed.extend(open.job.runs().iter().copied().filter(|&run| blame && number > self.runs[run].blamed_at));
            if let Job::Runs { runs, .. } = &mut open.job {
                runs.iter().for_each(|&run| self.runs[run].jobs -= 1);
                dissolved.append(runs);
                self.jobs.remove(&job);
            } else {
                self.waiting.push_front(job);
            }
        }
        for id in blamed {
            let run = &mut self.runs[id];
            (run.losses, run.blamed_at, run.caution) = (run.losses + 1, self.counter, (run.caution + 2).min(16));
            self.suspects.extend((run.standing() != Standing::Clear).then_some(id));
            if run.losses >= LOSSES {
                self.close(id, &[]);
                self.actions.push(Action::Fail { run: id });
            }
        }
        for id in dissolved.into_iter().filter(|&id| !self.runs[id].closed) {
            self.ready.insert(id, &self.runs[id]);
        }
    }
}
