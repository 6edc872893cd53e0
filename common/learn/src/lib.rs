//! The contract between algorithms and all that runs them. It knows no algorithm.
//!
//! An algorithm's author writes a [`Learner`] and its [`Model`], and names them as a [`Kind`]. The rest of Eciton sees
//! them with their types erased: it finds a kind in a [`Registry`], gives it settings to make an [`Algorithm`], and
//! computes a [`Run`] of that as a [`PreparedRun`], on a cluster or with a [`Runner`].
//!
//! Only what the `eciton` crate re-exports is a promise to users.

mod algorithm;
mod any_kind;
mod blend;
mod breakdown;
mod bytes;
mod cancel;
mod compact;
pub mod description;
mod erased;
mod evaluation;
mod importance;
mod kind;
mod learner;
mod model;
mod model_file;
mod outcome;
mod phase;
mod prepared;
mod program;
mod registry;
mod run;
mod runner;
pub mod settings;
mod shards;
mod simd;
mod spare;
#[cfg(test)]
mod tests;
mod threshold;
mod training_set;
mod tuning;
mod twins;
mod withholding;

pub use algorithm::{Algorithm, AlgorithmSpec};
pub use any_kind::AnyKind;
pub use blend::BlendKind;
pub use breakdown::{Breakdown, Pattern, Uses, evenly};
pub use bytes::{decode, encode};
pub use cancel::{Cancel, Cancelled, stop_if_cancelled};
pub use description::Description;
pub use erased::Watcher;
pub use evaluation::{Evaluation, evaluate};
pub use importance::{Importance, MeasuredOn};
pub use kind::{Kind, Marks};
pub use learner::{Fitted, Learner, Work, contain, fit};
pub use model::{Batch, Model, Variations, Vary};
pub use model_file::{MODEL_VERSION, ModelError, ModelFile};
pub use outcome::{Outcome, Predictions};
pub use phase::{Estimate, Phase};
pub use prepared::{Advanced, PreparedRun, Step, advance_runs};
pub use program::{Hashes, Predicted, Problem, Program, Provenance, Site, Sources};
pub use registry::Registry;
pub use run::{InnerFold, Keep, NUMERICS, Run, TestRows};
pub use runner::{Progress, Runner, run_locally};
pub use settings::SettingError;
pub use shards::{Check, Shard, ShardHost, Shards};
pub use simd::SimdLevel;
pub use spare::{Lender, lending, with_spare_threads};
pub use training_set::TrainingSet;
pub use tuning::{Choice, InnerScore, Tune, Tuning};
pub use twins::Twins;

/// Rises whenever a stored state of one of Eciton's kinds can no longer be read. Runs with such a checkpoint start again.
pub const STATE_LAYOUT: u32 = 1;

/// The release that this is.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
