//! The words that mean a missing value: the usual ones, or the user's.

use std::collections::BTreeSet;

use super::spelling::plain;

/// Spellings of missing in any column of a delimited file. The last are the errors of spreadsheets.
pub(super) const ANYWHERE: [&str; 21] = [
    "", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<null>", "<NA>", "\\N", "#N/A", "#CALC!", "#DIV/0!",
    "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!",
];
/// These are missing only among numbers, in any letter case; elsewhere `none` or `-` may well be a value.
const AMONG_NUMBERS: [&str; 24] = [
    "na",
    "n/a",
    "n.a.",
    "n.d.",
    "nan",
    "nat",
    "null",
    "none",
    "missing",
    "unknown",
    "not available",
    "tbd",
    "-",
    "--",
    "–",
    "—",
    ".",
    "..",
    "...",
    "…",
    "#nv",
    "#bezug!",
    "#wert!",
    "#zahl!",
];

pub fn is_missing(cell: &str) -> bool {
    ANYWHERE.contains(&cell)
}

pub fn is_missing_number(cell: &str) -> bool {
    ANYWHERE.iter().chain(&AMONG_NUMBERS).any(|word| word.eq_ignore_ascii_case(cell))
}

/// What a file or a model takes for a missing value.
#[derive(Clone, Debug, Default)]
pub struct Gaps {
    /// The user's words, in place of the usual ones.
    pub words: Option<Vec<String>>,
    /// Those of them that are numbers.
    pub codes: Vec<f64>,
}

impl Gaps {
    pub fn new(words: Option<&[String]>) -> Self {
        let words = words.map(|words| Vec::from_iter(words.iter().map(|word| word.trim().to_owned())));
        Self { codes: words.iter().flatten().filter_map(plain).collect(), words }
    }

    /// The words that are missing among numbers in any letter case, in lower case.
    pub fn words_of_any_case(&self) -> Vec<String> {
        let usual = BTreeSet::from_iter(ANYWHERE.into_iter().chain(AMONG_NUMBERS).map(str::to_lowercase));
        if self.words.is_some() { vec![String::new(), "nan".into()] } else { usual.into_iter().collect() }
    }

    /// Whether the user has named this text, or its number.
    pub fn is_named(&self, text: &str) -> bool {
        self.words.iter().flatten().any(|word| word == text)
            || !self.codes.is_empty() && plain(text).is_some_and(|number| self.codes.contains(&number))
    }

    /// Whether trimmed text is missing in a nominal column that has no value of that spelling.
    pub fn has(&self, text: &str) -> bool {
        if self.words.is_some() { text.is_empty() || self.is_named(text) } else { is_missing(text) }
    }

    /// Whether trimmed text is missing in a numeric column.
    pub fn has_among_numbers(&self, text: &str) -> bool {
        if self.words.is_some() { self.has(text) } else { is_missing_number(text) }
    }

    /// NaN in place of a code.
    #[inline]
    pub fn number(&self, number: f64) -> f64 {
        if self.codes.contains(&number) { f64::NAN } else { number }
    }
}
