//! What a user can say about the files of a dataset, and what comes of reading them.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use eciton_data::{Aspect, DataError, Dataset, DateOrder, Schema, composed, refuse};

use crate::Input;
use crate::table::Part;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum ColumnType {
    Numeric,
    Nominal,
    Date,
    /// Each cell lists some members, and each member becomes an attribute of 0 and 1.
    Set,
}

/// Whether the target is a class or a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Task {
    Classification,
    Regression,
}

/// The decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, Default, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Decimal {
    #[default]
    Point,
    Comma,
}

/// A character with a meaning in delimited text, or `none`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(pub(super) Option<u8>);

impl FromStr for Mark {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.as_bytes() {
            b"none" | b"" => Ok(Self(None)),
            &[byte] if byte.is_ascii_punctuation() => Ok(Self(Some(byte))),
            _ => Err("it takes one mark of ASCII punctuation, or `none`".into()),
        }
    }
}

/// The columns that are labels.
#[derive(Clone, Debug)]
pub enum LabelNames {
    Columns(Vec<String>),
    /// Mulan's XML file.
    File(Input),
}

impl LabelNames {
    /// One name that ends in `.xml`, or is a pipe's, is a file in `folder`. With no names there are no labels.
    pub fn new(names: Vec<String>, folder: &Path) -> Option<Self> {
        match &names[..] {
            [] => None,
            [file] if Input::names_pipe(file) || file.to_lowercase().trim_end_matches(".gz").ends_with(".xml") => {
                Some(Self::File(Input::path_in(folder, file).into()))
            }
            _ => Some(Self::Columns(names)),
        }
    }
}

/// Whatever is left unsaid is taken from the file itself.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub target: Option<String>,
    /// Unless it is given, the target is taken for classes, and refused if it does not look like them.
    pub task: Option<Task>,
    /// The class of interest.
    pub positive: Option<String>,
    pub labels: Option<LabelNames>,
    pub ignore: Vec<String>,
    pub types: BTreeMap<String, ColumnType>,
    /// A workbook's sheet: its name, or its number from 1.
    pub sheet: Option<String>,
    pub header: Option<bool>,
    pub separator: Option<u8>,
    pub quote: Option<Mark>,
    pub escape: Option<Mark>,
    /// Lines that start with it are skipped.
    pub comment: Option<String>,
    /// The words for a missing value, in place of the usual ones. An empty cell always is.
    pub missing: Option<Vec<String>>,
    pub decimal: Option<Decimal>,
    pub dates: Option<DateOrder>,
    /// Keeps the rows that look like totals, notes or a second header.
    pub all_rows: bool,
    /// Reads no attribute, so a file needs none.
    pub only_target: bool,
    /// A label of the WHATWG Encoding Standard, for a file with no byte-order mark that is not UTF-8.
    pub encoding: Option<String>,
    /// A file of parent-child edges, or an `.obo` ontology.
    pub hierarchy: Option<Input>,
    /// The column that names each row. With annotations it is the first, unless one is named.
    pub id: Option<String>,
    /// Tables whose columns are added to the rows with the same `id`. A matrix is followed by the names of its rows.
    pub join: Vec<Input>,
    /// An aligner's hits between the proteins that the rows name.
    pub hits: Option<Input>,
    /// Rows that a hit with this per cent of identity links are one group.
    pub group_identity: Option<f64>,
    /// A GAF file, or two columns of genes and terms. It gives the rows their classes, in place of a target column.
    pub annotations: Option<Input>,
    /// A later release of them. The test rows are then those that have their first annotation there.
    pub test_annotations: Option<Input>,
    /// With that, reads only the training rows or only the test rows.
    pub only_part: Option<Part>,
    /// Those of the annotations that are kept. If empty, all aspects, and the usual evidence.
    pub aspects: Vec<Aspect>,
    pub evidence: Vec<&'static str>,
    pub min_class_rows: Option<u32>,
    pub group: Option<String>,
    pub fold: Option<String>,
    /// The column of dates or numbers that orders the rows. Each fold is then tested on later rows than it trains on.
    pub time: Option<String>,
    /// The column that says how much each row counts.
    pub weight: Option<String>,
}

impl Options {
    pub(super) fn is_regression(&self) -> bool {
        self.task == Some(Task::Regression)
    }

