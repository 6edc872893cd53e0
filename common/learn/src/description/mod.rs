//! What a model is, in terms that belong to no algorithm. Text, drawings and exports are made from these alone.

mod card;
mod condition;
mod coverage;
mod form;
mod mix;
mod network;
mod prediction;
mod ranges;
mod rules;
mod sum;
mod tree;
pub mod written;

pub use card::{Card, Factor, LARGEST_POWER, Line, Range};
pub use condition::{Condition, Operator, all_hold, check_condition, tests_of};
pub use coverage::Coverage;
pub use form::{Combination, Description, Ensemble, Form, Subject, Use, WithColumns};
pub use mix::{Mix, sharpen};
pub use network::{Activation, Input, Link, Network, Neuron, Restoring, Scaling, Share};
pub use prediction::Prediction;
pub use ranges::{cell_in, ranges};
pub use rules::{Conflict, Rule, Rules};
pub use sum::{Lookup, Sum, link};
pub use tree::{Branch, BranchingTree, Node, Split};
