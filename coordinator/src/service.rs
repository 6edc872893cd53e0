//! The gRPC service, over TCP or over a pipe in memory.

use std::io;
use std::pin::Pin;
use std::time::Duration;

use eciton_learn::VERSION;
use eciton_proto as proto;
use eciton_proto::coordinator_server::{self, CoordinatorServer};
use eciton_proto::from_worker::Message;
use eciton_proto::{
    Assembly, Chunk, FetchRequest, FromWorker, Hello, StatusReply, StatusRequest, ToWorker, Token, in_pieces,
};
use eciton_runs::NUMERICS;
use futures_util::{Stream, StreamExt, stream};
use tokio::io::{AsyncRead, AsyncWrite, DuplexStream};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_util::sync::CancellationToken;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::server::Connected;
use tonic::transport::{Identity, ServerTlsConfig};
use tonic::{Request, Response, Status, Streaming};

use crate::Coordinator;
use crate::event::{Event, Outbox};

const THREADS: u32 = 4096;
/// A peer that has gone silent cannot hold up the end for longer than this.
const SHUTDOWN: Duration = Duration::from_secs(1);

#[derive(Clone, Default)]
pub struct Access {
    pub token: Option<Token>,
    /// A certificate chain and its key, as PEM.
    pub tls: Option<(Vec<u8>, Vec<u8>)>,
}

impl Access {
    /// Fails if the certificate or its key cannot be used.
    pub fn check_tls(&self) -> Result<(), tonic::transport::Error> {
        self.server().map(drop)
    }

    fn server(&self) -> Result<tonic::transport::Server, tonic::transport::Error> {
        let server = tonic::transport::Server::builder()
            .http2_keepalive_interval(Some(proto::PING_EVERY))
            .http2_keepalive_timeout(Some(proto::PING_TIMEOUT))
            .initial_stream_window_size(proto::WINDOW_BYTES)
            .initial_connection_window_size(2 * proto::WINDOW_BYTES);
        let Some((certificate, key)) = &self.tls else { return Ok(server) };
        server.tls_config(ServerTlsConfig::new().identity(Identity::from_pem(certificate, key)))
    }

    fn check(&self, request: Request<()>) -> Result<Request<()>, Status> {
        let Some(token) = &self.token else { return Ok(request) };
        match request.metadata().get("authorization").and_then(|header| header.as_bytes().strip_prefix(b"Bearer ")) {
            Some(offered) if token.matches(offered) => Ok(request),
            Some(_) => Err(Status::unauthenticated(
                "the token is wrong; ECITON_TOKEN must be the coordinator's, or unset on both",
            )),
            None => Err(Status::unauthenticated(
                "a token is needed; set ECITON_TOKEN to the coordinator's, or be its user on its machine",
            )),
        }
    }
}

/// All the ways in to one coordinator.
pub struct Server {
    coordinator: Coordinator,
    shutdown: CancellationToken,
    tasks: JoinSet<Result<(), tonic::transport::Error>>,
}

impl Server {
    pub fn new(coordinator: Coordinator) -> Self {
        Self { coordinator, shutdown: CancellationToken::new(), tasks: JoinSet::new() }
    }

    /// Serves the far end of each pipe that is sent, for a worker in this process.
    pub async fn in_memory(&mut self) -> mpsc::UnboundedSender<DuplexStream> {
        let (pipes, incoming) = mpsc::unbounded_channel();
        self.serve(UnboundedReceiverStream::new(incoming), Access::default()).await;
        pipes
    }

