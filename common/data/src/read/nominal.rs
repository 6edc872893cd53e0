//! Numbers the values of a nominal column.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::missing::Missing;
use super::number;
use super::table::{Declaration, Header, Record, composed};
use crate::DataError;
use crate::error::quote;

/// What to do if a word that was taken for missing is a value.
pub(super) const KEEP_WORD: &str = "to keep it, name the words that are `missing` (--missing '?')";

/// The values of a nominal column over all files, numbered as they come.
#[derive(Clone, Debug, Default)]
pub(super) struct Dictionary {
    pub values: Vec<String>,
    codes: FxHashMap<String, u32>,
    /// A closed dictionary takes no new values: they read as missing.
    closed: bool,
    /// How many of the values are from earlier files, or from a model.
    settled: usize,
}

impl Dictionary {
    /// One that starts with a model's values.
    pub fn open(values: &[String]) -> Self {
        Self {
            values: values.to_vec(),
            codes: values.iter().cloned().zip(0..).collect(),
            closed: false,
            settled: values.len(),
        }
    }

    pub fn closed(values: &[String]) -> Self {
        Self { closed: true, ..Self::open(values) }
    }

    pub fn end_file(&mut self) {
        self.settled = self.values.len();
    }

    /// Excel writes `TRUE` for pandas' `True`. Such a value takes the spelling that an earlier file gave it.
    fn respelled(&self, value: &str) -> Option<u32> {
        let is_truth = ["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(value));
        let earlier = if is_truth && !self.codes.contains_key(value) { &self.values[..self.settled] } else { &[] };
        earlier.iter().position(|known| known.eq_ignore_ascii_case(value)).map(|code| code as u32)
    }

    pub fn code(&mut self, value: String) -> Option<u32> {
        if let Some(code) = self.respelled(&value) {
            return Some(code);
        }
        if !self.closed && !self.codes.contains_key(&value) {
            self.codes.insert(value.clone(), self.values.len() as u32);
            self.values.push(value.clone());
        }
        self.codes.get(&value).copied()
    }
}

/// pandas writes the whole numbers of a column with a gap as `1.0`, and numpy as `1.000000000000000000e+00`. Both are
/// the value `1` of any other file.
pub(super) fn canonical(cell: &str) -> String {
    if cell.contains("000e+")
        && let Some(whole) = number::plain(cell).filter(|number| number.fract() == 0.0)
    {
        return whole.to_string();
    }
    composed(cell.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(cell)).into()
}

/// The usual texts that are read as one of these values, each with that value's place. The values come first.
pub fn spellings(values: &[String]) -> Vec<(String, usize)> {
    let dictionary = &mut Dictionary::closed(values);
    let others =
        values.iter().flat_map(|value| [format!("{value}.0"), value.nfd().collect(), value.replace('\n', "\r\n")]);
    let others = others.chain(["true", "True", "TRUE", "false", "False", "FALSE"].map(String::from));
    let read = |text: String| dictionary.code(canonical(&text.replace("\r\n", "\n"))).map(|code| (text, code as usize));
    let own: FxHashSet<&String> = values.iter().collect();
    values.iter().cloned().zip(0..).chain(others.filter(|text| !own.contains(text)).filter_map(read)).collect()
}

/// A cell of up to seven bytes as one number, which is quicker to hash and to compare.
#[inline]
fn packed(cell: &str) -> Option<u64> {
    (cell.len() < 8).then(|| cell.bytes().fold(1, |key, byte| key << 8 | u64::from(byte)))
}

/// Reads one nominal column of one file.
pub(super) struct Coder {
    column: usize,
    name: String,
    declared: Option<FxHashSet<String>>,
    is_delimited: bool,
    missing: Missing,
    limit: usize,
    /// The codes of the cells so far. Short cells, which most are, go by [`packed`].
    seen: FxHashMap<String, Option<u32>>,
    seen_short: FxHashMap<u64, Option<u32>>,
    /// A word such as `NA` that was taken for missing, and the first value that a closed dictionary lacked.
    pub taken_for_missing: Option<String>,
    unseen: Option<String>,
}

impl Coder {
    pub fn new(header: &Header, column: usize, limit: usize) -> Self {
        let declared = match &header.columns[column].declaration {
            Declaration::Nominal(Some(values)) => Some(values.iter().map(|value| canonical(value)).collect()),
            _ => None,
        };
        let (name, is_delimited) = (quote(&header.columns[column].name), header.separator.is_some());
        Self {
            column,
            name,
            declared,
            is_delimited,
            missing: header.missing,
            limit,
            seen: FxHashMap::default(),
            seen_short: FxHashMap::default(),
            taken_for_missing: None,
            unseen: None,
        }
    }

    #[inline(always)]
    pub fn code(&mut self, record: &Record, dictionary: &mut Dictionary) -> Result<Option<u32>, DataError> {
        let cell = record.cell(self.column);
        match packed(cell).map_or_else(|| self.seen.get(cell), |key| self.seen_short.get(&key)) {
            Some(&code) => Ok(code),
            None => self.code_of_new(cell, dictionary).map_err(|cause| DataError::at(record.line, cause)),
        }
    }

    #[cold]
    fn code_of_new(&mut self, cell: &str, dictionary: &mut Dictionary) -> Result<Option<u32>, String> {
        let code = self.learn(cell, dictionary)?;
        if self.seen.len() + self.seen_short.len() < self.limit {
            match packed(cell) {
                Some(key) => self.seen_short.insert(key, code),
                None => self.seen.insert(cell.to_owned(), code),
            };
        }
        Ok(code)
    }

    pub fn notices(&self) -> Vec<String> {
        let (name, word, value) = (&self.name, self.taken_for_missing.as_deref(), self.unseen.as_deref());
        let missing =
            word.map(|word| format!("{} in the nominal column {name} is read as missing; {KEEP_WORD}", quote(word)));
        let unseen = value.map(|value| {
            format!("values of {name} never seen in training, such as {}, count as missing", quote(value))
        });
        missing.into_iter().chain(unseen).collect()
    }

    fn learn(&mut self, cell: &str, dictionary: &mut Dictionary) -> Result<Option<u32>, String> {
        let value = canonical(cell);
        if cell.is_empty() || self.is_delimited && self.missing.anywhere(cell) && !dictionary.codes.contains_key(cell) {
            if cell.len() > 1 {
                self.taken_for_missing.get_or_insert(value);
            }
            return Ok(None);
        }
        if self.declared.as_ref().is_some_and(|declared| !declared.contains(&value)) {
            return Err(format!("{} is not a declared value of {}", quote(cell), self.name));
        }
        let code = dictionary.code(value);
        if code.is_none() {
            self.unseen.get_or_insert_with(|| cell.to_owned());
        }
        if dictionary.values.len() > self.limit {
            let advice = "`ignore` it (--ignore), or if it is taken for the target, name another (--target)";
            return Err(format!("the column {} has more than {} values, the limit; {advice}", self.name, self.limit));
        }
        Ok(code)
    }
}
