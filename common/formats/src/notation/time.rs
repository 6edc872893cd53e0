//! Times of day and durations: `15:15`, `3:15 PM`, `17 days 00:00:00`, `1h 30m`.

use jiff::{Span, SpanRelativeTo};

pub(super) const SECOND: i64 = 1_000_000;
const HOUR: i64 = 3600 * SECOND;
pub(super) const DAY: i64 = 24 * HOUR;

pub(crate) struct Time {
    pub microseconds: i64,
    /// How many numbers stand between colons, if it is only those. `12:30` could also be minutes and seconds.
    pub clock_parts: Option<usize>,
}

fn whole(digits: &str, most: usize) -> Option<i64> {
    (digits.len() <= most && digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| digits.parse().ok())?
}

/// `15:15` and `15:15:30.5` start with hours, and `2:03.45` with minutes.
fn clock(text: &str) -> Option<(i64, usize)> {
    let (text, fraction) = text.split_once(['.', ',']).map_or((text, None), |(text, digits)| (text, Some(digits)));
    let (mut parts, mut count) = (text.split(':'), 1);
    let mut total = whole(parts.next()?, 6)?;
    for part in parts.take(3) {
        (total, count) = (60 * total + whole(part, 2).filter(|&own| part.len() == 2 && own < 60)?, count + 1);
    }
    let millionths = |digits| whole(digits, 12).map(|own| own * SECOND / 10i64.pow(digits.len() as u32));
    match (count, fraction) {
        (2, None) => Some((60 * total * SECOND, 2)),
        (2 | 3, _) => Some((total * SECOND + fraction.map_or(Some(0), millionths)?, 3)),
        _ => None,
    }
}

/// The microseconds since midnight, by a clock of 12 or of 24 hours.
pub(super) fn of_day(text: &str) -> Option<i64> {
    let (digits, half) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let noon = match &*half.to_lowercase().replace('.', "") {
        "" => return clock(digits).map(|own| own.0).filter(|&time| time <= DAY),
        "am" => 0,
        "pm" => 12 * HOUR,
        _ => return None,
    };
    let digits = digits.trim_end();
    let time = clock(digits).map(|own| own.0).or_else(|| Some(whole(digits, 2)? * HOUR))?;
    (time < 13 * HOUR).then_some(time % (12 * HOUR) + noon)
}

/// A duration in words, or as ISO 8601 has it. A month or a year has no one length, and is none.
pub(crate) fn duration(text: &str) -> Option<i64> {
    // To the library, a capital M is no unit outside ISO 8601.
    let span: Span = if text.contains('P') { text.parse() } else { text.to_lowercase().parse() }.ok()?;
    span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.as_micros().try_into().ok()
}

/// Days, and perhaps a clock. To pandas and Python, `-1 days +23:00:00` is an hour before 0.
fn of_days(text: &str) -> Option<i64> {
    let (days, rest) = text.split_once(" day")?;
    let days = days.strip_prefix('-').map_or_else(|| whole(days, 7), |days| Some(-whole(days, 7)?))?;
    let rest = rest.strip_prefix('s').unwrap_or(rest).trim_start_matches([',', ' ', '+']);
    Some(days * DAY + if rest.is_empty() { 0 } else { clock(rest)?.0 })
}

impl Time {
    pub(super) fn of(text: &str) -> Option<Self> {
        let (sign, unsigned) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
        if let Some((length, parts)) = clock(unsigned) {
            return Some(Self { microseconds: sign * length, clock_parts: Some(parts) });
        }
        // One number with one unit, such as `90 min`, is an amount.
        let numbers =
            || text.split(|own: char| !own.is_ascii_digit() && own != '.').filter(|own| !own.is_empty()).count();
        let is_compound = unsigned.starts_with("PT")
            || unsigned.starts_with('P') && unsigned.contains("DT")
            || unsigned.starts_with(|own: char| own.is_ascii_digit()) && numbers() > 1;
        let found = of_days(text).or_else(|| of_day(text)).or_else(|| is_compound.then(|| duration(text))?);
        found.map(|microseconds| Self { microseconds, clock_parts: None })
    }
}
