//! What the numbers of a column are of, and how a person would write them.

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};
use serde::{Deserialize, Serialize};

const MINUTE: u32 = 60;
const DAY: u32 = 86_400;
/// Dates count from here.
pub const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);

/// The currencies that are written in letters. Any other has a [symbol](is_currency_symbol).
const CURRENCIES: &str = "AED ARS AUD BDT BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP GHS HKD HUF IDR ILS INR JPY \
    KES KRW LKR MAD MXN MYR NGN NOK NZD PEN PHP PKR PLN RMB RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR \
    Fr Ft Kč RM Rp Rs kr zł";

/// Where these currencies are spent, the decimal mark is a point. So `$1,234` is no fraction.
pub const WITH_POINT: [&str; 7] = ["$", "US$", "£", "¥", "₹", "Rs", "Rs."];

/// What the numbers of a column are of.
///
/// A `step` is the day, minute or second that all training cells were whole numbers of, in seconds. It is 0 if there
/// is none, and outside a model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Unit {
    /// Numbers as they are written beside this: `%`, a currency or a measure.
    Sign(String),
    /// Seconds since the start of 1970. A time with a zone counts in UTC.
    Date { step: u32 },
    /// The seconds of a duration, or of a time of day since midnight.
    Time { step: u32 },
}

/// Which part of a date such as `01/02/03` comes first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(ascii_case_insensitive)]
pub enum DateOrder {
    #[serde(rename = "day-first")]
    #[strum(to_string = "day-first")]
    Day,
    #[serde(rename = "month-first")]
    #[strum(to_string = "month-first")]
    Month,
    #[serde(rename = "year-first")]
    #[strum(to_string = "year-first")]
    Year,
}

/// A number with its unit, if it has one. `digits` writes one that is no date or time.
pub fn with_unit(number: f64, unit: Option<&Unit>, digits: impl Fn(f64) -> String) -> String {
    unit.map_or_else(|| digits(number), |unit| unit.write(number, &digits))
}

pub fn is_currency_symbol(letter: char) -> bool {
    matches!(letter, '$' | '¢' | '£' | '¥' | '฿' | '元' | '円' | '￥' | '\u{20a0}'..='\u{20c0}')
}

/// Whether a sign is one such as `€`, `US$`, `USD` or `Rs.`.
pub fn is_currency(sign: &str) -> bool {
    let country = sign.strip_suffix(is_currency_symbol);
    country.is_some_and(|country| country.len() <= 3 && country.bytes().all(|byte| byte.is_ascii_uppercase()))
        || (2..=4).contains(&sign.len()) && CURRENCIES.split(' ').any(|own| own == sign.trim_end_matches('.'))
}

/// Whether `1.500` beside this sign is as likely to be thousands: money seldom has three decimals.
pub fn may_group_by_dots(sign: &str) -> bool {
    is_currency(sign) && !WITH_POINT.contains(&sign)
}

/// Every reader counts time in whole microseconds, and turns them into a cell here.
pub fn seconds(microseconds: i64) -> f64 {
    microseconds as f64 / 1e6
}

/// Undoes [`seconds`].
pub fn microseconds(seconds: f64) -> i64 {
    // Whole seconds are multiplied exactly, even in the year 9999.
    (seconds.floor() as i64)
        .saturating_mul(1_000_000)
        .saturating_add(((seconds - seconds.floor()) * 1e6).round() as i64)
}

impl Unit {
    pub const DATE: Self = Self::Date { step: 0 };
    pub const TIME: Self = Self::Time { step: 0 };

    /// Its sign; `None` for a date or a time.
    pub fn sign(&self) -> Option<&str> {
        if let Self::Sign(sign) = self { Some(sign) } else { None }
    }

    /// Whether its numbers are seconds: those of a date or a time.
    pub fn is_seconds(&self) -> bool {
        self.sign().is_none()
    }

    /// Whether a model's times had fractions of a second. A later `1:05` may then be hours or minutes.
    #[doc(hidden)]
    pub fn needs_seconds(&self) -> bool {
        *self == Self::Time { step: 0 }
    }

    /// `date`, `time` or its sign.
    pub fn name(&self) -> &str {
        match self {
            Self::Sign(sign) => sign,
            Self::Date { .. } => "date",
            Self::Time { .. } => "time",
        }
    }

    /// Sets the step of a date or a time from its training cells.
    #[doc(hidden)]
    pub fn find_step(&mut self, cells: impl Iterator<Item = f64> + Clone) {
        let (Self::Date { step } | Self::Time { step }) = self else { return };
        let divides = |&step: &u32| cells.clone().all(|cell| cell % f64::from(step) == 0.0);
        *step = [DAY, MINUTE, 1].into_iter().find(divides).unwrap_or(0);
    }

