//! The words that mean a missing value: the usual ones, or the user's.

use std::collections::BTreeSet;

/// Spellings of missing in any column of a delimited file.
pub(super) const ANYWHERE: [&str; 13] =
    ["", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<null>", "<NA>", "\\N"];
/// These are missing only among numbers, in any letter case; elsewhere `none` or `-` may well be a value.
const AMONG_NUMBERS: [&str; 14] =
    ["na", "n/a", "n.a.", "nan", "null", "none", "missing", "-", "--", ".", "#nv", "#div/0!", "#value!", "#num!"];

pub fn is_missing(cell: &str) -> bool {
    ANYWHERE.contains(&cell)
}

pub fn is_missing_number(cell: &str) -> bool {
    is_missing(cell) || AMONG_NUMBERS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// All that mean a missing number, unless the user names others. They are in lower case, and match in any.
pub(super) fn usual_missing_words() -> Vec<String> {
    BTreeSet::from_iter(ANYWHERE.into_iter().chain(AMONG_NUMBERS).map(str::to_lowercase)).into_iter().collect()
}

/// Which cells of a file's records are missing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Missing {
    #[default]
    UsualWords,
    /// The user has named the words, and their cells have been emptied.
    OnlyEmpty,
}

impl Missing {
    pub fn anywhere(self, cell: &str) -> bool {
        cell.is_empty() || self == Self::UsualWords && is_missing(cell)
    }

    pub fn among_numbers(self, cell: &str) -> bool {
        cell.is_empty() || self == Self::UsualWords && is_missing_number(cell)
    }
}
