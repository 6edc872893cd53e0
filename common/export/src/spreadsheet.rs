//! Users' text in a CSV cell, where a spreadsheet must not take it for a formula.

use std::borrow::Cow;
const FORMULA: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Text that a spreadsheet would take for a formula gets an apostrophe before it. A number or a lone sign is none.
pub fn text(cell: &str) -> Cow<'_, str> {
    let has_sign = cell.bytes().next().is_some_and(|first| FORMULA.contains(&first.into()));
    let is_formula = has_sign && cell.len() > 1 && !cell.parse().is_ok_and(f64::is_finite);
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}

/// Undoes [`text`].
pub fn plain(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA)).unwrap_or(cell)
}
