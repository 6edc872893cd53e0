//! A sheet of an `.xlsx`, `.xls` or `.ods` workbook, read as its CSV would be.
pub(crate) mod book;
mod error;
mod sheet;
pub(crate) mod table;
mod unpacked;
