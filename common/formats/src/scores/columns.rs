//! What the columns of a table of results hold.

use std::collections::HashSet;

use eciton_data::{DataError, Unit, quote, refuse};

use crate::Options;
use crate::columns::{Evidence, Marks};
use crate::notation::Notation;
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

    /// Hands `each` every record, with the numbers in some of its columns. Returns notices of the rows that are left out.
    pub fn read_numbers(
        &self,
        columns: &[usize],
        mut each: impl FnMut(&Record, Vec<f64>) -> Result<(), DataError>,
    ) -> Result<Vec<String>, DataError> {
        let (header, mut seen) = (&self.file.header, HashSet::new());
        if let Some(name) = columns.iter().map(|&column| self.name(column)).find(|&name| !seen.insert(name)) {
            refuse!("two columns are named {}", quote(name));
        }
        let own = Vec::from_iter(columns.iter().map(|&column| self.columns[column].clone()));
        let marks = Marks::new(&own, self.options, header.separator);
        // A sheet's per cents stay fractions, unless they are compared with ones that are written out.
        let unit = own.iter().any(|column| column.has_written("%")).then(|| Unit::Sign("%".into()));
        let notation = |&at: &usize| {
            let (column, name) = (&self.columns[at], self.name(at));
            let of_column = column.declared_unit(name, false)?.filter(|own| own.name() != "%");
            marks.notation(column, name, of_column.or(unit.clone()), &mut Vec::new())
        };
        let notations: Vec<_> = columns.iter().map(notation).collect::<Result<_, _>>()?;
        if let Some(&other) = columns
            .iter()
            .find(|&&at| unit.is_some() && self.columns[at].texts == 0 && self.columns[at].has_fraction_of_one())
        {
            refuse!(
                "some scores are per cents, and those of {} may be fractions; write all alike",
                quote(self.name(other))
            );
        }
        let mut records = self.file.records()?;
        while let Some(record) = records.next()? {
            let number = |(&column, notation): (_, &Notation)| match record
                .stored(column)
                .map_or_else(|| notation.read(record.cell(column)), |own| notation.take(own))
            {
                Some(number) => Ok(header.gaps.number(number)),
                None if header.gaps.has_among_numbers(record.cell(column)) => Ok(f64::NAN),
                None => {
                    let (cell, name) = (quote(record.cell(column)), quote(self.name(column)));
                    let advice = "if it marks a gap, name it with --missing";
                    Err(format!("{cell} in the column {name} is not a plain finite number; {advice}"))
                }
            };
            let numbers: Result<_, String> = columns.iter().zip(&notations).map(number).collect();
            each(record, numbers.map_err(|cause| DataError::at(record.line, cause))?)?;
        }
        Ok(records.notices())
    }
}
