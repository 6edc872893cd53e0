//! What a model is, in terms that belong to no algorithm. Text, drawings and exports are made from these alone.

mod card;
mod condition;
mod form;
mod layered;
mod multiway;
mod needs;
mod network;
mod rule_set;
mod rules;

pub use card::{Card, Coverage, Factor, Line};
pub use condition::{Condition, Operator, all_hold};
pub use form::{ClassTree, Description, Form, Parts};
pub use layered::{Layered, Link, Share};
pub use multiway::{Branch, MultiwayTree};
pub use needs::Need;
pub use network::{Activation, Input, Network, Neuron, Restoring, Scaling};
pub use rule_set::{ClassRule, Conflict, RuleSet};
pub use rules::{Node, Prediction, Rule, Split};
