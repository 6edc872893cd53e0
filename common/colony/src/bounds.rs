//! The bounds of MAX-MIN Ant System.

use std::ops::RangeInclusive;

/// The least and the most pheromone on a choice, as multiples of what it starts with. A `most` of 0 is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub least: f64,
    pub most: f64,
}

impl Bounds {
    /// Why `most` cannot be as it is.
    pub fn fault(self) -> Option<&'static str> {
        (self.most > 0.0 && self.most < 1.0).then_some(
            "`max_pheromone` is a multiple of the starting pheromone, so it is at least 1; or 0 for no limit",
        )
    }

    /// For a choice that starts with so much.
    pub fn around(self, start: f64) -> RangeInclusive<f64> {
        self.least * start..=if self.most == 0.0 { f64::INFINITY } else { self.most * start }
    }
}
