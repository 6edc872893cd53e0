//! One tree of a committee, in a form that is small and quick to follow.
//!
//! A leaf lists a number for each of its training rows. In a tree that was just grown, it is the row's own number. In a
//! committee, it is the number of the row's set of classes.

use eciton_learn::description::{Condition, Operator};
use serde::{Deserialize, Serialize};

use super::row_lists;
use crate::tree::{Node, Tree, is_one_of, last_of_set};

/// The four ways in which a cell can compare with a test's value, as bits.
const MISSING: u32 = 1;
const LESS: u32 = 2;
const EQUAL: u32 = 8;
/// All four bits, which marks a leaf. No real test lets "greater" pass.
const ANY: u32 = 15;
/// "Greater" alone, which marks a test of a set of values.
const ONE_OF: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    /// The attribute times 16, plus the bits of the cells that pass.
    pub code: u32,
    pub value: f64,
}

impl Test {
    fn new(Condition(attribute, operator, value): Condition, missing_passes: bool) -> Option<Self> {
        let passing = match operator {
            Operator::AtMost => LESS | EQUAL,
            Operator::Equal => EQUAL,
            _ => return None,
        };
        let code = u32::try_from(attribute).ok()?.checked_mul(16)? | passing | u32::from(missing_passes);
        Some(Self { code, value })
    }

    fn is_sound(&self) -> bool {
        self.code & ANY & !(MISSING | LESS) == EQUAL && self.value.is_finite()
    }

    fn condition(self) -> Condition {
        let operator = if self.code & LESS > 0 { Operator::AtMost } else { Operator::Equal };
        Condition(self.code as usize / 16, operator, self.value)
    }
}

/// A [`Test`], and the node for rows that pass it; the next is for the others. A leaf leads every row to itself, and
/// has its number as its value. So has a set.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Fork {
    value: f64,
    code: u32,
    next: u32,
}

