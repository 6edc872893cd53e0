//! What workers have declined, and why.

use std::collections::BTreeMap;

use super::Driver;
use super::peer::{Decline, one_line};
use crate::scheduler::{Job, LeaseId, Time, WorkerId};

impl Driver {
    /// `causes` has one for each run of the job, which is empty if the worker could compute that run.
    pub(super) fn decline(&mut self, worker: WorkerId, lease: LeaseId, job: &Job, causes: &[String], now: Time) {
        let (Some(peer), mut declined) = (self.peers.get_mut(&worker), Vec::new()) else { return };
        for (&run, cause) in job.runs().iter().zip(causes).filter(|(_, cause)| !cause.is_empty()) {
            let entry = self.runs[run].as_ref().expect("a lease's run is open");
            let (kind, cause) = (entry.run.algorithm.kind().name().to_owned(), one_line(cause));
            if peer.declines.values().all(|known| known.cause != cause) {
                tracing::warn!(worker = peer.hello.name, cause, "worker declines");
            }
            peer.declines.insert(entry.algorithm, Decline { kind, cause });
            declined.push(run);
        }
        self.scheduler.decline(worker, lease, &declined, now);
    }

    /// A line for each kind and cause, of the work that every connected worker has declined.
    pub(super) fn why_declined(&self) -> Vec<String> {
        let mut counts = BTreeMap::<_, usize>::new();
        for (algorithm, count) in self.scheduler.declined_by_all() {
            if let Some(Decline { kind, cause }) = self.peers.values().find_map(|peer| peer.declines.get(&algorithm)) {
                *counts.entry((kind, cause)).or_default() += count;
            }
        }
        let line = |((kind, cause), count)| {
            format!("{count} waiting: for a worker that can compute `{kind}`; those connected decline it ({cause})")
        };
        counts.into_iter().map(line).collect()
    }
}
