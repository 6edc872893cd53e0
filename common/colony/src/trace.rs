//! The course of a search.

use serde::{Deserialize, Serialize};

/// One iteration of a search. Higher qualities are better.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TracePoint {
    /// The quality of the best-so-far.
    pub best: f32,
    /// The mean quality of the iteration's ants.
    pub mean: f32,
}
