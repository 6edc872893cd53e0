//! Streams one file's rows to a model.

use eciton_data::words::count;
use eciton_data::{
    Attribute, Cells, DataError, Dataset, Reads, Schema, Sparse, SparseColumn, Surprises, Truth, composed,
};

use crate::columns::{Context, Decoder, Dictionary, Layout, UNKNOWN};
use crate::memory::checks::check_sparse_shape;
use crate::table::{Cell, DataFile, Part, RecordReader};
use crate::whole_rows::open_all;
use crate::{Input, Loaded, Options};

/// A file's rows one at a time, as a model reads them. The file needs only the columns that the model reads.
pub struct Rows {
    file: DataFile,
    records: RecordReader,
    decoder: Decoder,
    dictionaries: Vec<Dictionary>,
    carried: Vec<usize>,
    carried_names: Vec<String>,
    /// Notices of how its cells are read.
    assumed: Vec<String>,
    /// How many rows are still to be given: the blank ones above the last record, and then that.
    waiting: u64,
    blank_rows: u64,
    surprises: Surprises,
    /// The attributes whose values in the last row the model lacks, in ascending order.
    unknown: Vec<usize>,
}

impl Rows {
    /// `carry` lists columns that are passed through. By default that is the one that the rows are known by, if any.
    pub fn open(model: &dyn Reads, input: &Input, options: &Options, carry: &[String]) -> Result<Self, DataError> {
        let (schema, mut assumed) = (model.schema(), Vec::new());
        let options = options.for_model(schema);
        let (file, gaps) = (open_all([(input, Part::Test)], &options, Some(schema))?.remove(0).0, schema.gaps());
        let explain = |error| file.explain(error);
        let mut predictors = Layout::of_model(model, None).predictors;
        let context = Context { options: &options, model: Some(model), dates: schema.dates, surveyed: usize::MAX };
        let decoder = Decoder::new(&file, context, &mut predictors, [None, None, None], &mut assumed);
        let mut carry = file.header.names_in(carry);
        carry.extend(file.header.id.filter(|_| carry.is_empty()).map(|id| file.header.columns[id].name.clone()));
        let closed = |own: &Attribute| Dictionary::closed(own.values.as_deref().unwrap_or_default(), &gaps);
        Ok(Self {
            decoder: decoder.map_err(explain)?,
            records: file.records().map_err(explain)?,
            dictionaries: schema.attributes.iter().map(closed).collect(),
            carried: carry.iter().map(|name| file.header.one(name)).collect::<Result<_, _>>().map_err(explain)?,
            carried_names: carry,
            assumed,
            file,
            waiting: 0,
            blank_rows: 0,
            surprises: Surprises::default(),
            unknown: Vec::new(),
        })
    }

    /// All rows of a file as a sparse dataset with a model's attributes, whose target is 0 throughout.
    pub fn load(model: &dyn Reads, input: &Input, options: &Options) -> Result<Loaded, DataError> {
        let (attributes, mut row, mut ids, mut count) = (model.schema().attributes.clone(), Vec::new(), Vec::new(), 0);
        let mut rows = Self::open(model, input, options, options.id.as_slice())?;
        let mut columns = vec![SparseColumn::default(); attributes.len()];
        while rows.read(&mut row)? {
            check_sparse_shape(count + 1, columns.len())?;
            columns.iter_mut().zip(&row).for_each(|(column, &cell)| column.push(count, cell));
            ids.extend(rows.carried().next().map(|id| id.into_text().into_owned()));
            count += 1;
        }
        let (cells, truth) =
            (Cells::Sparse(Sparse { rows: count, columns: columns.into() }), Truth::Numbers(vec![0.0; count]));
        let dataset = Dataset::new(Schema::new(attributes, String::new(), None), cells, truth);
        Ok(Loaded { dataset, notices: rows.notices(), ids, left_out: Vec::new() })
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

    /// What the row just read is known by, if rows are.
    pub fn name(&self) -> Option<String> {
        let cell = |column| if self.waiting > 0 { "" } else { self.records.record.cell(column) };
        self.file.header.id.map(|column| composed(cell(column)).into())
    }

    pub fn carried_names(&self) -> &[String] {
        &self.carried_names
    }

    /// The carried cells of the row just read. They keep their types if their whole columns have one.
    pub fn carried(&self) -> impl Iterator<Item = Cell<'_>> {
        let record = &self.records.record;
        self.carried.iter().map(|&column| {
            match record.stored(column).filter(|_| self.file.header.separator.is_none()) {
                _ if self.waiting > 0 || record.is_empty(column) => Cell::Missing,
                Some(stored) => Cell::Stored(stored.clone()),
                None => Cell::Text(record.cell(column).into()),
            }
        })
    }

    pub fn notices(&self) -> Vec<String> {
        let blank = format!("predicted with every value missing: {}", count(self.blank_rows, "blank rows"));
        let of_rows = self.surprises.notice().into_iter().chain((self.blank_rows > 0).then_some(blank));
        let header = &self.file.header;
        let of_file = header.notices.iter().chain(&header.option_hints).chain(&self.assumed).cloned();
        of_file.chain(self.records.notices()).chain(of_rows).collect()
    }
}
