//! One spelling for numbers and values that mean the same.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

#[inline]
pub fn plain(cell: impl AsRef<[u8]>) -> Option<f64> {
    // Adding zero turns -0 into 0, so that equal data has equal bytes.
    fast_float2::parse(cell).ok().filter(|number: &f64| number.is_finite()).map(|number| number + 0.0)
}

/// pandas writes the whole numbers of a column with a gap as `1.0`, and numpy as `1.000000000000000000e+00`. Both are
/// the value `1` of any other file.
pub fn canonical(cell: &str) -> String {
    if cell.contains("000e+")
        && let Some(whole) = plain(cell).filter(|number| number.fract() == 0.0)
    {
        return whole.to_string();
    }
    composed(cell.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(cell)).into()
}

/// One spelling for text that looks the same: an accent may be stored with its letter or after it.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

/// The words for a truth, in any letter case, each with its number.
pub const TRUTHS: [(&str, u8); 2] = [("false", 0), ("true", 1)];

pub fn truth(text: &str) -> Option<f64> {
    TRUTHS.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|&(_, number)| number.into())
}

/// A class without its final dot, or with one if it has none. Test files such as Adult's end each line with a dot.
pub fn other_ending(class: &str) -> String {
    class.strip_suffix('.').map_or_else(|| format!("{class}."), String::from)
}
