//! The sizes and times that both ends of a connection use.

use std::time::Duration;

/// Data and long messages go in chunks of this size, well under tonic's default limit.
pub const CHUNK_BYTES: usize = 1 << 20;

/// HTTP/2 pings find a peer that has vanished without closing its connection.
pub const PING_EVERY: Duration = Duration::from_secs(10);

pub const PING_TIMEOUT: Duration = Duration::from_secs(20);

/// Wide enough that a large state does not wait for acknowledgements.
pub const WINDOW_BYTES: u32 = 8 << 20;
