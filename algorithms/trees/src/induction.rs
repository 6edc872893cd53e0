//! Top-down induction of a binary tree by any statistic. The learner chooses each split.

use eciton_data::bins::Bins;
use eciton_learn::Term;
use serde::{Deserialize, Serialize};

use crate::data::TreeData;
use crate::grow::{self, Growth, grow};
use crate::splitter::Splitter;
use crate::statistic::{Cut, Statistic};
use crate::tree::{Node, Tree};
use crate::value_sets::{FEW_VALUES, ValueOrder};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Split {
    pub term: Term,
    /// The codes that pass, in ascending order, if it tests a set of values. The term then has only the first.
    #[serde(skip)]
    set: Vec<u32>,
    /// Rows without a value go with the heavier side, unless they are what the split sets apart. They fail a set.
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
    /// With it, a nominal attribute is split by sets of values.
    order: Option<&'b mut ValueOrder<'a>>,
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
        let (bins, bit) = (&self.bins[attribute], 1u128.unbounded_shl(attribute as u32));
        let mut order = self.order.as_deref_mut().filter(|_| !bins.is_numeric() && bins.count() > FEW_VALUES);
        let found = match &mut order {
            _ if self.spent & bit > 0 => None,
            Some(order) => self.splitter.cut_values(attribute, self.rows, self.sums, order),
            None if bins.tick.is_some() => self.splitter.cut_ticks(attribute, self.rows, self.sums),
            None => self.splitter.cut(attribute, self.rows, self.sums),
        };
        self.spent |= if found.is_none() { bit } else { 0 };
        let Cut { code, left, right, all } = found?;
        let (impurity, gain) = (all.total, all.total - left.total - right.total);
        let missing_passes = order.is_none() && bins.tick.is_none() && left.weight >= right.weight;
        let set = order.map_or_else(Vec::new, |order| order.set(code, left.weight < right.weight));
        let (attribute, code) = (attribute as u32, set.first().copied().unwrap_or(code));
        let term = if bins.is_numeric() { Term::up_to(attribute, code) } else { Term::equal(attribute, code) };
        (gain > 1e-9).then_some(Split { term, set, missing_passes, weight: all.weight, impurity, gain })
    }
}

pub type Grown<L> = grow::Grown<L, Split>;

/// Some rows, their sums, and the attributes that are [spent](Candidate::spent).
type Rows<S> = (Vec<u32>, S, u128);

struct Induction<'a, S: Statistic, C, K> {
    data: &'a TreeData,
    splitter: Splitter<'a, S>,
    order: Option<ValueOrder<'a>>,
    min_rows: u32,
    choose: C,
    content: K,
}

impl<S: Statistic, L, C, K> Growth for Induction<'_, S, C, K>
where
    C: FnMut(&mut Candidate<'_, '_, S>) -> Option<Split>,
    K: Fn(Vec<u32>, S) -> L,
{
    type Node = Rows<S>;
    type Split = Split;
    type Kept = L;

    fn choose(&mut self, (rows, sums, spent): &mut Rows<S>) -> Option<(u32, Split)> {
        let mut node = Candidate {
            sums,
            rows,
            splitter: &mut self.splitter,
            bins: &self.data.bins,
            order: self.order.as_mut(),
            spent: *spent,
        };
        let can_split = sums.rows() / 2 >= self.min_rows && !sums.is_pure();
        let split = can_split.then(|| (self.choose)(&mut node))??;
        *spent = node.spent;
        Some((0, split))
    }

    fn divide(&mut self, (rows, sums, spent): Rows<S>, split: &Split, _: bool) -> (L, [Rows<S>; 2]) {
        let (yes, no) = match &split.set[..] {
            [] | [_] => self.data.columns.partition(split.term, split.missing_passes, rows),
            set => {
                let codes = self.data.columns.codes(split.term.attribute);
                rows.into_iter().partition(|&row| set.binary_search(&codes[row as usize]).is_ok())
            }
        };
        let smaller = self.splitter.sum(if yes.len() < no.len() { &yes } else { &no }, Some(&sums));
        let larger = sums.without(&smaller);
        let (passing, failing) = if yes.len() < no.len() { (smaller, larger) } else { (larger, smaller) };
        ((self.content)(Vec::new(), sums), [(yes, passing, spent), (no, failing, spent)])
    }

    fn leaf(&mut self, (rows, sums, _): Rows<S>) -> L {
        (self.content)(rows, sums)
    }
}

/// Grows a tree level by level. `choose` splits a node or leaves it. `content` says what to keep of a node's rows
/// and sums; only a leaf still has its rows. Without `has_sets`, a nominal test is of one value against the others.
pub fn induce<S: Statistic, L>(
    (data, target): (&TreeData, &S::Target),
    rows: Vec<u32>,
    min_rows: u32,
    has_sets: bool,
    choose: impl FnMut(&mut Candidate<'_, '_, S>) -> Option<Split>,
    content: impl Fn(Vec<u32>, S) -> L,
) -> Vec<Grown<L>> {
    let mut splitter = Splitter::<S>::new(&data.columns, target, min_rows);
    let sums = splitter.sum(&rows, None);
    let order = has_sets.then(|| ValueOrder::new(&data.dataset, min_rows));
    grow(&mut Induction { data, splitter, order, min_rows, choose, content }, (rows, sums, 0), usize::MAX)
}

/// The tree of the splits that `keep` accepts, from the root down.
pub fn assemble<L: Clone>(nodes: &[Grown<L>], bins: &[Bins], keep: impl Fn(&Split) -> bool) -> Tree<L> {
    let (mut tree, mut order) = (Vec::new(), vec![0]);
    while let Some(node) = order.get(tree.len()).map(|&index| &nodes[index]) {
        tree.push(match node.split.as_ref().filter(|(split, _)| keep(split)) {
            None => Node::Leaf(node.kept.clone()),
            Some(&(Split { term, ref set, missing_passes, .. }, yes)) => {
                let (attribute, first) = (term.attribute as usize, order.len());
                order.extend([yes, yes + 1]);
                let values = set.iter().map(|&code| bins[attribute].values()[code as usize] as u32);
                match set[..] {
                    [] | [_] => Node::Split(term.condition(&bins[attribute]), missing_passes, first),
                    _ => Node::OneOf(attribute, values.collect(), first),
                }
            }
        });
    }
    Tree(tree)
}
