//! What the setting `loss` picks from, for the kinds whose totals add up.

use eciton_data::{Dataset, Target};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    Auto,
    Log,
    Squared,
    Poisson,
    Gamma,
    Tweedie,
    Quantile,
}

impl Loss {
    /// Refuses a target that the loss is not for.
    pub fn check(self, target: Target) -> Result<(), Invalid> {
        let subject = if self == Self::Log { "classes" } else { "a number" };
        let message = format!("this `loss` is for {subject}, and the data has {target}");
        ensure(self == Self::Auto || (self != Self::Log) == target.is_number(), &message)
    }

    /// If it is one of Tweedie's losses, whose total is the logarithm of the number: its power. `given` is the setting.
    pub fn power(self, given: f64) -> Option<f64> {
        match self {
            Self::Poisson => Some(1.0),
            Self::Gamma => Some(2.0),
            Self::Tweedie => Some(given),
            _ => None,
        }
    }

    /// Refuses numbers that the loss has no value for.
    pub fn check_numbers(self, power: f64, dataset: &Dataset) -> Result<(), Invalid> {
        let (Some(power), Some(scale)) = (self.power(power), dataset.scale()) else { return Ok(()) };
        let least = dataset.numbers().iter().copied().fold(f64::MAX, f64::min);
        let subject = if self == Self::Tweedie && power == 2.0 { "`power = 2`" } else { "this `loss`" };
        let needs = if power < 2.0 { "of at least 0, and one above it" } else { "above 0" };
        let is_within = scale.mean > 0.0 && (least > 0.0 || least == 0.0 && power < 2.0);
        ensure(is_within, &format!("{subject} needs numbers {needs}, and the least target is {least}"))
    }

    /// As [`Learner::needs`](crate::Learner::needs), for the settings that belong to one loss.
    pub fn needs(self, setting: &str) -> Option<&'static str> {
        match setting {
            "quantile" if self != Self::Quantile => Some("`loss` to be \"quantile\""),
            "power" if self != Self::Tweedie => Some("`loss` to be \"tweedie\""),
            _ => None,
        }
    }
}
