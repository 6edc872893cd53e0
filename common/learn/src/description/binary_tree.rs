//! Trees whose tests have two answers, as learners describe them.

use super::condition::{Condition, Operator};
use super::prediction::Prediction;
use super::tree::{Branch, BranchingTree, Split};
use crate::invalid::{Invalid, ensure};

/// A node of a tree.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// `None` for a leaf.
    split: Option<Split>,
    prediction: Prediction,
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

fn check(nodes: &[Node]) -> Result<(), Invalid> {
    let mut parents = vec![0; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        let Some(Split { condition, yes, no, .. }) = node.split else { continue };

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

/// The same tree, in the order of an outline.
pub(super) fn outline(nodes: &[Node]) -> Result<BranchingTree, Invalid> {
    check(nodes)?;
    let mut below = vec![0; nodes.len()];
    for (node, split) in nodes.iter().enumerate().rev().filter_map(|(at, node)| Some((at, node.split?))) {
        below[node] = below[split.yes] + below[split.no] + 2;
    }
    let (mut branches, mut waiting) = (Vec::with_capacity(nodes.len()), vec![(0, Vec::new(), true)]);
    while let Some((node, conditions, takes_missing)) = waiting.pop() {
        let (Node { split, prediction }, share) = (&nodes[node], f64::from(takes_missing));
        let (rows, probabilities) = (prediction.rows() as f64, prediction.shares().to_vec());
        branches.push(Branch { conditions, share, below: below[node], rows, probabilities });
        if let Some(Split { condition: test @ Condition(attribute, operator, value), missing_passes, yes, no }) = *split
        {
            let opposite = Condition(attribute, operator.opposite(), value);
            waiting.extend([(no, vec![opposite], !missing_passes), (yes, vec![test], missing_passes)]);
        }
    }
    Ok(BranchingTree(branches))
}
