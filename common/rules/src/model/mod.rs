//! Rule lists, trees and committees, as they are stored and as they predict.

mod committee;
mod tree;

use eciton_data::Schema;
use serde::{Deserialize, Serialize};

use crate::Counts;
pub use committee::Committee;
pub use tree::{ClassTree, Node, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operator {
    #[serde(rename = "=")]
    Equal,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = ">")]
    Above,
}

/// An attribute, an operator, and a number or the index of a nominal value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition(pub usize, pub Operator, pub f64);

impl Condition {
    /// `None` if the value is missing.
    pub fn test(self, row: &[f64]) -> Option<bool> {
        let Self(attribute, operator, value) = self;
        let order = row[attribute].partial_cmp(&value)?;
        Some(match operator {
            Operator::Equal => order.is_eq(),
            Operator::AtMost => order.is_le(),
            Operator::Above => order.is_gt(),
        })
    }

    fn fits(self, schema: &Schema) -> bool {
        schema.attributes.get(self.0).is_some_and(|attribute| match &attribute.values {
            Some(values) => self.1 == Operator::Equal && (self.2 as usize) < values.len(),
            None => self.1 != Operator::Equal,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub conditions: Vec<Condition>,
    /// Of the training rows that it fires for.
    pub counts: Counts,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleList {
    /// The last has no conditions.
    pub rules: Vec<Rule>,
    pub prior: Counts,
    pub smoothing: f64,
}

impl RuleList {
    /// The first rule whose conditions all hold. A missing value satisfies none.
    pub fn firing(&self, row: &[f64]) -> usize {
        let fires = |rule: &Rule| rule.conditions.iter().all(|condition| condition.test(row) == Some(true));
        self.rules.iter().position(fires).unwrap_or(self.rules.len() - 1)
    }

    pub fn shares(&self, rule: usize, out: &mut [f64]) {
        let counts = &self.rules[rule].counts;
        // A default rule that no training row reached has only the prior to go by.
        let smoothing = if counts.rows == 0 { 1.0 } else { self.smoothing };
        out.fill(0.0);
        self.prior.classes.iter().for_each(|&(class, count)| {
            out[class as usize] = smoothing * (f64::from(count) / f64::from(self.prior.rows))
        });
        counts.classes.iter().for_each(|&(class, count)| out[class as usize] += f64::from(count));
        out.iter_mut().for_each(|share| *share /= f64::from(counts.rows) + smoothing);
    }
}

impl Counts {
    /// Each class's share of the rows.
    pub fn shares(&self, out: &mut [f64]) {
        out.fill(0.0);
        self.classes
            .iter()
            .for_each(|&(class, count)| out[class as usize] = f64::from(count) / f64::from(self.rows.max(1)));
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RuleModel {
    List(RuleList),
    Tree(Tree<Counts>),
    /// By class, so that parents come first.
    ClassTrees(Vec<ClassTree>),
    Committee(Committee),
}

impl RuleModel {
    pub fn predict(&self, row: &[f64], out: &mut [f64]) {
        match self {
            Self::List(list) => list.shares(list.firing(row), out),
            Self::Tree(tree) => tree.leaf(row).1.shares(out),
            Self::Committee(committee) => committee.predict(row, out),
            Self::ClassTrees(trees) => {
                out.fill(1.0);
                for ClassTree { class, parent, tree } in trees {
                    let mut share = [0.0];
                    tree.leaf(row).1.shares(&mut share);
                    out[*class as usize] =
                        out[*class as usize].min(share[0] * parent.map_or(1.0, |parent| out[parent as usize]));
                }
            }
        }
    }

    /// The rule or node that alone decides a row's prediction, in a model that has such.
    pub fn decider(&self, row: &[f64]) -> Option<usize> {
        match self {
            Self::List(list) => Some(list.firing(row)),
            Self::Tree(tree) => Some(tree.leaf(row).0),
            Self::ClassTrees(_) | Self::Committee(_) => None,
        }
    }

    /// The number of rules or leaves, and of the terms that they have in all.
    pub fn size(&self) -> (usize, usize) {
        let sum = |sizes: &mut dyn Iterator<Item = (usize, usize)>| {
            sizes.fold((0, 0), |sum, size| (sum.0 + size.0, sum.1 + size.1))
        };
        match self {
            Self::List(list) => sum(&mut list.rules.iter().map(|rule| (1, rule.conditions.len()))),
            Self::Tree(tree) => tree.size(),
            Self::ClassTrees(trees) => sum(&mut trees.iter().map(|each| each.tree.size())),
            Self::Committee(committee) => sum(&mut committee.members.iter().map(Tree::size)),
        }
    }

    /// Whether a model read from a file fits its schema.
    pub fn fits(&self, schema: &Schema) -> bool {
        let classes = schema.classes.names.len();
        match self {
            Self::List(RuleList { rules, prior, smoothing }) => {
                let fits = |rule: &Rule| {
                    rule.counts.is_sound(classes) && rule.conditions.iter().all(|condition| condition.fits(schema))
                };
                !rules.is_empty()
                    && rules.iter().all(fits)
                    && prior.rows > 0
                    && prior.is_sound(classes)
                    && *smoothing >= 0.0
            }
            Self::Tree(tree) => tree.fits(schema, |counts| counts.is_sound(classes)),
            Self::ClassTrees(trees) => trees.iter().all(|ClassTree { class, parent, tree }| {
                (*class as usize) < classes && *parent < Some(*class) && tree.fits(schema, |counts| counts.is_sound(1))
            }),
            Self::Committee(Committee { members, labels, importance }) => {
                let is_rule =
                    |rows: &Vec<u32>| !rows.is_empty() && rows.iter().all(|&row| (row as usize) < labels.rows());
                let is_whole =
                    !members.is_empty() && labels.is_sound(classes) && importance.len() == schema.attributes.len();
                is_whole && members.iter().all(|member| member.fits(schema, is_rule))
            }
        }
    }
}
