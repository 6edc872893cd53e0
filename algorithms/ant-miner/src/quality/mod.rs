//! How good a rule is.

mod confusion;
mod formula;
mod measures;
mod pessimistic;

pub use confusion::RuleQuality;
pub use formula::OfRule;
pub use measures::{Measures, Quality};
pub use pessimistic::{Measure, pessimistic_errors};
