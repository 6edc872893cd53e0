//! CSV and other delimited text.
pub(crate) mod detect;
mod dialect_hints;
pub(crate) mod orange;
mod records;
pub(crate) mod table;
mod write;
