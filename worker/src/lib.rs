//! A worker takes leases, computes a pure function of each, and answers. It holds nothing that matters, and names no
//! algorithm.

mod cache;
mod compute;
mod config;
mod copies;
mod fetch;
mod loans;
mod session;

use std::error::Error;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use hyper_util::rt::TokioIo;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Status};

use compute::Pool;
pub use config::{Config, FindToken, Given, WorkerError};
use session::Session;

const FIRST_PAUSE: Duration = Duration::from_millis(50);
/// Short, so that a worker cannot miss the few seconds for which a finished coordinator lingers.
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

/// Works until the coordinator says that the study is finished, through any number of lost connections.
pub async fn work(config: Config, stop: CancellationToken) -> Result<(), WorkerError> {
    work_with(None, config, stop).await
}

/// Like [`work`], with a dataset that it need not fetch.
pub async fn work_with(given: Option<Given>, config: Config, stop: CancellationToken) -> Result<(), WorkerError> {
    let pool = Arc::new(Pool::new(config.registry.clone(), config.threads, config.cache_bytes, given));
    let (mut last_contact, mut pause) = (Instant::now(), FIRST_PAUSE);
    loop {
        // Each attempt resolves the name again: a restarted coordinator may have a new address.
        let patience =
            config.wait.saturating_sub(last_contact.elapsed()).clamp(Duration::from_secs(1), Duration::from_secs(10));
        let opening =
            tokio::time::timeout(patience, async { Session::open(connect(&config).await?, &config, &pool).await });
        let status = match stop.run_until_cancelled(opening).await.ok_or(WorkerError::Stopped)? {
            Ok(Ok(session)) => match session.run(&stop).await {
                Ok(ending) => return ending,
                Err(status) => {
                    tracing::warn!(cause = cause(&status), "connection lost");
                    (last_contact, pause) = (Instant::now(), FIRST_PAUSE);
                    status
                }
            },
            Ok(Err(status)) => status,
            Err(_) => Status::deadline_exceeded("the connection timed out"),
        };
        match classify(&status, &config.endpoint) {
            WorkerError::Unreachable { cause, .. } if last_contact.elapsed() < config.wait => {
                if pause == FIRST_PAUSE {
                    tracing::info!(cause, "waiting for the coordinator");
                }
            }
            error => return Err(error),
        }
        stop.run_until_cancelled(tokio::time::sleep(pause)).await.ok_or(WorkerError::Stopped)?;
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}

async fn connect(config: &Config) -> Result<Channel, Status> {
    let connected = match config.pipes.clone() {
        None => config.endpoint.connect().await,
        Some(pipes) => {
            let pipe = move |_| {
                let (near, far) = tokio::io::duplex(1 << 20);
                let sent = pipes.send(far).map_err(|_| io::Error::from(io::ErrorKind::BrokenPipe));
                std::future::ready(sent.map(|()| TokioIo::new(near)))
            };
            config.endpoint.connect_with_connector(tower::service_fn(pipe)).await
        }
    };
    connected.map_err(|error| Status::from_error(error.into()))
}

/// The innermost error, which is the one that says what happened.
fn cause(status: &Status) -> String {
    let innermost = std::iter::successors(status.source(), |&error| error.source()).last();
    innermost.map_or_else(|| status.message().to_owned(), ToString::to_string)
}

/// Tells a refusal, which trying again cannot mend, from a coordinator that is not there.
pub fn classify(status: &Status, endpoint: &Endpoint) -> WorkerError {
    let cause = cause(status);
    match status.code() {
        Code::Unauthenticated | Code::FailedPrecondition | Code::InvalidArgument => WorkerError::Refused(cause),
        _ if cause.contains("invalid peer certificate") => {
            WorkerError::Refused(format!("{cause}; {}", certificate_advice(&cause)))
        }
        _ => WorkerError::Unreachable { url: endpoint.uri().to_string(), cause },
    }
}

/// What to do about one of rustls's complaints.
fn certificate_advice(cause: &str) -> &'static str {
    match cause {
        _ if cause.contains("CaUsedAsEndEntity") => {
            "the coordinator's certificate is marked as an authority's, as `openssl req -x509` does by default; make it with \
             `-addext basicConstraints=critical,CA:FALSE -addext subjectAltName=DNS:HOST`"
        }
        _ if cause.contains("not valid for name") || cause.contains("NotValidForName") => {
            "the coordinator's certificate must have this address in its subjectAltName, as a common name is not enough; \
             make it with `-addext subjectAltName=DNS:HOST` or `IP:ADDRESS`"
        }
        _ if cause.contains("expired") || cause.contains("not valid yet") => {
            "renew the coordinator's certificate, or set this machine's clock"
        }
        _ if cause.contains("UnsupportedCertVersion") => {
            "the coordinator's certificate is of version 1, with no extensions; make it with a subjectAltName"
        }
        _ => "name the one to trust with --tls-ca",
    }
}
