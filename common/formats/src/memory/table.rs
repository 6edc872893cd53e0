//! Columns that a Rust program hands over one by one.

use std::fmt::Display;

use eciton_data::{Attribute, Cells, DataError, Dataset, Schema};
use ndarray::{Array2, ArrayView2, Axis};

use super::blocks::{BlockReader, Given};
use super::checks::{check_limits, codes, identifier_notice, number, refuse, refuse_column, tidy};
use super::target::{GivenTarget, load_cells, with_oddities};
use crate::columns::roles::Layout;
use crate::loaded::Loaded;
use crate::table::{Column, Declaration, Header};

/// Named columns of equal length: the attributes of some rows.
#[derive(Clone, Debug, Default)]
pub struct Table {
    attributes: Vec<Attribute>,
    columns: Vec<Vec<f64>>,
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
        self.attributes.push(Attribute::new(tidy(name), None));
        self.columns.push(cells.into_iter().map(|cell| cell.into().map_or(f64::NAN, number)).collect());
        self
    }

    /// Adds a column of categories. Empty text is missing.
    #[must_use]
    pub fn nominal(mut self, name: &str, cells: impl IntoIterator<Item = impl Display>) -> Self {
        let (values, codes) = codes(cells);
        self.attributes.push(Attribute::new(tidy(name), Some(values)));
        self.columns.push(codes.into_iter().map(|code| code.map_or(f64::NAN, f64::from)).collect());
        self
    }

    /// Rows by attributes.
    fn cells(&self) -> Result<Array2<f64>, DataError> {
        let rows = self.columns.first().map_or(0, Vec::len);
        check_limits(&self.attributes, rows)?;
        for (Attribute { name, .. }, cells) in self.attributes.iter().zip(&self.columns) {
            if cells.len() != rows {
                return refuse_column(name, format_args!("has {} rows, and the first column {rows}", cells.len()));
            }
            if let Some(row) = cells.iter().position(|cell| cell.is_infinite()) {
                return refuse_column(name, format_args!("is infinite in row {row}"));
            }
        }
        Ok(Array2::from_shape_fn((rows, self.columns.len()), |(row, column)| self.columns[column][row]))
    }
}

pub fn load_table(table: &Table, truth: GivenTarget) -> Result<Loaded, DataError> {
    let (mut cells, mut kept, mut notices) = (table.cells()?, Vec::new(), Vec::new());
    for (place, (Attribute { name, values, .. }, own)) in table.attributes.iter().zip(&table.columns).enumerate() {
        match identifier_notice(name, values.is_some(), own.iter().copied()) {
            Some(notice) => notices.push(notice),
            None => kept.push(place),
        }
    }
    if let Some(notice) = notices.first() {
        if kept.is_empty() {
            return refuse(format!("no column is left to predict from: {notice}"));
        }
        cells = cells.select(Axis(1), &kept).as_standard_layout().into_owned();
    }
    let mut loaded =
        load_cells(kept.iter().map(|&place| table.attributes[place].clone()).collect(), Cells::Dense(cells), truth)?;
    loaded.notices.splice(..0, notices);
    Ok(with_oddities(loaded))
}

/// Cells of the attributes `ours` as a model reads them. Columns are matched by name, as a file's are.
fn cells_for(model: &Schema, ours: &[Attribute], cells: &Cells) -> Result<Array2<f64>, DataError> {
    let columns = ours.iter().map(|each| Column { name: each.name.clone(), declaration: Declaration::None });
    let header = Header { columns: columns.collect(), ..Header::default() };
    let predictors = Layout::of_model(model, None).predictors;
    let places = predictors.iter().map(|predictor| header.find(&predictor.key)).collect::<Result<Vec<_>, _>>()?;
    let given =
        |&at: &usize| (ours[at].name.clone(), ours[at].values.clone().map_or(Given::Numbers, Given::Categories));
    let columns = Vec::from_iter(places.iter().map(given));
    let (mut reader, mut read) = (BlockReader::for_model(model, &columns, |_| &[])?, Vec::new());
    let mut health = Ok(());
    cells.each_block(|block| {
        if health.is_ok() {
            health = reader.read(block.select(Axis(1), &places).view(), &mut read)
        }
    });
    health?;
    Array2::from_shape_vec((cells.shape().0, places.len()), read).map_err(DataError::new)
}

/// A table's rows as a model reads them.
pub fn table_for(model: &Schema, table: &Table) -> Result<Array2<f64>, DataError> {
    cells_for(model, &table.attributes, &Cells::Dense(table.cells()?))
}

/// Like [`load_for`](crate::load_for), for a dataset that has no file.
pub fn dataset_for(model: &Schema, dataset: &Dataset) -> Result<Dataset, DataError> {
    let mut schema = dataset.schema.clone();
    schema.attributes.clone_from(&model.attributes);
    let cells = Cells::Dense(cells_for(model, &dataset.schema.attributes, &dataset.cells)?);
    let mut adapted =
        Dataset { weights: dataset.weights.clone(), ..Dataset::new(schema, cells, dataset.truth.clone()) };
    adapted.adopt_classes(model).map(|()| adapted)
}
