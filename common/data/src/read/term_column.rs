//! A target column whose cells name some classes of a hierarchy.

use super::layout::{Finder, Key};
use super::markers::Part;
use super::missing::Missing;
use super::table::{Header, Record};
use super::target::TargetReader;
use super::terms::Terms;
use crate::error::quote;
use crate::{Classes, DataError};

pub(super) struct TermColumn {
    key: Key,
    terms: Terms,
    /// Of the current file.
    column: usize,
    missing: Missing,
}

impl TermColumn {
    pub fn new(key: Key, terms: Terms) -> Self {
        Self { key, terms, column: 0, missing: Missing::default() }
    }
}

impl TargetReader for TermColumn {
    fn begin_file(&mut self, header: &Header, finder: &Finder, _: Part) -> Result<(), DataError> {
        (self.column, self.missing) = (finder.find(&self.key)?, header.missing);
        Ok(())
    }

    fn read(&mut self, record: &Record, labels: &mut Vec<u32>) -> Result<bool, DataError> {
        let cell = record.cell(self.column);
        if self.missing.anywhere(cell) {
            return Ok(false);
        }
        let named = self.terms.read(cell, labels).map_err(|cause| DataError::at(record.line, cause))?;
        Ok(named > 0)
    }

    fn whereabouts(&self) -> String {
        format!("in {}", quote(&self.key.name))
    }

    fn end_file(&mut self) -> Result<Vec<String>, DataError> {
        Ok(self.terms.take_notices())
    }

    fn finish(self: Box<Self>, _: usize, _: &mut Vec<String>) -> Result<(String, Classes), DataError> {
        Ok((self.key.name, self.terms.classes))
    }
}
