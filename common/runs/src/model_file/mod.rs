//! The model file: versioned JSON, or that JSON compressed with the model in a binary form.

pub(crate) mod compact;
pub(crate) mod distributions;
pub(crate) mod error;
mod file;
mod needs;
mod proteins;
mod read;
mod training_rows;
mod upgrade;
mod withholding;
mod write;

pub use file::{ModelFile, columns_of};
