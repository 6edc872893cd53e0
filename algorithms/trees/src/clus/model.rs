//! The models of Clus's baselines: one tree for all classes or for a number, or trees for one class each.

use eciton_data::{Dataset, Schema, mean};
use eciton_learn::description::{Combination, Prediction, Subject};
use eciton_learn::{Batch, Description, Model};
use serde::{Deserialize, Serialize};

use crate::classes::Counts;
use crate::moments::Moments;
use crate::tree::{Node, Tree};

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
        let predict = |own: &Counts| Prediction::sparse([(self.class as usize, Self::share(own))], own.rows as usize);
        self.tree.describe(predict)
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trees {
    Tree(Tree<Counts>),
    /// Trees for one class each, in the order of the classes, so that parents come first.
    #[serde(rename = "class_trees")]
    ByClass(Vec<ClassTree>),
    /// One tree for a number.
    Means(Tree<Mean>),
}

/// The mean of a leaf's training rows.
#[derive(Debug, Serialize, Deserialize)]
pub struct Mean {
    rows: u32,
    mean: f64,
}

impl Trees {
    /// Gives each leaf the mean of its rows' own numbers, which is free of the rounding to steps.
    pub fn of_means(tree: Tree<Moments>, dataset: &Dataset) -> Self {
        let mut numbers = vec![Vec::new(); tree.0.len()];
        (0..dataset.rows()).for_each(|row| numbers[tree.leaf(dataset.row(row)).0].push(dataset.numbers()[row]));
        let node = |(node, numbers): (Node<Moments>, Vec<f64>)| match node {
            Node::Split(condition, missing_passes, yes) => Node::Split(condition, missing_passes, yes),
            Node::OneOf(attribute, values, yes) => Node::OneOf(attribute, values, yes),
            Node::Leaf(Moments { rows, .. }) => Node::Leaf(Mean { rows, mean: mean(numbers.into_iter()) }),
        };
        Self::Means(Tree(tree.0.into_iter().zip(numbers).map(node).collect()))
    }
}

impl Model for Trees {
    const SIZES: &'static [&'static str] = &["leaves"];

    fn sizes(&self) -> Vec<usize> {
        vec![match self {
            Self::Tree(tree) => tree.size().0,
            Self::Means(tree) => tree.size().0,
            Self::ByClass(trees) => trees.iter().map(|each| each.tree.size().0).sum(),
        }]
    }

    fn predict(&self, batch: Batch<'_>) {
        for (row, out) in batch.rows() {
            match self {
                Self::Tree(tree) => tree.leaf(row).1.shares(out),
                Self::Means(tree) => out.fill(tree.leaf(row).1.mean),
                Self::ByClass(trees) => {
                    out.fill(1.0);
                    for ClassTree { class, parent, tree } in trees {
                        let share =
                            ClassTree::share(tree.leaf(row).1) * parent.map_or(1.0, |parent| out[parent as usize]);
                        out[*class as usize] = out[*class as usize].min(share);
                    }
                }
            }
        }
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        match self {
            Self::Tree(tree) => tree.describe(|own| Prediction::sparse(own.class_shares(), own.rows as usize)),
            Self::Means(tree) => tree.describe(|own| Prediction::number(own.mean, own.rows as usize)),
            Self::ByClass(trees) => {
                let subject =
                    |own: &ClassTree| Subject { class: own.class as usize, parent: own.parent.map(|up| up as usize) };
                let combination = Combination::ByClass(trees.iter().map(subject).collect());
                Description::ensemble(combination, trees.len(), |part| trees[part].describe())
            }
        }
    }

    fn decider(&self, row: &[f64]) -> Option<usize> {
        if let Self::Tree(tree) = self { Some(tree.leaf(row).0) } else { None }
    }

    fn fits(&self, schema: &Schema) -> bool {
        let classes = schema.class_names().len();
        match self {
            Self::Means(tree) => schema.target().is_number() && tree.fits(schema, |_| true),
            _ if schema.target().is_number() => false,
            Self::Tree(tree) => tree.fits(schema, |counts| counts.is_sound(classes)),
            Self::ByClass(trees) => trees.iter().all(|ClassTree { class, parent, tree }| {
                (*class as usize) < classes && *parent < Some(*class) && tree.fits(schema, |counts| counts.is_sound(1))
            }),
        }
    }
}
