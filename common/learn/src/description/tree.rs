//! Trees. A test has any number of branches, and each takes a share of a row that lacks the value, as in C4.5.

use eciton_data::Schema;
use serde::{Deserialize, Serialize};

use super::condition::{Condition, Operator, all_hold, check_condition, tests_of};
use super::prediction::Prediction;
use crate::invalid::{Invalid, ensure};

/// The nodes in the order of an outline: each is followed by those below it. Model files hold it as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BranchingTree(pub Vec<Branch>);

/// A node, with the test that leads to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    /// None for the root, two for a range of a number, and otherwise one. A [set](Operator::OneOf) has one for each
    /// value, and its sibling has a `!=` for each.
    pub conditions: Vec<Condition>,
    /// The part that takes this branch, of a row whose value is missing.
    pub share: f64,
    /// How many nodes are below it.
    pub below: usize,
    /// The training rows that reach it, parts of rows included.
    pub rows: f64,
    /// The classes whose probability is not 0.
    pub probabilities: Vec<(usize, f64)>,
}

/// A test with two answers, and the nodes that they lead to.
#[derive(Clone, Copy, Debug)]
pub struct Split<'a> {
    /// One condition, or a [set](Operator::OneOf) of values.
    pub test: &'a [Condition],
    pub missing_passes: bool,
    pub yes: usize,
    pub no: usize,
}

impl Split<'_> {
    pub fn attribute(&self) -> usize {
        self.test[0].0
    }

    /// Whether the row goes to `yes`.
    pub fn passes(&self, row: &[f64]) -> bool {
        if row[self.attribute()].is_nan() { self.missing_passes } else { all_hold(self.test, row) }
    }
}

impl Branch {
    /// The part of a row that goes on from its parent to it.
    pub fn takes(&self, row: &[f64]) -> f64 {
        let is_missing = self.conditions.first().is_some_and(|condition| row[condition.0].is_nan());
        if is_missing { self.share } else { f64::from(all_hold(&self.conditions, row)) }
    }

    pub fn is_leaf(&self) -> bool {
        self.below == 0
    }

    pub fn prediction(&self) -> Prediction {
        Prediction::sparse(self.probabilities.iter().copied(), self.rows.round() as usize)
    }
}

impl BranchingTree {
    /// The leaves that a row reaches, each with its part of the row.
    pub fn reached(&self, row: &[f64]) -> Vec<(usize, f64)> {
        // The path has each node's last descendant, and its part of the row.
        let (mut leaves, mut path, mut index) = (Vec::new(), Vec::<(usize, f64)>::new(), 0);
        while let Some(node) = self.0.get(index) {
            while path.pop_if(|above| above.0 < index).is_some() {}
            match path.last().map_or(1.0, |above| above.1) * node.takes(row) {
                0.0 => index += node.below,
                part if node.is_leaf() => leaves.push((index, part)),
                part => path.push((index + node.below, part)),
            }
            index += 1;
        }
        leaves
    }

    /// The mean of the leaves that the row reaches, by their parts of it.
    pub fn predict(&self, row: &[f64], out: &mut [f64]) {
        let mut leaves = self.reached(row);
        leaves.extend(leaves.is_empty().then_some((0, 1.0)));
        out.fill(0.0);
        for &(leaf, part) in &leaves {
            self.0[leaf].probabilities.iter().for_each(|&(class, share)| out[class] += part * share);
        }
        let total: f64 = leaves.iter().map(|leaf| leaf.1).sum();
        out.iter_mut().for_each(|share| *share /= total);
    }

