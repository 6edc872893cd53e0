//! The models of Clus's baselines: one tree for all classes, or trees for one class each.

use eciton_data::Schema;
use eciton_learn::description::{self as neutral, Form, Prediction};
use eciton_learn::{Batch, Description, Model};
use serde::{Deserialize, Serialize};

use super::Stored;
use super::tree::Tree;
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

    fn describe(&self) -> neutral::ClassTree {
        let (class, parent) = (self.class as usize, self.parent.map(|parent| parent as usize));
        let predict = |counts: &Counts| Prediction::sparse([(class, Self::share(counts))], counts.rows as usize);
        neutral::ClassTree { class, parent, nodes: self.tree.describe(predict) }
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trees {
    Tree(Tree<Counts>),
    /// By class, so that parents come first.
    ClassTrees(Vec<ClassTree>),
}

impl Trees {
    pub fn predict(&self, row: &[f64], out: &mut [f64]) {
        match self {
            Self::Tree(tree) => tree.leaf(row).1.shares(out),
            Self::ClassTrees(trees) => {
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
            Trees::ClassTrees(trees) => trees.iter().map(|each| each.tree.size().0).sum(),
        }]
    }

    fn predict(&self, batch: Batch<'_>) {
        batch.rows().for_each(|(row, out)| self.rules.predict(row, out));
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        match &self.rules {
            Trees::Tree(tree) => Description::tree(tree.describe(Counts::prediction)),
            Trees::ClassTrees(trees) => {
                Description::of(Form::ClassTrees(trees.iter().map(ClassTree::describe).collect()))
            }
        }
    }

    fn decider(&self, row: &[f64]) -> Option<usize> {
        if let Trees::Tree(tree) = &self.rules { Some(tree.leaf(row).0) } else { None }
    }

    fn fits(&self, schema: &Schema) -> bool {
        let classes = schema.class_names().len();
        match &self.rules {
            Trees::Tree(tree) => tree.fits(schema, |counts| counts.is_sound(classes)),
            Trees::ClassTrees(trees) => trees.iter().all(|ClassTree { class, parent, tree }| {
                (*class as usize) < classes && *parent < Some(*class) && tree.fits(schema, |counts| counts.is_sound(1))
            }),
        }
    }
}
