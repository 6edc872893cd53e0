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

/// The length of a trace's first search, where the first release did not record it. That search is taken to end where
/// the best-so-far falls, or at the limit on its iterations if it has one.
pub fn guess_first_search(trace: &[TracePoint], limit: Option<usize>) -> usize {
    let rising = trace.chunk_by(|before, after| before.best <= after.best).next().map_or(0, <[_]>::len);
    limit.map_or(rising, |limit| rising.min(limit))
}
