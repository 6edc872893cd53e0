//! Numbers with a sign beside them, or in an accountant's brackets: `15.74%`, `($1,313.85)`, `147 km`.

use eciton_data::unit::{WITH_POINT, is_currency};

use super::number::{self, GROUPING, Spelling};
use crate::Decimal;

const MINUS: [char; 2] = ['-', '\u{2212}'];
/// The common measures, as [`folded`] spells them. Another word is a unit only in a column that shows it to be one.
const MEASURES: &str = "% ‰ ° °c °f nm µm mm cm m km in inch inche ft feet foot yd mi mile meter metre ha acre m2 m² km2 \
    km² sqft sqm µg mcg mg g kg t ton tonne oz lb pound ml cl dl l gal cc m3 m³ ms s sec second min minute h hr hour \
    week wk month mo year yr km/h kph mph m/s kmpl mpg rpm hp bhp w kw mw kwh kcal kj v hz khz mhz ghz kb mb gb tb mmhg \
    bar psi pa kpa hpa bpm ppm db mg/dl mmol/l mg/l g/l g/dl";
/// What may follow a sum of money, with its power of ten.
const MULTIPLES: [(&str, i32); 7] =
    [("k", 3), ("thousand", 3), ("m", 6), ("million", 6), ("b", 9), ("bn", 9), ("billion", 9)];

pub(crate) struct Amount<'a> {
    digits: &'a str,
    is_negative: bool,
    /// The power of ten that `$1.2M` has.
    places: i32,
    pub sign: Option<&'a str>,
}

/// In lower case, and in the singular.
fn folded(sign: &str) -> String {
    let lower = sign.trim_end_matches('.').to_lowercase();
    lower.strip_suffix('s').filter(|one| one.len() > 1 && !one.ends_with('/')).unwrap_or(&lower).into()
}

pub(crate) fn is_same_sign(a: &str, b: &str) -> bool {
    // Letter case tells mega from milli, and bytes from bits.
    let capitals = |sign: &str| (sign.len() <= 2 && sign.starts_with('M'), ["kB", "KB", "MB", "GB"].contains(&sign));
    a == b || folded(a) == folded(b) && capitals(a) == capitals(b)
}

pub(crate) fn is_known_sign(sign: &str) -> bool {
    // A capital alone is more often part of a code, as in `3M` or `5G`.
    let (is_capital, own) = (matches!(sign.as_bytes(), [b'A'..=b'Z']), folded(sign));
    is_currency(sign) || !is_capital && MEASURES.split(' ').any(|known| known == own)
}

/// Whether text after a number may be its unit.
pub(crate) fn is_sign(text: &str) -> bool {
    let is_word = |word: &str| word.chars().all(|own| own.is_alphabetic() || "°/²³.".contains(own));
    let is_ordinal = ["st", "nd", "rd", "th"].iter().any(|own| own.eq_ignore_ascii_case(text));
    let is_area = text.strip_prefix("sq").is_some_and(|rest| is_known_sign(rest.trim_start_matches(['.', ' '])));
    text.len() <= 20
        && !is_ordinal
        && (text.starts_with(char::is_alphabetic) && is_word(text) || is_area || is_known_sign(text))
}

/// Takes off a minus, or the brackets that stand for one.
fn unsigned(text: &str) -> (bool, &str) {
    let inner = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).or_else(|| text.strip_prefix(MINUS));
    (inner.is_some(), inner.or_else(|| text.strip_prefix('+')).unwrap_or(text).trim())
}

impl<'a> Amount<'a> {
    /// A number with nothing around it.
    pub(super) fn bare(text: &'a str) -> Option<Self> {
        number::spelling(text).map(|_| Self { digits: text, is_negative: false, places: 0, sign: None })
    }

    pub(super) fn of(text: &'a str) -> Option<Self> {
        let (is_negative, text) = unsigned(text);
        let mut start = text.find(|own: char| own.is_ascii_digit() || own == '(' || MINUS.contains(&own))?;
        // The point of `$.50` is the number's, and that of `Rs.50` is not.
        start -= usize::from(text[..start].strip_suffix('.').is_some_and(|rest| !rest.ends_with(char::is_alphabetic)));
        let currency = Some(text[..start].trim_end()).filter(|before| !before.is_empty());
        if !currency.is_none_or(is_currency) {
            return None;
        } else if currency.is_some() && &text[start..] == "-" {
            // An accountant's zero.
            return Some(Self { digits: "0", is_negative: false, places: 0, sign: currency });
        }
        let (is_negative_within, rest) = unsigned(&text[start..]);
        let is_of_number = |own: char| own.is_ascii_digit() || own == '.' || own == ',' || GROUPING.contains(&own);
        let digits = rest[..rest.find(|own| !is_of_number(own)).unwrap_or(rest.len())].trim_end_matches(GROUPING);
        let (places, sign) = match (currency, rest[digits.len()..].trim_start()) {
            (_, "") => (0, currency),
            (Some(_), after) => (MULTIPLES.iter().find(|own| own.0.eq_ignore_ascii_case(after))?.1, currency),
            (None, after) => (0, Some(is_sign(after).then_some(after)?)),
        };
        let is_sound = !(is_negative_within && (is_negative || currency.is_none()))
            && digits.ends_with(|own: char| own.is_ascii_digit());
        number::spelling(digits).filter(|_| is_sound)?;
        Some(Self { digits, is_negative: is_negative || is_negative_within, places, sign })
    }

    pub fn spelling(&self) -> Spelling {
        let has_point = self.sign.is_some_and(|sign| WITH_POINT.contains(&sign));
        match number::spelling(self.digits).expect("it was checked") {
            Spelling::Either(Decimal::Comma) if has_point => Spelling::Only(Decimal::Point),
            spelling => spelling,
        }
    }

    /// Whether its last digit is 0.
    pub fn is_round(&self) -> bool {
        self.digits.ends_with('0')
    }

    pub fn number(&self, decimal: Decimal) -> Option<f64> {
        let size = number::shifted(number::parse(self.digits, decimal)?, self.places)?;
        Some(if self.is_negative { 0.0 - size } else { size })
    }
}
