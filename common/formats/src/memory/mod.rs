//! Datasets from a program's memory. They equal those of a file with the same values.

mod blocks;
pub(crate) mod checks;
mod given;
mod table;
mod target;

pub use blocks::BlockReader;
pub use given::Given;
pub use table::{Table, dataset_for, load_table, table_for};
pub use target::{GivenHierarchy, GivenTarget};
