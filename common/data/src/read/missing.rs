//! The words that mean a missing value: the usual ones, or the user's.

/// Spellings of missing in any column of a delimited file.
pub(super) fn is_missing(cell: &str) -> bool {
    matches!(
        cell,
        "" | "?" | "NA" | "N/A" | "n/a" | "#N/A" | "NaN" | "nan" | "NULL" | "null" | "<null>" | "<NA>" | "\\N"
    )
}

/// These are missing only among numbers; elsewhere `none` or `-` may well be a value.
pub(super) fn is_missing_number(cell: &str) -> bool {
    const WORDS: [&str; 14] =
        ["na", "n/a", "n.a.", "nan", "null", "none", "missing", "-", "--", ".", "#nv", "#div/0!", "#value!", "#num!"];
    is_missing(cell) || WORDS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Which cells of a file's records are missing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Missing {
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