    pub(super) fn check(&self) -> Result<(), DataError> {
        let of_classes = [
            ("labels", self.labels.is_some()),
            ("hierarchy", self.hierarchy.is_some()),
            ("annotations", self.annotations.is_some()),
            ("hits", self.hits.is_some()),
        ];
        if let Some((key, _)) = of_classes.iter().find(|key| key.1 && self.is_regression()) {
            refuse!("`{key}` (--{key}) is for classes, and regression predicts a number");
        }
        if self.time.is_some() && (self.group.is_some() || self.fold.is_some()) {
            refuse!("`time` (--time) gives the folds, so it cannot go with `group` or `fold`");
        }
        if self.annotations.is_some() && (self.target.is_some() || self.labels.is_some()) {
            refuse!(
                "`annotations` give the classes, so leave `target` and `labels` out; `id` names the column of genes"
            );
        }
        if self.test_annotations.is_some() && (self.annotations.is_none() || self.fold.is_some()) {
            refuse!(
                "`test_annotations` (--test-annotations) gives the test rows; it needs the earlier `annotations` \
                 (--annotations), and no `fold`"
            );
        }
        if self.group_identity.is_some() && (self.hits.is_none() || self.fold.is_some() || self.time.is_some()) {
            refuse!(
                "`group_identity` (--group-identity) makes groups; it needs `hits` (--hits), and no `fold` or `time`"
            );
        }
        if self.annotations.is_none() && !(self.aspects.is_empty() && self.evidence.is_empty()) {
            refuse!("`aspect` and `evidence` choose among `annotations` (--annotations), and there are none");
        }
        Ok(())
    }

    /// Whether a column is named for some role, and so is no attribute.
    pub(super) fn gives_role(&self, column: &str) -> bool {
        let labels = if let Some(LabelNames::Columns(names)) = &self.labels { &names[..] } else { &[] };
        let lists = self.ignore.iter().chain(labels).flat_map(|list| list.split(',').chain([&**list]));
        let roles = [&self.target, &self.id, &self.group, &self.fold, &self.time, &self.weight];
        roles.into_iter().flatten().map(String::as_str).chain(lists).any(|name| is_same_name(name, column))
    }

    pub(super) fn type_of(&self, column: &str) -> Option<ColumnType> {
        self.types.iter().find(|(name, _)| is_same_name(name, column)).map(|(_, &kind)| kind)
    }

    /// The files that it names.
    pub fn files(&self) -> impl Iterator<Item = &Input> {
        let labels = if let Some(LabelNames::File(file)) = &self.labels { Some(file) } else { None };
        [&self.hierarchy, &self.annotations, &self.test_annotations, &self.hits]
            .into_iter()
            .flatten()
            .chain(labels)
            .chain(&self.join)
    }

    /// Adds what a model tells of the files that it was trained on.
    pub(super) fn for_model(&self, schema: &Schema) -> Self {
        Self {
            task: schema.target().is_number().then_some(Task::Regression),
            only_part: Some(Part::Test),
            missing: self.missing.clone().or_else(|| schema.missing.clone()),
            ..self.clone()
        }
    }
}

fn is_same_name(typed: &str, column: &str) -> bool {
    composed(typed.trim()).to_lowercase() == column.to_lowercase()
}

/// Checks a per cent of identity. One up to 1 would be a fraction, meant otherwise.
pub fn identity(per_cent: f64) -> Result<f64, String> {
    Some(per_cent)
        .filter(|own| *own > 1.0 && *own <= 100.0)
        .ok_or("it takes a per cent above 1 and up to 100, such as 30".into())
}

/// Checks the text that starts a comment.
pub fn comment(mark: &str) -> Result<String, String> {
    let mark = mark.trim();
    if mark.is_empty() { Err("it takes the text that starts a comment, such as #".into()) } else { Ok(mark.into()) }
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

    /// Without its test rows.
    #[must_use]
    pub fn training(self) -> Self {
        Self { test: Vec::new(), options: Options { only_part: Some(Part::Train), ..self.options }, ..self }
    }

    /// Only its test rows, if it has any.
    pub fn testing(self) -> Option<Self> {
        let Self { train, valid, test, options } = self;
        let train =
            if test.is_empty() { options.test_annotations.as_ref().map(|_| [train, valid].concat())? } else { test };
        Some(Self { train, options: Options { only_part: Some(Part::Test), ..options }, ..Self::default() })
    }
}

/// A dataset, and what its user should know of how it was read.
#[derive(Debug)]
pub struct Loaded {
    pub dataset: Dataset,
    pub notices: Vec<String>,
    /// Each row's cell in the column that names it, if one does.
    pub ids: Vec<String>,
    /// The places among the files' rows of those that are left out, in ascending order.
    pub left_out: Vec<usize>,
}
