//! Cuts delimited text into records, by the quoting rules of CSV.

use csv_core::ReadRecordResult;

use super::table::{Record, check_width};
use super::text::Lines;
use crate::{DataError, limits};

/// Reads records of any width, and skips those with nothing in them.
pub(super) struct CsvRecords {
    lines: Lines,
    parser: csv_core::Reader,
    separator: u8,
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl CsvRecords {
    pub fn new(lines: Lines, separator: u8) -> Self {
        let parser = csv_core::ReaderBuilder::new().delimiter(separator).build();
        Self { lines, parser, separator, bytes: vec![0; 1024], ends: vec![0; 64] }
    }

    pub fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        record.follows_gap = false;
        while let Some((length, cells)) = self.parse(record)? {
            let text = str::from_utf8(&self.bytes[..length]).map_err(|error| DataError::at(record.line, error))?;
            record.text.push_str(text);
            let mut start = 0;
            for &end in &self.ends[..cells] {
                // The parser keeps the quotes of a cell that has a space before them.
                match text[start..end].strip_prefix(' ').map(str::trim) {
                    Some(cell) if cell.len() > 1 && cell.starts_with('"') && cell.ends_with('"') => {
                        let opening = end - text[start..end].trim_start().len();
                        record.push_trimmed(opening + 1, opening + cell.len() - 1);
                    }
                    _ if start == end && self.separator == b' ' => {}
                    _ => record.push_trimmed(start, end),
                }
                start = end;
            }
            if record.cells().any(|cell| !cell.is_empty()) {
                return Ok(true);
            }
            record.follows_gap = true;
        }
        Ok(false)
    }

    /// Feeds the parser lines until a record ends, and returns how many bytes and cells the parser holds. A line
    /// with no quotes goes straight into the record.
    fn parse(&mut self, record: &mut Record) -> Result<Option<(usize, usize)>, DataError> {
        let (mut length, mut cells, mut open) = (0, 0, false);
        while let Some((number, line)) = self.lines.next()? {
            if !open {
                if line.is_empty() {
                    continue;
                }
                record.start(number);
                if self.separator != b' ' && memchr::memchr(b'"', line.as_bytes()).is_none() {
                    record.split(line, self.separator, limits::ATTRIBUTES + 1);
                    return record.check_width().map(|()| Some((0, 0)));
                }
            }
            open = true;
            for mut input in [line.as_bytes(), b"\n"] {
                while !input.is_empty() {
                    let (result, read, written, ended) =
                        self.parser.read_record(input, &mut self.bytes[length..], &mut self.ends[cells..]);
                    (input, length, cells) = (&input[read..], length + written, cells + ended);
                    check_width(cells, number)?;
                    match result {
                        ReadRecordResult::Record => return Ok(Some((length, cells))),
                        ReadRecordResult::OutputFull => self.bytes.resize(2 * self.bytes.len(), 0),
                        ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                        ReadRecordResult::InputEmpty | ReadRecordResult::End => {}
                    }
                }
            }
            if length > limits::LINE_BYTES {
                break;
            }
        }
        if open { Err(DataError::at(record.line, "a quote that opens here is never closed")) } else { Ok(None) }
    }
}
