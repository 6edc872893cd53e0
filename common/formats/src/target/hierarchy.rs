//! A target column whose cells name some classes of a hierarchy.

use std::hash::{DefaultHasher, Hash, Hasher};

use eciton_data::words::count;
use eciton_data::{Classes, DataError, Gaps, quote};
use rustc_hash::FxHashMap;

use super::reader::ClassReader;
use crate::ontology::Terms;
use crate::table::{Header, Key, Part, Record};

pub(crate) struct TermColumn {
    key: Key,
    terms: Terms,
    /// Of the current file.
    column: usize,
    gaps: Gaps,
    /// The first term of each distinct row, by its hash. `None` once the file has listed several terms in a row.
    first_terms: Option<FxHashMap<u64, u32>>,
    /// How many rows differ from an earlier one only in their term.
    repeats: usize,
}

impl TermColumn {
    pub fn new(key: Key, terms: Terms) -> Self {
        Self { key, terms, column: 0, gaps: Gaps::default(), first_terms: None, repeats: 0 }
    }
}

impl ClassReader for TermColumn {
    fn begin_file(&mut self, header: &Header, _: Part) -> Result<(), DataError> {
        (self.column, self.gaps) = (header.find(&self.key)?, header.gaps.clone());
        (self.first_terms, self.repeats) = (header.separator.map(|_| FxHashMap::default()), 0);
        Ok(())
    }

    fn read(&mut self, record: &Record, labels: &mut Vec<u32>) -> Result<bool, DataError> {
        let cell = record.cell(self.column);
        if self.gaps.has(cell) {
            return Ok(false);
        }
        let named = self.terms.read(cell, labels).map_err(|cause| DataError::at(record.line, cause))?;
        match (&mut self.first_terms, labels.last()) {
            (Some(first_terms), Some(&term)) if named == 1 => {
                let mut others = DefaultHasher::new();
                let rest = record.cells().enumerate().filter(|&(at, _)| at != self.column);
                rest.for_each(|(_, cell)| cell.hash(&mut others));
                self.repeats += usize::from(*first_terms.entry(others.finish()).or_insert(term) != term);
            }
            (_, Some(_)) => (self.first_terms, self.repeats) = (None, 0),
            (_, None) => {}
        }
        Ok(named > 0)
    }

    fn lack(&self) -> String {
        format!("no label in {}", quote(&self.key.name))
    }

    fn end_file(&mut self) -> Result<Vec<String>, DataError> {
        let cause = format!("an earlier row comes again with another label in {}", count(self.repeats, "rows"));
        let advice = "each is learnt as a row of its own, so join a row's labels by `@`, or give them as `annotations` (--annotations)";
        let repeated = (self.repeats > 0).then(|| format!("{cause}, as in a file with a line for each term; {advice}"));
        Ok(self.terms.take_notices().into_iter().chain(repeated).collect())
    }

    fn finish(self: Box<Self>, _: usize, _: &mut Vec<String>) -> Result<(String, Classes), DataError> {
        Ok((self.key.name, self.terms.classes))
    }
}
