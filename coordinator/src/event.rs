//! What the driver is told: by the caller, by workers, and by its own threads.

use std::sync::mpsc;

use eciton_learn::{Check, Invalid, Phase};
use eciton_proto::{Hello, StatusReply, ToWorker, from_worker};

use eciton_runs::Outcome;
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::oneshot;

use crate::blob::Blob;
use crate::request::{Interrupted, RunRequest};
use crate::scheduler::WorkerId;
use crate::store::StoreError;

pub(crate) type Outbox = UnboundedSender<Result<ToWorker, tonic::Status>>;

/// `Worker` has no message when its connection has closed.
pub(crate) enum Event {
    Execute { requests: Vec<RunRequest>, reply: oneshot::Sender<Result<(), Interrupted>> },
    Join { hello: Hello, outbox: Outbox, reply: oneshot::Sender<WorkerId> },
    Worker(WorkerId, Option<from_worker::Message>),
    Sharded(usize, ShardedEvent),
    Status(oneshot::Sender<StatusReply>),
    StoreFailed(StoreError),
    Finish,
    Stop(oneshot::Sender<Result<(), StoreError>>),
}

/// What a sharded run's thread tells the driver.
pub(crate) enum ShardedEvent {
    /// One more shard, with its fingerprint.
    Shard(String, Blob),
    Ask {
        question: Vec<u8>,
        check: Check,
        reply: mpsc::Sender<Vec<Vec<u8>>>,
    },
    Spent(f64),
    /// With the effort that has led there.
    Paused(Vec<u8>, Option<Phase>, f64),
    Ended(Result<Box<Outcome>, Invalid>),
}
