//! The report's figures. Each is `None` where a study has nothing to show in it.

mod axis;
mod convergence;
mod cost;
mod figure;
mod pen;
mod precision_recall;
mod predicted;
mod ranks;
mod scores;

pub use convergence::convergence;
pub use cost::{against_size, against_time};
pub use figure::Figure;
pub use precision_recall::precision_recall;
pub use predicted::predicted;
pub use ranks::critical_difference;
pub use scores::scores;
