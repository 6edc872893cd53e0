//! The tidying and checking of values that a program hands over.

use std::fmt::Display;

use eciton_data::{DataError, canonical, composed, identifier, limits, refuse};

use crate::columns::Dictionary;

/// A value or a class as a dataset spells it. `None` if it is empty, and so missing.
pub fn spelling(word: &str) -> Option<String> {
    Some(word.trim()).filter(|word| !word.is_empty()).map(canonical)
}

/// A notice if a column in memory is an [identifier](identifier::is_identifier), which its caller then leaves out.
pub fn identifier_notice(name: &str, is_text: bool, cells: impl Iterator<Item = f64>) -> Option<String> {
    identifier::is_identifier(name, is_text, cells).then(|| identifier::notice(name, "rename it"))
}

/// Numbers some words as they come. Returns the distinct ones, and the number of each word; NaN for an empty one.
pub(super) fn codes(words: impl IntoIterator<Item = impl Display>) -> (Vec<String>, Vec<f64>) {
    let mut dictionary = Dictionary::default();
    let mut code = |word: String| spelling(&word).map_or(f64::NAN, |word| dictionary.code(word).into());
    let codes = words.into_iter().map(|word| code(word.to_string())).collect();
    (dictionary.values.into_iter().collect(), codes)
}

pub(super) fn tidy(name: &str) -> String {
    composed(name.trim()).into()
}

/// Adding zero turns -0 into 0. With one NaN for all, equal data then has equal bytes.
pub(super) fn number(cell: f64) -> f64 {
    if cell.is_nan() { f64::NAN } else { cell + 0.0 }
}

/// Refuses a table that is past the limits, before any of it is read.
pub fn check_shape(rows: usize, columns: usize) -> Result<(), DataError> {
    check_cells(rows, columns, limits::CELLS)
}

/// Likewise, for a table whose zeros take no memory.
pub fn check_sparse_shape(rows: usize, columns: usize) -> Result<(), DataError> {
    check_cells(rows, columns, limits::SPARSE_CELLS)
}

fn check_cells(rows: usize, columns: usize, cells: usize) -> Result<(), DataError> {
    if columns > limits::ATTRIBUTES || rows.saturating_mul(columns) > cells {
        let columns = limits::ATTRIBUTES;
        refuse!("the table is past the limit of {columns} columns and {cells} cells");
    }
    Ok(())
}
