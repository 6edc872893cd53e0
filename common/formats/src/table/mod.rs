//! What all formats have in common: a header, then records of text.
pub(crate) mod missing_words;
pub(crate) mod records;

pub(crate) mod writer;
