//! One tree of a committee, in a form that is small and quick to follow.

use eciton_learn::description::{Condition, Operator};
use serde::{Deserialize, Serialize};

use super::row_lists;
use crate::model::{Node, Tree};

/// A split's test. A missing value passes it if it says so.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Test {
    /// The attribute times four, plus 2 if the test is `=` and not `<=`, plus 1 if a missing value passes.
    pub code: u32,
    pub value: f64,
}

impl Test {
    fn new(Condition(attribute, operator, value): Condition, missing_passes: bool) -> Option<Self> {
        let is_equal = [Operator::AtMost, Operator::Equal].iter().position(|known| *known == operator)?;
        let code = attribute.checked_mul(4)? + 2 * is_equal + usize::from(missing_passes);
        Some(Self { code: code.try_into().ok()?, value })
    }

    pub fn condition(self) -> Condition {
        Condition(
            self.code as usize / 4,
            if self.code & 2 > 0 { Operator::Equal } else { Operator::AtMost },
            self.value,
        )
    }
}

/// A [`Test`], and the node for rows that pass it; the next is for the others. Or a leaf, and its number.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Fork {
    value: f64,
    code: u32,
    next: u32,
}

const LEAF: u32 = u32::MAX;

impl Fork {
    /// Without a branch, which would often be mispredicted.
    #[inline(always)]
    fn child(self, row: &[f64]) -> u32 {
        let cell = row[self.code as usize / 4];
        let passes =
            (cell == self.value) | (cell < self.value) & (self.code & 2 == 0) | cell.is_nan() & (self.code & 1 > 0);
        self.next + u32::from(!passes)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Leaf {
    rows: u32,
    /// Where its list starts.
    start: u32,
}

/// A member as it is stored, with tests of any form.
#[derive(Serialize, Deserialize)]
pub(super) struct Bare<T> {
    /// Level by level, so the children of the splits follow the root in their order.
    pub nodes: Vec<BareNode<T>>,
    /// All its rows are below this.
    pub bound: u32,
    /// The leaves' [lists of rows](row_lists), one after another.
    #[serde(with = "serde_bytes")]
    pub lists: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum BareNode<T> {
    Split(T),
    /// With so many rows.
    Leaf(u32),
}

/// Its structure has been checked. Whether it fits a schema has not.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    forks: Vec<Fork>,
    leaves: Vec<Leaf>,
    bound: u32,
    lists: Vec<u8>,
}

impl Member {
    /// `None` unless the nodes are a tree, and each leaf has a list.
    pub(super) fn from_bare<T>(
        Bare { nodes, bound, lists }: Bare<T>,
        test: impl Fn(T) -> Option<Test>,
    ) -> Option<Self> {
        let (mut forks, mut leaves) = (Vec::with_capacity(nodes.len()), Vec::with_capacity(nodes.len() / 2 + 1));
        let (mut reached, mut start) = (1, 0);
        for (index, node) in (0..).zip(nodes) {
            forks.push(match node {
                _ if index >= reached => return None,
                BareNode::Split(stored) => {
                    let Test { code, value } =
                        test(stored).filter(|test| test.code != LEAF && test.value.is_finite())?;
                    reached += 2;
                    Fork { value, code, next: reached - 2 }
                }
                BareNode::Leaf(0) => return None,
                BareNode::Leaf(rows) => {
                    leaves.push(Leaf { rows, start: u32::try_from(start).ok()? });
                    start += row_lists::read(&lists[start..], rows, bound, drop)?;
                    Fork { value: 0.0, code: LEAF, next: leaves.len() as u32 - 1 }
                }
            });
        }
        (forks.len() == reached as usize).then_some(Self { forks, leaves, bound, lists })
    }

    pub(super) fn to_bare<T>(&self, mut store: impl FnMut(Test) -> T) -> Bare<T> {
        let node = |&Fork { value, code, next }: &Fork| match code {
            LEAF => BareNode::Leaf(self.leaves[next as usize].rows),
            _ => BareNode::Split(store(Test { code, value })),
        };
        Bare { nodes: self.forks.iter().map(node).collect(), bound: self.bound, lists: self.lists.clone() }
    }

    /// From a tree whose leaves list their rows. `None` if it is no such tree.
    pub fn from_tree(Tree(mut nodes): Tree<Vec<u32>>) -> Option<Self> {
        let last_rows =
            nodes.iter().filter_map(|node| if let Node::Leaf(rows) = node { rows.iter().max() } else { None });
        let bound = last_rows.max()?.checked_add(1)?;
        let (mut bare, mut order) = (Bare { nodes: Vec::new(), bound, lists: Vec::new() }, vec![0]);
        while let Some(&index) = order.get(bare.nodes.len()) {
            // What is left in its place is refused, should a second parent lead there.
            bare.nodes.push(match std::mem::replace(nodes.get_mut(index)?, Node::Leaf(Vec::new())) {
                Node::Split(condition, missing_passes, yes) => {
                    order.extend([yes, yes.checked_add(1)?]);
                    BareNode::Split(Test::new(condition, missing_passes)?)
                }
                Node::Leaf(mut rows) => {
                    rows.sort_unstable();
                    row_lists::append(&rows, bound, &mut bare.lists);
                    BareNode::Leaf(rows.len() as u32)
                }
            });
        }
        bare.lists.shrink_to_fit();
        Self::from_bare(bare, Some)
    }

    /// The plain tree, with what `content` says of each leaf.
    pub(super) fn to_tree<L>(&self, mut content: impl FnMut(u32) -> L) -> Tree<L> {
        let node = |&Fork { value, code, next }: &Fork| match code {
            LEAF => Node::Leaf(content(next)),
            _ => Node::Split(Test { code, value }.condition(), code & 1 > 0, next as usize),
        };
        Tree(self.forks.iter().map(node).collect())
    }

    pub(super) fn bound(&self) -> u32 {
        self.bound
    }

    pub(super) fn leaves(&self) -> u32 {
        self.leaves.len() as u32
    }

    /// How many training rows a leaf has.
    pub(super) fn size(&self, leaf: u32) -> u32 {
        self.leaves[leaf as usize].rows
    }

    #[inline]
    pub(super) fn each_row(&self, leaf: u32, visit: impl FnMut(u32)) {
        let Leaf { rows, start } = self.leaves[leaf as usize];
        row_lists::read(&self.lists[start as usize..], rows, self.bound, visit);
    }

    pub(super) fn rows(&self, leaf: u32) -> Vec<u32> {
        let mut rows = Vec::with_capacity(self.size(leaf) as usize);
        self.each_row(leaf, |row| rows.push(row));
        rows
    }

    pub(super) fn conditions(&self) -> impl Iterator<Item = Condition> {
        let splits = self.forks.iter().filter(|fork| fork.code != LEAF);
        splits.map(|&Fork { value, code, .. }| Test { code, value }.condition())
    }

    /// The leaf that a row ends at. It tells of each attribute on the way.
    pub(super) fn follow(&self, row: &[f64], mut meet: impl FnMut(usize)) -> u32 {
        let mut fork = self.forks[0];
        while fork.code != LEAF {
            meet(fork.code as usize / 4);
            fork = self.forks[fork.child(row) as usize];
        }
        fork.next
    }

    /// The leaf that each row ends at. All go down a level together, so none waits for another's node to load.
    pub(super) fn reach(&self, rows: &[&[f64]], going: &mut Vec<u32>, reached: &mut Vec<u32>) {
        reached.clear();
        reached.resize(rows.len(), 0);
        going.clear();
        going.extend((0..rows.len() as u32).filter(|_| self.forks[0].code != LEAF));
        while !going.is_empty() {
            let mut kept = 0;
            for place in 0..going.len() {
                let row = going[place];
                let node = &mut reached[row as usize];
                *node = self.forks[*node as usize].child(rows[row as usize]);
                going[kept] = row;
                kept += usize::from(self.forks[*node as usize].code != LEAF);
            }
            going.truncate(kept);
        }
        reached.iter_mut().for_each(|node| *node = self.forks[*node as usize].next);
    }
}
