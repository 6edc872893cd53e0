//! The roles and types of a file's columns, and the decoding of their cells.

mod dates;
mod decode;
mod groups;
pub(crate) mod identifiers;
mod nominal;
pub(crate) mod number;
mod roles;
mod types;

pub(crate) use decode::Decoder;
pub(crate) use groups::SplitColumn;
pub(crate) use nominal::{Coder, Dictionary, KEEP_WORD, UNKNOWN};
pub(crate) use roles::{Layout, Predictor, gene_column};
pub(crate) use types::{Evidence, survey};
