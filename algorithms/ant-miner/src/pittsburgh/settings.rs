//! The settings of how an ant builds one rule of a list or of a set.

use eciton_colony::formula::Formula;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::discretisation::Cutting;
use crate::quality::{Measure, OfRule, RuleQuality};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Pruner {
    Backtrack,
    Greedy,
    None,
}

/// What a rule is built for, and so how a number is cut.
#[derive(Clone, Copy, Debug)]
pub enum Aim {
    /// For whichever class is the commonest among its rows.
    AnyClass(Cutting),
    /// For this class. Without a way to cut by entropy, a number is cut by Laplace's estimate.
    Class(u32, Option<Cutting>),
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RuleSettings {
    /// The fewest rows that a rule covers.
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub min_rows: u32,
    /// An ant adds rules until less than this share of the rows is left; in a set, of each class's rows.
    #[schemars(range(min = 0, max = 1))]
    pub uncovered_share: f64,
    /// `backtrack` drops a rule's last term for as long as its quality does not fall; `greedy` drops any term.
    pub pruner: Pruner,
    /// What a rule is pruned by. With `chosen`, the ant picks a quality for each rule, by a pheromone of its own.
    pub quality: RuleQuality,
    /// A quality of your own, such as `(tp + 1) / (tp + fp + classes)`.
    pub quality_formula: Option<Formula<OfRule>>,
    /// A heuristic of your own, from the rule that has only that term, such as `tp / rows`.
    pub heuristic_formula: Option<Formula<OfRule>>,
    /// What all of an ant's rules are judged by: their accuracy on the training rows, or C4.5's pessimistic estimate.
    pub list_quality: Measure,
}

impl RuleSettings {
    pub fn new(quality: RuleQuality, list_quality: Measure) -> Self {
        let pruner = Pruner::Backtrack;
        Self {
            min_rows: 10,
            uncovered_share: 0.01,
            pruner,
            quality,
            quality_formula: None,
            heuristic_formula: None,
            list_quality,
        }
    }

    /// Whether an ant picks each rule's quality. A formula takes the place of any.
    pub fn is_chosen(&self) -> bool {
        self.quality == RuleQuality::Chosen && self.quality_formula.is_none()
    }

    /// Whether an ant adds another rule, with so many rows left of so many.
    pub fn goes_on(&self, left: u32, all: u32) -> bool {
        left > 0 && left >= (f64::from(all) * self.uncovered_share + 0.5) as u32
    }

    /// `is_ranked` says that a rule's quality matters beyond its pruning.
    pub fn needs(&self, setting: &str, is_ranked: bool) -> Option<&'static str> {
        match setting {
            "quality" if self.quality_formula.is_some() => Some("`quality_formula` to be left out"),
            "quality" | "quality_formula" if self.pruner == Pruner::None && !is_ranked => Some("a `pruner`"),
            _ => None,
        }
    }
}
