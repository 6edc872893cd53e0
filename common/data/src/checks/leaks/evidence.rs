//! What the checks for leaks share.

/// Every notice of a leak has these words.
pub const TOO_GOOD: &str = "may be too good";

/// A leak is called so only if it gives away so many rows that chance would get wrong.
pub(super) const EVIDENCE: f64 = 10.0;

/// Whether a notice is a reason to distrust the scores.
pub fn is_leak(notice: &str) -> bool {
    notice.contains(TOO_GOOD)
}

/// Equal for equal cells, and for all missing ones.
pub(super) fn bits(cell: f64) -> u64 {
    if cell.is_nan() { u64::MAX } else { cell.to_bits() }
}
