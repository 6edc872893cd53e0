//! The settings of `ant-tree-miner`.

use eciton_colony::formula::{Formula, Variables};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::discretisation::Cutting;
use crate::flat::{ROW, Weight, in_rows};
use crate::max_min::Colony;
use crate::quality::{Measure, pessimistic_errors};

/// Trees are built by recursion, which this keeps within a thread's stack.
pub const DEEPEST: u32 = 500;

/// What a `heuristic_formula` can name.
pub struct OfTest;

impl Variables for OfTest {
    const NAMES: &'static [&'static str] = &["gain", "split_information", "branches", "rows"];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Heuristic {
    GainRatio,
    Gain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum TreePruner {
    Pessimistic,
    Accuracy,
    None,
}

impl TreePruner {
    /// The estimated errors of a leaf that has the weight `all`, of which it predicts `wrong` wrongly.
    #[inline]
    pub fn errors(self, all: Weight, wrong: Weight) -> f64 {
        if self == Self::Pessimistic { pessimistic_errors(in_rows(all), in_rows(wrong)) } else { in_rows(wrong) }
    }

    /// By how many errors the simpler tree may be worse.
    pub fn allowance(self) -> f64 {
        if self == Self::Pessimistic { 0.1 } else { 0.0 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TreeBuilder {
    #[serde(flatten)]
    pub colony: Colony,
    /// What leads an ant to an attribute, beside the pheromone.
    pub heuristic: Heuristic,
    /// A heuristic of your own, such as `gain / sqrt(branches)`.
    pub heuristic_formula: Option<Formula<OfTest>>,
    /// How a number is cut. Each interval is a branch.
    pub cuts: Cutting,
    /// A test has at least two branches with this many rows.
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub min_rows: u32,
    /// The most tests on the way to a leaf.
    #[schemars(range(min = 1, max = DEEPEST))]
    pub max_depth: u32,
    /// By what estimate of errors a subtree is replaced by a leaf, or by its largest branch.
    pub pruner: TreePruner,
    /// What a pruned tree is judged by: its accuracy on the training rows, or C4.5's pessimistic estimate.
    pub quality: Measure,
}

impl Default for TreeBuilder {
    fn default() -> Self {
        Self {
            colony: Colony::default(),
            heuristic: Heuristic::GainRatio,
            heuristic_formula: None,
            cuts: Cutting::Boundary,
            min_rows: 3,
            max_depth: DEEPEST,
            pruner: TreePruner::Pessimistic,
            quality: Measure::Pessimistic,
        }
    }
}

impl TreeBuilder {
    /// Whether a test is worth having, given each branch's weight of each class.
    pub fn is_enough<'a>(&self, branches: impl Iterator<Item = &'a [Weight]>) -> bool {
        branches.filter(|classes| classes.iter().sum::<Weight>() >= Weight::from(self.min_rows) * ROW).nth(1).is_some()
    }
}
