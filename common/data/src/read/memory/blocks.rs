//! Rows that a program hands over a block at a time, so that it needs no whole copy of its own.

use ndarray::{Array2, ArrayView2};

use super::{Truth, check_limits, codes, load_cells, number, refuse, refuse_column, spelling, tidy};
use crate::error::quote;
use crate::profile::unseen_notice;
use crate::read::builder::Loaded;
use crate::read::missing::is_missing;
use crate::read::nominal::Dictionary;
use crate::read::number::plain;
use crate::{Attribute, DataError, Schema};

/// What a column's cells are. NaN is missing in any.
pub enum Given {
    Numbers,
    /// The places of these words.
    Categories(Vec<String>),
    /// Likewise, but no one has said that they are categories.
    Text(Vec<String>),
}

impl Given {
    fn words(&self) -> Option<&[String]> {
        match self {
            Self::Numbers => None,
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

/// Turns blocks of rows into the cells of a dataset, or into those that a model reads.
pub struct BlockReader {
    attributes: Vec<Attribute>,
    /// For a column of words, the cell that each stands for.
    meanings: Vec<Option<Vec<f64>>>,
    rows: usize,
    pub notices: Vec<String>,
}

fn cell_of(code: Option<u32>) -> f64 {
    code.map_or(f64::NAN, f64::from)
}

impl BlockReader {
    /// For a dataset of so many rows.
    pub fn new(columns: &[(String, Given)], rows: usize) -> Result<Self, DataError> {
        let mut reader = Self { attributes: Vec::new(), meanings: Vec::new(), rows: 0, notices: Vec::new() };
        for (name, given) in columns {
            let (values, codes) = given.words().map(codes).unzip();
            reader.attributes.push(Attribute { name: tidy(name), values });
            reader.meanings.push(codes.map(|codes| codes.into_iter().map(cell_of).collect()));
            reader.notices.extend(given.doubt(name));
        }
        check_limits(&reader.attributes, rows).map(|()| reader)
    }

    /// For columns in the order of a model's attributes. Words are read as that would read them in a file.
    pub fn for_model(model: &Schema, columns: &[(String, Given)]) -> Result<Self, DataError> {
        if columns.len() != model.attributes.len() {
            return refuse(format!(
                "the table has {} columns, and the model {}",
                columns.len(),
                model.attributes.len()
            ));
        }
        let (mut meanings, mut notices) = (Vec::new(), Vec::new());
        for (Attribute { name, values }, (_, given)) in model.attributes.iter().zip(columns) {
            meanings.push(match (given.words(), values) {
                (None, None) => None,
                (None, Some(_)) => return refuse_column(name, "is numeric, and the model takes it as nominal"),
                (Some(words), None) => Some(words.iter().map(|word| as_number(word, name)).collect::<Result<_, _>>()?),
                (Some(words), Some(values)) => {
                    let mut known = Dictionary::closed(values);
                    let cells = Vec::from_iter(
                        words.iter().map(|word| cell_of(spelling(word).and_then(|word| known.code(word)))),
                    );
                    let unseen =
                        words.iter().zip(&cells).find(|(word, cell)| cell.is_nan() && !is_missing(word.trim()));
                    notices.extend(unseen.map(|(word, _)| unseen_notice(name, word)));
                    Some(cells)
                }
            });
        }
        Ok(Self { attributes: model.attributes.clone(), meanings, rows: 0, notices })
    }

    /// Adds a block's rows to `cells`, one after another.
    pub fn read(&mut self, block: ArrayView2<'_, f64>, cells: &mut Vec<f64>) -> Result<(), DataError> {
        assert_eq!(block.ncols(), self.attributes.len(), "a block has a cell for each column");
        for row in block.rows() {
            for ((&cell, meanings), attribute) in row.iter().zip(&self.meanings).zip(&self.attributes) {
                cells.push(match meanings {
                    _ if cell.is_infinite() => {
                        return refuse_column(&attribute.name, format_args!("is infinite in row {}", self.rows));
                    }
                    Some(meanings) if !cell.is_nan() => meanings[cell as usize],
                    _ => number(cell),
                });
            }
            self.rows += 1;
        }
        Ok(())
    }

    /// `cells` holds all that it has read.
    pub fn finish(mut self, cells: Vec<f64>, truth: Truth) -> Result<Loaded, DataError> {
        let cells = Array2::from_shape_vec((self.rows, self.attributes.len()), cells).map_err(DataError::new)?;
        let Loaded { dataset, notices } = load_cells(self.attributes, cells, truth)?;
        self.notices.extend(notices);
        Ok(Loaded { dataset, notices: self.notices })
    }
}

fn as_number(word: &str, column: &str) -> Result<f64, DataError> {
    let fault = || refuse_column(column, format_args!("has {}, and the model takes it as numeric", quote(word)));
    plain(word.trim()).or(is_missing(word.trim()).then_some(f64::NAN)).map_or_else(fault, Ok)
}
