//! A tree in words.

use eciton_data::Schema;
use eciton_learn::description::{BranchingTree, Prediction};

use super::phrases;
use crate::clauses;

/// Says what a missing value does, unless the tree is binary.
pub(crate) const MISSING: &str =
    "A row whose value is missing, or was never seen in training, takes each branch in proportion to its rows.";

/// Each node's parent, its depth, and its line: its test, and for a leaf what it predicts.
pub(crate) fn outline(
    tree: &BranchingTree,
    schema: &Schema,
    leaf: impl Fn(&Prediction) -> String,
) -> Vec<(Option<usize>, usize, String)> {
    let mut lines = Vec::<(_, usize, _)>::new();
    for (node, parent) in tree.0.iter().zip(tree.parents()) {
        let test = clauses::of_branch(node).map(|clause| phrases::clause(clause, schema));
        let says = node.is_leaf().then(|| leaf(&node.prediction()));
        let depth = parent.map_or(0, |parent| lines[parent].1 + 1);
        lines.push((parent, depth, Vec::from_iter(test.into_iter().chain(says)).join(": ")));
    }
    lines
}

/// The leaves that a row reaches, those with the greatest part of it first.
pub(crate) fn reached(tree: &BranchingTree, row: &[f64]) -> Vec<(usize, f64)> {
    let mut leaves = tree.reached(row);
    leaves.sort_by(|a, b| b.1.total_cmp(&a.1));
    leaves
}
