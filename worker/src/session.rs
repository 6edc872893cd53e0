//! One connection's lease loop. It only moves messages, so heartbeats flow however busy the cores are.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use eciton_proto::from_worker::Message;
use eciton_proto::{Answer, Client, FromWorker, Goodbye, Heartbeat, Hello, PROTOCOL, ToWorker, to_worker};
use eciton_study::{NUMERICS, Simd, VERSION};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::MissedTickBehavior;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_util::sync::{CancellationToken, DropGuard};
use tonic::transport::Channel;
use tonic::{Status, Streaming};

use crate::compute::Pool;
use crate::{Config, WorkerError};

pub struct Session {
    client: Client,
    outbox: mpsc::UnboundedSender<Message>,
    inbound: Streaming<ToWorker>,
    heartbeat: Duration,
    pool: Arc<Pool>,
    /// Dropping a lease's guard ends its computation at the next phase.
    leases: BTreeMap<u64, DropGuard>,
    tasks: JoinSet<Result<Option<Answer>, Status>>,
}

impl Session {
    /// Returns once the coordinator has welcomed this worker.
    pub async fn open(channel: Channel, config: &Config, pool: &Arc<Pool>) -> Result<Self, Status> {
        let hello = Hello {
            protocol: PROTOCOL,
            numerics: NUMERICS,
            version: VERSION.into(),
            name: format!("{}/{}", gethostname::gethostname().to_string_lossy(), std::process::id()),
            threads: config.threads as u32,
            simd: Simd::from_environment().map_err(Status::invalid_argument)?.word().into(),
        };
        let (outbox, outbound) = mpsc::unbounded_channel();
        let outbound = tokio_stream::once(Message::Hello(hello)).chain(UnboundedReceiverStream::new(outbound));
        let mut client = eciton_proto::client(channel, config.token.as_ref());
        let mut inbound =
            client.work(outbound.map(|message| FromWorker { message: Some(message) })).await?.into_inner();
        let Some(ToWorker { message: Some(to_worker::Message::Welcome(welcome)) }) = inbound.message().await? else {
            return Err(Status::unavailable("the coordinator sent no welcome"));
        };
        tracing::info!(threads = config.threads, "connected");
        let heartbeat = Duration::from_millis(welcome.heartbeat_millis.max(1).into());
        Ok(Self {
            client,
            outbox,
            inbound,
            heartbeat,
            pool: pool.clone(),
            leases: BTreeMap::new(),
            tasks: JoinSet::new(),
        })
    }

    /// The outer error is a lost connection; the inner result is the worker's end.
    pub async fn run(mut self, stop: &CancellationToken) -> Result<Result<(), WorkerError>, Status> {
        let mut beats = tokio::time::interval(self.heartbeat);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                received = self.inbound.message() => match received?.ok_or_else(|| Status::unavailable("the coordinator has stopped"))?.message {
                    Some(to_worker::Message::Lease(lease)) => {
                        let cancel = CancellationToken::new();
                        self.leases.insert(lease.number, cancel.clone().drop_guard());
                        self.tasks.spawn(self.pool.clone().compute(self.client.clone(), lease, cancel));
                    }
                    Some(to_worker::Message::Cancel(lease)) => drop(self.leases.remove(&lease)),
                    Some(to_worker::Message::Finished(_)) => return Ok(Ok(())),
                    _ => {}
                },
                Some(done) = self.tasks.join_next() => {
                    let answer = done.map_err(|error| Status::internal(error.to_string()))??;
                    if let Some(answer) = answer.filter(|answer| self.leases.remove(&answer.lease).is_some()) {
                        self.send(Message::Answer(answer));
                    }
                }
                _ = beats.tick() => {
                    self.send(Message::Heartbeat(Heartbeat { leases: self.leases.keys().copied().collect(), cached: self.pool.cached() }));
                }
                () = stop.cancelled() => {
                    self.send(Message::Goodbye(Goodbye {}));
                    // The coordinator closes the stream once it has read that.
                    let closed = async { while let Ok(Some(_)) = self.inbound.message().await {} };
                    let _ = tokio::time::timeout(Duration::from_secs(2), closed).await;
                    return Ok(Err(WorkerError::Stopped));
                }
            }
        }
    }

    /// If the connection has gone, the inbound stream says so.
    fn send(&self, message: Message) {
        let _ = self.outbox.send(message);
    }
}
