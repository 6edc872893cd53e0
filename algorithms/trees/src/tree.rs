//! Trees, held as flat lists so that no depth can overflow a stack.

use eciton_data::Schema;
use eciton_learn::description::{self, Condition, Description, Operator, Prediction};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Node<L> {
    /// A condition, whether a missing value passes it, and the node for rows that do; the next is for the others.
    Split(Condition, bool, usize),
    Leaf(L),
    /// A nominal attribute, some of its values in ascending order, and the node for rows that have one of them. The next
    /// is for the others, and for a missing value.
    OneOf(usize, Vec<u32>, usize),
}

/// The values are in ascending order.
#[inline]
pub fn is_one_of(cell: f64, values: &[u32]) -> bool {
    !cell.is_nan() && values.binary_search(&(cell as u32)).is_ok()
}

/// The condition of a set's last value, which fits a schema only if all do. `None` unless the values ascend.
pub fn last_of_set(attribute: usize, values: &[u32]) -> Option<Condition> {
    let last = values.last().filter(|_| values.is_sorted_by(|a, b| a < b))?;
    Some(Condition(attribute, Operator::OneOf, f64::from(*last)))
}

/// The root is first, and children come after their parent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tree<L>(pub Vec<Node<L>>);

impl<L> Tree<L> {
    /// The node that a row ends at, and its content.
    pub fn leaf(&self, row: &[f64]) -> (usize, &L) {
        let mut index = 0;
        loop {
            match &self.0[index] {
                Node::Split(condition, missing, yes) => {
                    index = yes + usize::from(!condition.test(row).unwrap_or(*missing))
                }
                Node::OneOf(attribute, values, yes) => index = yes + usize::from(!is_one_of(row[*attribute], values)),
                Node::Leaf(leaf) => return (index, leaf),
            }
        }
    }

    pub fn describe<'a>(&self, predict: impl Fn(&L) -> Prediction) -> Description<'a> {
        let describe = |node: &Node<L>| match *node {
            Node::Split(condition, missing, yes) => description::Node::split(condition, missing, yes, yes + 1),
            Node::OneOf(attribute, ref values, yes) => {
                description::Node::one_of(attribute, values.iter().map(|&value| value as usize), yes, yes + 1)
            }
            Node::Leaf(ref leaf) => description::Node::leaf(predict(leaf)),
        };
        Description::tree(self.0.iter().map(describe))
    }

    /// The number of leaves, and of the terms on the paths to them.
    pub fn size(&self) -> (usize, usize) {
        let (mut depths, mut leaves, mut terms) = (vec![0; self.0.len()], 0, 0);
        for (index, node) in self.0.iter().enumerate() {
            match *node {
                Node::Split(_, _, yes) | Node::OneOf(_, _, yes) => {
                    (depths[yes], depths[yes + 1]) = (depths[index] + 1, depths[index] + 1)
                }
                Node::Leaf(_) => (leaves, terms) = (leaves + 1, terms + depths[index]),
            }
        }
        (leaves, terms)
    }

    pub fn fits(&self, schema: &Schema, is_leaf: impl Fn(&L) -> bool) -> bool {
        let mut has_parent = vec![false; self.0.len()];
        let fits = |(index, node): (usize, &Node<L>)| {
            let (has_test, yes) = match *node {
                Node::Split(condition, _, yes) => (condition.fits(schema), yes),
                Node::OneOf(attribute, ref values, yes) => {
                    (last_of_set(attribute, values).is_some_and(|last| last.fits(schema)), yes)
                }
                Node::Leaf(ref leaf) => return is_leaf(leaf),
            };
            let mut adopts = |child: usize| !std::mem::replace(&mut has_parent[child], true);
            has_test && (index + 1..self.0.len() - 1).contains(&yes) && adopts(yes) && adopts(yes + 1)
        };
        !self.0.is_empty() && self.0.iter().enumerate().all(fits)
    }
}
