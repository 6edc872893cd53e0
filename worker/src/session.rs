//! One connection's lease loop. It only moves messages, so heartbeats flow however busy the cores are.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use eciton_learn::{SimdLevel, VERSION};
use eciton_proto::answer::Result as Reply;
use eciton_proto::from_worker::Message;
use eciton_proto::{
    Answer, Assembly, Client, FromWorker, Goodbye, Heartbeat, Hello, Lease, PROTOCOL, ToWorker, in_pieces, to_worker,
};
use eciton_runs::NUMERICS;
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio::time::MissedTickBehavior;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_util::sync::{CancellationToken, DropGuard};
use tonic::transport::Channel;
use tonic::{Status, Streaming};

use crate::compute::Pool;
use crate::config::{Config, WorkerError};

pub struct Session {
    client: Client,
    outbox: mpsc::UnboundedSender<Message>,
    inbound: Streaming<ToWorker>,
    assembly: Assembly,
    /// Whether a piece has come since the last heartbeat.
    receiving: bool,
    heartbeat: Duration,
    pool: Arc<Pool>,
    /// Dropping a lease's guard ends its computation.
    leases: BTreeMap<u64, DropGuard>,
    tasks: JoinSet<Result<Option<Answer>, Status>>,
    /// Why it has declined leases, so that each cause is logged once.
    causes: BTreeSet<String>,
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
            simd: SimdLevel::from_environment().map_err(Status::invalid_argument)?.name().into(),
        };
        let (outbox, outbound) = mpsc::unbounded_channel();
        let outbound = tokio_stream::once(Message::Hello(hello)).chain(UnboundedReceiverStream::new(outbound));
        let mut client = eciton_proto::client(channel, (config.token)().as_ref());
        let mut inbound = client
            .work(outbound.flat_map(|message| stream::iter(in_pieces(FromWorker { message: Some(message) }))))
            .await?
            .into_inner();
        let Some(ToWorker { message: Some(to_worker::Message::Welcome(welcome)) }) = inbound.message().await? else {
            return Err(Status::unavailable("the coordinator sent no welcome"));
        };
        tracing::info!(threads = config.threads, "connected");
        let heartbeat = Duration::from_millis(welcome.heartbeat_millis.max(1).into());
        Ok(Self {
            client,
            outbox,
            inbound,
            assembly: Assembly::default(),
            receiving: false,
            heartbeat,
            pool: pool.clone(),
            leases: BTreeMap::new(),
            tasks: JoinSet::new(),
            causes: BTreeSet::new(),
        })
    }

    /// The outer error is a lost connection; the inner result is the worker's end.
    pub async fn run(mut self, stop: &CancellationToken) -> Result<Result<(), WorkerError>, Status> {
        let mut beats = tokio::time::interval(self.heartbeat);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                received = self.inbound.message() => match self.assemble(received?)? {
                    Some(to_worker::Message::Lease(lease)) => self.take(lease),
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
                    let (leases, receiving) = (self.leases.keys().copied().collect(), std::mem::take(&mut self.receiving));
                    self.send(Message::Heartbeat(Heartbeat { leases, cached: self.pool.cached(), receiving }));
                }
                () = stop.cancelled() => {
                    self.leave().await;
                    return Ok(Err(WorkerError::Stopped));
                }
            }
        }
    }

    /// Begins a lease, or declines it before any of its data is fetched.
    fn take(&mut self, lease: Lease) {
        if let Some(declined) = self.pool.declines(&lease) {
            for cause in &declined.causes {
                if !cause.is_empty() && self.causes.insert(cause.clone()) {
                    tracing::warn!(cause, "declining some runs");
                }
            }
            let result = Some(Reply::Declined(declined));
            return self.send(Message::Answer(Answer { lease: lease.number, cpu_seconds: 0.0, result }));
        }
        let cancel = CancellationToken::new();
        self.leases.insert(lease.number, cancel.clone().drop_guard());
        self.tasks.spawn(self.pool.clone().compute(self.client.clone(), lease, cancel));
    }

    async fn leave(mut self) {
        self.send(Message::Goodbye(Goodbye {}));
        // The coordinator closes the stream once it has read that.
        let closed = async { while let Ok(Some(_)) = self.inbound.message().await {} };
        let _ = tokio::time::timeout(Duration::from_secs(2), closed).await;
    }

    /// `None` until a message is whole.
    fn assemble(&mut self, received: Option<ToWorker>) -> Result<Option<to_worker::Message>, Status> {
        let message = received.ok_or_else(|| Status::unavailable("the coordinator has stopped"))?.message;
        let Some(to_worker::Message::Piece(piece)) = &message else { return Ok(message) };
        self.receiving = true;
        let whole = self.assembly.add::<ToWorker>(piece).map_err(|error| Status::internal(error.to_string()))?;
        Ok(whole.and_then(|whole| whole.message))
    }

    /// If the connection has gone, the inbound stream says so.
    fn send(&self, message: Message) {
        let _ = self.outbox.send(message);
    }
}
