//! The contract between algorithms and all that runs them. It knows no algorithm.
//!
//! An algorithm's author writes a [`Learner`] and its [`Model`], and names them as a [`Kind`]. Only what the `eciton`
//! crate re-exports is a promise to users.

mod bytes;
mod cancel;
pub mod description;
mod invalid;
mod kind;
pub mod leads;
mod learner;
mod loss;
mod model;
pub mod monotone;
mod phase;
mod rule_list;
pub mod settings;
mod shards;
mod simd;
mod spare;
mod term;
mod training_set;
mod vectors;
mod voters;

pub use bytes::{decode, encode};
pub use cancel::{Cancel, Cancelled, stop_if_cancelled};
pub use description::Description;
pub use invalid::{Invalid, ensure};
pub use kind::{About, Kind};
pub use learner::{Fitted, Learner, Work, checked_answers, contain, fit};
pub use loss::Loss;
pub use model::{Batch, Model, Variations, Vary, VaryRows};
pub use phase::{Estimate, Phase};
pub use rule_list::{ListRule, RuleList};
pub use settings::SettingError;
pub use shards::{Check, Shard, ShardHost, Shards};
pub use simd::{SimdLevel, prefetch};
pub use spare::{Lender, OwnPool, lending, map_with_spare_threads, with_spare_threads};
pub use term::Term;
pub use training_set::TrainingSet;
pub use vectors::Vectors;
pub use voters::Voters;

/// The release that this is.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
