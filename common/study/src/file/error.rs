//! A mistake in a study file, with its place.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// A study file's name and content.
#[derive(Debug)]
pub struct Text {
    pub name: String,
    pub content: String,
}

impl Text {
    pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<Arc<Self>> {
        let (decoded, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let text = Arc::new(Self { name: path.display().to_string(), content: decoded.to_string() });
        match decoded.find('\u{fffd}').filter(|_| is_malformed) {
            Some(at) => Err(StudyError::new(&text, at..at + 3, "the text is not UTF-8; save the file as UTF-8")),
            None => Ok(text),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub struct StudyError {
    pub message: String,
    pub text: Arc<Text>,
    /// The bytes at fault.
    pub span: Range<usize>,
}

pub type Result<T, E = StudyError> = std::result::Result<T, E>;

/// The span of a mistake that is on no one line.
pub(super) const NOWHERE: Range<usize> = usize::MAX..usize::MAX;

impl StudyError {
    pub(super) fn new(text: &Arc<Text>, span: Range<usize>, message: impl Into<String>) -> Self {
        Self { message: message.into(), text: Arc::clone(text), span }
    }

    pub fn line(&self) -> Option<usize> {
        let before = self.text.content.as_bytes().get(..self.span.start)?;
        Some(1 + before.iter().filter(|&&byte| byte == b'\n').count())
    }
}

impl fmt::Display for StudyError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line().map(|line| format!(", line {line}")).unwrap_or_default();
        write!(out, "{}{line}: {}", self.text.name, self.message)
    }
}

pub(super) const BACKSLASH: &str =
    "between double quotes, a backslash starts an escape; put a path between single quotes, or write it with /";
