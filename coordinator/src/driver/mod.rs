//! The owner of the runs. It feeds events to the scheduler, and carries out its actions. Like the scheduler it is told
//! the time, so that a simulation can stand in for `event_loop`.

mod admission;
mod answers;
mod declines;
mod entry;
mod event_loop;
mod parts;
mod peer;
mod runs;
mod shard_rounds;
mod sharded;
#[cfg(test)]
mod simulation;
mod status;

use std::collections::{BTreeMap, HashMap};

use eciton_proto as proto;
use eciton_proto::to_worker::Message;
use eciton_proto::{StatusReply, ToWorker, from_worker, lease};
use eciton_runs::graph::Graph;
use indexmap::IndexSet;
use tokio::sync::oneshot;

use crate::Coordinator;
use crate::event::Event;
use crate::forecast::Forecast;
use crate::request::Interrupted;
use crate::scheduler::Config;
use crate::scheduler::LOSSES;
use crate::scheduler::{Action, Job, Scheduler, WorkerId};
use crate::scheduler::{LeaseId, Time};
use crate::store::{Checkpoint, Store, Writer};
use entry::Entry;
use peer::Peer;
use shard_rounds::ShardedRuns;

pub(crate) struct Driver {
    handle: Coordinator,
    config: Config,
    scheduler: Scheduler,
    store: Store,
    writer: Writer,
    /// By the numbers that the graph and the scheduler share; `None` once finished or failed.
    runs: Vec<Option<Box<Entry>>>,
    open: usize,

    caller: Option<oneshot::Sender<Result<(), Interrupted>>>,
    graph: Graph,
    /// Those of the runs that have yet to be opened.
    checkpoints: HashMap<String, Checkpoint>,
    sharded: ShardedRuns,
    peers: BTreeMap<WorkerId, Peer>,
    joined: WorkerId,
    /// When each lease went out.
    issued: HashMap<LeaseId, Time>,
    /// The scheduler and the forecast know each of these by its index.
    hashes: IndexSet<String>,
    learners: IndexSet<std::any::TypeId>,
    algorithms: IndexSet<String>,
    forecast: Forecast,
    /// The counts that only grow; the rest is filled in when asked for.
    status: StatusReply,
}

impl Driver {
    pub fn new(study: &str, store: Store, writer: Writer, config: Config, handle: Coordinator) -> Self {
        Self {
            handle,
            config,
            scheduler: Scheduler::new(config),
            writer,
            store,
            runs: Vec::new(),
            open: 0,

            caller: None,
            graph: Graph::default(),
            checkpoints: HashMap::new(),
            sharded: ShardedRuns::default(),
            peers: BTreeMap::new(),
            joined: 0,
            issued: HashMap::new(),
            hashes: IndexSet::new(),
            learners: IndexSet::new(),
            algorithms: IndexSet::new(),
            forecast: Forecast::default(),
            status: StatusReply { study: study.to_owned(), ..StatusReply::default() },
        }
    }

    /// Acts on all that has been heard. Call it after any events, and at the scheduler's deadline.
    fn advance(&mut self, now: Time) {
        self.follow_graph(&mut HashMap::new());
        self.scheduler.poll(now).into_iter().for_each(|action| self.act(action, now));
        self.follow_graph(&mut HashMap::new());
        self.start_sharded();
        if let Some(reply) = self.caller.take_if(|_| self.open == 0) {
            self.writer.flush(|result| drop(reply.send(result.map_err(Interrupted::from))));
        }
    }

    /// Saves every run that has begun.
    fn save(&mut self) {
        (0..self.runs.len()).for_each(|run| self.checkpoint(run));
    }

    /// Tells whoever waits for the runs why they will not finish.
    fn interrupt(&mut self, cause: Interrupted) {
        if let Some(reply) = self.caller.take() {
            let _ = reply.send(Err(cause));
        }
    }

