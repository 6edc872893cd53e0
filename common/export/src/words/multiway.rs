//! A multiway tree in words.

use eciton_learn::description::MultiwayTree;
use eciton_runs::ModelFile;

use super::conclusions::Overall;
use super::phrases;
use crate::clauses::{self, Clause, Leaf};

/// Says what a missing value does.
pub(super) const MISSING: &str =
    "A row whose value is missing, or was never seen in training, takes each branch in proportion to its rows.";

/// The test that leads to a node; `None` for the root.
pub(super) fn test(tree: &MultiwayTree, node: usize) -> Option<Clause> {
    clauses::of_rule(&tree.0[node].conditions).pop()
}

/// For each leaf, the nodes on the way to it: from below the root, to the leaf itself.
pub(crate) fn paths(tree: &MultiwayTree) -> impl Iterator<Item = (usize, Vec<usize>)> {
    let parents = tree.parents();
    (0..tree.0.len()).filter(|&node| tree.0[node].is_leaf()).map(move |leaf| {
        let upward = Vec::from_iter(std::iter::successors(Some(leaf), |&node| parents[node]));
        (leaf, upward.into_iter().rev().skip(1).collect())
    })
}

pub(crate) fn leaves(tree: &MultiwayTree) -> impl Iterator<Item = Leaf> {
    paths(tree).map(|(node, path)| {
        let clauses = clauses::join(path.into_iter().filter_map(|step| test(tree, step)));
        Leaf { node, clauses, prediction: tree.0[node].prediction() }
    })
}

pub(crate) fn overall(tree: &MultiwayTree, model: &ModelFile) -> Overall {
    Overall { rows: tree.0[0].rows, shares: tree.0[0].prediction().probabilities(&model.schema) }
}

/// Each node's parent, its depth, and its line: its test, and for a leaf what it predicts.
pub(crate) fn outline(tree: &MultiwayTree, model: &ModelFile) -> Vec<(Option<usize>, usize, String)> {
    let (mut lines, overall) = (Vec::<(_, usize, _)>::new(), overall(tree, model));
    for (index, (node, parent)) in tree.0.iter().zip(tree.parents()).enumerate() {
        let test = test(tree, index).map(|clause| phrases::clause(clause, &model.schema));
        let says = node.is_leaf().then(|| overall.leaf(&node.prediction(), model));
        let depth = parent.map_or(0, |parent| lines[parent].1 + 1);
        lines.push((parent, depth, Vec::from_iter(test.into_iter().chain(says)).join(": ")));
    }
    lines
}

/// The leaves that a row reaches, those with the greatest part of it first.
pub(crate) fn reached(tree: &MultiwayTree, row: &[f64]) -> Vec<(usize, f64)> {
    let mut leaves = tree.reached(row);
    leaves.sort_by(|a, b| b.1.total_cmp(&a.1));
    leaves
}
