//! A sheet's cells, as text.

use std::fmt::Write;

use calamine::{Data, ExcelDateTime};
use eciton_data::limits::LINE_BYTES;

use super::unpacked::{Error, check_size, row_too_long};

/// Rows and columns count from 0.
#[derive(Clone, Copy)]
pub struct Cell {
    pub row: u32,
    pub column: u32,
    start: u32,
    end: u32,
}

#[derive(Default)]
pub struct Sheet {
    /// The cells that are not empty, row by row.
    pub cells: Vec<Cell>,
    text: String,
}

impl Sheet {
    pub fn text(&self, cell: Cell) -> &str {
        &self.text[cell.start as usize..cell.end as usize]
    }

    pub fn add(&mut self, (row, column): (u32, u32), value: &Data, decimal_mark: &str) -> Result<(), Error> {
        let text = match value {
            Data::Float(number) => number.to_string().replace('.', decimal_mark),
            Data::Bool(truth) => truth.to_string().to_uppercase(),
            Data::DateTime(time) => spell_time(time),
            other => other.to_string(),
        };
        if text.trim().is_empty() {
            return Ok(());
        }
        let (start, end) = (self.text.len(), self.text.len() + text.len());
        check_size((end + size_of_val(&self.cells[..])) as u128)?;
        let room = self.text.try_reserve(text.len()).and_then(|()| self.cells.try_reserve(1));
        room.map_err(|_| "the sheet has more cells than fit in memory")?;
        self.text.push_str(&text);
        self.cells.push(Cell { row, column, start: start.try_into()?, end: end.try_into()? });
        Ok(())
    }

    pub fn sorted(mut self) -> Result<Self, Error> {
        self.cells.sort_by_key(|cell| (cell.row, cell.column));
        self.cells.dedup_by_key(|cell| (cell.row, cell.column));
        let bytes = |row: &[Cell]| row.iter().map(|&cell| self.text(cell).len()).sum::<usize>();
        let is_too_long = self.cells.chunk_by(|a, b| a.row == b.row).any(|row| bytes(row) > LINE_BYTES);
        if is_too_long { Err(row_too_long()) } else { Ok(self) }
    }
}

/// A date in ISO 8601, or a time of day or a duration in hours, minutes and seconds.
fn spell_time(time: &ExcelDateTime) -> String {
    let (mut text, mut days) = (String::new(), time.as_f64());
    if time.is_datetime() && days >= 1.0 {
        let (year, month, day, ..) = time.to_ymd_hms_milli();
        (text, days) = (format!("{year:04}-{month:02}-{day:02} "), days.fract());
    }
    let seconds = (days * 86_400.0).round() as i64;
    if seconds != 0 || text.is_empty() {
        let _ = write!(text, "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    text
}
