//! How much a model relies on each attribute.

mod permutation;
mod twins;

pub(crate) use permutation::Subject;
pub use permutation::{Importance, MeasuredOn};
pub use twins::Twins;
