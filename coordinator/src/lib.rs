//! The coordinator owns every run's state, hands out leases, and records what finishes. It names no algorithm.
//!
//! `scheduler` decides and does no I/O. `driver` carries its decisions out, on one thread, so nothing is locked.
//! `service` and `http` face the network, and `store` the disk.

mod blob;
mod driver;
mod event;
mod forecast;
mod handle;
pub mod http;
mod request;
pub mod scheduler;
mod service;
pub mod store;

pub use handle::Coordinator;
pub use request::{Data, Interrupted, RunRequest};
pub use service::{Access, Server};
