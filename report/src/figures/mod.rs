//! The report's figures. Each is `None` where a study has nothing to show in it.

mod axis;
mod figure;
mod pen;
mod recorded;
mod standings;
pub mod validation;

pub use figure::Figure;
pub use recorded::{convergence, precision_recall, predicted, search};
pub use standings::{against_size, against_time, critical_difference, scores};
