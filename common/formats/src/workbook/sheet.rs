//! A sheet's cells, each with its type.

use std::collections::HashSet;
use std::sync::Arc;

use calamine::{Data, Dimensions, ExcelDateTime};
use eciton_data::limits::LINE_BYTES;
use eciton_data::unit::microseconds;
use eciton_data::words::count;
use jiff::civil::Date;

use super::unpacked::{Error, check_size, row_too_long};
use crate::notation::date::midnight;
use crate::notation::{Stored, Written, is_same_sign};

/// A row and a column, from 0.
pub type Place = (u32, u32);

#[derive(Clone)]
pub enum Content {
    /// A span of the sheet's text.
    Text(u32, u32),
    Stored(Stored),
}

#[derive(Clone)]
pub struct Cell {
    pub row: u32,
    pub column: u32,
    pub content: Content,
}

#[derive(Default)]
pub struct Sheet {
    /// The cells that are not empty, row by row.
    pub cells: Vec<Cell>,
    text: String,
    /// The cells that are missing, though they are not empty.
    errors: Vec<Place>,
    pub uncalculated: Vec<Place>,
    pub hides_formats: bool,
}

/// A cell as spreadsheets name it, such as `AB7`.
fn address((row, column): Place) -> String {
    let digits = std::iter::successors(Some(column), |&rest| (rest / 26).checked_sub(1));
    let letters = Vec::from_iter(digits.map(|digit| char::from(b'A' + (digit % 26) as u8)));
    format!("{}{}", String::from_iter(letters.into_iter().rev()), u64::from(row) + 1)
}

/// Excel counts days. Their fraction is exact to about a millisecond.
fn of_days(time: &ExcelDateTime) -> Option<Stored> {
    let whole = |days: f64| ((days * 86_400_000.0).round() as i64).checked_mul(1000);
    // A day in January 1900 is a time that has run past midnight.
    if time.is_duration() || time.as_f64() < 32.0 {
        return whole(time.as_f64()).map(Stored::Time);
    }
    let (year, month, day, hour, minute, second, milli) = (time.as_f64() < 3e6).then(|| time.to_ymd_hms_milli())?;
    let day = Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
    let seconds = (i64::from(hour) * 60 + i64::from(minute)) * 60 + i64::from(second);
    Some(Stored::Date(midnight(day) + (seconds * 1000 + i64::from(milli)) * 1000))
}

fn stored(value: &Data, sign: Option<&Arc<String>>) -> Option<Stored> {
    let number = |number: f64| match sign {
        Some(sign) if is_same_sign(sign, "days") => Some(Stored::Time(microseconds(number * 86_400.0))),
        Some(sign) => Some(Stored::Signed(number, sign.clone())),
        None => Some(Stored::Number(number)),
    };
    match value {
        Data::Float(own) => number(*own),
        Data::Int(own) => number(*own as f64),
        Data::Bool(own) => Some(Stored::Truth(*own)),
        Data::DateTime(own) => of_days(own).or_else(|| number(own.as_f64())),
        Data::DateTimeIso(text) | Data::DurationIso(text) => match Written::of(text)? {
            Written::Date(date) => date.microseconds(None).map(Stored::Date),
            Written::Time(time) => Some(Stored::Time(time.microseconds)),
            Written::Amount(_) => None,
        },
        _ => None,
    }
}

impl Sheet {
    /// Empty for a cell that has a type.
    pub fn text(&self, cell: &Cell) -> &str {
        if let Content::Text(start, end) = cell.content { &self.text[start as usize..end as usize] } else { "" }
    }

    fn push(&mut self, (row, column): Place, content: Content) -> Result<(), Error> {
        check_size((self.text.len() + size_of_val(&self.cells[..])) as u128)?;
        self.cells.try_reserve(1).map_err(|_| TOO_MANY)?;
        self.cells.push(Cell { row, column, content });
        Ok(())
    }

    /// `sign` is the one that the cell's format shows beside a number.
    pub fn add(&mut self, place: Place, value: &Data, sign: Option<&Arc<String>>) -> Result<(), Error> {
        if let Data::Error(_) = value {
            self.errors.push(place);
        } else if let Some(stored) = stored(value, sign) {
            self.push(place, Content::Stored(stored))?;
        } else if let Some(text) = Some(value.to_string()).filter(|text| !text.trim().is_empty()) {
            let start = self.text.len();
            self.text.try_reserve(text.len()).map_err(|_| TOO_MANY)?;
            self.text.push_str(&text);
            self.push(place, Content::Text(start.try_into()?, self.text.len().try_into()?))?;
        }
        Ok(())
    }

    fn sort(&mut self) {
        self.cells.sort_by_key(|cell| (cell.row, cell.column));
        self.cells.dedup_by_key(|cell| (cell.row, cell.column));
    }

    /// Gives every cell of a merged range the value of its first. A title or a note across the table stays one cell.
    fn fill(&mut self, merged: &[Dimensions]) -> Result<(), Error> {
        let (own, last_row) = (self.cells.len(), self.cells.last().map_or(0, |cell| cell.row));
        for &Dimensions { start, end } in merged {
            let Ok(at) = self.cells[..own].binary_search_by_key(&start, |cell| (cell.row, cell.column)) else {
                continue;
            };
            if self.cells[at.saturating_sub(1)..own.min(at + 2)].iter().filter(|cell| cell.row == start.0).count() == 1
                && end.1 > start.1
            {
                continue;
            }
            let (rows, columns) = (start.0..=end.0.min(last_row), start.1..=end.1);
            check_size(rows.size_hint().0 as u128 * columns.size_hint().0 as u128 * size_of::<Cell>() as u128)?;
            for place in rows.flat_map(|row| columns.clone().map(move |column| (row, column))) {
                self.push(place, self.cells[at].content.clone())?;
            }
        }
        self.sort();
        Ok(())
    }

    pub fn finish(mut self, merged: &[Dimensions]) -> Result<Self, Error> {
        let uncalculated = HashSet::<&Place>::from_iter(&self.uncalculated);
        self.cells.retain(|cell| uncalculated.is_empty() || !uncalculated.contains(&(cell.row, cell.column)));
        self.sort();
        self.fill(merged)?;
        let bytes = |row: &[Cell]| row.iter().map(|cell| self.text(cell).len()).sum::<usize>();
        let is_too_long = self.cells.chunk_by(|a, b| a.row == b.row).any(|row| bytes(row) > LINE_BYTES);
        if is_too_long { Err(row_too_long()) } else { Ok(self) }
    }

    pub fn notices(&self) -> impl Iterator<Item = String> {
        let cure = "; open the workbook in a spreadsheet and save it";
        [(&self.errors, "an error value", ""), (&self.uncalculated, "a formula that was never calculated", cure)]
            .into_iter()
            .filter_map(|(places, what, cure)| {
                Some(format!(
                    "read as missing: {} with {what}, such as {}{cure}",
                    count(places.len(), "cells"),
                    address(*places.first()?)
                ))
            })
    }
}

const TOO_MANY: &str = "the sheet has more cells than fit in memory";
