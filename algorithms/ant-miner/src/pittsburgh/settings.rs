//! The settings of how an ant builds one rule of a list or of a set.

use eciton_colony::Stream;
use eciton_colony::formula::Formula;
use eciton_learn::SettingError;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::solution::Level;
use crate::quality::{Measure, OfRule, RuleQuality};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Pruner {
    Backtrack,
    Greedy,
    BestPrefix,
    SinglePass,
    None,
}

/// What a rule is built for.
#[derive(Clone, Copy, Debug)]
pub enum Aim {
    /// For whichever class is the commonest among its rows.
    AnyClass,
    Class(u32),
}

/// How many rows an ant's rules cover.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Covering {
    /// The fewest rows that a rule covers.
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub min_rows: u32,
    /// An ant adds rules until less than this share of the rows is left; in a set, of each class's rows.
    #[schemars(range(min = 0, max = 1))]
    pub uncovered_share: f64,
}

impl Default for Covering {
    fn default() -> Self {
        Self { min_rows: 10, uncovered_share: 0.01 }
    }
}

impl Covering {
    /// Whether an ant adds another rule, with so many rows left of so many.
    pub fn goes_on(self, left: u32, all: u32) -> bool {
        left > 0 && left >= (f64::from(all) * self.uncovered_share + 0.5) as u32
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RuleSettings {
    #[serde(flatten)]
    pub covering: Covering,
    /// `backtrack` drops a rule's last term for as long as its quality does not fall; `greedy` drops any term. `best-prefix`
    /// keeps the best start of the rule; so does `single-pass`, but judges each only on the rows of the one before it.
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
            covering: Covering::default(),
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

    /// The quality that an ant picks for a rule, if it does, by the pheromone of the rule's place.
    #[inline]
    pub fn choice(&self, level: Option<&Level>, alpha: f64, random: &mut Stream) -> Option<u32> {
        self.is_chosen().then(|| {
            let mut weights = [1.0; RuleQuality::CHOICES.len()];
            level.into_iter().for_each(|level| level.qualities.weigh(alpha, &mut weights));
            random.roulette(&weights) as u32
        })
    }

    /// For a setting that has rules ranked by their quality.
    pub fn check_ranking(&self, setting: &str) -> Result<(), SettingError> {
        let why = "rules are ranked here, so `quality` cannot be \"chosen\"; give them all one, such as quality = \"laplace\"";
        if self.is_chosen() { Err(SettingError::new(setting, why)) } else { Ok(()) }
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
