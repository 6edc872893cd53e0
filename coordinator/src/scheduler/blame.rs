//! When a lease is lost, either its run or its worker is at fault. These rules tell which, so that a bad worker fails
//! no good run, and a bad run gets no good worker set aside.

use super::Scheduler;
use super::job::{RunId, Time, WorkerId};
use super::run::{Run, Standing};
use super::worker::{Record, Worker};

impl Scheduler {
    /// Whether a worker has failed so often that it gets only a trial lease now and then.
    ///
    /// If every worker fails, the runs are the likelier cause, and the workers stay in service to use up the runs'
    /// tries. Two still do not: one that is known to be at fault, and during `grace` one that has never succeeded.
    pub fn is_set_aside(&self, worker: WorkerId, now: Time) -> bool {
        let Some(Worker { record, .. }) = self.workers.get(&worker) else { return false };
        let is_in_grace = !record.proven && now < self.end_of_grace(record);
        record.is_faulty() && (self.has_stand_in(record, now) || self.is_at_fault(record) || is_in_grace)
    }

    /// Whether a worker has failed runs that others passed. With no `grace` this never holds, since no better worker
    /// is waited for.
    pub(super) fn is_at_fault(&self, record: &Record) -> bool {
        record.is_faulty() && record.refuted && !self.config.grace.is_zero()
    }

    fn sound_workers(&self, now: Time) -> impl Iterator<Item = &Worker> {
        self.workers.values().filter(move |worker| !worker.record.is_faulty() && !self.is_silent(worker, now))
    }

    /// Whether a sound worker could take over what this one fails. One that declines that work is of no help.
    fn has_stand_in(&self, record: &Record, now: Time) -> bool {
        self.sound_workers(now).any(|worker| !worker.declines.contains(&record.algorithm))
    }

    fn end_of_grace(&self, record: &Record) -> Time {
        record.first_fault + self.config.grace
    }

    /// A worker that is set aside gets one lease at this time, in case its fault has passed.
    fn next_trial(&self, record: &Record) -> Time {
        record.last_fault + self.config.lease
    }

    /// The workers that may be given work, whether or not they have room for it.
    pub(super) fn in_service(&self, now: Time) -> impl Iterator<Item = (WorkerId, &Worker)> {
        let has_sound_worker = self.sound_workers(now).next().is_some();
        let serves = move |&(_, worker): &(WorkerId, &Worker)| match &worker.record {
            _ if self.is_silent(worker, now) => false,
            record if !record.is_faulty() => true,
            record if has_sound_worker && self.has_stand_in(record, now) || self.is_at_fault(record) => {
                worker.leases.is_empty() && now >= self.next_trial(record)
            }
            record => record.proven || now >= self.end_of_grace(record),
        };
        self.workers.iter().map(|(&id, worker)| (id, worker)).filter(serves)
    }

    /// Those of them that have not declined a run's algorithm.
    fn in_service_for(&self, run: RunId, now: Time) -> impl Iterator<Item = (WorkerId, &Worker)> {
        self.in_service(now).filter(move |(_, worker)| self.can_compute(worker, run))
    }

    /// The times at which a worker that is set aside may come into service.
    pub(super) fn returns_to_service(&self) -> impl Iterator<Item = Time> {
        let faulty = self.workers.values().map(|worker| &worker.record).filter(|record| record.is_faulty());
        faulty.flat_map(|record| [self.next_trial(record), self.end_of_grace(record)])
    }

    /// Whether all other workers have failed or declined a run, and no better one is waited for.
    pub fn is_last_hope(&self, worker: WorkerId, run: RunId, now: Time) -> bool {
        let is_trusted = |record: &Record| record.proven || self.config.grace.is_zero();
        self.workers.get(&worker).is_some_and(|own| is_trusted(&own.record) && !self.is_at_fault(&own.record))
            && self
                .in_service_for(run, now)
                .all(|(other, _)| other == worker || self.runs[run].failed_on.contains(&other))
    }

    /// Tells whether a worker may try a run. A suspect has few tries left, so it waits for the workers that are least
    /// likely to waste one.
    pub(super) fn trusted_with(&self, run: RunId, now: Time) -> impl Fn(WorkerId, &Worker) -> bool {
        let Run { failed_on, .. } = &self.runs[run];
        // A worker that keeps crashing keeps joining anew. So of those that have yet to answer, the oldest is best.
        let doubt = move |id: WorkerId, Worker { record, .. }: &Worker| {
            (record.is_faulty(), failed_on.contains(&id), (!record.proven).then_some(id))
        };
        let least = || self.in_service_for(run, now).map(|(id, worker)| doubt(id, worker)).min();
        let least = if self.runs[run].standing() == Standing::Clear { None } else { least() };
        move |id, worker| self.can_compute(worker, run) && least.is_none_or(|least| doubt(id, worker) == least)
    }
}
