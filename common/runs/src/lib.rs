//! Algorithms, their runs, and the files of their models. It knows no algorithm by name, but where it upgrades a file.
//!
//! A [`Registry`] holds kinds with their types erased. A kind with settings is an [`Algorithm`], and one of those on
//! some rows is a [`Run`]. The [`graph`] says which runs wait for which. A cluster or a [`Runner`] computes each as a
//! [`PreparedRun`], which ends in an [`Outcome`].

mod algorithm;
mod any_kind;
mod any_model;
mod blend_model;
mod blending;
mod breakdown;
mod build;
mod configure;
mod erased;
mod evaluation;
pub mod graph;
mod held_out;
mod importance;
mod intervals;
mod mixing;
mod model_file;
mod outcome;
mod part;
mod phases;
mod predictions;
mod prepared;
mod program;
mod program_phases;
mod rare_class;
mod registry;
mod run;
mod runner;
mod samples;
mod scoring;
mod search;
mod site;
mod suitability;
#[cfg(test)]
mod tests;
mod threshold;
mod tune;
pub mod validation;
mod with_columns;

pub use algorithm::{Algorithm, AlgorithmSpec};
pub use any_kind::{AnyKind, AutoKind, BlendKind, SEARCH_SETTINGS, SHARDS, UsualPart, is_count_name, search_fields};
pub use breakdown::{Breakdown, Pattern, Said, Uses, points};
pub use evaluation::{Evaluation, evaluate, evaluate_outputs};
pub use graph::own_seconds;
pub use importance::{Importance, MeasuredOn, Twins};
pub use intervals::Interval;
pub use model_file::{ModelFile, columns_of};
pub use outcome::Outcome;
pub use predictions::{PredictedClasses, PredictedNumbers, Predictions};
pub use prepared::{Advanced, PreparedRun, Step, advance_runs};
pub use program::{Course, Ending, GivenModel, Predicted, Problem, Program, Provenance, Spent, Standing, Steps};
pub use rare_class::rare_class_metric;
pub use registry::Registry;
pub use run::{Keep, NUMERICS, Run, STATE_LAYOUT, TestRows};
pub use runner::{Outcomes, Progress, Runner, run_locally};
pub use search::{AutoPlan, Family, Findings, SEARCH, SEARCH_METRIC, Tried};
pub use site::{Hashes, Site, Sources, under};
pub use tune::{Choice, Tune};
