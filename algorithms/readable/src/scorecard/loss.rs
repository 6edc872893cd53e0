//! The losses that the setting `loss` picks from. A new one for a number is a variant here, and an arm in `of_error`.

use eciton_data::Target;
use eciton_learn::{Invalid, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    Auto,
    Log,
    Squared,
}

/// A loss at one row. Newton's step on it is `slope / curvature`.
#[derive(Default)]
pub struct RowLoss {
    /// Never negative, and about half the square of a small error.
    pub value: f64,
    pub slope: f64,
    /// The second derivative. It must be positive, so where the loss is straight, give `slope / error`.
    pub curvature: f64,
}

impl Loss {
    /// `error` is the true number less the prediction, in standard deviations of the target. `None` for a loss of classes.
    #[inline(always)]
    pub fn of_error(self, error: f64) -> Option<RowLoss> {
        match self {
            Self::Log => None,
            Self::Auto | Self::Squared => Some(RowLoss { value: error * error / 2.0, slope: error, curvature: 1.0 }),
        }
    }

    /// Refuses a target that the loss is not for.
    pub fn check(self, target: Target) -> Result<(), Invalid> {
        let is_for_numbers = self.of_error(0.0).is_some();
        let subject = if is_for_numbers { "a number" } else { "classes" };
        let message = format!("this `loss` is for {subject}, and the data has {target}");
        ensure(self == Self::Auto || is_for_numbers == target.is_number(), &message)
    }
}
