//! MAX-MIN colonies in which each ant builds a whole model: a list of rules, a set of rules, or a tree.
//!
//! `colony` is the search that the three share, and `rule` how an ant builds one rule. MYRA 5.0 settles what each does.

mod colony;
mod list;
mod rule;
mod set;
#[cfg(test)]
mod tests;
mod tree;

pub use colony::MaxMinLearner;
pub use list::ListBuilder;
pub use set::SetBuilder;
pub use tree::TreeBuilder;
