//! Cuts delimited text into records, by the quoting rules of CSV.

use csv_core::ReadRecordResult;
use eciton_data::{DataError, limits};

use crate::input::Lines;
use crate::table::{Record, Records, check_width};
use crate::{Input, Mark, Options};

/// No line holds it, so it stands for a mark that there is none of.
const NONE: u8 = b'\n';

struct Dialect {
    separator: u8,
    quote: u8,
    escape: u8,
    /// Unless the user has said what escapes, a quote that a backslash seems to escape is refused.
    is_escape_known: bool,
    comment: Option<String>,
}

impl Dialect {
    /// An escape takes the meaning from any punctuation. Before a letter, as in `\N`, it is text.
    fn find_escape(&self, text: &[u8]) -> Option<usize> {
        let is_escaped = |&next: &u8| next.is_ascii_punctuation() || next == self.separator;
        memchr::memchr_iter(self.escape, text).find(|at| text.get(at + 1).is_some_and(is_escaped))
    }

    fn ends_cell(&self, rest: &[u8]) -> bool {
        rest.iter().find(|&&byte| byte != b' ' || byte == self.separator).is_none_or(|&byte| byte == self.separator)
    }

    /// Whether a line has `\"` where plain CSV cannot: within a cell, or as the last of a cell that it leaves open.
    fn has_unexplained_escape(&self, line: &[u8], is_left_open: bool) -> bool {
        let is_unexplained = |at: usize| match &line[at + 1..] {
            [first, second, rest @ ..] if [*first, *second] == [self.quote; 2] => is_left_open && self.ends_cell(rest),
            [first, rest @ ..] => *first == self.quote && !self.ends_cell(rest),
            [] => false,
        };
        !self.is_escape_known && memchr::memchr_iter(b'\\', line).any(is_unexplained)
    }
}

/// The cells of the record that is being read, end to end.
struct Parser {
    reader: csv_core::Reader,
    bytes: Vec<u8>,
    length: usize,
    ends: Vec<usize>,
    cells: usize,
}

impl Parser {
    /// Returns whether the record has ended.
    fn feed(&mut self, mut input: &[u8], line: u64) -> Result<bool, DataError> {
        while !input.is_empty() {
            let (result, read, written, ended) =
                self.reader.read_record(input, &mut self.bytes[self.length..], &mut self.ends[self.cells..]);
            (input, self.length, self.cells) = (&input[read..], self.length + written, self.cells + ended);
            check_width(self.cells, line)?;
            match result {
                ReadRecordResult::Record => return Ok(true),
                ReadRecordResult::OutputFull => self.bytes.resize(2 * self.bytes.len(), 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                ReadRecordResult::InputEmpty | ReadRecordResult::End => {}
            }
        }
        Ok(false)
    }

    /// The library knows escapes only within quotes. So it is fed a letter, which the escaped byte then replaces.
    fn feed_line(&mut self, mut rest: &[u8], line: u64, dialect: &Dialect) -> Result<bool, DataError> {
        while let Some(at) = dialect.find_escape(rest) {
            self.feed(&rest[..at], line)?;
            self.feed(b"x", line)?;
            self.bytes[self.length - 1] = rest[at + 1];
            rest = &rest[at + 2..];
        }
        self.feed(rest, line)?;
        self.feed(b"\n", line)
    }

    fn copy_to(&self, record: &mut Record, dialect: &Dialect) -> Result<(), DataError> {
        let text = str::from_utf8(&self.bytes[..self.length]).map_err(|error| DataError::at(record.line, error))?;
        record.text.push_str(text);
        let (mut start, quote) = (0, char::from(dialect.quote));
        for &end in &self.ends[..self.cells] {
            // The library keeps the quotes of a cell that has a space before them.
            match text[start..end].strip_prefix(' ').map(str::trim) {
                Some(cell) if cell.len() > 1 && cell.starts_with(quote) && cell.ends_with(quote) => {
                    let opening = end - text[start..end].trim_start().len();
                    record.push_trimmed(opening + 1, opening + cell.len() - 1);
                }
                _ if start == end && dialect.separator == b' ' => {}
                _ => record.push_trimmed(start, end),
            }
            start = end;
        }
        Ok(())
    }
}

/// Reads records of any width, and skips comments and those with nothing in them.
pub(super) struct CsvRecords {
    lines: Lines,
    dialect: Dialect,
    parser: Parser,
}

impl CsvRecords {
    pub fn new(input: &Input, options: &Options, separator: u8) -> Result<Self, DataError> {
        let quote = options.quote.map_or(b'"', |Mark(mark)| mark.unwrap_or(NONE));
        // A quote that escapes itself is how CSV works anyway.
        let escape = options.escape.and_then(|Mark(mark)| mark).filter(|&mark| mark != quote).unwrap_or(NONE);
        let (is_escape_known, comment) = (options.escape.is_some(), options.comment.clone());
        let dialect = Dialect { separator, quote, escape, is_escape_known, comment };
        let reader = csv_core::ReaderBuilder::new().delimiter(separator).quote(quote).quoting(quote != NONE).build();
        let parser = Parser { reader, bytes: vec![0; 1024], length: 0, ends: vec![0; 64], cells: 0 };
        Ok(Self { lines: Lines::of(input, options)?, dialect, parser })
    }

    /// Reads lines until a record ends. A line with no quote or escape needs no parser.
    fn parse(&mut self, record: &mut Record) -> Result<bool, DataError> {
        let Self { lines, dialect, parser } = self;
        let mut is_open = false;
        while let Some((number, line)) = lines.next()? {
            if !is_open {
                if line.is_empty() || dialect.comment.as_ref().is_some_and(|mark| line.trim_start().starts_with(mark)) {
                    record.blank_lines += u64::from(line.is_empty());
                    continue;
                }
                record.start(number);
                if dialect.separator != b' '
                    && memchr::memchr2(dialect.quote, dialect.escape, line.as_bytes()).is_none()
                {
                    record.split(line, dialect.separator, limits::ATTRIBUTES + 1);
                    return check_width(record.spans.len(), record.line).map(|()| true);
                }
                (parser.length, parser.cells) = (0, 0);
            }
            is_open = !parser.feed_line(line.as_bytes(), number, dialect)?;
            if dialect.has_unexplained_escape(line.as_bytes(), is_open) {
                let advice = "if it escapes it, set `escape` (--escape '\\'), and if it is text, --escape none";
                return Err(DataError::at(number, format!("a backslash stands before a quote; {advice}")));
            }
            if !is_open {
                return parser.copy_to(record, dialect).map(|()| true);
            }
            if parser.length > limits::LINE_BYTES {
                break;
            }
        }
        let cause = "a quote that opens here is never closed; if quotes are text, set `quote` (--quote none)";
        if is_open { Err(DataError::at(record.line, cause)) } else { Ok(false) }
    }
}

impl Records for CsvRecords {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        (record.blank_rows, record.blank_lines) = (0, 0);
        while self.parse(record)? {
            if record.cells().any(|cell| !cell.is_empty()) {
                return Ok(true);
            }
            *if record.spans.len() > 1 { &mut record.blank_rows } else { &mut record.blank_lines } += 1;
        }
        Ok(false)
    }
}
