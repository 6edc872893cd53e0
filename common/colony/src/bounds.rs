//! The least and the most pheromone on a choice: as a user sets them, and as a policy does.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// A user's bounds, as multiples of the pheromone that a choice starts with. A `most` of 0 is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    pub least: f64,
    pub most: f64,
}

impl Bounds {
    /// What is wrong with `most`, if anything.
    pub fn fault(self) -> Option<&'static str> {
        (self.most > 0.0 && self.most < 1.0).then_some(
            "`max_pheromone` is a multiple of the starting pheromone, so it is at least 1; or 0 for no limit",
        )
    }

    /// The amounts allowed on a choice that starts with `start`.
    pub fn around(self, start: f64) -> RangeInclusive<f64> {
        self.least * start..=if self.most == 0.0 { f64::INFINITY } else { self.most * start }
    }
}

/// A policy's limits, as amounts of pheromone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub least: f64,
    pub most: f64,
    /// Pheromone below this is raised to `least`.
    too_little: f64,
}

impl Limits {
    /// Below this, the ratio of two amounts of pheromone could overflow.
    pub const FLOOR: f64 = 1e-100;
    /// Limits that only keep the ratio of two amounts finite.
    pub const NONE: Self = Self { least: Self::FLOOR, most: 1e200, too_little: Self::FLOOR };

    pub fn between(least: f64, most: f64) -> Self {
        let most = most.max(Self::FLOOR);
        let least = least.clamp(Self::FLOOR, most);
        Self { least, most, too_little: least }
    }

    /// Compares with the lower limit to two decimal places, as MYRA does. A limit under 0.01 then has no effect.
    #[must_use]
    pub fn to_two_places(self) -> Self {
        Self { too_little: libm::floor(self.least * 100.0) / 100.0, ..self }
    }

    #[inline]
    pub fn hold(self, pheromone: f64) -> f64 {
        if pheromone < self.too_little { self.least } else { pheromone.min(self.most).max(Self::FLOOR) }
    }
}
