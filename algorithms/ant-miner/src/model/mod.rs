//! Rule lists, trees and committees, as they are stored and as they predict.

mod clus;
mod committee;
mod list;
mod multiway;
pub(crate) mod set;
mod tree;

use eciton_learn::description::Prediction;
use serde::{Deserialize, Serialize};

use crate::counting::Counts;
pub use clus::{ClassTree, Trees};
pub use committee::{Committee, Forest, Member};
pub use list::{List, Rule, RuleList};
pub use multiway::Multiway;
pub use set::Set;
pub use tree::{Node, Tree};

/// In a model file, each model of this crate stands under the key `rules`, and then under a key of its own.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Stored<M> {
    pub rules: M,
}

impl Counts {
    /// Each class that has rows, with its share of all.
    fn class_shares(&self) -> impl Iterator<Item = (usize, f64)> {
        self.classes.iter().map(|&(class, count)| (class as usize, f64::from(count) / f64::from(self.rows.max(1))))
    }

    /// Each class's share of the rows.
    pub fn shares(&self, out: &mut [f64]) {
        out.fill(0.0);
        self.class_shares().for_each(|(class, share)| out[class] = share);
    }

    fn prediction(&self) -> Prediction {
        Prediction::sparse(self.class_shares(), self.rows as usize)
    }
}
