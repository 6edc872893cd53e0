//! The settings of `scorecard`.

use std::collections::BTreeMap;

use eciton_learn::Loss;
use eciton_learn::monotone::Direction;
use eciton_learn::settings::{Value, Values};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::colony::Colony;
use crate::shape::Shape;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CardLearner {
    #[serde(flatten)]
    pub shape: Shape,
    /// The fewest training rows that a rule fires for, and that it does not. Below 1 it is a share of the rows.
    #[schemars(range(min = 0, max = 1_000_000_000))]
    pub min_rows: f64,
    /// Whether a line may be a number times its points. Without, a card whose lines each read one attribute is shown as a
    /// table of ranges.
    pub numbers: bool,
    /// The most ratios and differences of two numbers that are offered to the search as further columns.
    #[schemars(range(min = 0, max = 64))]
    pub max_constructed: u32,
    /// Numeric columns, each with "up", "down" or "free": as it grows, the prediction may only go that way. Of two
    /// classes, that is the probability of the `positive` one, or else of the second, which must then be the rarer.
    /// "auto" sets `all_monotone`.
    #[schemars(with = "Option<Values>", extend("or" = "auto"))]
    pub monotone: Option<Monotone>,
    /// Whether each number that `monotone` does not name goes only the way that its rows show.
    pub all_monotone: bool,
    /// Attributes that must each have a line.
    pub require: Option<Vec<String>>,
    /// Whether all points are whole numbers, to be added by hand. Every line is then a rule.
    pub whole_points: bool,
    /// With `whole_points`, the most that a rule gives or takes.
    #[schemars(range(min = 1, max = 1000))]
    pub max_points: u32,
    /// For two classes, makes the total a score: `points` at `odds` to 1 against the `positive` class, or else the
    /// rarer one, and `double` more for twice those odds. They default to 600, 50 and 20.
    #[schemars(with = "Option<serde_json::Map<String, Value>>")]
    pub scale: Option<PointScale>,
    /// The L2 penalty on the points. More gives smaller points. With "none" it follows the data. For a set of labels or a
    /// hierarchy, it bears only on the search.
    #[schemars(range(min = 0.001, max = 1_000_000))]
    pub ridge: Option<f64>,
    /// What the points minimise. "auto" is the log loss for classes, and the squared error for a number.
    pub loss: Loss,
    /// With `loss = "quantile"`: the share of the numbers that are to lie below their predictions.
    #[schemars(range(min = 0.001, max = 0.999))]
    pub quantile: f64,
    /// With `loss = "tweedie"`: the variance grows as this power of the mean.
    #[schemars(range(min = 1, max = 2))]
    pub power: f64,
    #[serde(flatten)]
    pub colony: Colony,
}

impl Default for CardLearner {
    fn default() -> Self {
        Self {
            shape: Shape::default(),
            min_rows: 1.0,
            numbers: true,
            max_constructed: 16,
            monotone: None,
            all_monotone: false,
            require: None,
            whole_points: false,
            max_points: 9,
            scale: None,
            ridge: None,
            loss: Loss::Auto,
            quantile: 0.5,
            power: 1.5,
            colony: Colony {
                ants: 3,
                iterations: 16,
                convergence: 4,
                evaluations: None,
                edits: 6,
                alpha: 1.0,
                evaporation: 0.5,
            },
        }
    }
}

impl CardLearner {
    /// A table of ranges and points, in which every number is monotone.
    pub fn credit() -> Self {
        let shape = Shape { max_terms: 60, rule_length: 1, term_price: 0.1, ..Shape::default() };
        Self { shape, min_rows: 0.03, numbers: false, max_constructed: 0, all_monotone: true, ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "Value")]
pub enum Monotone {
    Auto,
    #[serde(untagged)]
    Named(BTreeMap<String, Direction>),
}

/// An untagged variant would lose the reason for which a direction is refused.
impl TryFrom<Value> for Monotone {
    type Error = serde_json::Error;

    fn try_from(given: Value) -> Result<Self, Self::Error> {
        if given.is_string() { Ok(Self::Auto) } else { serde_json::from_value(given).map(Self::Named) }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PointScale {
    pub points: f64,
    pub odds: f64,
    pub double: f64,
}

impl Default for PointScale {
    fn default() -> Self {
        Self { points: 600.0, odds: 50.0, double: 20.0 }
    }
}

impl PointScale {
    pub fn is_sound(self) -> bool {
        self.points.abs() <= 1e6 && (1e-6..=1e6).contains(&self.odds) && (1.0..=1e6).contains(&self.double)
    }

    /// What a point adds to the logarithm of the odds.
    pub fn unit(self) -> f64 {
        std::f64::consts::LN_2 / self.double
    }

    /// The score at even odds.
    pub fn offset(self) -> f64 {
        self.points - self.double * libm::log2(self.odds)
    }
}
