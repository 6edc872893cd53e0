//! The columns that say which rows stay together, or which fold a row is in.

use std::collections::BTreeSet;

use eciton_data::{DataError, TOO_GOOD, quote, words};

use super::nominal::{Coder, Dictionary};
use crate::table::{Header, Part, Record};

/// A column of groups or of folds, over all files of a dataset.
#[derive(Default)]
pub(crate) struct SplitColumn {
    name: String,
    dictionary: Dictionary,
    /// Of the training and validation rows. No split looks at a test row's.
    codes: Vec<u32>,
    part: Part,
    /// `None` in a test file that lacks the column.
    coder: Option<Coder>,
    /// How many values the earlier parts have, and which of those the current file has too.
    earlier: usize,
    shared: BTreeSet<u32>,
}

impl SplitColumn {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn begin_file(&mut self, header: &Header, part: Part) -> Result<(), DataError> {
        if part != self.part {
            (self.part, self.earlier) = (part, self.dictionary.values.len());
        }
        self.shared.clear();
        self.coder = match header.one(&self.name) {
            Err(_) if part == Part::Test => None,
            column => Some(Coder::new(header, column?, usize::MAX)),
        };
        Ok(())
    }

    pub fn read(&mut self, record: &Record) -> Result<(), DataError> {
        let Some(coder) = &mut self.coder else { return Ok(()) };
        let code = coder.code(record, &mut self.dictionary);
        self.shared.extend(code.iter().flatten().filter(|&&code| (code as usize) < self.earlier));
        if self.part != Part::Test {
            let missing =
                || DataError::at(record.line, format!("{} is missing, which places the row", quote(&self.name)));
            self.codes.push(code?.ok_or_else(missing)?);
        }
        Ok(())
    }

    /// A notice if the current file has groups of an earlier part.
    pub fn shared_groups(&self) -> Option<String> {
        let first = quote(&self.dictionary.values[*self.shared.first()? as usize]);
        Some(format!(
            "it shares {} with the training rows, such as {first}; `group` moves no row between files, so scores \
             on this one {TOO_GOOD}",
            words::count(self.shared.len(), "groups")
        ))
    }

    /// Each test row is a group of its own.
    pub fn into_groups(mut self, rows: usize) -> Vec<u32> {
        self.codes.extend(self.codes.len() as u32..rows as u32);
        self.codes
    }

    /// Numbered so that fold `2` comes before fold `10`. `None` if there are test rows.
    pub fn into_folds(self, rows: usize) -> Option<Vec<u32>> {
        let keys: Vec<(usize, &String)> = self.dictionary.values.iter().map(|name| (name.len(), name)).collect();
        let mut sorted = keys.clone();
        sorted.sort_unstable();
        let fold = |&code: &u32| sorted.partition_point(|&other| other < keys[code as usize]) as u32;
        (self.codes.len() == rows).then(|| self.codes.iter().map(fold).collect())
    }
}
