//! An open file of any format, whose records can be read any number of times.

use std::path::PathBuf;
use std::rc::Rc;

use eciton_data::{DataError, Gaps, limits};

use super::header::{Column, Header};
use super::records::{Record, Records};
use crate::notation::Stored;

/// What the rows of a file are for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Part {
    #[default]
    Train,
    Valid,
    Test,
}

type Start = Box<dyn Fn() -> Result<Box<dyn Records>, DataError>>;

pub(crate) struct DataFile {
    pub name: PathBuf,
    pub header: Header,
    /// Words for a missing value, whose cells are emptied as they are read.
    pub emptied: Option<Gaps>,
    start: Start,
}

impl DataFile {
    pub fn new<R: Records + 'static>(header: Header, start: impl Fn() -> Result<R, DataError> + 'static) -> Self {
        Self { name: PathBuf::new(), header, emptied: None, start: Box::new(move || Ok(Box::new(start()?))) }
    }

    pub fn records(&self) -> Result<RecordReader, DataError> {
        Ok(RecordReader { records: (self.start)()?, gaps: self.emptied.clone(), record: Record::default() })
    }

    /// The same file, whose records pass through another reader.
    pub fn through<R: Records + 'static>(self, wrap: impl Fn(Box<dyn Records>) -> R + 'static) -> Self {
        let start = self.start;
        Self { start: Box::new(move || Ok(Box::new(wrap(start()?)))), ..self }
    }

    /// The same file with more columns. `add` pushes their cells onto each record.
    pub fn widened(mut self, columns: Vec<Column>, add: impl Fn(&mut Record) + 'static) -> Result<Self, DataError> {
        self.header.own_columns.get_or_insert(self.header.columns.len());
        self.header.columns.extend(columns);
        self.header.by_name.take();
        limits::check(self.header.columns.len(), limits::ATTRIBUTES, "columns")
            .map_err(|why| DataError::new(format!("with its joined tables and its sets, it has {why}")))?;
        let add = Rc::new(add);
        Ok(self.through(move |records| Widened { records, own: Record::default(), add: add.clone() }))
    }

    /// Adds the file's name to an error, and the options that it may need.
    pub fn explain(&self, error: DataError) -> DataError {
        error.with_notes(&self.header.option_hints).in_file(&self.name)
    }
}

struct Widened<F> {
    records: Box<dyn Records>,
    /// A reader may count on finding its last record unchanged.
    own: Record,
    add: Rc<F>,
}

impl<F: Fn(&mut Record)> Records for Widened<F> {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        if !self.records.read(&mut self.own)? {
            return Ok(false);
        }
        record.copy(&self.own);
        (self.add)(record);
        Ok(true)
    }

    fn notices(&self) -> Vec<String> {
        self.records.notices()
    }
}

/// One pass over a file's records.
pub(crate) struct RecordReader {
    records: Box<dyn Records>,
    gaps: Option<Gaps>,
    /// The one that was read last.
    pub record: Record,
}

impl RecordReader {
    /// Of the rows that it has left out so far.
    pub fn notices(&self) -> Vec<String> {
        self.records.notices()
    }

    pub fn next(&mut self) -> Result<Option<&Record>, DataError> {
        let Self { records, gaps, record } = self;
        if !records.read(record)? {
            return Ok(None);
        }
        let Some(gaps) = gaps else { return Ok(Some(record)) };
        for place in 0..record.listed.as_ref().map_or(record.spans.len(), Vec::len) {
            let column = record.listed.as_ref().map_or(place, |listed| listed[place]);
            if let Some(number) = record.stored(column).and_then(Stored::number) {
                if gaps.codes.contains(&number) {
                    record.set_missing(column);
                }
                continue;
            }
            let cell = record.cell(column);
            // In `-999,00` the comma is a decimal mark, since thousands come in threes.
            let whole = cell.strip_suffix(",0").or(cell.strip_suffix(",00"));
            if gaps.is_named(cell) || whole.is_some_and(|whole| gaps.is_named(whole)) {
                record.set_missing(column);
            }
        }
        Ok(Some(record))
    }
}
