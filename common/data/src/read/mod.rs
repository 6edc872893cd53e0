//! From files to datasets. A file is read as its author meant it, or refused with its line and the cause.
//!
//! `format` picks `arff`, `delimited` or `workbook`, which cut a file into a header and records. `layout` gives each
//! column its role, and `survey` settles what the cells of undeclared columns are. `decode` turns the predictors into
//! numbers, a `target` reader the classes or the number, and `builder` stacks the rows. `matching` says what the cells of
//! later rows mean to a model.

mod annotations;
mod arff;
mod blanked;
mod builder;
mod class_column;
mod csv_records;
mod dates;
mod decode;
mod delimited;
mod doubts;
mod format;
mod identifiers;
mod input;
mod label_columns;
mod layout;
mod load;
mod markers;
pub mod matching;
mod memory;
mod misread;
mod missing;
mod mulan;
mod nominal;
mod number;
mod number_column;
mod obo;
mod ontology;
mod options;
mod orange;
mod places;
mod rare_classes;
mod rows;
mod scores;
mod sniff;
mod survey;
mod table;
mod target;
mod term_column;
mod terms;
mod text;
mod workbook;

pub use annotations::evidence_codes;
pub use builder::Loaded;
pub use input::Input;
pub use load::{load, load_for, load_spilling};
pub use memory::{
    BlockReader, Given, GivenHierarchy, Table, Truth, check_shape, dataset_for, identifier_notice, load_table,
    spelling, table_for,
};
pub use misread::Misread;
pub use options::{ColumnType, Decimal, LabelNames, Mark, Options, Task, comment, separator};
pub use rows::Rows;
pub use scores::{ScoreRow, ScoreTable, Wanted, score_table};

/// The files of one dataset.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub train: Vec<Input>,
    /// More training rows, which a learner that tunes itself uses as its validation rows.
    pub valid: Vec<Input>,
    pub test: Vec<Input>,
    pub options: Options,
}

impl Source {
    pub fn file(input: impl Into<Input>, options: Options) -> Self {
        Self { train: vec![input.into()], options, ..Self::default() }
    }
}
