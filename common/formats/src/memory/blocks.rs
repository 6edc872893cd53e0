//! Rows that a program hands over a block at a time, so that it needs no whole copy of its own.

use std::collections::BTreeMap;

use eciton_data::{
    Attribute, Cells, DataError, Dataset, Gaps, Schema, Surprises, Values, is_missing, limits, plain, quote, refuse,
    rounded_singles, single,
};
use ndarray::ArrayView2;

use super::checks::{check_shape, codes, number, tidy};
use super::target::GivenTarget;
use crate::Loaded;

/// What a column's cells are. NaN is missing in any.
#[derive(Clone, Debug)]
pub enum Given {
    Numbers,
    /// Numbers that were 32-bit floats.
    Singles,
    /// The places of these words.
    Categories(Vec<String>),
    /// The places of these words, which no one has said are categories.
    Text(Vec<String>),
}

impl Given {
    pub(super) fn words(&self) -> Option<&[String]> {
        match self {
            Self::Numbers | Self::Singles => None,
            Self::Categories(words) | Self::Text(words) => Some(words),
        }
    }

    /// A notice if a file with this text would be read otherwise.
    fn notice(&self, name: &str) -> Option<String> {
        let (Self::Text(words), name) = (self, quote(name)) else { return None };
        let words = || words.iter().map(|word| word.trim()).filter(|word| !word.is_empty());
        if words().filter(|word| plain(word).is_some()).count() * 2 > words().count() {
            let advice = "make it numbers or categories";
            return Some(format!("the column {name} has numbers as text, and is read as nominal; {advice}"));
        }
        let gap = quote(words().find(|word| is_missing(word))?);
        Some(format!("the column {name} has {gap} as a value; if it marks a gap, replace it by a missing value"))
    }
}

/// How the numbers of a block's column become cells.
enum Reading {
    Numbers,
    /// With the column's [`rounded_singles`].
    Singles(Vec<(f64, f64)>),
    /// The cell that each word stands for. `Err` has a word that the model cannot take.
    Words(Vec<Result<f64, String>>),
    /// Numbers that spell the values of a nominal attribute.
    Codes(Values),
}

impl Reading {
    /// `Err` has the text of what the model cannot take.
    #[inline]
    fn cell(&self, given: f64, gaps: &Gaps) -> Result<f64, String> {
        match self {
            _ if given.is_nan() => Ok(f64::NAN),
            Self::Numbers => Ok(gaps.number(number(given))),
            Self::Singles(rounded) => Ok(gaps.number(number(single(given, rounded)))),
            Self::Words(cells) => cells[given as usize].clone(),
            Self::Codes(values) => value_of(&number(given).to_string(), values, gaps),
        }
    }
}

fn value_of(text: &str, values: &Values, gaps: &Gaps) -> Result<f64, String> {
    values.find(text).map(f64::from).or_else(|| gaps.has(text.trim()).then_some(f64::NAN)).ok_or_else(|| text.into())
}

/// Turns blocks of rows into the cells of a dataset, or into those that a model reads.
#[derive(Default)]
pub struct BlockReader {
    attributes: Vec<Attribute>,
    readings: Vec<Reading>,
    gaps: Gaps,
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
        check_shape(rows, columns.len())?;
        let mut reader = Self::default();
        for (name, given) in columns {
            let (name, (values, codes)) = (tidy(name), given.words().map(codes).unzip());
            if values.as_ref().is_some_and(|values| values.len() > limits::VALUES) {
                refuse!("the column {} has more than {} values, the limit", quote(&name), limits::VALUES);
            }
            reader.readings.push(match (codes, given) {
                (Some(codes), _) => Reading::Words(codes.into_iter().map(Ok).collect()),
                (None, Given::Singles) => Reading::Singles(Vec::new()),
                (None, _) => Reading::Numbers,
            });
            reader.notices.extend(given.notice(&name));
            reader.attributes.push(Attribute::new(name, values));
        }
        Ok(reader)
    }

    /// For columns in the order of a model's attributes. `cuts` gives those of an attribute, in ascending order, and is
    /// asked only about columns of 32-bit floats.
    pub fn for_model<'a>(
        model: &Schema,
        columns: &[(String, Given)],
        cuts: impl Fn(usize) -> &'a [f64],
    ) -> Result<Self, DataError> {
        if columns.len() != model.attributes.len() {
            refuse!("the table has {} columns, and the model {}", columns.len(), model.attributes.len());
        }
        let gaps = model.gaps();
        let number_of = |word: &String| gaps.number_of(word.trim()).ok_or_else(|| word.clone());
        let values = |at: usize| model.attributes[at].values.as_ref().map(|values| Values::new(values, &gaps));
        let reading = |(at, (_, given)): (usize, &(String, Given))| match (given.words(), values(at)) {
            (Some(words), Some(values)) => {
                Reading::Words(words.iter().map(|word| value_of(word, &values, &gaps)).collect())
            }
            (Some(words), None) => Reading::Words(words.iter().map(number_of).collect()),
            (None, Some(values)) => Reading::Codes(values),
            _ if matches!(given, Given::Singles) => Reading::Singles(rounded_singles(cuts(at), &gaps)),
            _ => Reading::Numbers,
        };
        let readings = columns.iter().enumerate().map(reading).collect();
        Ok(Self { attributes: model.attributes.clone(), readings, gaps, is_for_model: true, ..Self::default() })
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
        for ((given, reading), Attribute { name, values, .. }) in row.zip(&self.readings).zip(&self.attributes) {
            if given.is_infinite() {
                refuse!("the column {} is infinite in row {}", quote(name), self.rows);
            }
            cells.push(match reading.cell(given, &self.gaps) {
                Ok(cell) => cell,
                Err(text) if values.is_some() => {
                    unknown.insert(cells.len() - start, text);
                    f64::NAN
                }
                Err(text) => {
                    refuse!("the column {} has {}, and the model takes it as numeric", quote(name), quote(&text));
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
        dataset.canonicalise();
        if !self.is_for_model {
            notices.extend(dataset.oddities(&|row| format!("row {row}")));
        }
        Ok(Loaded { dataset, notices })
    }
}
