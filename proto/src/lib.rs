//! The gRPC service between a coordinator and its workers, and what both ends must agree on.

mod client;
mod messages;
mod pieces;
mod token;
mod transport;

pub use client::{Client, client, endpoint};
pub use messages::*;
pub use pieces::{Assembly, in_pieces};
pub use token::Token;
pub use transport::{CHUNK_BYTES, PING_EVERY, PING_TIMEOUT, WINDOW_BYTES};

pub const DESCRIPTORS: &[u8] = include_bytes!("../generated/descriptors.bin");

/// Rises whenever a worker of an earlier release would misread a lease, or answer it differently.
pub const PROTOCOL: u32 = 8;