    /// The two branches of a node, if one tests the opposite of the other and a missing value takes one of them whole.
    pub fn split(&self, node: usize) -> Option<Split<'_>> {
        let yes = Some(node + 1).filter(|_| !self.0[node].is_leaf())?;
        let no = yes + self.0[yes].below + 1;
        let (test, other) = (&self.0[yes].conditions[..], &self.0[no].conditions[..]);
        let is_whole = [[0.0, 1.0], [1.0, 0.0]].contains(&[self.0[yes].share, self.0[no].share]);
        let is_opposite =
            tests_of(test).count() == 1 && other.iter().copied().eq(test.iter().map(|own| own.opposite()));
        let split = Split { test, missing_passes: self.0[yes].share == 1.0, yes, no };
        (is_whole && is_opposite && no + self.0[no].below == node + self.0[node].below).then_some(split)
    }

    /// Whether each test is a [split](Self::split), so that one leaf decides each row.
    pub fn is_binary(&self) -> bool {
        (0..self.0.len()).all(|node| self.0[node].is_leaf() || self.split(node).is_some())
    }

    pub fn leaves(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.0.len()).filter(|&node| self.0[node].is_leaf())
    }

    /// Each node's parent; `None` for the root.
    pub fn parents(&self) -> Vec<Option<usize>> {
        let mut path = Vec::<usize>::new();
        let parent = |index: usize| {
            while path.pop_if(|&mut above| above + self.0[above].below < index).is_some() {}
            path.push(index);
            path.iter().rev().nth(1).copied()
        };
        (0..self.0.len()).map(parent).collect()
    }

    pub fn check(&self, schema: &Schema) -> Result<(), Invalid> {
        let (nodes, classes) = (&self.0, schema.outputs());
        let has_root = nodes.first().is_some_and(|root| root.below == nodes.len() - 1 && root.conditions.is_empty());
        ensure(has_root && nodes.iter().all(|node| node.below < nodes.len()), "a tree has one root")?;
        for (index, (node, parent)) in nodes.iter().zip(self.parents()).enumerate() {
            let is_test = match node.conditions[..] {
                [Condition(one, Operator::Above, _), Condition(other, Operator::AtMost, _)] => one == other,
                [_] => true,
                [Condition(attribute, operator @ (Operator::OneOf | Operator::NotEqual), _), ref others @ ..] => {
                    others.iter().all(|other| (other.0, other.1) == (attribute, operator))
                }
                _ => false,
            };
            let is_within = |parent: usize| {
                index + node.below <= parent + nodes[parent].below && node.below + 1 < nodes[parent].below
            };
            let is_branch = parent.is_none_or(|parent| is_test && is_within(parent));
            ensure(is_branch, "a branch has one test, one parent and a sibling")?;
            node.conditions.iter().try_for_each(|&each| check_condition(each, schema))?;
            let fits = node.probabilities.iter().all(|&(class, share)| class < classes && share.is_finite());
            ensure(fits && (0.0..=1.0).contains(&node.share), "a probability is no number, or is of no class")?;
        }
        Ok(())
    }
}

/// A node of a tree whose tests have two answers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// The test, whether a missing value passes it, and the nodes for yes and no. `None` for a leaf.
    split: Option<(Vec<Condition>, bool, [usize; 2])>,
    prediction: Prediction,
}

impl Node {
    pub fn leaf(prediction: Prediction) -> Self {
        Self { split: None, prediction }
    }

    /// Sends a row to the node `yes` if it passes the condition, and otherwise to `no`.
    pub fn split(condition: Condition, missing_passes: bool, yes: usize, no: usize) -> Self {
        Self { split: Some((vec![condition], missing_passes, [yes, no])), prediction: Prediction::default() }
    }

    /// Sends a row to the node `yes` if a nominal attribute has one of these values, and otherwise, or if it is
    /// missing, to `no`.
    pub fn one_of(attribute: usize, values: impl IntoIterator<Item = usize>, yes: usize, no: usize) -> Self {
        let set = values.into_iter().map(|value| Condition(attribute, Operator::OneOf, value as f64)).collect();
        Self { split: Some((set, false, [yes, no])), prediction: Prediction::default() }
    }
}

fn check_nodes(nodes: &[Node]) -> Result<(), Invalid> {
    let mut parents = vec![0; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        let Some((ref test, _, children)) = node.split else { continue };
        ensure(!test.is_empty(), "a set has a value")?;
        let is_plain = matches!(test[0].1, Operator::Equal | Operator::OneOf | Operator::AtMost | Operator::Above);
        ensure(is_plain, "a tree's operators are `Equal`, `OneOf`, `AtMost` and `Above`")?;
        for child in children {
            ensure((index + 1..nodes.len()).contains(&child), "a node's children must come after it")?;
            parents[child] += 1;
        }
    }
    let is_tree = parents.split_first().is_some_and(|(_, others)| others.iter().all(|&count| count == 1));
    ensure(is_tree, "a tree has a root, and each other node has one parent")
}

/// The tree of these nodes, in the order of an outline.
pub(super) fn outline(nodes: &[Node]) -> Result<BranchingTree, Invalid> {
    check_nodes(nodes)?;
    let mut below = vec![0; nodes.len()];
    for (node, [yes, no]) in nodes.iter().enumerate().rev().filter_map(|(at, node)| Some((at, node.split.as_ref()?.2)))
    {
        below[node] = below[yes] + below[no] + 2;
    }
    let (mut branches, mut waiting) = (Vec::with_capacity(nodes.len()), vec![(0, Vec::new(), true)]);
    while let Some((node, conditions, takes_missing)) = waiting.pop() {
        let (Node { split, prediction }, share) = (&nodes[node], f64::from(takes_missing));
        let (rows, probabilities) = (prediction.rows() as f64, prediction.shares().to_vec());
        branches.push(Branch { conditions, share, below: below[node], rows, probabilities });
        if let Some((ref test, missing_passes, [yes, no])) = *split {
            let opposite = test.iter().map(|own| own.opposite()).collect();
            waiting.extend([(no, opposite, !missing_passes), (yes, test.clone(), missing_passes)]);
        }
    }
    Ok(BranchingTree(branches))
}
