//! Opens a workbook, and picks one of its sheets.

use std::io::{Cursor, Read};
use std::rc::Rc;

use calamine::{Ods, Reader, SheetType, SheetVisible, Sheets, Xls, XlsOptions, Xlsx};
use eciton_data::limits::WORKBOOK_BYTES;
use eciton_data::quote;
use eciton_data::words::suggest;
use zip::ZipArchive;

use super::sheet::Sheet;
use super::unpacked::{CELL_BYTES, Error, check_parts, check_repeats, check_size};
use crate::{Decimal, Options};

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

type Workbook = Sheets<Cursor<Rc<[u8]>>>;

/// Whether a file with these first bytes may be a workbook.
pub(crate) fn is_workbook(start: &[u8]) -> bool {
    start.starts_with(ZIP) || start.starts_with(COMPOUND_FILE)
}

fn damaged(error: impl std::fmt::Display) -> Error {
    format!("the workbook is damaged or cut off ({error})").into()
}

fn open(file: impl Read) -> Result<Workbook, Error> {
    let mut bytes = Vec::new();
    check_size(file.take(WORKBOOK_BYTES as u64 + 1).read_to_end(&mut bytes)? as u128)?;
    let bytes = Cursor::new(Rc::<[u8]>::from(bytes));
    if bytes.get_ref().starts_with(COMPOUND_FILE) {
        let mut options = XlsOptions::default();
        options.max_cells = WORKBOOK_BYTES / CELL_BYTES;
        let unreadable = |error| format!("not an .xls workbook that can be read, or one with a password ({error})");
        return Ok(Sheets::Xls(Xls::new_with_options(bytes, options).map_err(unreadable)?));
    }
    let mut archive = ZipArchive::new(bytes.clone()).map_err(damaged)?;
    let has = |part: &str| archive.index_for_name(part).is_some();
    let is_ods = has("content.xml");
    if !is_ods && !has("[Content_Types].xml") || has("xl/workbook.bin") {
        return Err("a zip archive, but no .xlsx or .ods workbook; unpack it, or save it as one of those".into());
    }
    check_parts(&mut archive)?;
    if !is_ods {
        return Ok(Sheets::Xlsx(Xlsx::new(bytes).map_err(damaged)?));
    }
    check_repeats(archive.by_name("content.xml")?)?;
    Ok(Sheets::Ods(Ods::new(bytes).map_err(damaged)?))
}

/// A sheet's first `most` cells that are not empty. Its numbers are written with the user's decimal mark.
fn read(book: &mut Workbook, name: &str, most: usize, options: &Options) -> Result<Sheet, Error> {
    let (mut sheet, mark) = (Sheet::default(), if options.decimal == Some(Decimal::Comma) { "," } else { "." });
    if let Sheets::Xlsx(book) = book {
        // Cell by cell, since a stray one far away would make a whole range huge.
        let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell().map_err(damaged)?.filter(|_| sheet.cells.len() < most) {
            sheet.add(cell.get_position(), &cell.get_value().clone().into(), mark)?;
        }
    } else {
        let range = book.worksheet_range(name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells().take(most) {
            sheet.add((top + row as u32, left + column as u32), value, mark)?;
        }
    }
    sheet.sorted()
}

/// The sheet that the user names, or else the first visible one that has a cell, with a hint if there are others.
pub(super) fn chosen_sheet(file: impl Read, options: &Options) -> Result<(Sheet, Option<String>), Error> {
    let mut book = open(file)?;
    let sheets = Vec::from_iter(book.sheets_metadata().iter().filter(|own| own.typ == SheetType::WorkSheet).cloned());
    if let Some(wanted) = &options.sheet {
        let by_name = sheets.iter().find(|sheet| sheet.name.trim().to_lowercase() == wanted.trim().to_lowercase());
        let found = by_name.or_else(|| sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?));
        let names = sheets.iter().map(|sheet| &*sheet.name);
        let found = found.ok_or_else(|| format!("there is no sheet {}; {}", quote(wanted), suggest(wanted, names)))?;
        return Ok((read(&mut book, &found.name, usize::MAX, options)?, None));
    }
    let mut filled = Vec::new();
    for sheet in sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        filled.extend((!read(&mut book, &sheet.name, 1, options)?.cells.is_empty()).then_some(&sheet.name));
    }
    let (first, others) = filled.split_first().ok_or("no visible sheet has a cell")?;
    let others = Vec::from_iter(others.iter().take(20).map(|name| quote(name))).join(", ");
    let hint = format!("the first sheet, {}, is read; `sheet` (--sheet) names another: {others}", quote(first));
    Ok((read(&mut book, first, usize::MAX, options)?, (!others.is_empty()).then_some(hint)))
}
