//! From a study file to runs, and from a run to its outcome. The one list of algorithms is here, so that the
//! coordinator and the workers need name none.

mod algorithm;
mod engine;
pub mod file;
mod idle;
mod importance;
mod kinds;
mod methods;
mod metric;
mod model;
mod outcome;
mod plan;
mod prior;
mod run;
mod snapshot;

pub use algorithm::{Algorithm, SettingError};
pub use eciton_data::hash;
pub use eciton_neural::kernel::Level as Simd;
pub use eciton_rules::Shard;
pub use engine::{Advanced, Estimate, PreparedRun, Progress, advance_runs};
pub use importance::{Importance, MeasuredOn};
pub use kinds::{KINDS, Kind};
pub use metric::Metric;
pub use model::{Body, MODEL_VERSION, Model, ModelError};
pub use outcome::{Outcome, Predictions, evaluate};
pub use plan::{Cell, Data, Named, Plan, PlannedDataset, Protocol};
pub use run::{Keep, Run, TestRows};
pub use snapshot::{Curves, Finished, Recorded, Snapshot, first_search};

/// Rises whenever a change would give any run other numbers. Results of two versions are never mixed.
pub const NUMERICS: u32 = 1;

/// Rises whenever a stored state can no longer be read. Runs with such a checkpoint start again.
pub const STATE_LAYOUT: u32 = 1;

/// The release that this is.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
