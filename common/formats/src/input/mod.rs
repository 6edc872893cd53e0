//! From a file, a pipe or memory to bytes and lines.

mod bytes;
mod lines;

pub use bytes::Input;
pub(crate) use bytes::{file_name, signature};
pub(crate) use lines::Lines;
