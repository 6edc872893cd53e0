//! Rows that people put in and around a table, and that are no data: a second header, notes and totals.

mod labels;
pub(crate) mod notes;
pub(crate) mod subheader;
mod subtotals;
mod tallies;
pub(crate) mod totals;

use eciton_data::quote;

use crate::table::Record;

/// The column of a row's first cell that is not empty.
#[inline]
fn first_filled(record: &Record) -> usize {
    (0..record.spans.len()).find(|&column| !record.is_empty(column)).unwrap_or(0)
}

/// Counts the rows of one sort that a pass has left out.
#[derive(Clone, Default)]
struct LeftOut {
    rows: usize,
    first: Option<(u64, String)>,
}

impl LeftOut {
    fn add(&mut self, record: &Record) {
        self.rows += 1;
        self.first.get_or_insert_with(|| (record.line, quote(record.cell(first_filled(record)))));
    }

    fn notice(&self, one: &str, several: &str) -> Option<String> {
        let (line, cell) = self.first.as_ref()?;
        let what = match self.rows {
            1 => format!("line {line}, {cell}, is taken for {one}"),
            rows => format!("{rows} lines from line {line} on, such as {cell}, are taken for {several}"),
        };
        Some(format!("{what} and left out; {KEEP}"))
    }
}

pub(crate) const KEEP: &str = "`all_rows` (--all-rows) keeps such rows";
