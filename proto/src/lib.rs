//! The gRPC service between a coordinator and its workers, and what both ends must agree on.

mod client;
mod pieces;
mod token;

use std::time::Duration;

pub use client::{Client, client, endpoint};
pub use pieces::{Assembly, in_pieces};
pub use token::Token;

include!("../generated/eciton.v1.rs");

impl StatusReply {
    /// Whether some worker is in service, and can do some of the work that is left.
    pub fn has_able_worker(&self) -> bool {
        !self.all_declined && self.workers.iter().any(|worker| !worker.silent && worker.set_aside.is_none())
    }
}

pub const DESCRIPTORS: &[u8] = include_bytes!("../generated/descriptors.bin");

/// Rises whenever a worker of an earlier release would misread a lease, or answer it differently.
pub const PROTOCOL: u32 = 8;

/// Data and long messages go in chunks of this size, well under tonic's default limit.
pub const CHUNK_BYTES: usize = 1 << 20;

/// HTTP/2 pings find a peer that has vanished without closing its connection.
pub const PING_EVERY: Duration = Duration::from_secs(10);
pub const PING_TIMEOUT: Duration = Duration::from_secs(20);

/// Wide enough that a large state does not wait for acknowledgements.
pub const WINDOW_BYTES: u32 = 8 << 20;
