//! MEKA's way to say which attributes are labels: `@relation 'name: -C 6'`.

use std::ops::Range;

/// The number after `-C`. Weka's filters add their own names and options, which are no part of it.
pub(super) fn count(relation: &str) -> Option<isize> {
    let (_, options) = relation.split("-weka.filters").next()?.split_once(':')?;
    let words = options.split(|c: char| c.is_whitespace() || c == '\'' || c == '"').filter(|word| !word.is_empty());
    words.skip_while(|word| !word.eq_ignore_ascii_case("-C")).nth(1)?.parse().ok()
}

/// The first attributes, or with a negative count the last. A count that leaves no predictor means something else.
pub(super) fn columns(count: isize, width: usize) -> Range<usize> {
    match count.unsigned_abs() {
        labels if labels >= width => 0..0,
        labels if count > 0 => 0..labels,
        labels => width - labels..width,
    }
}
