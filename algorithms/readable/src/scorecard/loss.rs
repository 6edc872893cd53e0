//! The losses of a number, eight rows at a time.

use eciton_data::{Dataset, Scale};
use eciton_learn::Loss;

use super::lanes::Lanes;

/// A total beyond this would overflow as a logarithm.
const LARGEST_TOTAL: f64 = 35.0;

#[derive(Clone, Copy, PartialEq)]
pub enum NumberLoss {
    Squared,
    /// With its power: 1 is Poisson's, and 2 the gamma distribution's. The total is the logarithm of the number.
    Tweedie(f64),
    Quantile(f64),
}

/// A loss at some rows. Newton's step on it is `slope / curvature`.
pub struct RowLoss {
    pub value: Lanes,
    pub slope: Lanes,
    pub curvature: Lanes,
}

impl NumberLoss {
    pub fn new(loss: Loss, quantile: f64, power: f64) -> Self {
        let other = if loss == Loss::Quantile { Self::Quantile(quantile) } else { Self::Squared };
        loss.power(power).map_or(other, Self::Tweedie)
    }

    pub fn is_logarithm(self) -> bool {
        matches!(self, Self::Tweedie(_))
    }

    /// What turns a fitted total into that of the card. `None` for classes.
    pub fn scale(self, dataset: &Dataset) -> Option<Scale> {
        let own = dataset.scale()?;
        Some(if self.is_logarithm() { Scale { mean: libm::log(own.mean), deviation: 1.0 } } else { own })
    }

    /// A number as it is fitted: in deviations from the mean, or as a multiple of the mean.
    pub fn truth(self, number: f64, scale: Scale) -> f64 {
        if self.is_logarithm() { number / libm::exp(scale.mean) } else { scale.standard(number) }
    }

    /// The total at which the loss is least.
    pub fn best_total(self, truth: f64) -> f64 {
        if self.is_logarithm() { libm::log(truth).max(-LARGEST_TOTAL) } else { truth }
    }

    #[inline(always)]
    pub fn of(self, truth: Lanes, total: Lanes) -> RowLoss {
        let (one, half, error) = (Lanes::all(1.0), Lanes::all(0.5), truth - total);
        match self {
            Self::Squared => RowLoss { value: error * error * half, slope: error, curvature: one },
            Self::Quantile(share) => {
                let slope = error.zip(error, |error, _| if error > 0.0 { share } else { share - 1.0 });
                // It has no curvature of its own, and takes that which is expected of it (Fisher's scoring).
                RowLoss { value: error * slope, slope, curvature: Lanes::all(share * (1.0 - share)) }
            }
            Self::Tweedie(power) => {
                let total = total.zip(total, |total, _| total.clamp(-LARGEST_TOTAL, LARGEST_TOTAL));
                let [low, high] = [1.0 - power, 2.0 - power].map(|factor| (factor, (total * Lanes::all(factor)).exp()));
                // The integral of e^(factor x) from 0 to the total.
                let area = |(factor, end): (f64, Lanes)| {
                    if factor.abs() < 1e-4 { total } else { (end - one) / Lanes::all(factor) }
                };
                let (seen, expected) = (truth * low.1, high.1);
                RowLoss {
                    value: area(high) - truth * area(low),
                    slope: seen - expected,
                    curvature: (seen + expected) * half,
                }
            }
        }
    }
}
