//! From a study file to runs. It knows no algorithm.
//!
//! `file` reads what the user wrote. `study` checks each dataset against that, and makes the runs. `plan` is what is
//! stored of a study, and `snapshot` adds the results.

mod best_so_far;
pub mod file;
pub mod folders;
mod plan;
mod snapshot;
mod study;
mod totals;

pub use best_so_far::BestSoFar;
pub use plan::{Cell, InputFiles, Plan, PlannedAlgorithm, PlannedDataset, Protocol};
pub use snapshot::{Curves, Failures, Finished, Recorded, Snapshot};
pub use study::Study;
pub use totals::{Areas, Recurring, Totals};