    /// `access` has passed [`Access::check_tls`].
    pub async fn serve<IO>(&mut self, connections: impl Stream<Item = IO> + Send + 'static, access: Access)
    where
        IO: AsyncRead + AsyncWrite + Connected + Unpin + Send + 'static,
    {
        let (mut server, incoming) = (access.server().expect("it was checked"), connections.map(io::Result::Ok));
        // Probes carry no token, and neither health nor the list of methods tells anything of a study.
        let (reporter, health) = tonic_health::server::health_reporter();
        reporter.set_serving::<CoordinatorServer<Coordinator>>().await;
        let reflection = || {
            let builder =
                tonic_reflection::server::Builder::configure().register_encoded_file_descriptor_set(proto::DESCRIPTORS);
            builder.register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
        };
        let service = CoordinatorServer::new(self.coordinator.clone());
        let router = server
            .add_service(health)
            .add_service(reflection().build_v1().expect("the descriptors are built in"))
            .add_service(reflection().build_v1alpha().expect("the descriptors are built in"))
            .add_service(InterceptedService::new(service, move |request| access.check(request)));
        self.tasks.spawn(router.serve_with_incoming_shutdown(incoming, self.shutdown.clone().cancelled_owned()));
    }

    pub async fn shut_down(self) {
        self.shutdown.cancel();
        let _ = tokio::time::timeout(SHUTDOWN, self.tasks.join_all()).await;
    }
}

fn admit(first: Option<Message>) -> Result<Hello, Status> {
    let Some(Message::Hello(mut hello)) = first else {
        return Err(Status::invalid_argument("a worker starts with Hello"));
    };
    for text in [&mut hello.name, &mut hello.version, &mut hello.simd] {
        *text = text.chars().filter(|c| !c.is_control()).take(100).collect();
    }
    let Hello { protocol, numerics, version, threads, .. } = &hello;
    if (*protocol, *numerics) != (proto::PROTOCOL, NUMERICS) {
        return Err(Status::failed_precondition(format!(
            "the worker is Eciton {version} (numerics {numerics}, protocol {protocol}) and the coordinator is {VERSION} \
             (numerics {NUMERICS}, protocol {}); they cannot work together, so run one version on both",
            proto::PROTOCOL
        )));
    }
    if !(1..=THREADS).contains(threads) {
        return Err(Status::invalid_argument(format!("a worker has 1 to {THREADS} threads")));
    }
    Ok(hello)
}

async fn next(inbound: &mut Streaming<FromWorker>) -> Option<Message> {
    loop {
        // A message of a kind that a later release has added is passed over.
        if let Some(message) = inbound.message().await.ok()??.message {
            return Some(message);
        }
    }
}

async fn attend(coordinator: Coordinator, mut inbound: Streaming<FromWorker>, outbox: Outbox) {
    let hello = match admit(next(&mut inbound).await) {
        Ok(hello) => hello,
        Err(refusal) => {
            tracing::warn!(cause = refusal.message(), "worker refused");
            return drop(outbox.send(Err(refusal)));
        }
    };
    let Some(id) = coordinator.request(|reply| Event::Join { hello, outbox, reply }).await else { return };
    let mut assembly = Assembly::default();
    while let Some(message) = next(&mut inbound).await {
        let message = match message {
            Message::Piece(piece) => match assembly.add(&piece) {
                Ok(Some(FromWorker { message: Some(whole) })) => whole,
                Ok(_) => Message::Piece(proto::Piece::default()),
                Err(_) => break,
            },
            whole => whole,
        };
        coordinator.send(Event::Worker(id, Some(message)));
    }
    coordinator.send(Event::Worker(id, None));
}

#[tonic::async_trait]
impl coordinator_server::Coordinator for Coordinator {
    type WorkStream = Pin<Box<dyn Stream<Item = Result<ToWorker, Status>> + Send>>;
    type FetchStream = Pin<Box<dyn Stream<Item = Result<Chunk, Status>> + Send>>;

    async fn work(&self, request: Request<Streaming<FromWorker>>) -> Result<Response<Self::WorkStream>, Status> {
        let (outbox, outbound) = mpsc::unbounded_channel();
        tokio::spawn(attend(self.clone(), request.into_inner(), outbox));
        let pieces = |message: Result<ToWorker, Status>| match message {
            Ok(message) => stream::iter(in_pieces(message).map(Ok)).left_stream(),
            Err(refusal) => stream::iter([Err(refusal)]).right_stream(),
        };
        Ok(Response::new(Box::pin(UnboundedReceiverStream::new(outbound).flat_map(pieces))))
    }

    async fn fetch(&self, request: Request<FetchRequest>) -> Result<Response<Self::FetchStream>, Status> {
        let blob = self.blobs().get(&request.get_ref().hash).cloned();
        let blob = blob.ok_or_else(|| Status::not_found("no data has this hash"))?;
        let starts = (0..blob.len()).step_by(proto::CHUNK_BYTES);
        let chunks = starts.map(move |start| Ok(Chunk { bytes: blob.read(start, proto::CHUNK_BYTES)? }));
        Ok(Response::new(Box::pin(stream::iter(chunks))))
    }

    async fn status(&self, _: Request<StatusRequest>) -> Result<Response<StatusReply>, Status> {
        Ok(Response::new(Self::status(self).await))
    }
}
