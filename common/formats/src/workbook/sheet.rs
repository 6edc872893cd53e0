//! A sheet's cells, as text.

use std::fmt::Write;

use calamine::{Data, ExcelDateTime};

use super::error::Error;
use super::unpacked::Limits;

/// Rows and columns count from 0.
#[derive(Clone, Copy)]
pub struct Cell {
    pub row: u32,
    pub column: u32,
    start: u32,
    end: u32,
}

pub struct Sheet {
    cells: Vec<Cell>,
    text: String,
    limits: Limits,
    decimal: char,
}

impl Sheet {
    pub(crate) fn new(limits: Limits, decimal: char) -> Self {
        Self { cells: Vec::new(), text: String::new(), limits, decimal }
    }

    /// Those that are not empty, row by row.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn text(&self, cell: Cell) -> &str {
        &self.text[cell.start as usize..cell.end as usize]
    }

    pub(crate) fn add(&mut self, (row, column): (u32, u32), value: &Data) -> Result<(), Error> {
        let text = self.spell(value);
        if text.trim().is_empty() {
            return Ok(());
        }
        let (start, end) = (self.text.len(), self.text.len() + text.len());
        self.limits.check((end + size_of_val(&self.cells[..])) as u128)?;
        let room = self.text.try_reserve(text.len()).and_then(|()| self.cells.try_reserve(1));
        room.map_err(|_| "the sheet has more cells than fit in memory")?;
        self.text.push_str(&text);
        self.cells.push(Cell { row, column, start: start.try_into()?, end: end.try_into()? });
        Ok(())
    }

    fn spell(&self, value: &Data) -> String {
        match value {
            Data::Float(number) => number.to_string().replace('.', self.decimal.encode_utf8(&mut [0; 4])),
            Data::Bool(truth) => truth.to_string().to_uppercase(),
            Data::DateTime(time) => spell_time(time),
            other => other.to_string(),
        }
    }

    pub(crate) fn sorted(mut self) -> Result<Self, Error> {
        self.cells.sort_by_key(|cell| (cell.row, cell.column));
        self.cells.dedup_by_key(|cell| (cell.row, cell.column));
        let bytes = |row: &[Cell]| row.iter().map(|&cell| self.text(cell).len()).sum::<usize>();
        let is_too_long = self.cells.chunk_by(|a, b| a.row == b.row).any(|row| bytes(row) > self.limits.row_bytes);
        if is_too_long { Err(self.limits.row_too_long()) } else { Ok(self) }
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
