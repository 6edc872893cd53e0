//! Data files in and out. A file is read as its author meant it, or refused with its line and the cause.
//!
//! `open` picks a format: `arff`, `csv`, `workbook`, `arrow`, `npy` or `fasta`. That cuts a file into a header and
//! records, without its `margins`. `join` and `sets` add columns to those. `columns` gives each column its role and type,
//! `notation` makes numbers of its cells, `target` reads what is to be predicted, and `load` stacks the rows.

mod annotations;
mod arff;
mod arrow;
pub mod catalog;
mod columns;
mod csv;
mod fasta;
mod foreign;
mod hits;
mod input;
mod join;
mod load;
mod margins;
mod notation;
mod npy;

mod memory;
mod ontology;
mod open;
mod options;
mod prediction_rows;
mod scores;
mod sets;
mod table;
mod target;
mod whole_rows;
mod workbook;

pub use annotations::{Annotations, evidence_codes};
pub use arrow::write::{Columnar, ColumnarWriter};
pub use hits::read_hits;
pub use input::Input;
pub use load::{load, load_for, load_spilling, load_with_columns};
pub use notation::Stored;
pub use npy::write_npy;
pub use table::{Cell, Part};

pub use memory::checks::{check_shape, check_sparse_shape, identifier_notice, spelling};
pub use memory::{BlockReader, Given, GivenHierarchy, GivenTarget, Table, dataset_for, load_table, table_for};
pub use options::{ColumnType, Decimal, LabelNames, Loaded, Mark, Options, Source, Task, comment, identity, separator};
pub use prediction_rows::Rows;
pub use scores::{PlainColumn, ScoreRow, ScoreTable, ScoredRun, Wanted, plain_table, score_table};

pub use table::writer::RowWriter;