    /// The amount that a line of a scorecard gives its points for, and that in words.
    #[doc(hidden)]
    pub fn each(&self) -> (f64, String) {
        match self {
            Self::Sign(_) => (1.0, self.write(1.0, |one| one.to_string())),
            Self::Date { .. } | Self::Time { step: DAY } => (DAY.into(), "day".into()),
            Self::Time { step: MINUTE } => (MINUTE.into(), "minute".into()),
            Self::Time { .. } => (1.0, "second".into()),
        }
    }

    /// The last whole step up to a cut. It parts the training cells as the cut does.
    #[doc(hidden)]
    pub fn round_down(&self, cut: f64) -> f64 {
        match *self {
            Self::Date { step: step @ 1.. } | Self::Time { step: step @ 1.. } => cut - cut.rem_euclid(step.into()),
            _ => cut,
        }
    }

    /// A number with its unit. `digits` writes one that is no date or time.
    pub fn write(&self, number: f64, digits: impl Fn(f64) -> String) -> String {
        match self {
            Self::Sign(sign) if is_currency(sign) => {
                let space = if sign.ends_with(is_currency_symbol) { "" } else { " " };
                format!("{}{sign}{space}{}", if number < 0.0 { "-" } else { "" }, digits(number.abs()))
            }
            Self::Sign(sign) if matches!(&**sign, "%" | "‰" | "°") => digits(number) + sign,
            Self::Sign(sign) => format!("{} {sign}", digits(number)),
            Self::Date { .. } => write_date(microseconds(number)).unwrap_or_else(|| digits(number)),
            Self::Time { .. } => write_time(microseconds(number)),
        }
    }
}

/// The seconds of a date, with or without a time, as [`Unit::write`] writes it.
pub fn read_date(text: &str) -> Option<f64> {
    Some(text.trim().parse::<DateTime>().ok()?.duration_since(EPOCH).as_secs_f64())
}

/// `None` past the year 9999.
fn write_date(since_epoch: i64) -> Option<String> {
    let day = EPOCH.checked_add(SignedDuration::from_micros(since_epoch)).ok()?.date();
    Some(match since_epoch.rem_euclid(i64::from(DAY) * 1_000_000) {
        0 => day.to_string(),
        time => format!("{day} {}", write_time(time)),
    })
}

/// Under 100 hours, as on a clock. Whole days, and anything longer, in days.
fn write_time(microseconds: i64) -> String {
    let (sign, length) = (if microseconds < 0 { "-" } else { "" }, SignedDuration::from_micros(microseconds).abs());
    let (hours, second, fraction) = (length.as_hours(), length.as_secs() % 60, length.subsec_micros());
    let clock = |hours: i64| {
        let clock = format!("{hours:02}:{:02}", length.as_mins() % 60);
        match (second, fraction) {
            (0, 0) => clock,
            (_, 0) => format!("{clock}:{second:02}"),
            _ => format!("{clock}:{second:02}.{fraction:06}").trim_end_matches('0').into(),
        }
    };
    let days = crate::words::count(hours / 24, "days");
    match hours {
        24.. if length.as_secs() % i64::from(DAY) == 0 && fraction == 0 => format!("{sign}{days}"),
        100.. => format!("{sign}{days} {}", clock(hours % 24)),
        _ => format!("{sign}{}", clock(hours)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_written_as_a_person_would() {
        let sign = |sign: &str| Unit::Sign(sign.into());
        for (unit, number, expected) in [
            (sign("%"), 15.74, "15.74%"),
            (sign("$"), -5.5, "-$5.5"),
            (sign("USD"), 107.0, "USD 107"),
            (sign("km"), 147.0, "147 km"),
            (Unit::DATE, 1_704_412_800.0, "2024-01-05"),
            (Unit::DATE, -0.5, "1969-12-31 23:59:59.5"),
            (Unit::DATE, 1e15, "1000000000000000"),
            (Unit::TIME, 54_900.0, "15:15"),
            (Unit::TIME, -90_061.0, "-25:01:01"),
            (Unit::TIME, 86_400.0, "1 day"),
            (Unit::TIME, 1_472_400.0, "17 days 01:00"),
        ] {
            assert_eq!(unit.write(number, |number| number.to_string()), expected);
        }
    }

    #[test]
    fn a_cut_is_rounded_to_the_step_of_the_cells() {
        for (cells, expected) in [([-86_400.0, 0.0], -86_400.0), ([-120.0, 0.0], -60.0), ([-1.5, 0.0], -0.5)] {
            let mut unit = Unit::DATE;
            unit.find_step(cells.into_iter());
            assert_eq!(unit.round_down(-0.5), expected);
        }
    }
}
