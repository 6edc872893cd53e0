//! The settings of `boost`, and those that follow from the data's size.

use std::collections::BTreeMap;

use eciton_data::Size;
use eciton_learn::Loss;
use eciton_learn::monotone::Direction;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BoostSettings {
    /// What is minimised. "auto" is the log loss for classes, and the squared error for a number.
    pub loss: Loss,
    /// With `loss = "quantile"`: the share of the numbers that are to lie below their predictions.
    #[schemars(range(min = 0.001, max = 0.999))]
    pub quantile: f64,
    /// With `loss = "tweedie"`: the variance grows as this power of the mean.
    #[schemars(range(min = 1, max = 2))]
    pub power: f64,
    /// Numeric columns, each with "up" or "down": as it grows, the prediction may only go that way. Of two classes,
    /// that is the probability of the `positive` one, or else of the second.
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    pub monotone: Option<BTreeMap<String, Direction>>,
    /// Boosted models whose totals are averaged. Each holds out other rows. With "none", more on fewer rows.
    #[schemars(range(min = 1, max = 100))]
    pub members: Option<u32>,
    /// The share of the rows that a member holds out, to find the best number of trees. With 0 it grows all `trees`.
    #[schemars(range(min = 0, max = 0.5))]
    pub validation: f64,
    /// The most trees of a member.
    #[schemars(range(min = 1, max = 100_000))]
    pub trees: u32,
    /// What each tree's leaves are multiplied by. With "none" it starts at 0.05, or up to 0.1 on many rows, and rises to four times
    /// that by the 300th tree.
    #[schemars(range(min = 0.0001, max = 1))]
    pub rate: Option<f64>,
    /// The most leaves of a tree. With "none", more on more rows.
    #[schemars(range(min = 2, max = 256))]
    pub leaves: Option<u32>,
    /// The fewest rows of a leaf, where rows count by their curvature of the loss.
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub min_rows: u32,
    /// Shrinks a leaf towards 0, as so many more rows of the mean curvature would.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub ridge: f64,
    /// The share of a member's rows that a tree learns from.
    #[schemars(range(min = 0.01, max = 1))]
    pub row_share: f64,
    /// The share of the columns that a split chooses from.
    #[schemars(range(min = 0.01, max = 1))]
    pub column_share: f64,
    /// A split tries about one random cut of each number for so many of its rows, and at least four. With 0 it tries all.
    #[schemars(range(min = 0, max = 1_000_000_000))]
    pub cut_rows: u32,
    /// The most bins of a number.
    #[schemars(range(min = 2, max = 255))]
    pub bins: u32,
    /// Spreads the rows over this many shards, for data too large for one worker. It never changes a result. 0 is off.
    #[schemars(range(min = 0, max = 4096))]
    pub shards: u32,
}

impl Default for BoostSettings {
    fn default() -> Self {
        Self {
            loss: Loss::Auto,
            quantile: 0.5,
            power: 1.5,
            monotone: None,
            members: None,
            validation: 0.125,
            trees: 1000,
            rate: None,
            leaves: None,
            min_rows: 4,
            ridge: 10.0,
            row_share: 1.0,
            column_share: 0.5,
            cut_rows: 200,
            bins: 255,
            shards: 0,
        }
    }
}

impl BoostSettings {
    pub fn members(&self, size: &Size) -> u32 {
        self.members.unwrap_or_else(|| (100_000 / size.rows.max(1)).clamp(2, 8) as u32)
    }

    /// The rate of the tree with this number. Data that keeps gaining after many trees has little noise, and so can take
    /// longer steps.
    pub fn rate(&self, size: &Size, tree: usize) -> f64 {
        let first = (0.05 * (size.rows as f64 / 3000.0).sqrt().sqrt()).clamp(0.05, 0.1);
        self.rate.unwrap_or(first * (1.0 + tree as f64 / 100.0).min(4.0))
    }

    /// A quantile is found in each leaf, which so needs a few rows beyond it.
    pub fn min_rows(&self) -> u32 {
        let tail = if self.loss == Loss::Quantile { self.quantile.min(1.0 - self.quantile) } else { 1.0 };
        self.min_rows.max(if tail < 1.0 { (2.0 / tail) as u32 } else { 1 })
    }

    pub fn leaves(&self, size: &Size) -> u32 {
        self.leaves.unwrap_or_else(|| (size.rows.isqrt() / 4).clamp(20, 128) as u32)
    }
}
