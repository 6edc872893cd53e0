//! Opens a workbook, and picks one of its sheets.

use std::io::{Cursor, Read};
use std::rc::Rc;

use calamine::{Ods, Reader, SheetType, SheetVisible, Sheets, Xls, XlsOptions, Xlsx};
use eciton_data::limits::WORKBOOK_BYTES;
use eciton_data::quote;
use eciton_data::words::suggest;
use zip::ZipArchive;

use super::ods::{self, Extras};
use super::sheet::Sheet;
use super::unpacked::{CELL_BYTES, Error, Traits, check_parts, check_size, damaged};
use super::xlsx;
use crate::Options;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

type Bytes = Cursor<Rc<[u8]>>;

/// A workbook, with what was found of it before it was parsed.
struct Workbook {
    sheets: Sheets<Bytes>,
    traits: Traits,
    extras: Vec<Extras>,
}

/// Whether a file with these first bytes may be a workbook.
pub(crate) fn is_workbook(start: &[u8]) -> bool {
    start.starts_with(ZIP) || start.starts_with(COMPOUND_FILE)
}

fn open(file: impl Read) -> Result<Workbook, Error> {
    let mut bytes = Vec::new();
    check_size(file.take(WORKBOOK_BYTES as u64 + 1).read_to_end(&mut bytes)? as u128)?;
    let bytes = Cursor::new(Rc::<[u8]>::from(bytes));
    let plain = |sheets| Workbook { sheets, traits: Traits::default(), extras: Vec::new() };
    if bytes.get_ref().starts_with(COMPOUND_FILE) {
        let mut options = XlsOptions::default();
        options.max_cells = WORKBOOK_BYTES / CELL_BYTES;
        let unreadable = |error| format!("not an .xls workbook that can be read, or one with a password ({error})");
        return Ok(plain(Sheets::Xls(Xls::new_with_options(bytes, options).map_err(unreadable)?)));
    }
    let mut archive = ZipArchive::new(bytes.clone()).map_err(damaged)?;
    let has = |part: &str| archive.index_for_name(part).is_some();
    let is_ods = has("content.xml");
    if archive.file_names().flatten().any(|name| name.ends_with(".npy")) {
        return Err("an .npz archive of NumPy; save its one array as .npy".into());
    }
    if has("word/document.xml") || has("ppt/presentation.xml") {
        return Err("a document of Word or PowerPoint; copy its table to a spreadsheet".into());
    }
    if !is_ods && !has("[Content_Types].xml") || has("xl/workbook.bin") {
        return Err("a zip archive, but no .xlsx or .ods workbook; unpack it, or save it as one of those".into());
    }
    let traits = check_parts(&mut archive)?;
    if !is_ods {
        return Ok(Workbook { traits, ..plain(Sheets::Xlsx(Xlsx::new(bytes).map_err(damaged)?)) });
    }
    let extras = ods::scan(archive.by_name("content.xml")?)?;
    Ok(Workbook { extras, ..plain(Sheets::Ods(Ods::new(bytes).map_err(damaged)?)) })
}

/// A sheet's first `most` cells that are not empty.
fn read(book: &mut Workbook, name: &str, most: usize) -> Result<Sheet, Error> {
    let place = book.sheets.sheets_metadata().iter().position(|own| own.name == name);
    let (none, mut sheet) = (Extras::default(), Sheet::default());
    sheet.hides_formats = matches!(book.sheets, Sheets::Xls(_));
    let extras = place.and_then(|place| book.extras.get(place)).unwrap_or(&none);
    let merged = match &mut book.sheets {
        Sheets::Xlsx(own) => return xlsx::read(own, name, most, book.traits),
        Sheets::Xls(own) => own.merge_cells_by_sheet_name(name).map_err(damaged)?,
        _ => extras.merged.clone(),
    };
    let range = book.sheets.worksheet_range(name).map_err(damaged)?;
    let (top, left) = range.start().unwrap_or_default();
    for (row, column, value) in range.used_cells() {
        let place = (top + row as u32, left + column as u32);
        sheet.add(place, value, extras.signs.get(&place))?;
        if sheet.cells.len() == most {
            break;
        }
    }
    sheet.finish(&merged)
}

/// The sheet that the user names, or else the first visible one that has a cell, with a hint if there are others.
pub(super) fn chosen_sheet(file: impl Read, options: &Options) -> Result<(Sheet, Option<String>), Error> {
    let mut book = open(file)?;
    let sheets =
        Vec::from_iter(book.sheets.sheets_metadata().iter().filter(|own| own.typ == SheetType::WorkSheet).cloned());
    if let Some(wanted) = &options.sheet {
        let by_name = sheets.iter().find(|sheet| sheet.name.trim().to_lowercase() == wanted.trim().to_lowercase());
        let found = by_name.or_else(|| sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?));
        let names = sheets.iter().map(|sheet| &*sheet.name);
        let found = found.ok_or_else(|| format!("there is no sheet {}; {}", quote(wanted), suggest(wanted, names)))?;
        return Ok((read(&mut book, &found.name, usize::MAX)?, None));
    }
    let mut filled = Vec::new();
    for sheet in sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        filled.extend((!read(&mut book, &sheet.name, 1)?.cells.is_empty()).then_some(&sheet.name));
    }
    let (first, others) = filled.split_first().ok_or("no visible sheet has a cell")?;
    let others = Vec::from_iter(others.iter().take(20).map(|name| quote(name))).join(", ");
    let hint = format!("the first sheet, {}, is read; `sheet` (--sheet) names another: {others}", quote(first));
    Ok((read(&mut book, first, usize::MAX)?, (!others.is_empty()).then_some(hint)))
}
