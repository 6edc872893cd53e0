//! `study.db`, the one source of truth.
//!
//! It keeps SQLite's rollback journal: a write-ahead log needs shared memory, which a cluster's network disk lacks.

mod checkpoints;
mod checksums;
mod damage;
mod database;
mod error;
mod read;
mod reuse;
mod sql;
mod upgrade;
mod write;

pub(crate) use checkpoints::{Answers, Checkpoint, Cost, Gain};
pub use database::{DATABASE, Store};
pub use error::StoreError;
pub use sql::Kept;
pub(crate) use write::{Write, Writer};

#[cfg(test)]
pub(crate) use write::Backlog;
