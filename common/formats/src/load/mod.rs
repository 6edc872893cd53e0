//! From the files of a dataset to the dataset.
mod builder;
pub(crate) mod files;
mod row_lines;
