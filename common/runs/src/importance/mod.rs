//! How much a model relies on each attribute.
pub(crate) mod permutation;
pub(crate) mod twins;
