//! Ant-colony machine learning as a library: train a model, run a study, or add an algorithm of your own.
//!
//! This is the whole of the supported interface. The `eciton-*` crates behind it, and whatever these pages hide, may
//! change in any release.
//!
//! ```
//! use eciton::{Algorithm, Dataset};
//!
//! let iris = Dataset::read("studies/data/iris.csv")?;
//! let model = Algorithm::new("ant-miner")?.set("ants", 20)?.fit(&iris, 1)?;
//! assert!(model.evaluate(&iris)?["accuracy"] > 0.9);
//! # Ok::<(), eciton::Error>(())
//! ```
//!
//! - [`Dataset`] comes from a file, or from a [`Table`] in memory.
//! - [`Algorithm`] trains a [`Model`], on a [`Runner`]'s threads if you give it one.
//! - [`Study`] cross-validates algorithms on datasets.
//! - [`learn`] is what a new kind of algorithm implements, and [`Registry`] takes it in.
//!
//! The default feature `cli` adds `main`, which is the `eciton` command. Without it there is no tokio, tonic or SQLite.

#![warn(missing_docs)]

mod algorithm;

#[cfg(feature = "cli")]
mod cli;
mod dataset;
mod error;
mod kinds;
pub mod learn;
mod model;
mod registry;
mod results;
mod study;

pub use algorithm::Algorithm;
#[cfg(feature = "cli")]
pub use cli::main;
pub use dataset::{Dataset, Reader};
pub use eciton_formats::Table;
pub use eciton_learn::Cancel;
pub use eciton_runs::{Progress, Runner};
pub use error::Error;
pub use model::Model;
pub use ndarray;
pub use registry::Registry;
pub use results::{Results, RunResult};
pub use study::Study;

/// Runs the programs of the manual's page as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
