//! Datasets, class hierarchies, the readers that make them from files, folds, and the catalog of benchmarks.

pub mod catalog;
mod dataset;
mod error;
mod fingerprint;
pub mod folds;
mod hierarchy;
pub mod limits;
mod profile;
pub mod read;
pub mod synthetic;
pub mod words;

pub use dataset::{Attribute, Classes, Dataset, Labels, Partition, Schema, Size};
pub use error::DataError;
pub use fingerprint::hash;
pub use hierarchy::Hierarchy;
pub use profile::{ColumnProfile, Profile};
