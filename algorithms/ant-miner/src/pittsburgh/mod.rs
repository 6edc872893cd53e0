//! The Pittsburgh approach: each ant builds a whole list or set of rules, which is judged as a whole.
//!
//! Where the papers leave a detail open, it is as in their authors' program, MYRA 5.0.

mod classes;
pub(crate) mod construction;
pub(crate) mod graph;
mod hierarchy;
pub(crate) mod list;
mod ordered;
pub(crate) mod pruning;
mod rule_set;
pub(crate) mod settings;
pub(crate) mod solution;
mod unordered;

pub use hierarchy::HierarchyBuilder;
pub use ordered::ListBuilder;
pub use unordered::SetBuilder;
