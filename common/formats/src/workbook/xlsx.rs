//! A sheet of an `.xlsx`, with what its formats and formulas tell.

use std::io::{Read, Seek};
use std::sync::Arc;

use calamine::{DataRef, Style, Xlsx, XlsxError};

use super::sheet::{Place, Sheet};
use super::unpacked::{Error, Traits, damaged};
use crate::notation::is_sign;

/// The sign that a format shows beside a number: `%` for `0.00%`, `€` for `[$€-407] #,##0` and `km` for `0 "km"`.
fn sign_of_format(code: &str) -> Option<String> {
    let (mut shown, mut letters) = (String::new(), code.chars());
    while let Some(letter) = letters.next() {
        match letter {
            ';' => break,
            '%' => return Some("%".into()),
            '"' => shown.extend(letters.by_ref().take_while(|&own| own != '"')),
            '\\' => shown.extend(letters.next()),
            '_' | '*' => _ = letters.next(),
            '[' => {
                let inner = String::from_iter(letters.by_ref().take_while(|&own| own != ']'));
                shown.extend(inner.strip_prefix('$').and_then(|rest| rest.split('-').next()));
            }
            _ => shown.extend((letter == '$' || !letter.is_ascii()).then_some(letter)),
        }
    }
    // A per cent sign in quotes does not scale the number, and commas after the digits do.
    let is_scaled = ["0,\"", "0,,", "0, ", "0,\\"].iter().any(|ending| code.contains(ending));
    Some(shown.trim().to_owned()).filter(|sign| is_sign(sign) && sign != "%" && !is_scaled)
}

/// Programs that write formulas without calculating them leave each result empty, or else make all of them 0 and ask
/// the spreadsheet to calculate.
fn uncalculated(book: &mut Xlsx<impl Read + Seek>, name: &str, traits: Traits) -> Result<Vec<Place>, XlsxError> {
    let (mut cells, mut empty, mut zeros) = (book.worksheet_cells_reader(name)?, Vec::new(), Vec::new());
    let mut has_results = !traits.asks_to_calculate;
    while let Some(cell) = cells.next_cell_with_formula_metadata()? {
        match cell.value {
            _ if cell.formula.is_none() => {}
            DataRef::Empty => empty.push(cell.pos),
            DataRef::Float(0.0) | DataRef::Int(0) => zeros.push(cell.pos),
            DataRef::DateTime(time) if time.as_f64() == 0.0 => zeros.push(cell.pos),
            _ => has_results = true,
        }
    }
    empty.extend(zeros.into_iter().filter(|_| !has_results));
    Ok(empty)
}

/// Its first `most` cells that are not empty. They are read one by one, since a stray one far away would make a whole
/// range huge.
pub(super) fn read(book: &mut Xlsx<impl Read + Seek>, name: &str, most: usize, traits: Traits) -> Result<Sheet, Error> {
    let (mut sheet, mut merged) = (Sheet::default(), Vec::new());
    if traits.has_formulas && most == usize::MAX {
        sheet.uncalculated = uncalculated(book, name, traits).map_err(damaged)?;
    }
    if traits.has_merged_cells && most == usize::MAX {
        merged = book.merge_cells_by_sheet_name(name).map_err(damaged)?;
    }
    let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
    let sign = |style: &Style| match style.number_format.as_ref()? {
        // These built-in formats show the local currency. A program that does not spell them out means dollars.
        own if own.format_code == "General" && matches!(own.format_id, Some(5..=8 | 42 | 44)) => {
            Some(Arc::new("$".into()))
        }
        own => sign_of_format(&own.format_code).map(Arc::new),
    };
    let signs = Vec::from_iter(cells.styles().iter().map(sign));
    while let Some((cell, style)) =
        cells.next_cell_with_style_id().map_err(damaged)?.filter(|_| sheet.cells.len() < most)
    {
        sheet.add(cell.get_position(), &cell.get_value().clone().into(), signs.get(style).and_then(Option::as_ref))?;
    }
    sheet.finish(&merged)
}

#[cfg(test)]
mod tests {
    use super::sign_of_format;

    #[test]
    fn a_format_has_the_sign_that_it_shows() {
        for (code, sign) in [
            ("0.00%", "%"),
            ("\"$\"#,##0.00_);[Red]\\(\"$\"#,##0.00\\)", "$"),
            ("_-* #,##0.00\\ [$€-407]_-;-* #,##0.00", "€"),
            ("[$USD] 0", "USD"),
            ("0.0 \"km\"", "km"),
            ("0\"%\"", ""),
            ("0.0,,\"M\"", ""),
            ("General", ""),
            ("0.00E+00", ""),
        ] {
            assert_eq!(sign_of_format(code).unwrap_or_default(), sign, "{code}");
        }
    }
}
