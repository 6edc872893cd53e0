//! What all formats have in common: a header, then records.

mod cell;
mod file;
mod header;
mod records;
pub(crate) mod writer;

pub use cell::Cell;
pub use file::Part;
pub(crate) use file::{DataFile, RecordReader};
pub(crate) use header::{Column, Declaration, Header, Key};
pub(crate) use records::{Record, Records, Row, check_width};
