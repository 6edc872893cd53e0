//! Top-down induction, with the choice of each split left to the caller.

use eciton_data::Labels;
use serde::{Deserialize, Serialize};

use crate::counting::{Counts, Cut, Cuts, Splitter, Term};
use crate::model::{Node, Tree};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Split {
    pub term: Term,
    /// Rows without a value go with the larger side, unless they are what the split sets apart.
    missing_passes: bool,
    /// Of the rows that have a value: how many there are, their variance times that, and how much of it goes.
    pub rows: u32,
    pub impurity: f64,
    pub gain: f64,
}

/// Those of the first 128 attributes that have no cut of a node's rows, and so none of any part of them.
#[derive(Clone, Copy, Default)]
pub(super) struct Spent(u128);

impl Split {
    /// An attribute's best split, if it has one that gains anything.
    pub(super) fn best(
        splitter: &mut Splitter<'_>,
        cuts: &Cuts,
        attribute: usize,
        spent: &mut Spent,
        rows: &[u32],
        counts: &Counts,
    ) -> Option<Self> {
        let (is_numeric, has_ticks) = (cuts.is_numeric(attribute), cuts.has_ticks(attribute));
        let bit = 1u128.unbounded_shl(attribute as u32);
        let found = if spent.0 & bit > 0 {
            None
        } else if has_ticks {
            splitter.cut_ticks(attribute, rows, counts)
        } else {
            splitter.cut(attribute, is_numeric, rows, counts)
        };
        spent.0 |= if found.is_none() { bit } else { 0 };
        let Cut { code, left, right, all } = found?;
        let term = if is_numeric { Term::up_to(attribute as u32, code) } else { Term::equal(attribute as u32, code) };
        let (impurity, gain) = (all.total, all.total - left.total - right.total);
        let missing_passes = !has_ticks && left.rows >= right.rows;
        (gain > 1e-9).then_some(Self { term, missing_passes, rows: all.rows, impurity, gain })
    }

    /// Of equals, the first.
    pub fn better(self, other: Self) -> Self {
        if other.gain > self.gain { other } else { self }
    }
}

/// Whether [merging classes](Splitter::merge_classes) saves time, if so many attributes are tried at each node.
pub(super) fn pays_to_merge(labels: &Labels, attributes: usize) -> bool {
    labels.all().len() > 3 * labels.rows() && attributes >= 20
}

/// A node as it was grown.
pub(super) struct Grown<L> {
    pub content: L,
    /// Its split, and the first of its two children.
    pub split: Option<(Split, usize)>,
}

/// `choose` splits a node's rows or lets them be; `content` says what to keep of a node; only a leaf has its rows.
pub(super) fn grow<L>(
    splitter: &mut Splitter<'_>,
    rows: Vec<u32>,
    min_rows: u32,
    mut choose: impl FnMut(&mut Splitter<'_>, &[u32], &Counts, &mut Spent) -> Option<Split>,
    content: impl Fn(Vec<u32>, Counts) -> L,
) -> Vec<Grown<L>> {
    let counts = splitter.count(&rows, None);
    let (mut nodes, mut queue) = (Vec::new(), std::collections::VecDeque::from([(rows, counts, Spent::default())]));
    while let Some((rows, counts, mut spent)) = queue.pop_front() {
        let can_split = counts.rows / 2 >= min_rows && !counts.is_pure();
        let split = can_split
            .then(|| choose(splitter, &rows, &counts, &mut spent))
            .flatten()
            .map(|split| (split, nodes.len() + queue.len() + 1));
        let Some((Split { term, missing_passes, .. }, _)) = split else {
            nodes.push(Grown { content: content(rows, counts), split });
            continue;
        };
        let (yes, no) = splitter.columns.partition(term, missing_passes, rows);
        let smaller = splitter.count(if yes.len() < no.len() { &yes } else { &no }, Some(&counts));
        let larger = counts.without(&smaller);
        let (passing, failing) = if yes.len() < no.len() { (smaller, larger) } else { (larger, smaller) };
        queue.extend([(yes, passing, spent), (no, failing, spent)]);
        nodes.push(Grown { content: content(Vec::new(), counts), split });
    }
    nodes
}

/// The tree of the splits that `keep` accepts, from the root down.
pub(super) fn assemble<L: Clone>(nodes: &[Grown<L>], cuts: &Cuts, keep: impl Fn(&Split) -> bool) -> Tree<L> {
    let (mut tree, mut order) = (Vec::new(), vec![0]);
    while let Some(node) = order.get(tree.len()).map(|&index| &nodes[index]) {
        tree.push(match node.split.filter(|(split, _)| keep(split)) {
            None => Node::Leaf(node.content.clone()),
            Some((split, yes)) => {
                order.extend([yes, yes + 1]);
                Node::Split(cuts.condition(split.term), split.missing_passes, order.len() - 2)
            }
        });
    }
    Tree(tree)
}
