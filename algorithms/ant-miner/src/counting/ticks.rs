//! Columns of ticks: one value and gaps, as where a sheet has an `x` or nothing. The gaps are then the other value.

/// The one value, if these cells are ticks.
pub(super) fn tick(cells: impl Iterator<Item = f64>) -> Option<f64> {
    let (mut value, mut has_gap) = (None, false);
    for cell in cells {
        has_gap |= cell.is_nan();
        if !cell.is_nan() && *value.get_or_insert(cell) != cell {
            return None;
        }
    }
    value.filter(|_| has_gap)
}
