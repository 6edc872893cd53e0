//! From a file, a pipe or memory to bytes and lines.
pub(crate) mod bytes;
pub(crate) mod lines;
