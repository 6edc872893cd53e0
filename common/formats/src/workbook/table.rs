//! A workbook's sheet, read as its CSV would be.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use eciton_data::words::suggest;
use eciton_data::{DataError, limits, quote};

use super::book::Workbook;
use super::error::Error;
use super::sheet::Sheet;
use super::unpacked::Limits;
use crate::csv::detect::Sample;
use crate::csv::table;
use crate::input::bytes::Input;
use crate::options::{Decimal, Mark, Options};
use crate::table::records::{DataFile, Record, Records, check_width};

/// Without `sheet`, it takes the first visible one that has a cell, and tells of any others.
fn choose(input: &Input, options: &Options) -> Result<(Sheet, Vec<String>), Error> {
    let mut book =
        Workbook::open(input.bytes()?, Limits { bytes: limits::WORKBOOK_BYTES, row_bytes: limits::LINE_BYTES })?;
    let (sheets, decimal) = (book.sheets(), if options.decimal == Some(Decimal::Comma) { ',' } else { '.' });
    if let Some(wanted) = &options.sheet {
        let by_name = sheets.iter().find(|sheet| sheet.0.trim().to_lowercase() == wanted.trim().to_lowercase());
        let found = by_name.or_else(|| sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?));
        let unknown = || {
            format!("there is no sheet {}; {}", quote(wanted), suggest(wanted, sheets.iter().map(|sheet| &*sheet.0)))
        };
        return Ok((book.sheet(&found.ok_or_else(unknown)?.0, usize::MAX, decimal)?, Vec::new()));
    }
    let mut filled = Vec::new();
    for (name, _) in sheets.iter().filter(|&&(_, is_visible)| is_visible) {
        filled.extend((!book.sheet(name, 1, decimal)?.cells().is_empty()).then_some(name));
    }
    let (first, others) = filled.split_first().ok_or("no visible sheet has a cell")?;
    let others = Vec::from_iter(others.iter().take(20).map(|name| quote(name))).join(", ");
    let doubt = format!("the first sheet, {}, is read; `sheet` (--sheet) names another: {others}", quote(first));
    Ok((book.sheet(first, usize::MAX, decimal)?, Vec::from_iter((!others.is_empty()).then_some(doubt))))
}

pub(crate) fn open(input: &Input, options: &Options) -> Result<DataFile, DataError> {
    let chosen = catch_unwind(AssertUnwindSafe(|| choose(input, options)))
        .unwrap_or_else(|_| Err("the workbook is damaged".into()));
    let (sheet, doubts) = chosen.map_err(DataError::new)?;
    let columns =
        || sheet.cells().chunk_by(|a, b| a.row == b.row).take(Sample::RECORDS).flatten().map(|cell| cell.column);
    let left = sheet.cells().iter().map(|cell| cell.column).min().unwrap_or(0);
    let width = columns().max().map_or(0, |right| (right - left) as usize + 1);
    let rows = SheetRecords { sheet: sheet.into(), left, width, comment: options.comment.clone(), next: 0, row: 0 };
    let open = || {
        check_width(width, 1)?;
        // Cells of a sheet are not quoted, so no quote in them is a sign of anything.
        let options = Options { quote: Some(Mark(None)), escape: Some(Mark(None)), ..options.clone() };
        table::under_header(&Sample::of(rows.clone(), b'\t')?, move || Ok(rows.clone()), &options)
    };
    let mut file = open().map_err(|error| error.with_notes(&doubts))?;
    file.header.doubts.extend(doubts);
    Ok(file)
}

/// A sheet's rows, from its first column that has a cell. A record's line is its row's number.
#[derive(Clone)]
struct SheetRecords {
    sheet: Rc<Sheet>,
    left: u32,
    /// That of the first rows. A later row is wider if it has a stray cell.
    width: usize,
    comment: Option<String>,
    /// The next cell, and the next row.
    next: usize,
    row: u64,
}

impl Records for SheetRecords {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        record.blank_rows = 0;
        for cells in self.sheet.cells()[self.next..].chunk_by(|a, b| a.row == b.row) {
            let line = u64::from(cells[0].row) + 1;
            record.blank_rows += line - 1 - std::mem::replace(&mut self.row, line);
            self.next += cells.len();
            if self.comment.as_ref().is_some_and(|mark| self.sheet.text(cells[0]).trim_start().starts_with(mark)) {
                continue;
            }
            record.start(line);
            for &cell in cells {
                let (column, start) = ((cell.column - self.left) as usize, record.text.len());
                check_width(column + 1, line)?;
                record.spans.resize(column, Record::MISSING);
                record.text.push_str(self.sheet.text(cell));
                record.push_trimmed(start, record.text.len());
            }
            record.spans.resize(record.spans.len().max(self.width), Record::MISSING);
            return Ok(true);
        }
        Ok(false)
    }
}
