//! A colony whose ants are whole learners: `search`, `search_columns` and the kind `auto`.
//!
//! An ant is a kind with settings and columns. The [`Colony`] draws ants and takes in their scores, which the run graph
//! has computed by inner runs.

mod colony;
mod columns;
mod configure;
mod cost;
mod family;

mod plan;
mod record;
mod selection;
mod settings;
mod space;
#[cfg(test)]
mod tests;

pub(crate) use colony::Colony;
pub(crate) use configure::is_of_search;
pub use family::{AutoPlan, Family};

pub(crate) use plan::{CHOSEN_PARTS, Searched, Searching};
pub use record::{Findings, Tried};
pub(crate) use settings::{AutoSettings, EVALUATIONS, SearchSettings};
pub use settings::{SEARCH, SEARCH_METRIC};
