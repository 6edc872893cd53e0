//! The rows of a file. A cell is text, or has the type that its file gave it.

use std::cell::OnceCell;

use eciton_data::{DataError, limits};

use crate::notation::Stored;

/// The cells of one row, trimmed and unquoted, in a buffer that is used again for the next.
#[derive(Debug, Default)]
pub(crate) struct Record {
    pub line: u64,
    pub text: String,
    pub spans: Vec<(usize, usize)>,
    /// The cells that have a type, each with its text once that is asked for. A format of text has none.
    pub typed: Vec<Option<(Stored, OnceCell<String>)>>,
    /// What was skipped just above it: rows of empty cells, and lines with nothing on them.
    pub blank_rows: u64,
    pub blank_lines: u64,
    /// The weight that the format gives the row, apart from its cells.
    pub weight: Option<f64>,
    /// Of a sparse row: the columns that it lists, in ascending order. Any other is the same in all sparse rows of a file.
    pub listed: Option<Vec<usize>>,
}

impl Record {
    /// The span of a cell that its format marks as missing. Such a cell reads as empty.
    pub const MISSING: (usize, usize) = (0, 0);

    pub fn start(&mut self, line: u64) {
        (self.line, self.weight, self.listed) = (line, None, None);
        self.text.clear();
        self.spans.clear();
        self.typed.clear();
    }

    /// Becomes a copy of another, in its own buffers.
    pub fn copy(&mut self, other: &Self) {
        let Self { line, text, spans, typed, blank_rows, blank_lines, weight, listed } = other;
        (self.line, self.blank_rows, self.blank_lines, self.weight) = (*line, *blank_rows, *blank_lines, *weight);
        self.text.clone_from(text);
        self.spans.clone_from(spans);
        self.typed.clone_from(typed);
        self.listed.clone_from(listed);
    }

    #[inline]
    pub fn stored(&self, column: usize) -> Option<&Stored> {
        self.typed.get(column)?.as_ref().map(|(cell, _)| cell)
    }

    /// A cell's text. One with a type is spelled, for where it is a name or a category.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        let (start, end) = self.spans[column];
        if start == end { self.spelled(column) } else { &self.text[start..end] }
    }

    fn spelled(&self, column: usize) -> &str {
        self.typed.get(column).and_then(Option::as_ref).map_or("", |(cell, text)| text.get_or_init(|| cell.to_string()))
    }

    /// The text of a cell that has no type, and nothing for one that has. It is the quickest way to a cell.
    #[inline(always)]
    pub fn written(&self, column: usize) -> &[u8] {
        let (start, end) = self.spans[column];
        &self.text.as_bytes()[start..end]
    }

    #[inline]
    pub fn is_empty(&self, column: usize) -> bool {
        let (start, end) = self.spans[column];
        start == end && self.stored(column).is_none()
    }

    pub fn set_missing(&mut self, column: usize) {
        self.spans[column] = Self::MISSING;
        self.typed.get_mut(column).map(Option::take);
    }

    /// Adds a cell that has a type. A NaN is missing.
    #[inline]
    pub fn push_stored(&mut self, cell: Stored) {
        let is_nan =
            matches!(cell, Stored::Number(own) if own.is_nan()) || matches!(cell, Stored::Single(own) if own.is_nan());
        self.typed.resize(self.spans.len(), None);
        self.typed.push((!is_nan).then(|| (cell, OnceCell::new())));
        self.spans.push(Self::MISSING);
    }

    pub fn push_text(&mut self, text: &str) {
        self.text.push_str(text);
        self.push_trimmed(self.text.len() - text.len(), self.text.len());
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.spans.len()).map(|column| self.cell(column))
    }

    /// Adds the cell at a span of the text, without the space around it.
    #[inline]
    pub fn push_trimmed(&mut self, start: usize, end: usize) {
        let bytes = &self.text.as_bytes()[start..end];
        if bytes.first().is_some_and(u8::is_ascii_graphic) && bytes.last().is_some_and(u8::is_ascii_graphic) {
            return self.spans.push((start, end));
        }
        self.spans.push(trimmed(&self.text, (start, end)));
    }

    /// Takes a line with no quotes or escapes as it is, and cuts it into at most `most` cells. Most lines are such.
    pub fn split(&mut self, line: &str, separator: u8, most: usize) {
        self.text.push_str(line);
        let bytes = line.as_bytes();
        let mut start = 0;
        for (block, bytes) in bytes.chunks(64).enumerate() {
            let mut ends = places(bytes, separator);
            while ends != 0 {
                let end = 64 * block + ends.trailing_zeros() as usize;
                self.spans.push((std::mem::replace(&mut start, end + 1), end));
                ends &= ends - 1;
            }
            if self.spans.len() >= most {
                break;
            }
        }
        self.spans.push((start, bytes.len()));
        self.spans.truncate(most);
        if !bytes.iter().fold(true, |plain, &byte| plain & (byte.is_ascii_graphic() | (byte == separator))) {
            self.spans.iter_mut().for_each(|span| *span = trimmed(line, *span));
        }
    }
}

/// A record that is kept.
pub(crate) struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    pub fn of(record: &Record) -> Self {
        Self { line: record.line, cells: record.cells().map(String::from).collect() }
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// The width without empty cells at the end.
    pub fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

/// A bit for each of up to 64 bytes, set where it is the wanted one. No branch depends on a byte, so it is vectorised.
#[inline]
fn places(bytes: &[u8], wanted: u8) -> u64 {
    let mut block = [!wanted; 64];
    block[..bytes.len()].copy_from_slice(bytes);
    let flags = block.map(|byte| u8::from(byte == wanted));
    // The product gathers the low bits of eight bytes in its top byte.
    let bits = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |all, eight| all << 8 | bits(eight))
}

fn trimmed(text: &str, (start, end): (usize, usize)) -> (usize, usize) {
    let start = end - text[start..end].trim_start().len();
    (start, start + text[start..end].trim_end().len())
}

pub(crate) fn check_width(columns: usize, line: u64) -> Result<(), DataError> {
    limits::check(columns, limits::ATTRIBUTES, "columns").map_err(|cause| DataError::at(line, cause))
}

pub(crate) trait Records {
    /// Reads the next row, which has a cell for each column. Returns `false` at the end.
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError>;

    /// Of the rows that it has left out so far.
    fn notices(&self) -> Vec<String> {
        Vec::new()
    }
}
