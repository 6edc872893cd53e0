//! From the files of a dataset to the dataset.
mod builder;
mod cells;
pub(crate) mod files;
mod row_lines;
