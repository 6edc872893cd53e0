//! One tree of a committee, in a form that is small and quick to follow.
//!
//! For each of its training rows, a leaf lists the number of the row's set of classes.

use std::cmp::Ordering;
use std::hint::select_unpredictable;

use eciton_learn::description::{Condition, Operator};
use serde::{Deserialize, Serialize};

use super::row_lists;
use crate::tree::{Node, Tree, is_one_of, last_of_set};

/// The four ways in which a cell can compare with a test's value, as bits.
const MISSING: u32 = 1;
const LESS: u32 = 2;
const EQUAL: u32 = 8;
/// All four bits, which marks a leaf. No real test lets "greater" pass.
pub const ANY: u32 = 15;
/// "Greater" alone, which marks a test of a set of values.
const ONE_OF: u32 = 4;
/// Likewise, of values below `FEW`.
const ONE_OF_FEW: u32 = 6;
const FEW: u32 = 63;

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
/// has its number as its value. So has a set, unless it is of few values: then the value has a bit for each.
#[derive(Clone, Copy, Debug)]
pub struct Fork {
    pub value: f64,
    pub code: u32,
    pub next: u32,
}

impl Fork {
    /// The next node of a row whose cells `cell` gives. But for a large set, it has no branch, which would often be
    /// mispredicted.
    #[inline(always)]
    pub fn child(self, cell: impl Fn(usize) -> f64, sets: &[Box<[u32]>]) -> u32 {
        let cell = cell(self.code as usize / 16);
        if self.code & ANY == ONE_OF {
            return self.next + u32::from(!is_one_of(cell, &sets[self.value as usize]));
        }
        let way = u32::from(cell <= self.value) + 2 * u32::from(cell >= self.value);
        // A missing cell becomes `FEW`, and the sum has the value in its lowest bits.
        let value = (if cell < FEW.into() { cell } else { FEW.into() } + (1u64 << 52) as f64).to_bits() as u32;
        let passes = select_unpredictable(
            self.code & ANY == ONE_OF_FEW,
            self.value.to_bits().wrapping_shr(value) as u32,
            self.code >> way,
        );
        self.next + (!passes & 1)
    }

    /// Moves the rows that pass to the front, and counts them. `cells` are those of its attribute, and `failing` is room.
    pub fn partition(self, cells: &[f64], sets: &[Box<[u32]>], rows: &mut [u32], failing: &mut [u32]) -> usize {
        #[inline(always)]
        fn by(cells: &[f64], rows: &mut [u32], failing: &mut [u32], passes: impl Fn(f64) -> bool) -> usize {
            let mut passed = 0;
            for place in 0..rows.len() {
                let row = rows[place];
                (rows[passed], failing[place - passed]) = (row, row);
                passed += usize::from(passes(cells[row as usize]));
            }
            rows[passed..].iter_mut().zip(failing).for_each(|(row, failed)| *row = *failed);
            passed
        }
        // The commonest tests get loops of their own.
        match (self.code & (LESS | ONE_OF), self.code & MISSING) {
            (LESS, 0) => by(cells, rows, failing, |cell| cell <= self.value),
            (LESS, _) => by(cells, rows, failing, |cell| cell.partial_cmp(&self.value) != Some(Ordering::Greater)),
            _ => by(cells, rows, failing, |cell| self.child(|_| cell, sets) == self.next),
        }
    }

    /// `None` unless it tests a set.
    fn set(self, sets: &[Box<[u32]>]) -> Option<Vec<u32>> {
        match self.code & ANY {
            ONE_OF => Some(sets[self.value as usize].to_vec()),
            ONE_OF_FEW => Some((0..FEW).filter(|value| self.value.to_bits() >> value & 1 == 1).collect()),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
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
#[derive(Clone, Debug)]
pub struct Member {
    pub(super) forks: Vec<Fork>,
    pub(super) sets: Vec<Box<[u32]>>,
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
                    let (value, mark) = if values.iter().all(|&value| value < FEW) {
                        (f64::from_bits(values.iter().map(|value| 1 << value).sum()), ONE_OF_FEW)
                    } else {
                        sets.push(values.into_boxed_slice());
                        ((sets.len() - 1) as f64, ONE_OF)
                    };
                    reached += 2;
                    Fork { value, code: attribute.checked_mul(16)? | mark, next: reached - 2 }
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
        let node = |&fork @ Fork { value, code, .. }: &Fork| match code {
            ANY => BareNode::Leaf(self.leaves[value as usize].rows),
            _ if let Some(set) = fork.set(&self.sets) => BareNode::one_of(code / 16, &set),
            _ => BareNode::Split(store(Test { code, value })),
        };
        Bare { nodes: self.forks.iter().map(node).collect(), bound: self.bound, lists: self.lists.clone() }
    }

    /// From a tree whose leaves list numbers, with a bound of at least `least`. `None` if it is no such tree.
    pub fn from_tree(Tree(mut nodes): Tree<Vec<u32>>, least: u32) -> Option<Self> {
        let last_rows =
            nodes.iter().filter_map(|node| if let Node::Leaf(rows) = node { rows.iter().max() } else { None });
        let bound = last_rows.max()?.checked_add(1)?.max(least);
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

    /// The plain tree, with what `content` says of each leaf.
    pub fn to_tree<L>(&self, mut content: impl FnMut(u32) -> L) -> Tree<L> {
        let node = |&fork @ Fork { value, code, next }: &Fork| match code {
            ANY => Node::Leaf(content(value as u32)),
            _ if let Some(set) = fork.set(&self.sets) => Node::OneOf(code as usize / 16, set, next as usize),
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
    pub fn each_row(&self, leaf: u32, mut visit: impl FnMut(u32)) {
        self.each_run(leaf, |set, rows| (0..rows).for_each(|_| visit(set)));
    }

    /// Like [`Self::each_row`], but it may show several rows of one set at once, with their number.
    #[inline(always)]
    pub fn each_run(&self, leaf: u32, visit: impl FnMut(u32, u32)) {
        let Leaf { rows, start } = self.leaves[leaf as usize];
        row_lists::read(&self.lists[start as usize..], rows, self.bound, visit);
    }

    pub fn rows(&self, leaf: u32) -> Vec<u32> {
        let mut rows = Vec::with_capacity(self.size(leaf) as usize);
        self.each_run(leaf, |set, count| rows.resize(rows.len() + count as usize, set));
        rows
    }

    /// Each test's condition. Of a set, it is that of the last value.
    pub fn conditions(&self) -> impl Iterator<Item = Condition> {
        let splits = self.forks.iter().filter(|fork| fork.code != ANY);
        splits.filter_map(|&Fork { value, code, .. }| match code & ANY {
            ONE_OF => last_of_set(code as usize / 16, &self.sets[value as usize]),
            ONE_OF_FEW => last_of_set(code as usize / 16, &[value.to_bits().ilog2()]),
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
            node = fork.child(|attribute| row[attribute], &self.sets);
        }
    }
}
