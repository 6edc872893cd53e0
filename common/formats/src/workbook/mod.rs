//! A sheet of an `.xlsx`, `.xls` or `.ods` workbook, read as its CSV would be, but for the cells that have a type.

pub(crate) mod book;
mod ods;
mod sheet;
mod unpacked;
mod xlsx;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use eciton_data::DataError;

use crate::csv::detect::Sample;
use crate::table::{DataFile, Record, Records, check_width};
use crate::{Input, Mark, Options, csv};
use sheet::{Content, Sheet};

pub(crate) fn open(input: &Input, options: &Options) -> Result<DataFile, DataError> {
    let chosen = catch_unwind(AssertUnwindSafe(|| book::chosen_sheet(input.bytes()?, options)))
        .unwrap_or_else(|_| Err("the workbook is damaged".into()));
    let (sheet, hint) = chosen.map_err(DataError::new)?;
    let columns =
        || sheet.cells.chunk_by(|a, b| a.row == b.row).take(Sample::RECORDS).flatten().map(|cell| cell.column);
    let left = sheet.cells.iter().map(|cell| cell.column).min().unwrap_or(0);
    let width = columns().max().map_or(0, |right| (right - left) as usize + 1);
    let (notices, hides_formats) = (Vec::from_iter(sheet.notices()), sheet.hides_formats);
    let rows = SheetRecords { sheet: sheet.into(), left, width, comment: options.comment.clone(), next: 0, row: 0 };
    let open = || {
        check_width(width, 1)?;
        // Cells of a sheet are not quoted, so no quote in them is a sign of anything.
        let options = Options { quote: Some(Mark(None)), escape: Some(Mark(None)), ..options.clone() };
        csv::under_header(&Sample::of(rows.clone(), b'\t')?, move || Ok(rows.clone()), &options)
    };
    let mut file = open().map_err(|error| error.with_notes(hint.as_slice()))?;
    file.header.hides_formats = hides_formats;
    file.header.option_hints.extend(hint);
    file.header.notices.extend(notices);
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
        for cells in self.sheet.cells[self.next..].chunk_by(|a, b| a.row == b.row) {
            let line = u64::from(cells[0].row) + 1;
            record.blank_rows += line - 1 - std::mem::replace(&mut self.row, line);
            self.next += cells.len();
            if self.comment.as_ref().is_some_and(|mark| self.sheet.text(&cells[0]).trim_start().starts_with(mark)) {
                continue;
            }
            record.start(line);
            for cell in cells {
                let column = (cell.column - self.left) as usize;
                check_width(column + 1, line)?;
                record.spans.resize(column, Record::MISSING);
                match &cell.content {
                    Content::Text(..) => record.push_text(self.sheet.text(cell)),
                    Content::Stored(stored) => record.push_stored(stored.clone()),
                }
            }
            record.spans.resize(record.spans.len().max(self.width), Record::MISSING);
            return Ok(true);
        }
        Ok(false)
    }
}
