//! Trees, held as flat lists so that no depth can overflow a stack.

use eciton_data::Schema;
use eciton_learn::description::{self, Condition, Description, Prediction};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Node<L> {
    /// A condition, whether a missing value passes it, and the node for rows that do; the next is for the others.
    Split(Condition, bool, usize),
    Leaf(L),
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
                Node::Leaf(leaf) => return (index, leaf),
            }
        }
    }

    pub fn describe<'a>(&self, predict: impl Fn(&L) -> Prediction) -> Description<'a> {
        let describe = |node: &Node<L>| match *node {
            Node::Split(condition, missing, yes) => description::Node::split(condition, missing, yes, yes + 1),
            Node::Leaf(ref leaf) => description::Node::leaf(predict(leaf)),
        };
        Description::tree(self.0.iter().map(describe))
    }

    /// The number of leaves, and of the terms on the paths to them.
    pub fn size(&self) -> (usize, usize) {
        let (mut depths, mut leaves, mut terms) = (vec![0; self.0.len()], 0, 0);
        for (index, node) in self.0.iter().enumerate() {
            match *node {
                Node::Split(_, _, yes) => (depths[yes], depths[yes + 1]) = (depths[index] + 1, depths[index] + 1),
                Node::Leaf(_) => (leaves, terms) = (leaves + 1, terms + depths[index]),
            }
        }
        (leaves, terms)
    }

    pub fn fits(&self, schema: &Schema, is_leaf: impl Fn(&L) -> bool) -> bool {
        let mut has_parent = vec![false; self.0.len()];
        let fits = |(index, node): (usize, &Node<L>)| match node {
            Node::Split(condition, _, yes) => {
                let mut adopts = |child: usize| !std::mem::replace(&mut has_parent[child], true);
                condition.fits(schema) && (index + 1..self.0.len() - 1).contains(yes) && adopts(*yes) && adopts(yes + 1)
            }
            Node::Leaf(leaf) => is_leaf(leaf),
        };
        !self.0.is_empty() && self.0.iter().enumerate().all(fits)
    }
}
