//! Dates as people write them, with or without a time: `2024-01-05T10:30Z`, `5/1/24`, `Friday, May 3rd, 2024`, `Dec-2011`.

use eciton_data::DateOrder;
use eciton_data::unit::EPOCH;
use jiff::civil;

use super::time::{self, SECOND};

const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
/// A year of two digits lies in the hundred years from this one on, as in Excel.
pub(crate) const FIRST_YEAR: i16 = 1950;
/// The years that make a date of two numbers, such as `2024-01`. With any other they are more likely a code.
const LIKELY_YEARS: std::ops::Range<i16> = 1800..2200;

/// A number in a date with its count of digits, or a month by its name.
#[derive(Clone, Copy)]
enum Field {
    Number(i16, usize),
    Month(i16),
}

use Field::{Month, Number};

pub(crate) struct Date {
    /// The day that it is in each [`DateOrder`], if any.
    days: [Option<civil::Date>; 3],
    /// Since that day's midnight in UTC.
    time: i64,
    /// Whether it is all numbers, in an order that it does not show.
    pub is_open: bool,
    pub has_short_year: bool,
}

fn place_among(names: &str, word: &[u8]) -> Option<i16> {
    let starts = |name: &str| name.as_bytes().get(..word.len()).is_some_and(|own| own.eq_ignore_ascii_case(word));
    (1..).zip(names.split(' ')).find(|own| word.len() >= 3 && starts(own.1)).map(|own| own.0)
}

fn fields(text: &str) -> Option<Vec<Field>> {
    let words = text.as_bytes().split(|byte| b" ,.-/".contains(byte));
    let words = words.flat_map(|word| word.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()));
    let is_filler = |word: &[u8]| {
        matches!(word, b"st" | b"nd" | b"rd" | b"th" | b"of" | b"at" | b"T") || place_among(WEEKDAYS, word).is_some()
    };
    let field = |word: &[u8]| match word[0] {
        b'0'..=b'9' => Some(Number(str::from_utf8(word).ok()?.parse().ok()?, word.len())),
        _ => place_among(MONTHS, word).map(Month),
    };
    words.filter(|word| word[0].is_ascii_digit() || !is_filler(word)).take(4).map(field).collect()
}

/// The microseconds since midnight in UTC of a time such as `10:30`, `9:05 PM` or `10:30:00+02:00`.
fn time_in_utc(text: &str) -> Option<i64> {
    let (clock, offset) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let clock =
        ["Z", "UTC", "GMT"].iter().fold(clock.trim_end(), |clock, zone| clock.trim_end_matches(zone)).trim_end();
    let ahead = match offset.len() {
        0 => 0,
        length => {
            let format = if length == 5 { "%z" } else { "%:::z" };
            jiff::fmt::strtime::parse(format, offset).ok()?.offset()?.seconds()
        }
    };
    Some(time::of_day(clock)? - i64::from(ahead) * SECOND)
}

/// Parts a date from its time. SAS puts a colon between them.
fn without_time(text: &str) -> Option<(&str, i64)> {
    let Some(colon) = text.find(':') else { return Some((text, 0)) };
    let hour = text[..colon].trim_end_matches(|own: char| own.is_ascii_digit()).len();
    let (end, start) = if colon - hour > 2 { (colon, colon + 1) } else { (hour, hour) };
    Some((text[..end].trim_end_matches([' ', ',', 'T']), time_in_utc(&text[start..])?))
}

fn day(year: Field, month: i16, day: i16) -> Option<civil::Date> {
    let year = match year {
        Number(year @ 1.., 4) => year,
        Number(year, 2) => FIRST_YEAR + (year - FIRST_YEAR).rem_euclid(100),
        _ => return None,
    };
    civil::Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

impl Date {
    pub(super) fn of(text: &str) -> Option<Self> {
        let (text, time) = without_time(text)?;
        let fields = fields(text).filter(|_| text.starts_with(|own: char| own.is_ascii_alphanumeric()))?;
        // The one mark that stands between all numbers, if there is nothing else.
        let is_mark =
            |&mark: &u8| text.bytes().filter(|own| !own.is_ascii_digit()).eq(fields.iter().skip(1).map(|_| mark));
        let mark = b"-/.".iter().copied().find(is_mark);
        let (year, month, of_month) = match (&fields[..], mark) {
            (&[year @ Number(1000.., 4), Number(month, ..=2), Number(own, ..=2)], Some(_)) => (year, month, own),
            // With dots or dashes, `1.2.10` is more likely a version.
            (&[first @ Number(a, long_a @ ..=2), Number(b, long_b @ ..=2), last @ Number(c, long_c)], Some(mark))
                if long_c == 4 && c >= 1000 || long_c == 2 && (mark == b'/' || long_a + long_b == 4) =>
            {
                let days = [day(last, b, a), day(last, a, b), day(first, b, c).filter(|_| long_c == 2)];
                let date = Self { days, time, is_open: true, has_short_year: long_c == 2 };
                return days.iter().any(Option::is_some).then_some(date);
            }
            (
                &[year @ Number(own, 4), Number(month, 2)] | &[Number(month, ..=2), year @ Number(own, 4)],
                Some(b'-' | b'/'),
            )
            | (&[Month(month), year @ Number(own, 4)] | &[year @ Number(own, 4), Month(month)], _)
                if LIKELY_YEARS.contains(&own) =>
            {
                (year, month, 1)
            }
            (&[Month(month), year @ Number(_, 2)], _) if text.contains('-') => (year, month, 1),
            (&[Number(own, ..=2), Month(month), year] | &[Month(month), Number(own, ..=2), year], _)
            | (&[year @ Number(_, 4), Month(month), Number(own, ..=2)], _) => (year, month, own),
            _ => return None,
        };
        let days = [Some(day(year, month, of_month)?); 3];
        Some(Self { days, time, is_open: false, has_short_year: matches!(year, Number(_, 2)) })
    }

    /// Eight digits, which are a date only where the user says so.
    pub fn compact(text: &str) -> Option<Self> {
        let day = civil::Date::strptime("%Y%m%d", text).ok().filter(|_| text.len() == 8)?;
        Some(Self { days: [Some(day); 3], time: 0, is_open: false, has_short_year: false })
    }

    pub fn fits(&self, order: DateOrder) -> bool {
        self.days[order as usize].is_some()
    }

    /// Whether it is one day if the day comes first, and another if the month does.
    pub fn is_ambiguous(&self) -> bool {
        matches!(self.days, [Some(a), Some(b), _] if a != b)
    }

    /// Since the start of 1970. With no order, only a date that needs none has a value.
    pub fn microseconds(&self, order: Option<DateOrder>) -> Option<i64> {
        let day = self.days[order.or((!self.is_open).then_some(DateOrder::Day))? as usize]?;
        Some(midnight(day) + self.time)
    }
}

/// The microseconds from the start of 1970 to that of a day.
pub(crate) fn midnight(day: civil::Date) -> i64 {
    day.duration_since(EPOCH.date()).as_secs() * SECOND
}
