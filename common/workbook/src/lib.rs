//! A sheet of an `.xlsx`, `.xls` or `.ods` workbook, as the cells of text that its CSV would have.
//!
//! It is a crate of its own so that calamine's generic code, which is slow to optimise, is not built with the readers.

mod book;
mod sheet;
mod unpacked;

pub use book::{Workbook, is_workbook};
pub use sheet::{Cell, Sheet};
pub use unpacked::Limits;

pub type Error = Box<dyn std::error::Error>;
