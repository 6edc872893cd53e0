//! The limit on open files.

use std::os::fd::AsRawFd;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// File descriptors that no connection may hold.
const RESERVED: u64 = 16;

/// The usual soft limit of 1,024 would hold a cluster to as many workers.
pub fn raise_limit() {
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
}

/// Whether a descriptor may be held for long. The system hands out the lowest free number, so the highest stay free.
pub fn is_spare(descriptor: &impl AsRawFd) -> bool {
    getrlimit(Resource::Nofile).current.is_none_or(|limit| descriptor.as_raw_fd() as u64 + RESERVED < limit)
}
