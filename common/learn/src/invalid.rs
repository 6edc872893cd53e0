//! The error of a run.

/// Why a run cannot go on: data that it cannot take, or a state or an answer that does not fit it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);

/// An error with this message, unless the condition holds.
pub fn ensure(holds: bool, otherwise: &str) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid(otherwise.to_owned())) }
}

impl From<eciton_colony::MergeError> for Invalid {
    fn from(error: eciton_colony::MergeError) -> Self {
        Self(error.to_string())
    }
}
