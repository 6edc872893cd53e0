//! How a search's best-so-far has changed as it went on.

/// Few ants improve on the best, so only the changes are kept.
#[derive(Clone, Debug)]
pub struct BestSoFar {
    /// The step of each change, from 0, and the quality from then on.
    changes: Vec<(u32, f64)>,
    steps: u32,
    /// The evaluations of a step, if the run has counted them.
    pub stride: Option<f64>,
}

impl BestSoFar {
    /// `None` if no step has a quality.
    pub fn new(bests: impl ExactSizeIterator<Item = f64>, stride: Option<f64>) -> Option<Self> {
        let steps = bests.len() as u32;
        let mut changes = Vec::from_iter((0..).zip(bests).filter(|(_, best)| best.is_finite()));
        changes.dedup_by_key(|(_, best)| *best);
        changes.shrink_to_fit();
        (!changes.is_empty()).then_some(Self { changes, steps, stride })
    }

    /// What had been spent by its first quality, and by its end: evaluations, or else steps.
    pub fn span(&self) -> [f64; 2] {
        [self.changes[0].0 + 1, self.steps].map(|steps| f64::from(steps) * self.stride.unwrap_or(1.0))
    }

    /// The best-so-far once so much has been spent. A search that has ended keeps its last.
    pub fn at(&self, spent: f64) -> f64 {
        let steps = spent / self.stride.unwrap_or(1.0) + 1e-9;
        self.changes[self.changes.partition_point(|&(step, _)| f64::from(step + 1) <= steps).saturating_sub(1)].1
    }
}
