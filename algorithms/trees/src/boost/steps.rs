//! All that boosting asks of a member's rows, and what it is told. Every sum is exact, so the answers of shards add up to
//! the answer of all their rows.

use serde::{Deserialize, Serialize};

use super::histogram::Bin;
use super::sums::Units;
use super::tree::Test;

/// Which slopes and curvatures are meant: those that the tree is split by, or those of each output.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Of {
    Tree,
    Outputs,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Step {
    /// Begins a tree: works out the slopes and curvatures, and mixes those of several outputs by these factors.
    Aim(Vec<f32>),
    /// The bits of the largest slope and of the largest curvature.
    Largest(Of),
    /// The sums of their sizes, with so many units for 1.
    Sizes(Of, Vec<f32>),
    /// Puts a share of the learning rows into leaf 0, and tells their number and their sum. Histograms will have the dense
    /// groups that are marked.
    Root {
        units: Units,
        seed: u64,
        share: f64,
        groups: Vec<bool>,
    },
    /// Tells how many rows pass.
    Split(Test),
    Histogram(u8),
    /// For each output, in its own units, each leaf's sum.
    Sums(Vec<Units>),
    /// For each leaf, each row's residual and weight.
    Residuals,
    /// For each output, the totals of the held-out rows, or of all.
    HeldOutTotals,
    Totals,
}

/// The answer to a step.
#[derive(Default, Serialize, Deserialize)]
pub struct Tally {
    pub largest: Vec<u32>,
    pub sums: Vec<i64>,
    pub bins: Vec<Bin>,
    pub lists: Vec<Vec<f32>>,
}

impl Tally {
    /// Takes in that of the rows which follow its own.
    pub fn add(mut self, later: Self) -> Self {
        let sums = self.sums.iter_mut().chain(self.bins.iter_mut().flat_map(|bin| &mut bin.0));
        let others = later.sums.iter().chain(later.bins.iter().flat_map(|bin| &bin.0));
        sums.zip(others).for_each(|(sum, &other)| *sum = sum.wrapping_add(other));
        self.largest.iter_mut().zip(later.largest).for_each(|(own, other)| *own = other.max(*own));
        self.lists.iter_mut().zip(later.lists).for_each(|(list, more)| list.extend(more));
        self
    }
}
