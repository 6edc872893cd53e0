//! A target column whose cells name some classes of a hierarchy.

use std::hash::{DefaultHasher, Hash, Hasher};

use eciton_data::{Classes, DataError, Gaps, quote};
use rustc_hash::FxHashMap;

use super::reader::ClassReader;
use crate::ontology::terms::Terms;
use crate::table::{Header, Key, Part, Record};

pub(crate) struct TermColumn {
    key: Key,
    terms: Terms,
    /// Of the current file.
    column: usize,
    gaps: Gaps,
    /// `None` once the file has shown that it lists several terms in a row.
    repeats: Option<Repeats>,
}

/// Counts the rows that differ from an earlier one only in their term.
#[derive(Default)]
struct Repeats {
    first_terms: FxHashMap<u64, u32>,
    count: usize,
}

impl Repeats {
    fn add(&mut self, record: &Record, column: usize, term: u32) {
        let mut others = DefaultHasher::new();
        record.cells().enumerate().filter(|&(at, _)| at != column).for_each(|(_, cell)| cell.hash(&mut others));
        self.count += usize::from(*self.first_terms.entry(others.finish()).or_insert(term) != term);
    }

    fn notice(self) -> Option<String> {
        let cause = "repeat an earlier row with another label, as in a file with a line for each term";
        let advice = "each is learnt as a row of its own, so join a row's labels by `@`, or give them as `annotations` (--annotations)";
        (self.count > 0).then(|| format!("{} row(s) {cause}; {advice}", self.count))
    }
}

impl TermColumn {
    pub fn new(key: Key, terms: Terms) -> Self {
        Self { key, terms, column: 0, gaps: Gaps::default(), repeats: None }
    }
}

impl ClassReader for TermColumn {
    fn begin_file(&mut self, header: &Header, _: Part) -> Result<(), DataError> {
        (self.column, self.gaps) = (header.find(&self.key)?, header.gaps.clone());
        self.repeats = header.separator.map(|_| Repeats::default());
        Ok(())
    }

    fn read(&mut self, record: &Record, labels: &mut Vec<u32>) -> Result<bool, DataError> {
        let cell = record.cell(self.column);
        if self.gaps.has(cell) {
            return Ok(false);
        }
        let named = self.terms.read(cell, labels).map_err(|cause| DataError::at(record.line, cause))?;
        match (&mut self.repeats, labels.last()) {
            (Some(repeats), Some(&term)) if named == 1 => repeats.add(record, self.column, term),
            (_, Some(_)) => self.repeats = None,
            (_, None) => {}
        }
        Ok(named > 0)
    }

    fn lack(&self) -> String {
        format!("no label in {}", quote(&self.key.name))
    }

    fn end_file(&mut self) -> Result<Vec<String>, DataError> {
        Ok(self.terms.take_notices().into_iter().chain(self.repeats.take().and_then(Repeats::notice)).collect())
    }

    fn finish(self: Box<Self>, _: usize, _: &mut Vec<String>) -> Result<(String, Classes), DataError> {
        Ok((self.key.name, self.terms.classes))
    }
}
