//! The words by which a row may be a total.

use super::first_filled;
use crate::table::Record;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Label {
    Total,
    /// Such as `North total` or `All regions`.
    Subtotal,
    /// Such as `North average`.
    Average,
    /// Such as `Mean` or `SD`. These count only at the end of a table, and if one of them proves to be right.
    Statistic,
}

const TOTALS: [&str; 6] = ["total", "totals", "grand total", "sum", "summe", "gesamt"];
const STATISTICS: [&str; 21] = [
    "mean",
    "average",
    "avg",
    "median",
    "min",
    "max",
    "minimum",
    "maximum",
    "range",
    "n",
    "count",
    "overall",
    "sd",
    "se",
    "sem",
    "std",
    "stdev",
    "std dev",
    "std. dev",
    "standard deviation",
    "variance",
];

/// For each first letter, a bit for the length of each of these words that starts with it.
const fn lengths(mut table: [u32; 32], words: &[&str]) -> [u32; 32] {
    let [word, rest @ ..] = words else { return table };
    table[word.as_bytes()[0] as usize % 32] |= 1 << word.len();
    lengths(table, rest)
}

impl Label {
    /// It is asked of every row, so most text is turned down by its first letter and its length.
    #[inline(always)]
    fn of(cell: &[u8]) -> Option<Self> {
        const LENGTHS: [u32; 32] = lengths(lengths([0; 32], &TOTALS), &STATISTICS);
        let bare = match cell {
            [first, ..] if !first.is_ascii_alphabetic() => return None,
            [bare @ .., b':' | b'.'] | bare => bare,
        };
        let is_listed = bare.len() < 32 && LENGTHS[usize::from(*bare.first()?) % 32] >> bare.len() & 1 == 1;
        let is_among =
            |words: &[&str]| is_listed && words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(bare));
        match () {
            () if is_among(&TOTALS) => Some(Self::Total),
            () if is_among(&STATISTICS) => Some(Self::Statistic),
            () if is(bare.first_chunk(), b"total") || is(bare.last_chunk(), b"total") => Some(Self::Subtotal),
            () if is(bare.first_chunk(), b"all") && bare.get(3).is_none_or(|&next| next == b' ') => {
                Some(Self::Subtotal)
            }
            () => (is(bare.last_chunk(), b" average") || is(bare.last_chunk(), b" mean")).then_some(Self::Average),
        }
    }
}

/// Whether some bytes are a word, in any letter case.
#[inline(always)]
fn is<const N: usize>(bytes: Option<&[u8; N]>, word: &[u8; N]) -> bool {
    bytes.is_some_and(|bytes| bytes[0] | 0x20 == word[0] && bytes.eq_ignore_ascii_case(word))
}

/// A label stands in a row's first cell, or after the name of its group. In an outline, the names of most rows stand in
/// the column `indent`. The rows that are named further left instead share one label, so all are totals or none.
#[inline]
pub(super) fn label(record: &Record, indent: usize) -> Option<(Label, &str)> {
    let first = first_filled(record);
    if first < indent && indent < record.spans.len() && record.is_empty(indent) && !record.is_empty(first) {
        return Label::of(record.written(first))
            .map(|label| (label, record.cell(first)))
            .or(Some((Label::Subtotal, "outline")));
    }
    if first + 1 < record.spans.len()
        && let Some(label) = Label::of(record.written(first + 1)).filter(|&own| own != Label::Statistic)
    {
        return Some((label, record.cell(first + 1)));
    }
    Label::of(record.written(first)).map(|label| (label, record.cell(first)))
}
