//! Class hierarchies in files of their own.
pub(crate) mod edges;
mod obo;
pub(crate) mod terms;
