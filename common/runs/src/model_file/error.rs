//! The versions of the model file, and why one cannot be read.

use std::fmt;

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("the model file is cut off; copy or train it again")]
    CutOff,
    #[error("this is not an Eciton model file")]
    Foreign,
    #[error(
        "the model file has format version {0}, and this Eciton reads up to {MODEL_VERSION}; a newer Eciton opens it"
    )]
    Newer(u32),
    #[error(
        "the compact model file has version {0}, and this Eciton reads up to {COMPACT_VERSION}; a newer Eciton opens it"
    )]
    NewerCompact(u32),
    #[error("the model is of the kind `{0}`, which this program lacks; open it with the program that trained it")]
    UnknownKind(String),
    #[error("the model file is damaged: {0}")]
    Damaged(String),
}

impl ModelError {
    pub(crate) fn in_model(cause: impl fmt::Display) -> Self {
        Self::Damaged(format!("in `model`, {cause}"))
    }
}

pub(super) const FORMAT: &str = "eciton-model";
/// The versions that are written. `upgrade` says how the earlier ones differ.
pub const MODEL_VERSION: u32 = 8;
pub const COMPACT_VERSION: u32 = 1;
