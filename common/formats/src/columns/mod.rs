//! The roles and types of a file's columns, and the decoding of their cells.

mod decode;
mod evidence;
mod groups;
pub(crate) mod identifiers;
mod marks;
mod nominal;
mod numbers;
mod roles;
mod types;

pub(crate) use decode::{Context, Decoder};
pub(crate) use evidence::{Evidence, survey};
pub(crate) use groups::SplitColumn;
pub(crate) use marks::Marks;
pub(crate) use nominal::{Coder, Dictionary, KEEP_WORD, UNKNOWN};
pub(crate) use numbers::Numbers;
pub(crate) use roles::{Layout, Predictor, Standing, gene_column};
pub(crate) use types::{Guess, guess};
