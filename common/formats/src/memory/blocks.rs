//! Rows that a program hands over a block at a time, so that it needs no whole copy of its own.

use std::collections::BTreeMap;

use eciton_data::words::count;
use eciton_data::{Attribute, Cells, DataError, Dataset, DateOrder, Gaps, Reads, Schema, Surprises, quote, refuse};
use ndarray::ArrayView2;

use super::checks::check_sparse_shape;
use super::given::{Given, Reading, Survey};
use super::target::GivenTarget;
use crate::Loaded;
use crate::notation::Notation;

/// Turns blocks of rows into the cells of a dataset, or into those that a model reads.
#[derive(Default)]
pub struct BlockReader {
    attributes: Vec<Attribute>,
    readings: Vec<Reading>,
    gaps: Gaps,
    dates: Option<DateOrder>,
    is_for_model: bool,
    rows: usize,
    notices: Vec<String>,
    surprises: Surprises,
}

impl BlockReader {
    /// For a dataset of so many rows.
    pub fn new(columns: &[(String, Given)], rows: usize) -> Result<Self, DataError> {
        if columns.is_empty() {
            refuse!("the table has no columns");
        }
        check_sparse_shape(rows, columns.len())?;
        let mut survey =
            Survey::new(columns, |place| matches!(columns[place].1, Given::Text(_)), &Gaps::default(), None);
        let each = columns.iter().enumerate().map(|(place, (name, given))| survey.attribute(place, name, given));
        let (attributes, readings) = each.collect::<Result<_, _>>()?;
        Ok(Self { attributes, readings, dates: survey.dates, notices: survey.notices, ..Self::default() })
    }

    /// For columns in the order of a model's attributes.
    pub fn for_model(model: &dyn Reads, columns: &[(String, Given)]) -> Result<Self, DataError> {
        let (Schema { attributes, dates, .. }, gaps) = (model.schema(), model.schema().gaps());
        if columns.len() != attributes.len() {
            refuse!("the table has {}, and the model {}", count(columns.len(), "columns"), attributes.len());
        }
        let mut survey =
            Survey::new(columns, |place| attributes[place].values.is_none() && model.is_read(place), &gaps, *dates);
        let readings = columns
            .iter()
            .enumerate()
            .map(|(place, (_, given))| survey.reading(model, place, given))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            attributes: attributes.clone(),
            readings,
            gaps,
            is_for_model: true,
            notices: survey.notices,
            ..Self::default()
        })
    }

    /// Has the rows counted for a notice.
    #[must_use]
    pub fn counting(self, surprises: Surprises) -> Self {
        Self { surprises, ..self }
    }

    /// Adds a block's rows to `cells`, one after another.
    pub fn read(&mut self, block: ArrayView2<'_, f64>, cells: &mut Vec<f64>) -> Result<(), DataError> {
        assert_eq!(block.ncols(), self.attributes.len(), "a block has a cell for each column");
        block.rows().into_iter().try_for_each(|row| self.read_row(row.iter().copied(), cells))
    }

    pub(super) fn read_row(&mut self, row: impl Iterator<Item = f64>, cells: &mut Vec<f64>) -> Result<(), DataError> {
        let (start, mut unknown) = (cells.len(), BTreeMap::new());
        for ((given, reading), Attribute { name, values, unit, .. }) in row.zip(&self.readings).zip(&self.attributes) {
            if given.is_infinite() && !matches!(reading, Reading::Unread) {
                refuse!("the column {} is infinite in row {}", quote(name), self.rows);
            }
            cells.push(match reading.cell(given, &self.gaps) {
                Ok(cell) => cell,
                Err(text) if values.is_some() => {
                    unknown.insert(cells.len() - start, text);
                    f64::NAN
                }
                Err(text) => {
                    let wanted = unit
                        .clone()
                        .map_or("numeric".into(), |unit| Notation { unit: Some(unit), ..Notation::default() }.wanted());
                    refuse!("the column {} has {}, and the model takes it as {wanted}", quote(name), quote(&text));
                }
            });
        }
        self.surprises.add(&cells[start..], |attribute| unknown.get(&attribute).map(String::as_str));
        self.rows += 1;
        Ok(())
    }

    pub fn notices(&self) -> Vec<String> {
        self.notices.iter().cloned().chain(self.surprises.notice()).collect()
    }

    /// The dataset of `cells`, which holds all that has been read.
    pub fn finish(self, cells: Cells, target: GivenTarget) -> Result<Loaded, DataError> {
        let (GivenTarget { name, classes, truth, notices }, rows) = (target, self.rows);
        if rows != truth.rows() || rows == 0 {
            let truths = if classes.is_some() { "classes" } else { "numbers" };
            refuse!("the table has {rows} rows, and {} have {truths}", truth.rows());
        }
        let mut notices = [self.notices(), notices].concat();
        let mut dataset = Dataset::new(Schema::new(self.attributes, name, classes), cells, truth);
        dataset.schema.dates = self.dates;
        dataset.canonicalise();
        if !self.is_for_model {
            notices.extend(dataset.oddities(&|row| format!("row {row}")));
        }
        Ok(Loaded { dataset, notices, ids: Vec::new(), left_out: Vec::new() })
    }
}
