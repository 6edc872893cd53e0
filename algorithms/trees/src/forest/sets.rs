//! What leaves keep of their training rows: the classes and the weight of each, and not which row it was.

use eciton_data::{Dataset, Labels};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::member::Member;
use crate::tree::{Node, Tree};

pub struct Sets {
    /// The distinct sets of classes, in order. For a number, there is only the empty set.
    pub labels: Labels,
    /// With row weights, the weight of a row of each set. Rows then share a set only if they have the same weight.
    pub weights: Vec<f64>,
    of_row: Vec<u32>,
}

/// A tree that has just been grown.
#[derive(Serialize, Deserialize)]
pub struct Grown {
    pub member: Member,
    /// For a number, each leaf's mean.
    pub means: Vec<f64>,
    /// A bit for each training row that it knows of.
    pub bag: Vec<u64>,
}

impl Sets {
    pub fn new(dataset: &Dataset) -> Self {
        let weights = dataset.weights.unequal().filter(|_| !dataset.schema.target().is_number());
        let of_rows = (0..dataset.rows()).map(|row| (dataset.labels().of(row), weights.map(|all| all[row].to_bits())));
        let mut keys = Vec::from_iter(FxHashSet::from_iter(of_rows.clone()));
        keys.sort_unstable();
        Self {
            labels: keys.iter().map(|key| key.0).collect(),
            weights: keys.iter().filter_map(|key| key.1.map(f64::from_bits)).collect(),
            of_row: of_rows.map(|key| keys.partition_point(|&own| own < key) as u32).collect(),
        }
    }

    /// From a tree in the order of its levels, whose leaves list rows of the dataset.
    pub fn grown(&self, mut tree: Tree<Vec<u32>>, dataset: &Dataset) -> Grown {
        let (mut bag, mut means) = (vec![0u64; dataset.rows().div_ceil(64)], Vec::new());
        for node in &mut tree.0 {
            let Node::Leaf(rows) = node else { continue };
            rows.iter().for_each(|&row| bag[row as usize / 64] |= 1 << (row % 64));
            if dataset.schema.target().is_number() {
                means.push(dataset.weights.select(rows).mean(rows.iter().map(|&row| dataset.numbers()[row as usize])));
            }
            rows.iter_mut().for_each(|row| *row = self.of_row[*row as usize]);
        }
        Grown {
            member: Member::from_tree(tree, self.labels.rows() as u32).expect("it was grown as a tree"),
            means,
            bag,
        }
    }
}
