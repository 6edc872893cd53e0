//! Accepting connections, but never so many that the database cannot open its journal.

use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use futures_util::{Stream, stream};
use tokio::net::{TcpListener, TcpStream};

use crate::cli::descriptors::is_spare;
use crate::cli::{Failure, Result};

const WARN_EVERY: Duration = Duration::from_secs(60);

pub(super) struct Listener {
    socket: TcpListener,
    pub address: SocketAddr,
    warned: Option<Instant>,
}

impl Listener {
    pub async fn bind(address: Option<SocketAddr>) -> Result<Option<Self>> {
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
