//! The Ant-Miner family of rule learners, and the tree baselines, on one search for splits.
//!
//! `counting` turns rows into integer counts and picks cuts from them. `covering` is the loop of the three rule
//! miners. `trees` has Clus's baselines and the committee. `model` is what they all produce.

mod counting;
mod covering;
mod model;
#[cfg(test)]
mod tests;
mod trees;

pub use counting::{Counts, Shard};
pub use covering::{RuleData, RuleLearner, RuleSettings};
pub use model::{ClassTree, Committee, Condition, Node, Operator, Rule, RuleList, RuleModel, Tree};
pub use trees::{CommitteeLearner, CommitteeSettings, Layout, TreeData, TreeLearner, TreeSettings};
