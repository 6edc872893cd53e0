//! Numbers the values of a nominal column.

use eciton_data::{DataError, Gaps, Values, canonical, key, other_ending, quote, truth};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::table::{Declaration, Header, Record};

/// What to do if a word that was taken for missing is a value.
pub(crate) const KEEP_WORD: &str = "to keep it, name the words that are `missing` (--missing '?')";

/// The code that a closed dictionary gives to a value that it lacks.
pub(crate) const UNKNOWN: u32 = u32::MAX;

/// The values of a nominal column over all files, numbered as they come.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dictionary {
    pub values: IndexSet<String, FxBuildHasher>,
    /// A model's, which cells are matched to.
    known: Option<Values>,
    /// A closed dictionary takes no new values.
    closed: bool,
    is_of_classes: bool,
    /// How many of the values are from earlier files.
    settled: usize,
}

impl Dictionary {
    /// One that starts with a model's values, and takes any other spelling as a new value.
    pub fn open(values: &[String]) -> Self {
        Self { values: values.iter().filter(|value| !value.is_empty()).cloned().collect(), ..Self::default() }
    }

    /// One that starts with a model's classes, and takes a label that matches none as a new one.
    pub fn of_classes(names: &[String]) -> Self {
        Self {
            known: Some(Values::new(names, &Gaps::default())),
            is_of_classes: true,
            settled: names.len(),
            ..Self::open(names)
        }
    }

    /// One that gives a model's own codes, or [`UNKNOWN`].
    pub fn closed(values: &[String], gaps: &Gaps) -> Self {
        Self { known: Some(Values::new(values, gaps)), closed: true, ..Self::open(values) }
    }

    pub fn end_file(&mut self) {
        self.settled = self.values.len();
    }

    /// Excel writes `TRUE` for pandas' `True`, and a database `1`. A truth takes the spelling that an earlier file gave it.
    /// So does a class that differs by a final dot.
    fn respelled(&self, value: &str) -> Option<u32> {
        let is_truth = |text: &str| truth(text).is_some() || ["0", "1"].contains(&text);
        let mut earlier = self.values.iter().take(if is_truth(value) { self.settled } else { 0 });
        let undotted =
            || self.values.get_index_of(&other_ending(value)).filter(|&code| self.is_of_classes && code < self.settled);
        earlier.position(|known| is_truth(known) && key(known) == key(value)).or_else(undotted).map(|code| code as u32)
    }

    pub fn code(&mut self, value: String) -> u32 {
        let known = self.known.as_ref().and_then(|known| known.find(&value)).or(self.closed.then_some(UNKNOWN));
        let known = known.or_else(|| Some(self.values.get_index_of(&value)? as u32)).or_else(|| self.respelled(&value));
        known.unwrap_or_else(|| self.values.insert_full(value).0 as u32)
    }
}

/// A cell of up to seven bytes as one number, which is quicker to hash and to compare.
#[inline]
fn packed(cell: &[u8]) -> Option<u64> {
    (cell.len() < 8).then(|| cell.iter().fold(1, |key, &byte| key << 8 | u64::from(byte)))
}

/// Reads one nominal column of one file.
#[derive(Default)]
pub(crate) struct Coder {
    pub column: usize,
    name: String,
    declared: Option<FxHashSet<String>>,
    is_delimited: bool,
    gaps: Gaps,
    limit: usize,
    /// The codes of the cells so far. Short cells, which most are, go by [`packed`].
    seen: FxHashMap<Vec<u8>, Option<u32>>,
    seen_short: FxHashMap<u64, Option<u32>>,
    /// A word such as `NA` that was taken for missing.
    pub taken_for_missing: Option<String>,
}

impl Coder {
    pub fn new(header: &Header, column: usize, limit: usize) -> Self {
        let declared = match &header.columns[column].declaration {
            Declaration::Nominal(Some(values)) => Some(values.iter().map(|value| canonical(value)).collect()),
            _ => None,
        };
        let (name, is_delimited) = (quote(&header.columns[column].name), header.separator.is_some());
        Self { column, name, declared, is_delimited, gaps: header.gaps.clone(), limit, ..Self::default() }
    }

    #[inline(always)]
    pub fn code(&mut self, record: &Record, dictionary: &mut Dictionary) -> Result<Option<u32>, DataError> {
        let cell = match record.written(self.column) {
            [] => record.cell(self.column).as_bytes(),
            written => written,
        };
        let seen = match packed(cell) {
            Some(key) => self.seen_short.get(&key),
            None => self.seen.get(cell),
        };
        match seen {
            Some(&code) => Ok(code),
            None => self
                .code_of_new(record.cell(self.column), dictionary)
                .map_err(|cause| DataError::at(record.line, cause)),
        }
    }

    #[cold]
    fn code_of_new(&mut self, cell: &str, dictionary: &mut Dictionary) -> Result<Option<u32>, String> {
        let code = self.learn(cell, dictionary)?;
        if self.seen.len() + self.seen_short.len() < self.limit {
            match packed(cell.as_bytes()) {
                Some(key) => self.seen_short.insert(key, code),
                None => self.seen.insert(cell.into(), code),
            };
        }
        Ok(code)
    }

    pub fn notice(&self) -> Option<String> {
        let word = quote(self.taken_for_missing.as_ref()?);
        Some(format!("{word} in the nominal column {} is read as missing; {KEEP_WORD}", self.name))
    }

    fn learn(&mut self, cell: &str, dictionary: &mut Dictionary) -> Result<Option<u32>, String> {
        let value = canonical(cell);
        if cell.is_empty() || self.is_delimited && self.gaps.has(cell) && !dictionary.values.contains(cell) {
            if cell.len() > 1 {
                self.taken_for_missing.get_or_insert(value);
            }
            return Ok(None);
        }
        if self.declared.as_ref().is_some_and(|declared| !declared.contains(&value)) {
            return Err(format!("{} is not a declared value of {}", quote(cell), self.name));
        }
        let code = dictionary.code(value);
        if dictionary.values.len() > self.limit {
            let advice = "`ignore` it (--ignore), or if it is taken for the target, name another (--target)";
            return Err(format!("the column {} has more than {} values, the limit; {advice}", self.name, self.limit));
        }
        Ok(Some(code))
    }
}
