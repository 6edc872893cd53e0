//! C4.5's pruning: a subtree gives way to a leaf, or to its largest branch.

use super::node::{Node, Part, Parted, weigh};
use super::settings::TreePruner;
use crate::flat::Flat;

pub struct Pruning<'a> {
    pub flat: &'a Flat,
    /// Whether any row lacks any value.
    pub has_missing: bool,
    pub by: TreePruner,
}

impl Pruning<'_> {
    /// Prunes a node whose children have been pruned, and whose estimate is still that of a leaf. `parted` has the
    /// children's rows, unless all are leaves.
    pub fn prune_top(&self, node: &mut Node, parts: &[Part], parted: Option<&Parted>, is_root: bool) {
        if self.by == TreePruner::None {
            return;
        }
        let largest = (0..node.children.len()).max_by_key(|&child| node.children[child].weight).unwrap_or(0);
        let (as_tree, as_leaf) = (node.children.iter().map(|child| child.estimate).sum::<f64>(), node.estimate);
        let as_branch = match (&node.children[largest], parted) {
            (Node { test: None, .. }, _) | (_, None) => as_leaf,
            // With missing values, more rows also change how the branch shares out its own.
            (branch, _) if self.has_missing => self.errors_with(branch, parts, false),
            (branch, Some(parted)) => self.errors_with(branch, &parted.others(largest), true),
        };
        if as_leaf <= as_tree.min(as_branch) + self.by.allowance() {
            (node.test, node.children) = (None, Vec::new());
        } else if as_branch <= as_tree + self.by.allowance() {
            *node = node.children.swap_remove(largest);
            // As in MYRA, a branch that has become the root is not pruned again.
            Self { by: if is_root { TreePruner::None } else { self.by }, ..*self }.refill(node, parts);
        } else {
            node.estimate = as_tree;
        }
    }

    /// Gives a subtree new rows, and prunes it.
    fn refill(&self, node: &mut Node, parts: &[Part]) {
        let (test, children) = (node.test.take(), std::mem::take(&mut node.children));
        *node = Node { test, children, ..Node::leaf(&weigh(self.flat, parts), self.by) };
        if let Some(test) = &node.test {
            let parted = test.part(self.flat, parts);
            node.children.iter_mut().zip(parted.branches()).for_each(|(child, own)| self.refill(child, own));
            self.prune_top(node, parts, Some(&parted), false);
        }
    }

    /// The errors that a subtree would make with these rows: beside its own, or in their place.
    fn errors_with(&self, node: &Node, parts: &[Part], keeps_own: bool) -> f64 {
        if parts.is_empty() {
            return if keeps_own { node.estimate } else { 0.0 };
        }
        let Some(test) = &node.test else {
            let mut classes = weigh(self.flat, parts);
            classes.iter_mut().zip(&node.classes).filter(|_| keeps_own).for_each(|(all, own)| *all += own);
            return Node::leaf(&classes, self.by).estimate;
        };
        let parted = test.part(self.flat, parts);
        node.children.iter().zip(parted.branches()).map(|(child, own)| self.errors_with(child, own, keeps_own)).sum()
    }
}
