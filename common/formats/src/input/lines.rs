//! Files as numbered lines of text.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use eciton_data::{DataError, limits, quote};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::bytes::Input;
use crate::Options;

/// Lines that end in LF, CRLF or CR, of bounded length.
pub(crate) struct Lines {
    text: Box<dyn BufRead>,
    line: Vec<u8>,
    number: u64,
    after_cr: bool,
}

impl Lines {
    pub fn of(input: &Input, options: &Options) -> Result<Self, DataError> {
        let unknown = |label: &str| DataError::new(format!("{} is no known encoding; try windows-1252", quote(label)));
        let find = |label: &str| Encoding::for_label(label.as_bytes()).ok_or_else(|| unknown(label));
        let text = DecodeReaderBytesBuilder::new()
            .encoding(options.encoding.as_deref().map(find).transpose()?)
            .bom_override(true)
            .strip_bom(true)
            .utf8_passthru(true)
            .build(input.bytes().map_err(DataError::new)?);
        let text = Box::new(BufReader::with_capacity(1 << 16, text));
        Ok(Self { text, line: Vec::new(), number: 0, after_cr: false })
    }

    pub fn next(&mut self) -> Result<Option<(u64, &str)>, DataError> {
        self.number += 1;
        if !self.fill().map_err(|error| DataError::at(self.number, error))? {
            return Ok(None);
        }
        let line = str::from_utf8(&self.line).ok().filter(|line| memchr::memchr(0, line.as_bytes()).is_none());
        let cause = "the text is not UTF-8; save it as UTF-8, or name its `encoding` (--encoding windows-1252)";
        Ok(Some((self.number, line.ok_or_else(|| DataError::at(self.number, cause))?)))
    }

    /// Passes over the lines up to this one.
    pub fn after(mut self, line: u64) -> Result<Self, DataError> {
        while self.number < line && self.next()?.is_some() {}
        Ok(self)
    }

    /// For a library that parts lines itself: they are trimmed, and end in LF. An error holds a [`DataError`].
    pub fn into_text(self) -> impl Read {
        Text { lines: self, waiting: VecDeque::new() }
    }

    fn fill(&mut self) -> io::Result<bool> {
        self.line.clear();
        loop {
            let buffer = self.text.fill_buf()?;
            let Some(&first) = buffer.first() else { return Ok(!self.line.is_empty()) };
            if std::mem::take(&mut self.after_cr) && first == b'\n' {
                self.text.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let taken = end.unwrap_or(buffer.len());
            self.line.extend_from_slice(&buffer[..taken]);
            self.after_cr = end.is_some_and(|end| buffer[end] == b'\r');
            self.text.consume(taken + usize::from(end.is_some()));
            if self.line.len() > limits::LINE_BYTES {
                return Err(io::Error::other(format!("longer than {} MiB, the limit", limits::LINE_BYTES >> 20)));
            }
            if end.is_some() {
                return Ok(true);
            }
        }
    }
}

struct Text {
    lines: Lines,
    waiting: VecDeque<u8>,
}

impl Read for Text {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.waiting.is_empty()
            && let Some((_, line)) = self.lines.next().map_err(io::Error::other)?
        {
            self.waiting.extend(line.trim().as_bytes());
            self.waiting.push_back(b'\n');
        }
        self.waiting.read(out)
    }
}
