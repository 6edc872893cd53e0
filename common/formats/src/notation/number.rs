//! Numbers, as people spell them.

use eciton_data::{limits, plain};

/// What may stand between thousands, whatever the decimal mark.
pub(super) const GROUPING: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}'];

use crate::Decimal;

#[inline]
pub(crate) fn parse(cell: &str, decimal: Decimal) -> Option<f64> {
    if decimal == Decimal::Point { plain(cell).or_else(|| spelled(cell, '.', ',')) } else { spelled(cell, ',', '.') }
}

/// A number whose thousands may be grouped, and whose minus may be typographic.
#[cold]
fn spelled(cell: &str, mark: char, grouping: char) -> Option<f64> {
    let unsigned = cell.strip_prefix(['-', '\u{2212}']);
    let digits = unsigned.unwrap_or_else(|| cell.strip_prefix('+').unwrap_or(cell));
    let (whole, fraction) = digits.split_once(mark).map_or((digits, None), |(whole, fraction)| (whole, Some(fraction)));
    let groups: Vec<&str> = whole.split(|own| own == grouping || GROUPING.contains(&own)).collect();
    let leads = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
    let have = |length, some: &[&str]| {
        some.iter().all(|own| own.len() == length && own.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let is_grouped = match &groups[..] {
        // In India, the digits above the thousands go in pairs.
        [_, middle @ .., _] => {
            leads
                && have(3, &groups[groups.len() - 1..])
                && (have(3, middle) || grouping == ',' && whole.contains(',') && have(2, middle))
        }
        _ => true,
    };
    if digits.starts_with(['-', '+']) || !is_grouped {
        return None;
    }
    let sign = if unsigned.is_some() { "-" } else { "" };
    plain(format!("{sign}{}{}{}", groups.concat(), fraction.map_or("", |_| "."), fraction.unwrap_or("")))
}

/// What a number's spelling says of the decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    /// The same under both marks.
    Whole,
    Only(Decimal),
    /// `1.234` or `1,234`: a fraction under the mark given here, and thousands under the other.
    Either(Decimal),
}

pub(crate) fn spelling(cell: &str) -> Option<Spelling> {
    let is_foreign = |(at, byte): (usize, u8)| match byte {
        b'-' => at > 0 && !cell.contains(['e', 'E']),
        b'e' | b'E' => false,
        _ => byte.is_ascii_alphabetic() || b"%$:/()".contains(&byte),
    };
    if !cell.bytes().any(|byte| byte.is_ascii_digit()) || cell.bytes().enumerate().any(is_foreign) {
        return None;
    }
    // Most numbers are plain, and have no three digits after their point that could be thousands.
    match (plain(cell), cell.bytes().rev().position(|byte| byte == b'.')) {
        (Some(_), None) => return Some(Spelling::Whole),
        (Some(_), Some(1 | 2 | 4..)) if !cell.contains(['e', 'E']) => return Some(Spelling::Only(Decimal::Point)),
        _ => {}
    }
    match (parse(cell, Decimal::Point), parse(cell, Decimal::Comma)) {
        (Some(point), Some(comma)) if point == comma => Some(Spelling::Whole),
        (Some(_), Some(_)) => Some(Spelling::Either(if cell.contains('.') { Decimal::Point } else { Decimal::Comma })),
        (Some(_), None) => Some(Spelling::Only(Decimal::Point)),
        (None, Some(_)) => Some(Spelling::Only(Decimal::Comma)),
        (None, None) => None,
    }
}

/// A number times a power of ten, by moving its point: 0.1574 gives 15.74, where a product has a stray last digit.
pub(super) fn shifted(number: f64, places: i32) -> Option<f64> {
    if places == 0 { Some(number) } else { plain(format!("{number}e{places}")) }
}

/// Refuses a target's number that is too large.
pub(crate) fn within_limit(number: f64) -> Result<f64, String> {
    let too_large = || format!("the target has {number:e}, past the limit of {:e}", limits::TARGET);
    if number.abs() > limits::TARGET { Err(too_large()) } else { Ok(number) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings() {
        for (cell, point, comma) in [
            ("00202", Some(202.0), Some(202.0)),
            (".28", Some(0.28), None),
            ("-1,5E-2", None, Some(-0.015)),
            ("\u{2212}3", Some(-3.0), Some(-3.0)),
            ("1,234", Some(1234.0), Some(1.234)),
            ("0,234", None, Some(0.234)),
            ("1,234.5", Some(1234.5), None),
            ("1.234,5", None, Some(1234.5)),
            ("1\u{a0}234,5", None, Some(1234.5)),
            ("1,2,3", None, None),
            ("inf", None, None),
            ("1e999", None, None),
            ("--1", None, None),
        ] {
            assert_eq!((parse(cell, Decimal::Point), parse(cell, Decimal::Comma)), (point, comma), "{cell}");
        }
    }
}
