//! Reads the target column: one class, or a set of classes in a hierarchy.

use super::nominal::{Coder, Dictionary};
use super::number::{self, Spelling};
use super::table::Record;
use super::terms::Terms;
use crate::error::quote;
use crate::{Classes, DataError};

pub(super) enum LabelReader {
    Flat(Dictionary),
    Hierarchical(Terms),
}

impl LabelReader {
    /// Fills `labels` with a row's classes; with none if it has no label.
    pub fn read(
        &mut self,
        record: &Record,
        column: usize,
        coder: &mut Coder,
        labels: &mut Vec<u32>,
    ) -> Result<(), DataError> {
        labels.clear();
        let cell = record.cell(column);
        match self {
            Self::Flat(_) if cell.contains('\n') => {
                return Err(DataError::at(record.line, "the label runs over several lines; is a quote not closed?"));
            }
            Self::Flat(dictionary) => labels.extend(coder.code(record, dictionary)?),
            Self::Hierarchical(_) if coder.missing.anywhere(cell) => {}
            Self::Hierarchical(terms) => {
                terms.read(cell, labels).map_err(|cause| DataError::at(record.line, cause))?;
            }
        }
        Ok(())
    }

    /// Returns notices of the file that has ended.
    pub fn end_file(&mut self) -> Vec<String> {
        match self {
            Self::Flat(dictionary) => dictionary.end_file(),
            Self::Hierarchical(terms) => return terms.take_notices(),
        }
        Vec::new()
    }

    pub fn into_classes(self) -> Classes {
        match self {
            Self::Flat(dictionary) => Classes { names: dictionary.values, hierarchy: None },
            Self::Hierarchical(terms) => terms.classes,
        }
    }
}

/// Refuses a target that was not declared nominal, and whose values do not look like classes.
pub(super) fn check_discrete(name: &str, values: &[String], rows: usize) -> Result<(), DataError> {
    let spellings: Option<Vec<Spelling>> = values.iter().map(|value| number::spelling(value)).collect();
    let distinct = values.len();
    let looks = match spellings {
        Some(all)
            if all.iter().any(|&one| one != Spelling::Whole)
                && (distinct > 10 || distinct > 2 && distinct * 2 > rows) =>
        {
            "looks continuous"
        }
        Some(_) if distinct > 20 && distinct * 4 > rows => "looks continuous",
        None if distinct > 20 && distinct * 10 > rows * 9 => "looks like an identifier",
        _ => return Ok(()),
    };
    let advice =
        "Eciton learns classes, so name their column with `target` (--target), or declare this one nominal (--type)";
    Err(DataError::new(format!("the target {} {looks}, with {distinct} values in {rows} rows; {advice}", quote(name))))
}
