//! What a model is, in terms that belong to no algorithm. Text, drawings and exports are made from these alone.

mod card;
mod condition;
mod coverage;
mod form;
mod mix;
mod network;
mod prediction;
mod rules;
mod sum;
mod tree;

pub use card::{Card, Factor, Line};
pub use condition::{Condition, Operator, all_hold, check_condition, tests_of};
pub use coverage::Coverage;
pub use form::{Combination, Description, Ensemble, Form, Subject, Use, WithColumns};
pub use mix::{Mix, sharpen};
pub use network::{Activation, Input, Link, Network, Neuron, Restoring, Scaling, Share};
pub use prediction::Prediction;
pub use rules::{Conflict, Rule, Rules};
pub use sum::{Lookup, Sum, link};
pub use tree::{Branch, BranchingTree, Node, Split};
