//! Rows that a program hands over a block at a time, so that it needs no whole copy of its own.

use std::collections::BTreeMap;

use eciton_data::{
    Attribute, Cells, DataError, Gaps, Schema, Surprises, Values, is_missing, plain, quote, rounded_singles, single,
};
use ndarray::{Array2, ArrayView2};

use super::checks::{check_limits, codes, number, refuse, refuse_column, tidy};
use super::target::{GivenTarget, load_cells, with_oddities};
use crate::loaded::Loaded;

/// What a column's cells are. NaN is missing in any.
pub enum Given {
    Numbers,
    /// Numbers that were 32-bit floats.
    Singles,
    /// The places of these words.
    Categories(Vec<String>),
    /// Likewise, but no one has said that they are categories.
    Text(Vec<String>),
}

impl Given {
    fn words(&self) -> Option<&[String]> {
        match self {
            Self::Numbers | Self::Singles => None,
            Self::Categories(words) | Self::Text(words) => Some(words),
        }
    }

    /// A notice if a file with this text would be read otherwise.
    fn doubt(&self, name: &str) -> Option<String> {
        let (Self::Text(words), name) = (self, quote(name)) else { return None };
        let words = || words.iter().map(|word| word.trim()).filter(|word| !word.is_empty());
        if words().filter(|word| plain(word).is_some()).count() * 2 > words().count() {
            return Some(format!(
                "the column {name} has numbers as text, and is read as nominal; make it numbers or categories"
            ));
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
    fn of_words(words: &[String], values: Option<&[String]>, gaps: &Gaps) -> Self {
        let values = values.map(|values| Values::new(values, gaps));
        let cell = |word: &String| match &values {
            Some(values) => value_of(word, values, gaps),
            None => gaps.number_of(word.trim()).ok_or_else(|| word.clone()),
        };
        Self::Words(words.iter().map(cell).collect())
    }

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
    doubts: Vec<String>,
    surprises: Surprises,
}

impl BlockReader {
    /// For a dataset of so many rows.
    pub fn new(columns: &[(String, Given)], rows: usize) -> Result<Self, DataError> {
        let mut reader = Self::default();
        for (name, given) in columns {
            let (values, codes) = given.words().map(codes).unzip();
            reader.attributes.push(Attribute::new(tidy(name), values));
            reader.readings.push(match (codes, given) {
                (Some(codes), _) => {
                    Reading::Words(codes.iter().map(|code| Ok(code.map_or(f64::NAN, f64::from))).collect())
                }
                (None, Given::Singles) => Reading::Singles(Vec::new()),
                (None, _) => Reading::Numbers,
            });
            reader.doubts.extend(given.doubt(name));
        }
        check_limits(&reader.attributes, rows).map(|()| reader)
    }

    /// For columns in the order of a model's attributes. `cuts` gives those of an attribute, in ascending order, and is
    /// asked only about columns of 32-bit floats.
    pub fn for_model<'a>(
        model: &Schema,
        columns: &[(String, Given)],
        cuts: impl Fn(usize) -> &'a [f64],
    ) -> Result<Self, DataError> {
        if columns.len() != model.attributes.len() {
            return refuse(format!(
                "the table has {} columns, and the model {}",
                columns.len(),
                model.attributes.len()
            ));
        }
        let gaps = model.gaps();
        let reading =
            |(at, (_, given)): (usize, &(String, Given))| match (given, model.attributes[at].values.as_deref()) {
                (Given::Categories(words) | Given::Text(words), values) => Reading::of_words(words, values, &gaps),
                (_, Some(values)) => Reading::Codes(Values::new(values, &gaps)),
                (Given::Singles, None) => Reading::Singles(rounded_singles(cuts(at), &gaps)),
                (Given::Numbers, None) => Reading::Numbers,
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
        for row in block.rows() {
            let (start, mut unknown) = (cells.len(), BTreeMap::new());
            for ((&given, reading), Attribute { name, values, .. }) in
                row.iter().zip(&self.readings).zip(&self.attributes)
            {
                if given.is_infinite() {
                    return refuse_column(name, format_args!("is infinite in row {}", self.rows));
                }
                let cell = match reading.cell(given, &self.gaps) {
                    Ok(cell) => cell,
                    Err(text) if values.is_some() => {
                        unknown.insert(cells.len() - start, text);
                        f64::NAN
                    }
                    Err(text) => {
                        return refuse_column(
                            name,
                            format_args!("has {}, and the model takes it as numeric", quote(&text)),
                        );
                    }
                };
                cells.push(cell);
            }
            self.surprises.add(&cells[start..], |attribute| unknown.get(&attribute).map(String::as_str));
            self.rows += 1;
        }
        Ok(())
    }

    pub fn notices(&self) -> Vec<String> {
        self.doubts.iter().cloned().chain(self.surprises.notice()).collect()
    }

    /// `cells` holds all that it has read.
    pub fn finish(self, cells: Vec<f64>, truth: GivenTarget) -> Result<Loaded, DataError> {
        let (own, shape) = (self.notices(), (self.rows, self.attributes.len()));
        let mut loaded = load_cells(
            self.attributes,
            Cells::Dense(Array2::from_shape_vec(shape, cells).map_err(DataError::new)?),
            truth,
        )?;
        loaded.notices.splice(..0, own);
        Ok(if self.is_for_model { loaded } else { with_oddities(loaded) })
    }
}
