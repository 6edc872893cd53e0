//! What the driver tells of itself, for `eciton status` and the live page.

use eciton_proto::{StatusReply, WorkerStatus};

use super::Driver;
use super::peer::Peer;
use crate::scheduler::{Time, WorkerId};

/// So many workers are remembered after they have gone.
const DEPARTED: usize = 20;

impl Driver {
    fn worker(&self, id: WorkerId, peer @ Peer { hello, fault, .. }: &Peer, now: Time) -> WorkerStatus {
        let (busy, silent) = self.scheduler.load(id, now);
        let set_aside = self.scheduler.is_set_aside(id, now).then(|| fault.clone());
        let state = match &set_aside {
            _ if silent => "silent".into(),
            Some(cause) => format!("set aside: {cause}"),
            None => "alive".into(),
        };
        let (name, simd, declines) = (hello.name.clone(), hello.simd.clone(), peer.causes_of_declines());
        WorkerStatus { name, threads: hello.threads, busy: busy as u32, simd, silent, set_aside, declines, state }
    }

    /// Call it while the scheduler still knows the worker.
    pub(super) fn note_departure(&mut self, id: WorkerId, is_orderly: bool, now: Time) {
        let Some(peer) = self.peers.get(&id).filter(|_| !self.status.complete) else { return };
        let (worker, how) = (self.worker(id, peer, now), if is_orderly { "left" } else { "lost" });
        let state = match &worker.set_aside {
            Some(cause) => format!("{how}, after it was set aside: {cause}"),
            None if !peer.fault.is_empty() => format!("{how}; it had failed a lease: {}", peer.fault),
            None => how.into(),
        };
        self.status.departed.insert(0, WorkerStatus { state, busy: 0, ..worker });
        self.status.departed.truncate(DEPARTED);
    }

    pub(super) fn status(&self, now: Time) -> StatusReply {
        let mut waiting = self.why_declined();
        waiting.extend(self.scheduler.why_waiting(now).or_else(|| self.sharded.why_waiting()));
        StatusReply {
            running: self.scheduler.running() as u64,
            seconds_left: self.forecast.seconds_left(self.scheduler.usable_slots(now)),
            share_done: 1.0 - self.forecast.share_left(),
            waiting: waiting.join("\n"),
            all_declined: self.scheduler.is_all_declined(),
            workers: self.peers.iter().map(|(&id, peer)| self.worker(id, peer, now)).collect(),
            leases_lost: self.scheduler.lost(),
            ..self.status.clone()
        }
    }
}
