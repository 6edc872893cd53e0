//! The result of reading a dataset.

use eciton_data::Dataset;

#[derive(Debug)]
pub struct Loaded {
    pub dataset: Dataset,
    pub notices: Vec<String>,
}
