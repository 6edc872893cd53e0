//! What a worker is started with, and why it may end early.

use std::sync::Arc;
use std::time::Duration;

use eciton_data::Dataset;
use eciton_proto::Token;
use eciton_runs::Registry;
use tokio::io::DuplexStream;
use tokio::sync::mpsc;
use tonic::transport::Endpoint;

/// Asked once a connection is made, since a coordinator may make its token after the worker has started.
pub type FindToken = Arc<dyn Fn() -> Option<Token> + Send + Sync>;

/// A dataset that a worker shares with the rest of its process, so that there is only one copy.
pub struct Given {
    pub fingerprint: String,
    pub dataset: Arc<Dataset>,
}

pub struct Config {
    /// The kinds that it can compute.
    pub registry: Registry,
    pub endpoint: Endpoint,
    /// For a coordinator in this process: it is sent the far end of a pipe, in place of a TCP connection.
    pub pipes: Option<mpsc::UnboundedSender<DuplexStream>>,
    pub token: FindToken,
    pub threads: usize,
    /// How long to go on trying while no coordinator answers.
    pub wait: Duration,
    pub cache_bytes: usize,
}

/// Why a worker ended before its study did.
#[derive(Debug, thiserror::Error)]
pub enum WorkerError {
    #[error("stopped before the study was finished; its leases go to other workers")]
    Stopped,
    #[error("refused: {0}")]
    Refused(String),
    #[error("no coordinator answers at {url}: {cause}")]
    Unreachable { url: String, cause: String },
}
