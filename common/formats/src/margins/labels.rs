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

impl Label {
    #[inline]
    fn of(text: &str) -> Option<Self> {
        let bare =
            text.as_bytes().first()?.is_ascii_alphabetic().then(|| text.trim_end_matches([':', '.']).as_bytes())?;
        let starts = |word: &[u8]| bare.get(..word.len()).is_some_and(|own| own.eq_ignore_ascii_case(word));
        let ends = |word: &[u8]| bare.len() > word.len() && bare[bare.len() - word.len()..].eq_ignore_ascii_case(word);
        let mut lower = [0; 20];
        let lower = lower.get_mut(..bare.len()).unwrap_or_default();
        lower.iter_mut().zip(bare).for_each(|(own, byte)| *own = byte.to_ascii_lowercase());
        match &*lower {
            b"total" | b"totals" | b"grand total" | b"sum" | b"summe" | b"gesamt" => Some(Self::Total),
            b"mean" | b"average" | b"avg" | b"median" | b"min" | b"max" | b"minimum" | b"maximum" | b"range" | b"n"
            | b"count" | b"overall" => Some(Self::Statistic),
            b"sd"
            | b"se"
            | b"sem"
            | b"std"
            | b"stdev"
            | b"std dev"
            | b"std. dev"
            | b"standard deviation"
            | b"variance" => Some(Self::Statistic),
            b"all" => Some(Self::Subtotal),
            _ if starts(b"total") || starts(b"all ") || ends(b"total") => Some(Self::Subtotal),
            _ => (ends(b" average") || ends(b" mean")).then_some(Self::Average),
        }
    }
}

/// A label stands in a row's first cell, or after the name of its group.
#[inline]
pub(super) fn label(record: &Record) -> Option<(Label, &str)> {
    let first = first_filled(record);
    let of = |column| {
        record.stored(column).is_none().then(|| Some((Label::of(record.cell(column))?, record.cell(column))))?
    };
    let second = (first + 1 < record.spans.len()).then(|| of(first + 1)).flatten();
    second.filter(|own| own.0 != Label::Statistic).or_else(|| of(first))
}
