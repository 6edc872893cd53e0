//! What the scheduler can say of itself, for `eciton status`.

use std::collections::BTreeSet;

use super::Scheduler;
use super::job::{Time, WorkerId};

impl Scheduler {
    /// How many leases a worker has, and whether it has fallen silent.
    pub fn load(&self, worker: WorkerId, now: Time) -> (usize, bool) {
        self.workers.get(&worker).map_or((0, true), |worker| (worker.leases.len(), self.is_silent(worker, now)))
    }

    pub fn running(&self) -> usize {
        let leased = self.jobs.values().filter(|open| !open.leases.is_empty());
        BTreeSet::from_iter(leased.flat_map(|open| open.job.runs())).len()
    }

    pub fn lost(&self) -> u64 {
        self.lost
    }

    /// Whether no lease is out, because every connected worker declines the work that is left.
    pub fn is_all_declined(&self) -> bool {
        let declined: usize = self.declined_by_all().values().sum();
        self.leases.is_empty() && declined > 0 && declined == self.ready.len() + self.waiting.len()
    }

    /// Why some work has no lease, other than that it is [declined by all](Self::declined_by_all).
    pub fn why_waiting(&self, now: Time) -> Option<String> {
        let declined: usize = self.declined_by_all().values().sum();
        let (count, slots) = (self.ready.len() + self.waiting.len() - declined, self.slots(now));
        let busy: usize = self.workers.values().map(|worker| worker.leases.len()).sum();
        let why = match () {
            () if count == 0 => return None,
            () if self.workers.is_empty() => "no worker is connected".into(),
            () if self.workers.values().all(|worker| self.is_silent(worker, now)) => {
                "every worker has stopped sending heartbeats".into()
            }
            () if slots == 0 => "every worker is set aside for failing its leases".into(),
            () if busy >= slots => format!("all threads are busy ({slots})"),
            () if self.declined_work().map(|(_, count)| count).sum::<usize>() > declined => {
                "the free workers decline them, and the others are busy or out of service".into()
            }
            () if self.waiting.is_empty() => "runs that lost their workers are being tried one at a time".into(),
            () => "each shard waits for the worker that holds it".into(),
        };
        Some(format!("{count} waiting: {why}"))
    }

    /// The threads that the work can keep busy: all in service if some of it waits, and otherwise those in use.
    pub fn usable_slots(&self, now: Time) -> usize {
        if self.is_all_declined() {
            return 0;
        }
        let wanted = if self.ready.len() + self.waiting.len() > 0 { usize::MAX } else { self.leases.len().max(1) };
        self.slots(now).min(wanted)
    }
}
