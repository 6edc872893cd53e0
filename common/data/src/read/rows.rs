//! Streams one file's rows to a model.

use super::decode::{Decoder, Dictionary};
use super::layout::{Finder, Layout};
use super::table::{Record, Records};
use super::{Input, Options, format};
use crate::{Attribute, DataError, Schema};

/// A file's rows one at a time, as a model reads them. The file needs no target column.
pub struct Rows {
    input: Input,
    records: Box<dyn Records>,
    decoder: Decoder,
    dictionaries: Vec<Dictionary>,
    carried: Vec<usize>,
    record: Record,
    /// The first line that follows a row of empty cells.
    gap: Option<u64>,
}

impl Rows {
    /// `carry` names columns whose text is passed through.
    pub fn open(schema: &Schema, input: &Input, options: &Options, carry: &[String]) -> Result<Self, DataError> {
        let open = || {
            let mut predictors = Layout::of_model(schema, None).predictors;
            let file = format::open(input, options)?;
            let decoder = Decoder::new(&file, options, &mut predictors, usize::MAX, &mut Vec::new())?;
            let (finder, records) = (Finder::new(&file.header), file.records()?);
            let carried = carry.iter().map(|name| finder.one(name)).collect::<Result<_, _>>()?;
            let closed = |attribute: &Attribute| Dictionary::closed(attribute.values.as_deref().unwrap_or_default());
            let dictionaries = schema.attributes.iter().map(closed).collect();
            Ok(Self {
                input: input.clone(),
                records,
                decoder,
                dictionaries,
                carried,
                record: Record::default(),
                gap: None,
            })
        };
        open().map_err(|error: DataError| error.in_file(input.name()))
    }

    /// Fills `cells` with the next row. Returns `false` at the end.
    pub fn read(&mut self, cells: &mut Vec<f64>) -> Result<bool, DataError> {
        cells.clear();
        let read = self.records.read(&mut self.record).and_then(|more| match more {
            true => {
                self.gap = self.gap.or(self.record.follows_gap.then_some(self.record.line));
                self.decoder.decode(&self.record, &mut self.dictionaries, false, cells).map(|()| true)
            }
            false => Ok(false),
        });
        read.map_err(|error| error.in_file(self.input.name()))
    }

    /// The carried cells of the row just read.
    pub fn carried(&self) -> impl Iterator<Item = &str> {
        self.carried.iter().map(|&column| self.record.cell(column))
    }

    pub fn notices(&self) -> Vec<String> {
        let gap =
            self.gap.map(|line| format!("rows of empty cells, such as that above line {line}, are not predicted"));
        self.decoder.notices().into_iter().chain(gap).collect()
    }
}
