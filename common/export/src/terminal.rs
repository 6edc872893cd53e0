//! Tables and numbers for a terminal.

use comfy_table::{CellAlignment, Table, presets};

/// Aligned columns: the first `left` of them text, the others numbers.
pub fn columns(rows: impl IntoIterator<Item = Vec<String>>, left: usize) -> String {
    let printable = |cell: String| cell.replace(char::is_control, " ");
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows.into_iter().map(|row| row.into_iter().map(printable)));
    for (index, column) in table.column_iter_mut().enumerate() {
        let alignment = if index < left { CellAlignment::Left } else { CellAlignment::Right };
        column.set_padding((0, 2)).set_cell_alignment(alignment);
    }
    table.trim_fmt() + "\n"
}

/// Aligned [`columns`] under a header.
pub fn table(head: impl IntoIterator<Item: ToString>, rows: impl Iterator<Item = Vec<String>>, left: usize) -> String {
    columns([head.into_iter().map(|own| own.to_string()).collect()].into_iter().chain(rows), left)
}

/// A cell's value in full, with an exponent where it would have dozens of zeros.
pub fn number(value: f64) -> String {
    if value == 0.0 || (1e-24..1e24).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

/// A value of any scale, to five significant digits.
pub fn five_digits(value: f64) -> String {
    let places = 4.0 - value.abs().log10().floor();
    match places {
        _ if value == 0.0 => "0".into(),
        -3.0..=9.0 => format!("{value:.*}", places.max(0.0) as usize),
        _ => format!("{value:.4e}"),
    }
}
