//! From files to datasets. A file is read as its author meant it, or refused with its line and the cause.
//!
//! `format` picks `arff` or `delimited`, which cut a file into a header and records; `layout` gives each column its role; `survey` settles
//! what the cells of undeclared columns are; `decode` turns records into numbers; `load` joins files into a dataset.

mod arff;
mod csv_records;
mod decode;
mod delimited;
mod format;
mod input;
mod labels;
mod layout;
mod load;
mod markers;
mod memory;
mod number;
mod ontology;
mod rows;
mod scores;
mod sniff;
mod survey;
mod table;
mod text;

use std::collections::BTreeMap;

pub use input::Input;
pub use load::{Loaded, load, load_for};
pub use memory::{Table, Truth, dataset_for, load_table, table_for};
pub use rows::Rows;
pub use scores::{ScoreTable, score_table};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum ColumnType {
    Numeric,
    Nominal,
}

/// The decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Decimal {
    Point,
    Comma,
}

/// What a user can say about a file. Whatever is left unsaid is taken from the file itself.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub target: Option<String>,
    pub ignore: Vec<String>,
    pub types: BTreeMap<String, ColumnType>,
    pub header: Option<bool>,
    pub separator: Option<u8>,
    pub decimal: Option<Decimal>,
    /// A label of the WHATWG Encoding Standard, for a file with no byte-order mark that is not UTF-8.
    pub encoding: Option<String>,
    /// A file of parent-child edges, or an `.obo` ontology.
    pub hierarchy: Option<Input>,
    pub group: Option<String>,
    pub fold: Option<String>,
}

/// Reads a separator as a user names it: one character, or `tab` or `space`.
pub fn separator(name: &str) -> Result<u8, String> {
    match name.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[byte] if !matches!(byte, b'"' | b'\n' | b'\r') => Ok(byte),
        _ => Err("a separator is one ASCII character, or `tab` or `space`".into()),
    }
}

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
