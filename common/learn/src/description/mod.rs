//! What a model is, in terms that belong to no algorithm. Text, drawings and exports are made from these alone.

mod binary_tree;
mod card;
mod condition;
mod coverage;
mod form;
mod link;
mod network;
mod prediction;
mod rules;
mod tree;

pub use binary_tree::Node;
pub use card::{Card, Factor, Line};
pub use condition::{Condition, Operator, all_hold, check_condition};
pub use coverage::Coverage;
pub use form::{Combination, Description, Ensemble, Form, Subject, Use};
pub use link::{Link, Share};
pub use network::{Activation, Input, Network, Neuron, Restoring, Scaling};
pub use prediction::Prediction;
pub use rules::{Conflict, Rule, Rules};
pub use tree::{Branch, BranchingTree, Split};
