//! Models and their parts in words.
pub(crate) mod card;
pub(crate) mod conclusions;
mod enrichment;
pub(crate) mod phrases;
pub(crate) mod tree;
pub(crate) mod whole_model;
