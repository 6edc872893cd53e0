//! The library's one error.

use std::fmt::Display;

use eciton_learn::Cancelled;

/// What went wrong, in the words that the command would use.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    is_cancelled: bool,
}

impl Error {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self { message: cause.to_string(), is_cancelled: false }
    }

    pub(crate) fn cancelled(cause: Cancelled) -> Self {
        Self { is_cancelled: true, ..Self::new(cause) }
    }

    /// Whether the work was stopped by a [`Cancel`](crate::Cancel).
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled
    }
}
