//! What the search for a list reads.

use eciton_data::Dataset;
use eciton_learn::Vectors;

use super::evidence::Evidence;
use super::sets::Sets;
use crate::terms::Terms;

pub struct ListData {
    pub dataset: Dataset,
    /// How many of its rows are searched.
    pub rows: usize,
    pub terms: Terms,
    pub sets: Sets,
    pub evidence: Evidence,
    pub vectors: Vectors,
}
