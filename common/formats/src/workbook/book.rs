//! Opens a workbook, and goes through a sheet's cells.

use std::io::{Cursor, Read};
use std::rc::Rc;

use calamine::{Data, Ods, Range, Reader, SheetType, SheetVisible, Xls, XlsOptions, Xlsx};
use zip::ZipArchive;

use super::error::Error;
use super::sheet::Sheet;
use super::unpacked::{CELL_BYTES, Limits};

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

/// Whether a file with these first bytes is for [`Workbook::open`].
pub fn is_workbook(start: &[u8]) -> bool {
    start.starts_with(ZIP) || start.starts_with(COMPOUND_FILE)
}

type Bytes = Cursor<Rc<[u8]>>;

enum Format {
    Xlsx(Box<Xlsx<Bytes>>),
    Xls(Box<Xls<Bytes>>),
    Ods(Box<Ods<Bytes>>),
}

pub struct Workbook {
    format: Format,
    limits: Limits,
}

impl Workbook {
    pub fn open(file: impl Read, limits: Limits) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        limits.check(file.take(limits.bytes as u64 + 1).read_to_end(&mut bytes)? as u128)?;
        Self::of_bytes(Cursor::new(bytes.into()), limits)
    }

    fn of_bytes(bytes: Bytes, limits: Limits) -> Result<Self, Error> {
        if bytes.get_ref().starts_with(COMPOUND_FILE) {
            let mut options = XlsOptions::default();
            options.max_cells = limits.bytes / CELL_BYTES;
            let book = Xls::new_with_options(bytes, options)
                .map_err(|error| format!("not an .xls workbook that can be read, or one with a password ({error})"))?;
            return Ok(Self { format: Format::Xls(book.into()), limits });
        }
        let mut archive = ZipArchive::new(bytes.clone()).map_err(damaged)?;
        let has = |part: &str| archive.index_for_name(part).is_some();
        let is_ods = has("content.xml");
        if !is_ods && !has("[Content_Types].xml") || has("xl/workbook.bin") {
            return Err("a zip archive, but no .xlsx or .ods workbook; unpack it, or save it as one of those".into());
        }
        limits.check_parts(&mut archive)?;
        let format = if is_ods {
            limits.check_repeats(archive.by_name("content.xml")?)?;
            Format::Ods(Ods::new(bytes).map_err(damaged)?.into())
        } else {
            Format::Xlsx(Xlsx::new(bytes).map_err(damaged)?.into())
        };
        Ok(Self { format, limits })
    }

    /// The name of each sheet that is no chart, and whether it is visible.
    pub fn sheets(&self) -> Vec<(String, bool)> {
        let all = match &self.format {
            Format::Xlsx(book) => book.sheets_metadata(),
            Format::Xls(book) => book.sheets_metadata(),
            Format::Ods(book) => book.sheets_metadata(),
        };
        let with_cells = all.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        with_cells.map(|sheet| (sheet.name.clone(), sheet.visible == SheetVisible::Visible)).collect()
    }

    /// A sheet's first `most` cells that are not empty. Its numbers are written with this decimal mark.
    pub fn sheet(&mut self, name: &str, most: usize, decimal: char) -> Result<Sheet, Error> {
        let mut sheet = Sheet::new(self.limits, decimal);
        let range: Range<Data> = match &mut self.format {
            // Cell by cell, since a stray one far away would make a whole range huge.
            Format::Xlsx(book) => {
                let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
                while let Some(cell) = cells.next_cell().map_err(damaged)?.filter(|_| sheet.cells().len() < most) {
                    sheet.add(cell.get_position(), &cell.get_value().clone().into())?;
                }
                return sheet.sorted();
            }
            Format::Xls(book) => book.worksheet_range(name).map_err(damaged)?,
            Format::Ods(book) => book.worksheet_range(name).map_err(damaged)?,
        };
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells().take(most) {
            sheet.add((top + row as u32, left + column as u32), value)?;
        }
        sheet.sorted()
    }
}

fn damaged(error: impl std::fmt::Display) -> Error {
    format!("the workbook is damaged or cut off ({error})").into()
}
