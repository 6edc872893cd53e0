//! Columns of ticks: one value and gaps, as where a sheet has an `x` or nothing. The gaps are then the other value.

use eciton_data::Dataset;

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

/// Whether some column is one of ticks in these rows.
pub fn has_ticks(dataset: &Dataset, rows: &[u32]) -> bool {
    dataset.cells.columns().into_iter().any(|column| tick(rows.iter().map(|&row| column[row as usize])).is_some())
}
