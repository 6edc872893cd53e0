//! Where some numbers lie and how far they spread, without overflow or lost digits at any scale or offset.

use serde::{Deserialize, Serialize};

use crate::Weights;

/// The mean of some numbers that all count the same.
pub fn mean(numbers: impl ExactSizeIterator<Item = f64>) -> f64 {
    Weights::EQUAL.mean(numbers)
}

/// The mean and the standard deviation of a target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    pub mean: f64,
    pub deviation: f64,
}

impl Scale {
    pub fn of(numbers: &[f64], weights: &Weights) -> Self {
        let mean = weights.mean(numbers.iter().copied());
        Self { mean, deviation: weights.root_mean_square(numbers.iter().map(|number| number - mean)) }
    }

    /// The deviation, or 1 if all numbers are the same.
    pub fn unit(self) -> f64 {
        if self.deviation > 0.0 { self.deviation } else { 1.0 }
    }

    /// A number in deviations from the mean.
    pub fn standard(self, number: f64) -> f64 {
        (number - self.mean) / self.unit()
    }

    /// The way back from [`Self::standard`].
    pub fn restored(self, standard: f64) -> f64 {
        self.mean + standard * self.deviation
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_scale_or_offset_gives_the_same_standard_numbers() {
        for (factor, offset) in [(1.0, 0.0), (1e299, 0.0), (1e-300, 0.0), (1.0, 1e15), (1e-3, -1e6)] {
            let numbers = [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0].map(|number| number * factor + offset);
            let scale = Scale::of(&numbers, Weights::EQUAL);
            assert!((scale.standard(numbers[7]) - 2.0).abs() < 1e-6, "{factor} {offset}: {scale:?}");
        }
        assert_eq!(Scale::of(&[0.1; 7], Weights::EQUAL), Scale { mean: 0.1, deviation: 0.0 });
    }
}
