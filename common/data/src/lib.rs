//! Datasets, class hierarchies, the readers that make them from files, folds, and the catalog of benchmarks.

mod aspect;
mod bulk;
pub mod catalog;
mod class_rows;
mod dataset;
mod declared;
mod error;
mod fingerprint;
pub mod folds;
mod hierarchy;
pub mod limits;
mod profile;
pub mod read;
mod scale;
mod schema;
mod spilled;
mod surprises;
pub mod synthetic;
mod target;
mod usual;
pub mod words;
pub mod write;

pub use aspect::Aspect;
pub use bulk::Bulk;
pub use class_rows::ClassRows;
pub use dataset::{Dataset, Labels, Partition, Size};
pub use error::DataError;
pub use fingerprint::hash;
pub use hierarchy::Hierarchy;
pub use profile::{ColumnProfile, NumberProfile, Profile};
pub use scale::{Scale, mean, root_mean_square};
pub use schema::{Attribute, Classes, Schema};
pub use surprises::{ReadColumn, Surprises};
pub use target::Target;
pub use usual::UsualRange;