impl Fork {
    /// A row's next node. But for a set, the code has no branch, which would often be mispredicted.
    #[inline(always)]
    fn child(self, row: &[f64], sets: &[Box<[u32]>]) -> u32 {
        let cell = row[self.code as usize / 16];
        if self.code & ANY == ONE_OF {
            return self.next + u32::from(!is_one_of(cell, &sets[self.value as usize]));
        }
        let way = u32::from(cell <= self.value) + 2 * u32::from(cell >= self.value);
        self.next + (!self.code >> way & 1)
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
pub struct Bare<T> {
    /// Level by level, so the children of the splits follow the root in their order.
    pub nodes: Vec<BareNode<T>>,
    /// Every number that a leaf lists is below this.
    pub bound: u32,
    /// The leaves' [lists of rows](row_lists), one after another.
    #[serde(with = "serde_bytes")]
    pub lists: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub enum BareNode<T> {
    Split(T),
    /// A leaf with so many rows.
    Leaf(u32),
    /// An attribute, and the step to each value of a set from the one before, or from 0. Small numbers take fewer bytes.
    OneOf(u32, Vec<u32>),
}

impl<T> BareNode<T> {
    fn one_of(attribute: u32, values: &[u32]) -> Self {
        let befores = [0].iter().chain(values);
        Self::OneOf(attribute, values.iter().zip(befores).map(|(value, before)| value.wrapping_sub(*before)).collect())
    }
}

/// A tree whose structure has been checked, but not whether it fits a schema.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    forks: Vec<Fork>,
    sets: Vec<Box<[u32]>>,
    leaves: Vec<Leaf>,
    bound: u32,
    lists: Vec<u8>,
}

impl Member {
    /// `None` unless the nodes are a tree, and each leaf has a list.
    pub fn from_bare<T>(Bare { nodes, bound, lists }: Bare<T>, test: impl Fn(T) -> Option<Test>) -> Option<Self> {
        let (mut forks, mut leaves) = (Vec::with_capacity(nodes.len()), Vec::with_capacity(nodes.len() / 2 + 1));
        let (mut sets, mut reached, mut start) = (Vec::new(), 1, 0);
        for (index, node) in (0..).zip(nodes) {
            forks.push(match node {
                _ if index >= reached => return None,
                BareNode::Split(stored) => {
                    let Test { code, value } = test(stored).filter(Test::is_sound)?;
                    reached += 2;
                    Fork { value, code, next: reached - 2 }
                }
                BareNode::OneOf(attribute, mut values) => {
                    (1..values.len()).for_each(|at| values[at] = values[at].wrapping_add(values[at - 1]));
                    last_of_set(attribute as usize, &values)?;
                    sets.push(values.into_boxed_slice());
                    reached += 2;
                    Fork {
                        value: (sets.len() - 1) as f64,
                        code: attribute.checked_mul(16)? | ONE_OF,
                        next: reached - 2,
                    }
                }
                BareNode::Leaf(0) => return None,
                BareNode::Leaf(rows) => {
                    leaves.push(Leaf { rows, start: u32::try_from(start).ok()? });
                    start += row_lists::length(rows, bound);
                    Fork { value: (leaves.len() - 1) as f64, code: ANY, next: index }
                }
            });
        }
        let is_whole = forks.len() == reached as usize && start == lists.len() && bound > 0;
        is_whole.then_some(Self { forks, sets, leaves, bound, lists })
    }

    pub fn to_bare<T>(&self, mut store: impl FnMut(Test) -> T) -> Bare<T> {
        let node = |&Fork { value, code, .. }: &Fork| match code {
            ANY => BareNode::Leaf(self.leaves[value as usize].rows),
            _ if code & ANY == ONE_OF => BareNode::one_of(code / 16, &self.sets[value as usize]),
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
                Node::OneOf(attribute, values, yes) => {
                    order.extend([yes, yes.checked_add(1)?]);
                    BareNode::one_of(attribute.try_into().ok()?, &values)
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

    /// The same tree, with each leaf's list changed by `change` to numbers below `bound`.
    pub fn relisted(mut self, bound: u32, mut change: impl FnMut(&mut [u32])) -> Self {
        let (mut lists, mut list) = (Vec::new(), Vec::new());
        for leaf in 0..self.leaves() {
            list.clear();
            self.each_row(leaf, |row| list.push(row));
            // Only a damaged list is shorter.
            list.resize(self.size(leaf) as usize, 0);
            change(&mut list);
            list.sort_unstable();
            self.leaves[leaf as usize].start = lists.len() as u32;
            row_lists::append(&list, bound, &mut lists);
        }
        lists.shrink_to_fit();
        Self { bound, lists, ..self }
    }

    /// The plain tree, with what `content` says of each leaf.
    pub fn to_tree<L>(&self, mut content: impl FnMut(u32) -> L) -> Tree<L> {
        let node = |&Fork { value, code, next }: &Fork| match code {
            ANY => Node::Leaf(content(value as u32)),
            _ if code & ANY == ONE_OF => {
                Node::OneOf(code as usize / 16, self.sets[value as usize].to_vec(), next as usize)
            }
            _ => Node::Split(Test { code, value }.condition(), code & MISSING > 0, next as usize),
        };
        Tree(self.forks.iter().map(node).collect())
    }

    pub fn bound(&self) -> u32 {
        self.bound
    }

    pub fn leaves(&self) -> u32 {
        self.leaves.len() as u32
    }

    /// How many training rows a leaf has.
    pub fn size(&self, leaf: u32) -> u32 {
        self.leaves[leaf as usize].rows
    }

    #[inline(always)]
    pub fn each_row(&self, leaf: u32, visit: impl FnMut(u32)) {
        let Leaf { rows, start } = self.leaves[leaf as usize];
        row_lists::read(&self.lists[start as usize..], rows, self.bound, visit);
    }

    pub fn rows(&self, leaf: u32) -> Vec<u32> {
        let mut rows = Vec::with_capacity(self.size(leaf) as usize);
        self.each_row(leaf, |row| rows.push(row));
        rows
    }

    /// Each test's condition. Of a set, it is that of the last value.
    pub fn conditions(&self) -> impl Iterator<Item = Condition> {
        let splits = self.forks.iter().filter(|fork| fork.code != ANY);
        splits.filter_map(|&Fork { value, code, .. }| match code & ANY {
            ONE_OF => last_of_set(code as usize / 16, &self.sets[value as usize]),
            _ => Some(Test { code, value }.condition()),
        })
    }

    /// Tells of each split on a row's way, by its node and its attribute, and returns the leaf.
    pub fn follow(&self, row: &[f64], mut meet: impl FnMut(u32, usize)) -> u32 {
        let mut node = 0;
        loop {
            let fork = self.forks[node as usize];
            if fork.code == ANY {
                return fork.value as u32;
            }
            meet(node, fork.code as usize / 16);
            node = fork.child(row, &self.sets);
        }
    }
}

/// Takes many rows down trees at once, so that none waits for another's node to load.
#[derive(Default)]
pub struct Descent {
    /// The number and the node of each that is on its way.
    going: Vec<(u32, u32)>,
    leaves: Vec<u32>,
}

impl Descent {
    /// The leaf that each reaches from its first node. `way` gives its tree and its row.
    #[inline(always)]
    pub fn leaves<'a>(
        &mut self,
        firsts: impl Iterator<Item = u32>,
        way: impl Fn(usize) -> (&'a Member, &'a [f64]),
    ) -> &[u32] {
        /// Levels between two looks at who has arrived.
        const STRIDE: usize = 4;
        let Self { going, leaves } = self;
        going.clear();
        going.extend((0..).zip(firsts));
        leaves.resize(going.len(), 0);
        while !going.is_empty() {
            for _ in 0..STRIDE {
                for (number, node) in going.iter_mut() {
                    let (member, row) = way(*number as usize);
                    *node = member.forks[*node as usize].child(row, &member.sets);
                }
            }
            let mut kept = 0;
            for place in 0..going.len() {
                let (number, node) = going[place];
                let fork = way(number as usize).0.forks[node as usize];
                (leaves[number as usize], going[kept]) = (fork.value as u32, (number, node));
                kept += usize::from(fork.code != ANY);
            }
            going.truncate(kept);
        }
        leaves
    }
}
