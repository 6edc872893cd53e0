//! Rules and trees.

use eciton_data::Schema;

use super::condition::{Condition, Operator};
use crate::invalid::{Invalid, ensure};

/// What a rule or a leaf predicts.
#[derive(Clone, Debug, Default)]
pub struct Prediction {
    /// Only those that are not 0, as a hierarchy may have thousands of classes.
    probabilities: Vec<(usize, f64)>,
    /// Each class's share of the rows, if the probabilities are smoothed.
    shares: Option<Vec<(usize, f64)>>,
    rows: usize,
}

impl Prediction {
    /// A probability for each class, and the number of training rows that end at the rule or leaf.
    pub fn new(probabilities: impl IntoIterator<Item = f64>, rows: usize) -> Self {
        Self::sparse(probabilities.into_iter().enumerate(), rows)
    }

    /// For a numeric target: the number, and the training rows that end at the rule or leaf.
    pub fn number(number: f64, rows: usize) -> Self {
        Self::new([number], rows)
    }

    /// Like [`Self::new`], from pairs of a class and its probability. The other classes get 0.
    pub fn sparse(probabilities: impl IntoIterator<Item = (usize, f64)>, rows: usize) -> Self {
        Self {
            probabilities: probabilities.into_iter().filter(|&(_, share)| share != 0.0).collect(),
            shares: None,
            rows,
        }
    }

    /// For smoothed probabilities: the share of the rows that each class really has.
    #[doc(hidden)]
    #[must_use]
    pub fn with_shares(self, shares: impl IntoIterator<Item = (usize, f64)>) -> Self {
        Self { shares: Some(shares.into_iter().collect()), ..self }
    }

    /// Classes with their shares of the rows. The others have none.
    #[doc(hidden)]
    pub fn shares(&self) -> &[(usize, f64)] {
        self.shares.as_ref().unwrap_or(&self.probabilities)
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn probability(&self, class: usize) -> f64 {
        self.probabilities.iter().find(|pair| pair.0 == class).map_or(0.0, |pair| pair.1)
    }

    /// A probability for each class of the schema.
    pub fn probabilities(&self, schema: &Schema) -> Vec<f64> {
        let mut all = vec![0.0; schema.class_names().len()];
        self.probabilities.iter().for_each(|&(class, share)| all[class] = share);
        all
    }

    fn check(&self, schema: &Schema) -> Result<(), Invalid> {
        let fits = |&(class, share): &(usize, f64)| class < schema.class_names().len() && share.is_finite();
        ensure(
            self.probabilities.iter().chain(self.shares()).all(fits),
            "a probability is no number, or is of no class",
        )
    }
}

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

#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub condition: Condition,
    pub missing_passes: bool,
    pub yes: usize,
    pub no: usize,
}

/// A node of a tree.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// `None` for a leaf.
    #[doc(hidden)]
    pub split: Option<Split>,
    #[doc(hidden)]
    pub prediction: Prediction,
}

impl Node {
    pub fn leaf(prediction: Prediction) -> Self {
        Self { split: None, prediction }
    }

    /// Sends a row to the node `yes` if it passes the condition, and otherwise to `no`.
    pub fn split(condition: Condition, missing_passes: bool, yes: usize, no: usize) -> Self {
        Self { split: Some(Split { condition, missing_passes, yes, no }), prediction: Prediction::default() }
    }
}

pub(super) fn check_condition(condition: Condition, schema: &Schema) -> Result<(), Invalid> {
    ensure(condition.fits(schema), "a condition names no attribute or value, or has the wrong operator for it")
}

pub(super) fn check_list(rules: &[Rule], schema: &Schema) -> Result<(), Invalid> {
    ensure(rules.last().is_some_and(|last| last.conditions.is_empty()), "the last rule must have no conditions")?;
    for rule in rules {
        rule.conditions.iter().try_for_each(|&condition| check_condition(condition, schema))?;
        rule.prediction.check(schema)?;
    }
    Ok(())
}

pub(super) fn check_tree(nodes: &[Node], schema: &Schema) -> Result<(), Invalid> {
    let mut parents = vec![0; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        node.prediction.check(schema)?;
        let Some(Split { condition, yes, no, .. }) = node.split else { continue };
        check_condition(condition, schema)?;
        let is_plain = matches!(condition.1, Operator::Equal | Operator::AtMost | Operator::Above);
        ensure(is_plain, "a tree's operators are `Equal`, `AtMost` and `Above`")?;
        for child in [yes, no] {
            ensure((index + 1..nodes.len()).contains(&child), "a node's children must come after it")?;
            parents[child] += 1;
        }
    }
    let is_tree = parents.split_first().is_some_and(|(_, others)| others.iter().all(|&count| count == 1));
    ensure(is_tree, "a tree has a root, and each other node has one parent")
}
