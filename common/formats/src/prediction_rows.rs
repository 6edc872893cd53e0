//! Streams one file's rows to a model.

use eciton_data::{Attribute, DataError, Schema, Surprises};

use crate::columns::{Decoder, Dictionary, Layout, UNKNOWN};
use crate::table::{DataFile, RecordReader};
use crate::{Input, Options, open};

/// A file's rows one at a time, as a model reads them. The file needs no target column.
pub struct Rows {
    file: DataFile,
    records: RecordReader,
    decoder: Decoder,
    dictionaries: Vec<Dictionary>,
    carried: Vec<usize>,
    /// How many rows are still to be given: the blank ones above the last record, and then that.
    waiting: u64,
    blank_rows: u64,
    surprises: Surprises,
    /// The attributes whose values in the last row the model lacks, in ascending order.
    unknown: Vec<usize>,
}

impl Rows {
    /// `carry` names columns whose text is passed through.
    pub fn open(schema: &Schema, input: &Input, options: &Options, carry: &[String]) -> Result<Self, DataError> {
        let options = options.for_model(schema);
        let (file, gaps) = (open::open(input, &options)?, schema.gaps());
        let explain = |error| file.explain(error);
        let mut predictors = Layout::of_model(schema, None).predictors;
        let decoder = Decoder::new(&file, &options, &mut predictors, [None; 2], usize::MAX, &mut Vec::new());
        let closed = |own: &Attribute| Dictionary::closed(own.values.as_deref().unwrap_or_default(), &gaps);
        Ok(Self {
            decoder: decoder.map_err(explain)?,
            records: file.records().map_err(explain)?,
            dictionaries: schema.attributes.iter().map(closed).collect(),
            carried: carry.iter().map(|name| file.header.one(name)).collect::<Result<_, _>>().map_err(explain)?,
            file,
            waiting: 0,
            blank_rows: 0,
            surprises: Surprises::default(),
            unknown: Vec::new(),
        })
    }

    /// Has the rows counted for a notice.
    #[must_use]
    pub fn counting(self, surprises: Surprises) -> Self {
        Self { surprises, ..self }
    }

    /// Fills `cells` with the next row. Returns `false` at the end. Blank rows count, up to the last that has a cell, so
    /// that predictions can be pasted beside the file.
    pub fn read(&mut self, cells: &mut Vec<f64>) -> Result<bool, DataError> {
        self.next(cells).map_err(|error| self.file.explain(error))
    }

    fn next(&mut self, cells: &mut Vec<f64>) -> Result<bool, DataError> {
        cells.clear();
        if self.waiting == 0 {
            let Some(record) = self.records.next()? else { return Ok(false) };
            self.waiting = record.blank_rows + 1;
            self.blank_rows += record.blank_rows;
        }
        self.waiting -= 1;
        if self.waiting > 0 {
            cells.resize(self.dictionaries.len(), f64::NAN);
            self.surprises.add(cells, |_| None);
            return Ok(true);
        }
        cells.resize(self.dictionaries.len(), 0.0);
        self.decoder.decode(&self.records.record, &mut self.dictionaries, |at, cell| cells[at] = cell)?;
        let text = |attribute| self.decoder.text(&self.records.record, attribute);
        self.unknown.clear();
        self.unknown.extend((0..cells.len()).filter(|&at| cells[at] == f64::from(UNKNOWN) && text(at).is_some()));
        self.unknown.iter().for_each(|&at| cells[at] = f64::NAN);
        self.surprises.add(cells, |at| text(at).filter(|_| self.unknown.binary_search(&at).is_ok()));
        Ok(true)
    }

    /// The carried cells of the row just read.
    pub fn carried(&self) -> impl Iterator<Item = &str> {
        self.carried.iter().map(|&column| if self.waiting > 0 { "" } else { self.records.record.cell(column) })
    }

    pub fn notices(&self) -> Vec<String> {
        let blank = format!("{} blank row(s) are predicted with every value missing", self.blank_rows);
        let of_rows = self.surprises.notice().into_iter().chain((self.blank_rows > 0).then_some(blank));
        self.file.header.option_hints.iter().cloned().chain(of_rows).collect()
    }
}
