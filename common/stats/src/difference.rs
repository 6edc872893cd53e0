//! How far two algorithms are apart.

/// The lead of one algorithm over another, in the units of their scores.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    pub estimate: f64,
    /// For this pair alone. `None` if the datasets are too few for its level.
    pub interval: Option<[f64; 2]>,
    /// The posterior probabilities that the lead is above the region of practical equivalence, in it, and below it.
    pub chances: [f64; 3],
}
