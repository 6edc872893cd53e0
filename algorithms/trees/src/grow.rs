//! Top-down induction of a binary tree by any statistic. The learner chooses each split.

use std::collections::VecDeque;

use eciton_data::bins::Bins;
use eciton_learn::Term;
use serde::{Deserialize, Serialize};

use crate::data::TreeData;
use crate::splitter::Splitter;
use crate::statistic::{Cut, Statistic};
use crate::tree::{Node, Tree};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Split {
    pub term: Term,
    /// Rows without a value go with the heavier side, unless they are what the split sets apart.
    missing_passes: bool,
    /// The weight of the rows that have a value, their impurity times that weight, and what the split takes off it.
    pub weight: u32,
    pub impurity: f64,
    pub gain: f64,
}

/// A node that may be split.
pub struct Candidate<'a, 'b, S: Statistic> {
    pub sums: &'b S,
    rows: &'b [u32],
    splitter: &'b mut Splitter<'a, S>,
    bins: &'a [Bins],
    /// A bit for each of the first 128 attributes that has no cut of this node's rows, and so none below it.
    spent: u128,
}

impl<S: Statistic> Candidate<'_, '_, S> {
    /// The best split on the first `count` of `attributes` that have one with a gain. Of equal splits, the first wins.
    pub fn best_split(&mut self, attributes: impl Iterator<Item = usize>, count: usize) -> Option<Split> {
        self.sums.enter_node(&mut self.splitter.space, self.rows, count);
        let splits = attributes.filter_map(|attribute| self.split(attribute)).take(count);
        splits.reduce(|best, next| if next.gain > best.gain { next } else { best })
    }

    fn split(&mut self, attribute: usize) -> Option<Split> {
        let (is_numeric, has_ticks) = (self.bins[attribute].is_numeric(), self.bins[attribute].tick.is_some());
        let bit = 1u128.unbounded_shl(attribute as u32);
        let found = if self.spent & bit > 0 {
            None
        } else if has_ticks {
            self.splitter.cut_ticks(attribute, self.rows, self.sums)
        } else {
            self.splitter.cut(attribute, self.rows, self.sums)
        };
        self.spent |= if found.is_none() { bit } else { 0 };
        let Cut { code, left, right, all } = found?;
        let term = if is_numeric { Term::up_to(attribute as u32, code) } else { Term::equal(attribute as u32, code) };
        let (impurity, gain) = (all.total, all.total - left.total - right.total);
        let missing_passes = !has_ticks && left.weight >= right.weight;
        (gain > 1e-9).then_some(Split { term, missing_passes, weight: all.weight, impurity, gain })
    }
}

/// A node as it was grown.
pub struct Grown<L> {
    content: L,
    /// Its split, and the first of its two children.
    split: Option<(Split, usize)>,
}

/// Grows a tree level by level. `choose` splits a node or leaves it. `content` says what to keep of a node's rows
/// and sums; only a leaf still has its rows.
pub fn grow<S: Statistic, L>(
    (TreeData { columns, bins, .. }, target): (&TreeData, &S::Target),
    rows: Vec<u32>,
    min_rows: u32,
    mut choose: impl FnMut(&mut Candidate<'_, '_, S>) -> Option<Split>,
    content: impl Fn(Vec<u32>, S) -> L,
) -> Vec<Grown<L>> {
    let splitter = &mut Splitter::<S>::new(columns, target, min_rows);
    let sums = splitter.sum(&rows, None);
    let (mut nodes, mut queue) = (Vec::new(), VecDeque::from([(rows, sums, 0)]));
    while let Some((rows, sums, spent)) = queue.pop_front() {
        let mut node = Candidate { sums: &sums, rows: &rows, splitter, bins, spent };
        let can_split = sums.rows() / 2 >= min_rows && !sums.is_pure();
        let Some(split) = can_split.then(|| choose(&mut node)).flatten() else {
            nodes.push(Grown { content: content(rows, sums), split: None });
            continue;
        };
        let (spent, first_child) = (node.spent, nodes.len() + queue.len() + 1);
        let (yes, no) = columns.partition(split.term, split.missing_passes, rows);
        let smaller = splitter.sum(if yes.len() < no.len() { &yes } else { &no }, Some(&sums));
        let larger = sums.without(&smaller);
        let (passing, failing) = if yes.len() < no.len() { (smaller, larger) } else { (larger, smaller) };
        queue.extend([(yes, passing, spent), (no, failing, spent)]);
        nodes.push(Grown { content: content(Vec::new(), sums), split: Some((split, first_child)) });
    }
    nodes
}

/// The tree of the splits that `keep` accepts, from the root down.
pub fn assemble<L: Clone>(nodes: &[Grown<L>], bins: &[Bins], keep: impl Fn(&Split) -> bool) -> Tree<L> {
    let (mut tree, mut order) = (Vec::new(), vec![0]);
    while let Some(node) = order.get(tree.len()).map(|&index| &nodes[index]) {
        tree.push(match node.split.filter(|(split, _)| keep(split)) {
            None => Node::Leaf(node.content.clone()),
            Some((Split { term, missing_passes, .. }, yes)) => {
                order.extend([yes, yes + 1]);
                Node::Split(term.condition(&bins[term.attribute as usize]), missing_passes, order.len() - 2)
            }
        });
    }
    Tree(tree)
}
