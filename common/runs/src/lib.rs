//! Algorithms, their runs, and the files of their models.

mod algorithm;
mod any_kind;
mod any_model;
mod blend;
mod breakdown;
mod erased;
mod evaluation;
mod importance;
mod model_file;
mod outcome;
mod prepared;
mod program;
mod registry;
mod run;
mod runner;
#[cfg(test)]
mod tests;
mod threshold;
mod tuning;

pub use algorithm::{Algorithm, AlgorithmSpec};
pub use any_kind::AnyKind;
pub use any_model::AnyModel;
pub use blend::BlendKind;
pub use breakdown::{Breakdown, Pattern, Uses, evenly};
pub use evaluation::{Evaluation, evaluate};
pub use importance::permutation::{Importance, MeasuredOn};
pub use importance::twins::Twins;
pub use model_file::ModelFile;
pub use outcome::{Outcome, Predictions};
pub use prepared::{Advanced, PreparedRun, Step, advance_runs};
pub use program::{Hashes, Predicted, Problem, Program, Provenance, Site, Sources};
pub use registry::Registry;
pub use run::{Keep, NUMERICS, Run, STATE_LAYOUT, TestRows};
pub use runner::{Progress, Runner, run_locally};
pub use tuning::{Choice, InnerScore, Tune};
