//! Dates, as people write them.

const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

/// Whether a cell starts with a day, a month and a year. A month alone is a category.
pub(super) fn is_date(cell: &str) -> bool {
    is_in_digits(cell) || has_month_name(cell)
}

fn is_in_digits(cell: &str) -> bool {
    let day = cell.split([' ', 'T']).next().unwrap_or(cell);
    let lengths =
        day.split(['-', '/', '.']).map(|part| if part.bytes().all(|b| b.is_ascii_digit()) { part.len() } else { 0 });
    match lengths.take(4).collect::<Vec<_>>()[..] {
        [4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 4] => true,
        [1 | 2, 1 | 2, 2] => day.contains('/'),
        _ => false,
    }
}

/// `5 Jan 2024`, `05-Jan-24`, `2024-Jan-05`, `05JAN2024` or `Friday, January 5th, 2024`.
fn has_month_name(cell: &str) -> bool {
    let starts =
        |word: &[u8], name: &str| name.get(..word.len()).is_some_and(|it| word.eq_ignore_ascii_case(it.as_bytes()));
    let is_among = |names: &str, word: &[u8]| word.len() >= 3 && names.split(' ').any(|name| starts(word, name));
    let is_filler = |word: &[u8]| matches!(word, b"st" | b"nd" | b"rd" | b"th" | b"of") || is_among(WEEKDAYS, word);
    let words = cell.as_bytes().split(|byte| b" ,.-/:".contains(byte));
    let words = words.flat_map(|word| word.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()));
    let mut words = words.filter(|word| !is_filler(word));
    let (mut months, mut lengths) = (0, Vec::new());
    for word in words.by_ref().take(3) {
        months += usize::from(is_among(MONTHS, word));
        lengths.extend(word[0].is_ascii_digit().then_some(word.len()));
    }
    // Only a time may follow.
    months == 1
        && matches!(lengths[..], [1 | 2, 2 | 4] | [4, 1 | 2])
        && words.next().is_none_or(|word| word[0].is_ascii_digit() || word == b"at")
}
