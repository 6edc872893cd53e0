//! Files as numbered lines of text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::error::quote;
use crate::{DataError, limits};

/// A file, or bytes in memory under a file's name.
#[derive(Clone, Debug)]
pub struct Input {
    path: PathBuf,
    bytes: Option<Arc<[u8]>>,
}

impl<P: AsRef<Path>> From<P> for Input {
    fn from(path: P) -> Self {
        Self { path: path.as_ref().to_owned(), bytes: None }
    }
}

impl Input {
    pub fn memory(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self { path: name.into(), bytes: Some(bytes.as_ref().into()) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn lines(&self, encoding: Option<&str>) -> Result<Lines, DataError> {
        let unknown = |label| DataError::new(format!("{} is no known encoding; try windows-1252", quote(label)));
        let encoding = encoding.map(|label| Encoding::for_label(label.as_bytes()).ok_or_else(|| unknown(label)));
        let mut raw: Box<dyn BufRead> = match &self.bytes {
            Some(bytes) => Box::new(Cursor::new(Arc::clone(bytes))),
            None if self.path.metadata().map_err(DataError::new)?.is_file() => {
                Box::new(BufReader::new(File::open(&self.path).map_err(DataError::new)?))
            }
            None => return Err(DataError::new("not a regular file; data is read more than once, so save it first")),
        };
        let raw: Box<dyn Read> = match raw.fill_buf().map_err(DataError::new)? {
            [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(raw)),
            [b'P', b'K', 3, 4, ..] => return Err(DataError::new("a zip archive or an Excel workbook; save it as CSV")),
            _ => Box::new(raw),
        };
        let text = DecodeReaderBytesBuilder::new()
            .encoding(encoding.transpose()?)
            .bom_override(true)
            .strip_bom(true)
            .utf8_passthru(true)
            .build(raw);
        Ok(Lines {
            text: Box::new(BufReader::with_capacity(1 << 16, text)),
            line: Vec::new(),
            number: 0,
            after_cr: false,
        })
    }
}

/// Lines that end in LF, CRLF or CR, of bounded length.
pub(super) struct Lines {
    text: Box<dyn BufRead>,
    line: Vec<u8>,
    number: u64,
    after_cr: bool,
}

impl Lines {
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
