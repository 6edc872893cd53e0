//! Lists and sets of rules.

use eciton_data::Schema;
use serde::{Deserialize, Serialize};

use super::condition::{Condition, all_hold, check_condition};
use super::coverage::Coverage;
use super::prediction::Prediction;
use crate::invalid::{Invalid, ensure};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rule {
    #[doc(hidden)]
    pub conditions: Vec<Condition>,
    #[doc(hidden)]
    pub prediction: Prediction,
}

impl Rule {
    /// A missing value satisfies only an operator that says so.
    pub fn new(conditions: impl IntoIterator<Item = Condition>, prediction: Prediction) -> Self {
        Self { conditions: conditions.into_iter().collect(), prediction }
    }
}

/// What happens when several rules fire. A list of numbers has an entry for every rule but the default one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Conflict {
    /// The first that fires decides.
    Order,
    /// Of the rules that fire, the strongest decides. Ties go to the first.
    Strength(Vec<f64>),
    /// The rules that fire add up their votes for each class.
    Votes(Vec<Vec<f64>>),
}

pub struct Rules {
    /// The last is the default rule, which has no conditions.
    pub rules: Vec<Rule>,
    pub conflict: Conflict,
    /// Of all training rows, if a row may count for several rules.
    pub overall: Option<Coverage>,
}

impl Conflict {
    /// Those of the rules that fire which bear on the prediction.
    pub fn settle(&self, firing: impl Iterator<Item = usize>) -> Vec<usize> {
        match self {
            Self::Order => firing.take(1).collect(),
            Self::Strength(of) => {
                Vec::from_iter(firing.reduce(|best, next| if of[next] > of[best] { next } else { best }))
            }
            Self::Votes(_) => firing.collect(),
        }
    }
}

impl Rules {
    /// The rules that fire for a row, but for the default one.
    pub fn firing(&self, row: &[f64]) -> impl Iterator<Item = usize> {
        (0..self.rules.len() - 1).filter(|&rule| all_hold(&self.rules[rule].conditions, row))
    }

    /// The rules that bear on a row's prediction, or else the default rule.
    pub fn deciding(&self, row: &[f64]) -> Vec<usize> {
        Some(self.conflict.settle(self.firing(row))).filter(|own| !own.is_empty()).unwrap_or(vec![self.rules.len() - 1])
    }

    /// An ordered list that predicts the same. Rules that vote have none.
    pub fn as_list(&self) -> Option<Vec<&Rule>> {
        let mut order = Vec::from_iter(0..self.rules.len() - 1);
        match &self.conflict {
            Conflict::Order => {}
            // Adding zero turns -0 into 0.
            Conflict::Strength(of) => order.sort_by(|&a, &b| (of[b] + 0.0).total_cmp(&(of[a] + 0.0))),
            Conflict::Votes(_) => return None,
        }
        Some(order.into_iter().map(|rule| &self.rules[rule]).chain(self.rules.last()).collect())
    }

    /// What a model predicts that looks at no attribute and has counted no rows.
    pub fn constant(&self) -> Option<&Prediction> {
        if let [only] = &self.rules[..] { Some(&only.prediction).filter(|own| own.rows() == 0) } else { None }
    }

    pub(super) fn check(&self, schema: &Schema) -> Result<(), Invalid> {
        let has_default = self.rules.last().is_some_and(|last| last.conditions.is_empty());
        ensure(has_default, "the last rule must have no conditions")?;
        self.rules.iter().try_for_each(|rule| {
            rule.conditions.iter().try_for_each(|&condition| check_condition(condition, schema))?;
            rule.prediction.check(schema)
        })
    }
}
