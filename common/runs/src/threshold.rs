//! The setting `threshold`, which every kind has: the probability from which the positive class is predicted.

use eciton_learn::SettingError;
use eciton_learn::settings::value;
use eciton_stats::Goal;
use serde_json::Value;

pub const KEY: &str = "threshold";

const GOALS: [(&str, Goal); 2] = [("f1", Goal::F1), ("balanced", Goal::BalancedAccuracy)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wanted {
    At(f64),
    /// Each inner fold of the training rows finds its best, and the run takes their mean.
    Best(Goal),
}

impl Wanted {
    pub fn read(given: &Value) -> Result<Self, SettingError> {
        let word = given.as_str().map(str::trim).unwrap_or_default();
        let goal = GOALS.iter().find(|goal| goal.0.eq_ignore_ascii_case(word)).map(|goal| Self::Best(goal.1));
        goal.or(given.as_f64().filter(|least| (0.0..=1.0).contains(least)).map(Self::At)).ok_or_else(|| {
            let takes = r#"it takes a number from 0 to 1, "f1" or "balanced""#;
            SettingError::new(KEY, format!("`{KEY}` cannot be {}; {takes}", value::to_toml(given)))
        })
    }

    pub fn to_value(self) -> Value {
        match self {
            Self::At(least) => least.into(),
            Self::Best(goal) => GOALS.iter().find(|known| known.1 == goal).map(|known| known.0).into(),
        }
    }

    pub fn goal(self) -> Option<Goal> {
        if let Self::Best(goal) = self { Some(goal) } else { None }
    }
}
