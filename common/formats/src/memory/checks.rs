//! The tidying and checking of values that a program hands over.

use std::fmt::Display;

use eciton_data::{Attribute, DataError, canonical, composed, identifier, limits, quote};

use crate::columns::nominal::Dictionary;

/// A value or a class as a dataset spells it. `None` if it is empty, and so missing.
pub fn spelling(word: &str) -> Option<String> {
    Some(word.trim()).filter(|word| !word.is_empty()).map(canonical)
}

/// A notice if a column in memory is an [identifier](identifier::is_identifier), which its caller then leaves out.
pub fn identifier_notice(name: &str, is_text: bool, cells: impl Iterator<Item = f64>) -> Option<String> {
    identifier::is_identifier(name, is_text, cells).then(|| identifier::notice(name, "rename it"))
}

/// Numbers some words as they come.
pub(super) fn codes(words: impl IntoIterator<Item = impl Display>) -> (Vec<String>, Vec<Option<u32>>) {
    let mut dictionary = Dictionary::default();
    let codes = words.into_iter().map(|word| spelling(&word.to_string()).map(|word| dictionary.code(word))).collect();
    (dictionary.values, codes)
}

pub(super) fn tidy(name: &str) -> String {
    composed(name.trim()).into()
}

pub(super) fn refuse<T>(cause: String) -> Result<T, DataError> {
    Err(DataError::new(cause))
}

/// Adding zero turns -0 into 0. With one NaN for all, equal data then has equal bytes.
pub(super) fn number(cell: f64) -> f64 {
    if cell.is_nan() { f64::NAN } else { cell + 0.0 }
}

pub(super) fn refuse_column<T>(name: &str, fault: impl Display) -> Result<T, DataError> {
    refuse(format!("the column {} {fault}", quote(name)))
}

/// Refuses a table that is past the limits, before any of it is read.
pub fn check_shape(rows: usize, columns: usize) -> Result<(), DataError> {
    if columns > limits::ATTRIBUTES || rows.saturating_mul(columns) > limits::CELLS {
        let (columns, cells) = (limits::ATTRIBUTES, limits::CELLS);
        return refuse(format!("the table is past the limit of {columns} columns and {cells} cells"));
    }
    Ok(())
}

pub(super) fn check_limits(attributes: &[Attribute], rows: usize) -> Result<(), DataError> {
    if attributes.is_empty() {
        return refuse("the table has no columns".into());
    }
    check_shape(rows, attributes.len())?;
    let is_past = |each: &&Attribute| each.values.as_ref().is_some_and(|values| values.len() > limits::VALUES);
    let fault = format!("has more than {} values, the limit", limits::VALUES);
    attributes.iter().find(is_past).map_or(Ok(()), |attribute| refuse_column(&attribute.name, fault))
}
