//! The models of Clus's baselines: one tree for all classes or for a number, or trees for one class each.

use eciton_data::{Dataset, Schema, mean};
use eciton_learn::description::Prediction;
use eciton_learn::{Batch, Description, Model, description as neutral};
use serde::{Deserialize, Serialize};

use super::Stored;
use super::tree::{Node, Tree};
use crate::counting::Counts;

/// A tree for one class, which is class 0 of its counts. With a parent, it gives the share among that parent's rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassTree {
    pub class: u32,
    pub parent: Option<u32>,
    pub tree: Tree<Counts>,
}

impl ClassTree {
    fn share(counts: &Counts) -> f64 {
        counts.class_shares().next().map_or(0.0, |(_, share)| share)
    }

    fn describe(&self) -> Description<'_> {
        let predict =
            |counts: &Counts| Prediction::sparse([(self.class as usize, Self::share(counts))], counts.rows as usize);
        Description::tree(self.tree.describe(predict))
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trees {
    Tree(Tree<Counts>),
    /// By class, so that parents come first.
    #[serde(rename = "class_trees")]
    ByClass(Vec<ClassTree>),
    /// For a number.
    Means(Tree<Mean>),
}

/// The mean of a leaf's training rows.
#[derive(Debug, Serialize, Deserialize)]
pub struct Mean {
    rows: u32,
    mean: f64,
}

impl Trees {
    /// A tree with the means of the rows that it was grown on.
    pub fn of_means(tree: Tree<Counts>, dataset: &Dataset) -> Self {
        let mut numbers = vec![Vec::new(); tree.0.len()];
        (0..dataset.rows()).for_each(|row| numbers[tree.leaf(dataset.row(row)).0].push(dataset.numbers()[row]));
        let node = |(node, numbers): (Node<Counts>, Vec<f64>)| match node {
            Node::Split(condition, missing_passes, yes) => Node::Split(condition, missing_passes, yes),
            Node::Leaf(Counts { rows, .. }) => Node::Leaf(Mean { rows, mean: mean(numbers.into_iter()) }),
        };
        Self::Means(Tree(tree.0.into_iter().zip(numbers).map(node).collect()))
    }

    pub fn predict(&self, row: &[f64], out: &mut [f64]) {
        match self {
            Self::Tree(tree) => tree.leaf(row).1.shares(out),
            Self::Means(tree) => out.fill(tree.leaf(row).1.mean),
            Self::ByClass(trees) => {
                out.fill(1.0);
                for ClassTree { class, parent, tree } in trees {
                    let share = ClassTree::share(tree.leaf(row).1) * parent.map_or(1.0, |parent| out[parent as usize]);
                    out[*class as usize] = out[*class as usize].min(share);
                }
            }
        }
    }
}

impl Model for Stored<Trees> {
    const SIZES: &'static [&'static str] = &["leaves"];

    fn sizes(&self) -> Vec<usize> {
        vec![match &self.rules {
            Trees::Tree(tree) => tree.size().0,
            Trees::Means(tree) => tree.size().0,
            Trees::ByClass(trees) => trees.iter().map(|each| each.tree.size().0).sum(),
        }]
    }

    fn predict(&self, batch: Batch<'_>) {
        batch.rows().for_each(|(row, out)| self.rules.predict(row, out));
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        match &self.rules {
            Trees::Tree(tree) => Description::tree(tree.describe(Counts::prediction)),
            Trees::Means(tree) => {
                Description::tree(tree.describe(|leaf| Prediction::number(leaf.mean, leaf.rows as usize)))
            }
            Trees::ByClass(trees) => {
                let subject = |own: &ClassTree| neutral::Subject {
                    class: own.class as usize,
                    parent: own.parent.map(|parent| parent as usize),
                };
                Description::ensemble(
                    neutral::Combination::ByClass(trees.iter().map(subject).collect()),
                    trees.len(),
                    |part| trees[part].describe(),
                )
            }
        }
    }

    fn decider(&self, row: &[f64]) -> Option<usize> {
        if let Trees::Tree(tree) = &self.rules { Some(tree.leaf(row).0) } else { None }
    }

    fn fits(&self, schema: &Schema) -> bool {
        let classes = schema.class_names().len();
        match &self.rules {
            Trees::Means(tree) => schema.target().is_number() && tree.fits(schema, |_| true),
            _ if schema.target().is_number() => false,
            Trees::Tree(tree) => tree.fits(schema, |counts| counts.is_sound(classes)),
            Trees::ByClass(trees) => trees.iter().all(|ClassTree { class, parent, tree }| {
                (*class as usize) < classes && *parent < Some(*class) && tree.fits(schema, |counts| counts.is_sound(1))
            }),
        }
    }
}
