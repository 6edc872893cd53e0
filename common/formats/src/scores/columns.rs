//! What the columns of a table of results hold.

use std::collections::HashSet;

use eciton_data::{DataError, quote, refuse};

use crate::Options;
use crate::columns::{Evidence, number, survey};
use crate::table::{DataFile, Record};

/// A file of scores whose columns have been surveyed.
pub(super) struct ScoreFile<'a> {
    pub file: &'a DataFile,
    pub options: &'a Options,
    pub columns: Vec<Evidence>,
}

impl ScoreFile<'_> {
    pub fn name(&self, column: usize) -> &str {
        &self.file.header.columns[column].name
    }

    pub fn has_words(&self, column: usize) -> bool {
        self.columns[column].with_letters > 0
    }

    /// Those of some columns that hold scores. One that is empty, or mostly words, gets a notice. A stray word among
    /// scores is a fault.
    pub fn without_notes(&self, columns: impl Iterator<Item = usize>, notices: &mut Vec<String>) -> Vec<usize> {
        let (notes, scores): (Vec<usize>, _) = columns.partition(|&column| {
            let Evidence { numbers, texts, with_letters, .. } = self.columns[column];
            with_letters * 2 > numbers + texts || with_letters == numbers + texts
        });
        let notice = |column| format!("the column {} holds no scores, and is left out", quote(self.name(column)));
        notices.extend(notes.into_iter().map(notice));
        scores
    }

    /// Hands `each` every record, with the numbers in some of its columns.
    pub fn read_numbers(
        &self,
        columns: &[usize],
        mut each: impl FnMut(&Record, Vec<f64>) -> Result<(), DataError>,
    ) -> Result<(), DataError> {
        let (header, mut seen) = (&self.file.header, HashSet::new());
        if let Some(name) = columns.iter().map(|&column| self.name(column)).find(|&name| !seen.insert(name)) {
            refuse!("two columns are named {}", quote(name));
        }
        let (_, marks) = survey(self.file, columns, usize::MAX)?;
        let decimal = |&at: &usize| self.columns[at].decimal(self.name(at), self.options.decimal, marks);
        let decimals: Vec<_> = columns.iter().map(decimal).collect::<Result<_, _>>()?;
        let mut records = self.file.records()?;
        while let Some(record) = records.next()? {
            let number = |(&column, &decimal)| match number::parse(record.cell(column), decimal) {
                Some(number) => Ok(header.gaps.number(number)),
                None if header.gaps.has_among_numbers(record.cell(column)) => Ok(f64::NAN),
                None => {
                    let (cell, name) = (quote(record.cell(column)), quote(self.name(column)));
                    let advice = "if it marks a gap, name it with --missing";
                    Err(format!("{cell} in the column {name} is not a plain finite number; {advice}"))
                }
            };
            let numbers: Result<_, String> = columns.iter().zip(&decimals).map(number).collect();
            each(record, numbers.map_err(|cause| DataError::at(record.line, cause))?)?;
        }
        Ok(())
    }
}
