//! The one error of reading data: a cause, and where it is.

use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct DataError {
    pub file: Option<PathBuf>,
    pub line: Option<u64>,
    pub cause: String,
}

impl DataError {
    pub fn new(cause: impl ToString) -> Self {
        Self { file: None, line: None, cause: cause.to_string() }
    }

    pub fn at(line: u64, cause: impl ToString) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    /// Adds sentences that may explain the cause.
    pub fn with_notes(mut self, notes: &[String]) -> Self {
        for note in notes {
            if !self.cause.contains(note) {
                self.cause += &format!("\nnote: {note}");
            }
        }
        self
    }

    /// Names the file, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }
}

/// Returns a [`DataError`] from the function. Its cause is written as for `format!`.
#[macro_export]
macro_rules! refuse {
    ($($cause:tt)+) => { return Err($crate::DataError::new(format!($($cause)+))) };
}

impl fmt::Display for DataError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(out, "{}, line {line}: ", file.display())?,
            (Some(file), None) => write!(out, "{}: ", file.display())?,
            (None, Some(line)) => write!(out, "line {line}: ")?,
            (None, None) => {}
        }
        out.write_str(&self.cause)
    }
}

/// A user's text in a message, cut short if it is long.
pub fn quote(text: &str) -> String {
    format!("`{}`", shorten(text))
}

pub fn shorten(text: &str) -> String {
    let shown: String = text.chars().take(60).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("{shown}{}", if text.chars().nth(60).is_some() { "..." } else { "" })
}

/// A number for a message.
pub(crate) fn short(number: f64) -> String {
    Some(number.to_string()).filter(|text| text.len() <= 12).unwrap_or_else(|| format!("{number:.3e}"))
}
