//! Columns that a Rust program hands over one by one.

use std::fmt::Display;

use eciton_data::words::count;
use eciton_data::{Attribute, Cells, DataError, Dataset, Reads, quote, refuse};
use ndarray::{Array2, ArrayView2};

use super::blocks::BlockReader;
use super::checks::{check_shape, codes, identifier_notice, tidy};
use super::given::Given;
use super::target::GivenTarget;
use crate::Loaded;
use crate::columns::Layout;
use crate::table::{Column, Declaration, Header};

/// Named columns of equal length: the attributes of some rows.
#[derive(Clone, Debug, Default)]
pub struct Table {
    columns: Vec<(String, Given)>,
    cells: Vec<Vec<f64>>,
}

impl Table {
    pub fn new() -> Self {
        Self::default()
    }

    /// Rows by numeric attributes. They are named `column1`, `column2` and so on, as in a file with no header.
    pub fn from_array(cells: ArrayView2<'_, f64>) -> Self {
        let columns = (1..).zip(cells.columns());
        columns.fold(Self::new(), |table, (number, cells)| table.numeric(&format!("column{number}"), cells.to_vec()))
    }

    /// Adds a column of numbers. NaN or `None` is missing.
    #[must_use]
    pub fn numeric(mut self, name: &str, cells: impl IntoIterator<Item = impl Into<Option<f64>>>) -> Self {
        self.columns.push((tidy(name), Given::Numbers));
        self.cells.push(cells.into_iter().map(|cell| cell.into().unwrap_or(f64::NAN)).collect());
        self
    }

    /// Adds a column of categories. Empty text is missing.
    #[must_use]
    pub fn nominal(mut self, name: &str, cells: impl IntoIterator<Item = impl Display>) -> Self {
        let (values, codes) = codes(cells);
        self.columns.push((tidy(name), Given::Categories(values)));
        self.cells.push(codes);
        self
    }

    /// Adds a column of text, which is read as a file's is: `15.74%`, `$5`, dates and times are numbers. Any other text, and
    /// plain numbers, are categories.
    #[must_use]
    pub fn text(mut self, name: &str, cells: impl IntoIterator<Item = impl Display>) -> Self {
        let (words, codes) = codes(cells);
        self.columns.push((tidy(name), Given::Text(words)));
        self.cells.push(codes);
        self
    }

    fn rows(&self) -> usize {
        self.cells.first().map_or(0, Vec::len)
    }

    /// The cells that a reader makes of the columns in some places, row by row.
    fn read(&self, places: &[Option<usize>], reader: &mut BlockReader) -> Result<Vec<f64>, DataError> {
        let rows = self.rows();
        check_shape(rows, self.columns.len())?;
        if let Some(((name, _), cells)) = self.columns.iter().zip(&self.cells).find(|(_, cells)| cells.len() != rows) {
            refuse!("the column {} has {}, and the first column {rows}", quote(name), count(cells.len(), "rows"));
        }
        let mut cells = Vec::with_capacity(rows * places.len());
        (0..rows).try_for_each(|row| {
            reader.read_row(places.iter().map(|at| at.map_or(f64::NAN, |at| self.cells[at][row])), &mut cells)
        })?;
        Ok(cells)
    }
}

/// A dataset of a table's columns, without those that are identifiers.
pub fn load_table(table: &Table, target: GivenTarget) -> Result<Loaded, DataError> {
    let (mut kept, mut notices) = (Vec::new(), Vec::new());
    for (place, ((name, given), cells)) in table.columns.iter().zip(&table.cells).enumerate() {
        match identifier_notice(name, given.words().is_some(), cells.iter().copied()) {
            Some(notice) => notices.push(notice),
            None => kept.push(place),
        }
    }
    if let ([], [notice, ..]) = (&kept[..], &notices[..]) {
        refuse!("no column is left to predict from: {notice}");
    }
    let mut reader = BlockReader::new(&Vec::from_iter(kept.iter().map(|&at| table.columns[at].clone())), table.rows())?;
    let cells = Array2::from_shape_vec(
        (table.rows(), kept.len()),
        table.read(&Vec::from_iter(kept.iter().copied().map(Some)), &mut reader)?,
    );
    let loaded = reader.finish(Cells::Dense(cells.map_err(DataError::new)?), target)?;
    Ok(Loaded { notices: [notices, loaded.notices].concat(), ..loaded })
}

/// The place of each of a model's attributes among some columns, matched by name as a file's are, and their reader.
/// One that it never reads needs none.
fn reader_for(model: &dyn Reads, columns: &[(String, Given)]) -> Result<(Vec<Option<usize>>, BlockReader), DataError> {
    let named = columns.iter().map(|(name, _)| Column { name: name.clone(), declaration: Declaration::None });
    let header = Header { columns: named.collect(), ..Header::default() };
    let predictors = Layout::of_model(model, None).predictors;
    let places = predictors.iter().map(|predictor| predictor.column(&header)).collect::<Result<Vec<_>, _>>()?;
    let columns = Vec::from_iter(
        places.iter().map(|place| place.map_or((String::new(), Given::Numbers), |at| columns[at].clone())),
    );
    Ok((places, BlockReader::for_model(model, &columns)?))
}

/// A table's rows as a model reads them.
pub fn table_for(model: &dyn Reads, table: &Table) -> Result<Array2<f64>, DataError> {
    let (places, mut reader) = reader_for(model, &table.columns)?;
    Array2::from_shape_vec((table.rows(), places.len()), table.read(&places, &mut reader)?).map_err(DataError::new)
}

/// Like [`load_for`](crate::load_for), for a dataset that has no file.
pub fn dataset_for(reads: &dyn Reads, dataset: &Dataset) -> Result<Dataset, DataError> {
    let (model, given) = (reads.schema(), |own: &Attribute| (own.name.clone(), Given::of(own)));
    let (places, mut reader) = reader_for(reads, &Vec::from_iter(dataset.schema.attributes.iter().map(given)))?;
    let (mut schema, mut cells) = (dataset.schema.clone(), Vec::new());
    schema.attributes.clone_from(&model.attributes);
    dataset.cells.try_each_row(|_, row| {
        reader.read_row(places.iter().map(|at| at.map_or(f64::NAN, |at| row[at])), &mut cells)
    })?;
    let cells = Cells::Dense(Array2::from_shape_vec((dataset.rows(), places.len()), cells).map_err(DataError::new)?);
    let mut adapted = Dataset::new(schema, cells, dataset.truth.clone());
    (adapted.weights, adapted.names, adapted.hits) =
        (dataset.weights.clone(), dataset.names.clone(), dataset.hits.clone());
    adapted.adopt_classes(model).map(|()| adapted)
}
