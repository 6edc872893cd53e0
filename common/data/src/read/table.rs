//! What the file formats have in common: a header, then records of text.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::missing::Missing;
use crate::{Classes, DataError, limits};

/// What a file says of a column.
#[derive(Clone, Debug)]
pub(super) enum Declaration {
    /// Nothing: the cells must tell.
    None,
    Numeric,
    /// With its values, if the file lists them.
    Nominal(Option<Vec<String>>),
    Hierarchical(Classes),
    /// Not a predictor, for this reason, unless the user says otherwise.
    Aside(&'static str),
    /// Likewise, and not the target either.
    Unused(&'static str),
}

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub name: String,
    pub declaration: Declaration,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Header {
    pub columns: Vec<Column>,
    /// The columns that the file itself names as what is predicted.
    pub targets: Vec<usize>,
    /// The separator of a delimited file; `None` for ARFF.
    pub separator: Option<u8>,
    pub missing: Missing,
    /// Whether a sparse row that omits some nominal column has a gap there.
    pub empty_first: bool,
    pub notices: Vec<String>,
    /// Signs that an option is needed. They are notices if the file reads, and go with the error if it does not.
    pub doubts: Vec<String>,
}

/// The cells of one row, trimmed and unquoted, in a buffer that is used again for the next.
#[derive(Debug, Default)]
pub(super) struct Record {
    pub line: u64,
    pub text: String,
    pub spans: Vec<(usize, usize)>,
    /// What was skipped just above it: rows of empty cells, and lines with nothing on them.
    pub blank_rows: u64,
    pub blank_lines: u64,
}

impl Record {
    /// The span of a cell that its format marks as missing. Such a cell reads as empty.
    pub const MISSING: (usize, usize) = (0, 0);

    pub fn start(&mut self, line: u64) {
        self.line = line;
        self.text.clear();
        self.spans.clear();
    }

    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        let (start, end) = self.spans[column];
        &self.text[start..end]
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
        // Every place is written and only a separator's is kept, which spares a branch that cannot be foreseen.
        let mut start = 0;
        for (block, bytes) in bytes.chunks(64).enumerate() {
            let (mut ends, mut count) = ([0u8; 65], 0);
            for (at, &byte) in (0..).zip(bytes) {
                ends[count] = at;
                count += usize::from(byte == separator);
            }
            for end in ends[..count].iter().map(|&at| 64 * block + usize::from(at)) {
                self.spans.push((std::mem::replace(&mut start, end + 1), end));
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

    pub fn check_width(&self) -> Result<(), DataError> {
        check_width(self.spans.len(), self.line)
    }
}

/// A record that is kept.
pub(super) struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    pub fn of(record: &Record) -> Self {
        Self { line: record.line, cells: record.cells().map(String::from).collect() }
    }
}

fn trimmed(text: &str, (start, end): (usize, usize)) -> (usize, usize) {
    let start = end - text[start..end].trim_start().len();
    (start, start + text[start..end].trim_end().len())
}

pub(super) fn check_width(columns: usize, line: u64) -> Result<(), DataError> {
    if columns > limits::ATTRIBUTES {
        return Err(DataError::at(line, format!("more than {} columns, the limit", limits::ATTRIBUTES)));
    }
    Ok(())
}

pub(super) trait Records {
    /// Reads the next row, which has a cell for each column. Returns `false` at the end.
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError>;
}

type Start = Box<dyn Fn() -> Result<Box<dyn Records>, DataError>>;

/// A file whose header has been read. Its records can be gone through any number of times.
pub(super) struct DataFile {
    pub header: Header,
    start: Start,
}

impl DataFile {
    pub fn new<R: Records + 'static>(header: Header, start: impl Fn() -> Result<R, DataError> + 'static) -> Self {
        Self { header, start: Box::new(move || Ok(Box::new(start()?))) }
    }

    pub fn records(&self) -> Result<Box<dyn Records>, DataError> {
        (self.start)()
    }
}

/// One spelling for text that looks the same: an accent may be stored with its letter or after it.
pub(super) fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}
