//! The report's figures. Each is `None`, or a list of none, where a study has nothing to show in it.

mod against_costs;
mod against_settings;
mod axis;
mod convergence;
mod critical_difference;
mod figure;
mod of_dataset;
mod pen;
pub mod validation;

pub use against_costs::{against_size, against_time};
pub use against_settings::{against_chosen_settings, against_settings};
pub use convergence::convergence;
pub use critical_difference::critical_difference;
pub use figure::Figure;
pub use of_dataset::{precision_recall, predicted, scores};