    fn hear(&mut self, event: Event, now: Time) {
        match event {
            Event::Execute { requests, reply } => {
                self.caller = Some(reply);
                self.admit(requests).unwrap_or_else(|error| self.interrupt(error.into()));
            }
            Event::Join { hello, outbox, reply } => {
                self.joined += 1;
                let id = self.joined;
                tracing::info!(worker = hello.name, threads = hello.threads, simd = hello.simd, "worker joined");
                self.status.departed.retain(|worker| worker.name != hello.name);
                self.scheduler.join(id, hello.threads as usize, now);
                self.peers.insert(id, Peer { hello, outbox, fault: String::new(), declines: BTreeMap::new() });
                let heartbeat_millis = (self.config.lease / 5).as_millis().clamp(1, 60_000) as u32;
                self.tell(id, Message::Welcome(proto::Welcome { heartbeat_millis }));
                if self.status.complete {
                    self.tell(id, Message::Finished(proto::Finished {}));
                }
                let _ = reply.send(id);
            }
            Event::Worker(id, Some(from_worker::Message::Heartbeat(beat))) => {
                let holds = beat.cached.iter().filter_map(|hash| self.hashes.get_index_of(hash));
                self.scheduler.heartbeat(id, &beat.leases, holds, now);
                if beat.receiving {
                    self.scheduler.renew_all(id, now);
                }
            }
            Event::Worker(id, Some(from_worker::Message::Piece(_))) => self.scheduler.renew_all(id, now),
            Event::Worker(id, Some(from_worker::Message::Answer(answer))) => self.answer(id, answer, now),
            Event::Worker(id, last) => {
                let is_orderly = matches!(last, Some(from_worker::Message::Goodbye(_)));
                self.note_departure(id, is_orderly, now);
                self.scheduler.leave(id, is_orderly);
                self.issued
                    .retain(|&lease, _| self.peers.keys().any(|&worker| self.scheduler.job(worker, lease).is_some()));
                let Some(peer) = self.peers.remove(&id).filter(|_| !self.status.complete) else { return };
                if is_orderly {
                    tracing::info!(worker = peer.hello.name, "worker left");
                } else {
                    tracing::warn!(worker = peer.hello.name, "worker lost");
                }
            }
            Event::Sharded(run, event) => self.hear_sharded(run, event),
            Event::Status(reply) => drop(reply.send(self.status(now))),
            Event::StoreFailed(error) => self.interrupt(error.into()),
            Event::Finish => {
                self.status.complete = true;
                self.peers.keys().for_each(|&id| self.tell(id, Message::Finished(proto::Finished {})));
            }
            Event::Stop(reply) => {
                self.save();
                self.interrupt(Interrupted::Stopped);
                self.writer.flush(|result| drop(reply.send(result)));
            }
        }
    }

    /// If the connection has closed, the event that says so is on its way.
    fn tell(&self, worker: WorkerId, message: Message) {
        if let Some(peer) = self.peers.get(&worker) {
            let _ = peer.outbox.send(Ok(ToWorker { message: Some(message) }));
        }
    }

    fn act(&mut self, action: Action, now: Time) {
        match action {
            Action::Lease { worker, lease: number, job } => {
                let Some(lease) = self.lease(number, &job) else { return };
                tracing::debug!(lease = number, worker, ?job, "leased");
                self.issued.insert(number, now);
                self.tell(worker, Message::Lease(lease));
            }
            Action::Cancel { worker, lease } => {
                tracing::debug!(lease, worker, "cancelled");
                self.issued.remove(&lease);
                self.tell(worker, Message::Cancel(lease));
            }
            Action::Fail { run } => {
                let error = self.runs[run].as_mut().and_then(|entry| entry.error.take());
                let silent =
                    || format!("its worker died or fell silent {LOSSES} times in a row; it may need more memory");
                self.fail(run, error.unwrap_or_else(silent));
            }
        }
    }

    fn lease(&self, number: LeaseId, job: &Job) -> Option<proto::Lease> {
        let entry = |run: usize| self.runs[run].as_deref();
        let first = entry(job.runs()[0])?;
        let (mut data, mut shard_of) = (first.data, String::new());
        let grain = match job {
            &Job::Runs { ref runs, slice, phase_seconds } => {
                let runs = runs.iter().map(|&run| entry(run).map(Entry::to_wire)).collect::<Option<_>>()?;
                lease::Grain::Runs(proto::Runs { runs, slice_micros: slice.as_micros() as u64, phase_seconds })
            }
            Job::Ants { tasks, .. } => {
                lease::Grain::Ants(proto::Ants { run: Some(first.to_wire()), first: tasks.start, end: tasks.end })
            }
            Job::Shard { run, data: shard, .. } => {
                (data, shard_of) = (*shard, first.run.algorithm.to_json());
                lease::Grain::Shard(self.sharded.question(*run)?)
            }
        };
        Some(proto::Lease { number, data: self.hashes[data].clone(), grain: Some(grain), shard_of })
    }
}
