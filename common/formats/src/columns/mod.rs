//! The roles and types of a file's columns, and the decoding of their cells.
mod dates;
pub(crate) mod decode;
pub(crate) mod groups;
pub(crate) mod identifiers;
pub(crate) mod nominal;
pub mod number;
pub(crate) mod roles;
pub(crate) mod types;
