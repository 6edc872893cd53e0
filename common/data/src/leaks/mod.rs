//! Ways in which data gives its target away, so that a study's scores are better than any on new rows would be.

mod copies;
mod repeats;

use eciton_colony::mix;

use crate::Dataset;

/// Every notice of a leak has these words.
pub(crate) const TOO_GOOD: &str = "may be too good";

/// A leak is called so only if it gives away so many rows that chance would get wrong.
const EVIDENCE: f64 = 10.0;

/// Whether a notice is a reason to distrust the scores.
pub fn is_leak(notice: &str) -> bool {
    notice.contains(TOO_GOOD)
}

/// Equal for equal cells, and for all missing ones.
fn bits(cell: f64) -> u64 {
    if cell.is_nan() { u64::MAX } else { cell.to_bits() }
}

impl Dataset {
    pub(crate) fn leaks(&self) -> impl Iterator<Item = String> {
        repeats::notice(self).into_iter().chain(copies::notice(self))
    }

    /// Equal for rows with the same classes, or the same number.
    fn answer(&self, row: usize) -> u64 {
        let number = self.numbers.get(row).map_or(0, |number| number.to_bits());
        self.labels.of(row).iter().fold(number, |hash, &class| mix(hash) ^ u64::from(class))
    }
}
