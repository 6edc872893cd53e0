//! Accepting connections, but never so many that the database cannot open its journal.

use std::io;
use std::net::SocketAddr;
use std::os::fd::AsRawFd;
use std::time::{Duration, Instant};

use futures_util::{Stream, stream};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::{TcpListener, TcpStream};

use crate::Failure;

/// File descriptors that no connection may hold.
const RESERVED: u64 = 16;
const WARN_EVERY: Duration = Duration::from_secs(60);

/// The usual soft limit of 1,024 would hold a cluster to as many workers.
pub(super) fn raise_file_limit() {
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
}

/// Whether a descriptor may be held for long. The system hands out the lowest free number, so the highest stay free.
pub fn is_spare(descriptor: &impl AsRawFd) -> bool {
    getrlimit(Resource::Nofile).current.is_none_or(|limit| descriptor.as_raw_fd() as u64 + RESERVED < limit)
}

pub(super) struct Listener {
    socket: TcpListener,
    pub address: SocketAddr,
    warned: Option<Instant>,
}

impl Listener {
    pub async fn bind(address: Option<SocketAddr>) -> Result<Option<Self>, Failure> {
        let Some(address) = address else { return Ok(None) };
        let bind = async || -> io::Result<Self> {
            let socket = TcpListener::bind(address).await?;
            Ok(Self { address: socket.local_addr()?, socket, warned: None })
        };
        bind().await.map(Some).map_err(|error| Failure::Other(format!("cannot listen on {address}: {error}")))
    }

    pub fn connections(self) -> impl Stream<Item = TcpStream> {
        stream::unfold(self, async |mut listener| {
            Some((axum::serve::Listener::accept(&mut listener).await.0, listener))
        })
    }

    fn warn(&mut self, cause: &str) {
        if self.warned.is_none_or(|warned| warned.elapsed() > WARN_EVERY) {
            tracing::warn!(address = %self.address, cause, "turning connections away");
            self.warned = Some(Instant::now());
        }
    }
}

impl axum::serve::Listener for Listener {
    type Io = TcpStream;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (TcpStream, SocketAddr) {
        loop {
            match self.socket.accept().await {
                Ok((connection, peer)) if is_spare(&connection) => {
                    let _ = connection.set_nodelay(true);
                    return (connection, peer);
                }
                Ok(_) => self.warn("too many open files; raise `ulimit -n` for more"),
                Err(error) => {
                    self.warn(&error.to_string());
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        Ok(self.address)
    }
}
