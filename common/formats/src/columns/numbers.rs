//! Reads one numeric column of one file.

use std::collections::BTreeMap;

use eciton_data::words::count;
use eciton_data::{DataError, Gaps, Unit, is_missing, plain, quote, shorten, single, truth};

use super::types::not_a_number;
use crate::Decimal;
use crate::notation::{Notation, Stored};
use crate::table::Record;

#[derive(Default)]
pub(crate) struct Numbers {
    pub column: usize,
    pub name: String,
    pub notation: Notation,
    gaps: Gaps,
    /// Whether a plainly spelled number is just that, which is the quick and usual case.
    is_plain: bool,
    /// Whether only its cells say that it is numeric, and whether a model does.
    pub is_guessed: bool,
    pub is_of_model: bool,
    /// Whether it refuses any other number, since a survey of part of a file cannot vouch for it.
    is_strict: bool,
    /// The model's [`rounded_singles`](eciton_data::rounded_singles).
    pub singles: Vec<(f64, f64)>,
    /// How often each word such as `none` was taken for missing, and the first whole number with a zero before it.
    missing_words: BTreeMap<String, usize>,
    padded: Option<String>,
}

impl Numbers {
    pub fn new(column: usize, name: &str, notation: Notation, gaps: &Gaps, is_all_surveyed: bool) -> Self {
        let is_plain = notation.takes_bare() && notation.decimal == Decimal::Point;
        // A date in another order or form than those surveyed is refused anyway.
        let is_strict = !is_all_surveyed && !matches!(notation.unit, Some(Unit::Date { .. }));
        Self { column, name: name.into(), notation, gaps: gaps.clone(), is_plain, is_strict, ..Self::default() }
    }

    #[inline]
    pub fn read(&mut self, record: &Record) -> Result<f64, DataError> {
        let cell = record.written(self.column);
        // One comparison, which is nearly always false, where two would often be mispredicted.
        if cell.first_chunk().is_some_and(|&start| (0x3030..=0x3039).contains(&u16::from_be_bytes(start))) {
            self.note_padded(record.cell(self.column));
        }
        if self.is_plain
            && !cell.is_empty()
            && let Some(number) = plain(cell)
        {
            return Ok(self.gaps.number(number));
        }
        let number = match record.stored(self.column) {
            Some(stored) => self.take(stored),
            None => self.read_other(record.cell(self.column)),
        };
        number.ok_or_else(|| self.refusal(record))
    }

    #[cold]
    fn refusal(&self, record: &Record) -> DataError {
        not_a_number(record.line, record.cell(self.column), &self.name, &self.notation, self.is_of_model)
    }

    #[cold]
    fn note_padded(&mut self, cell: &str) {
        if self.is_guessed && self.padded.is_none() && cell.bytes().all(|byte| byte.is_ascii_digit()) {
            self.padded = Some(cell.to_owned());
        }
    }

    /// NaN in place of a code for a gap. No date or time is one.
    fn known(&self, number: f64) -> f64 {
        if self.notation.takes_bare() { self.gaps.number(number) } else { number }
    }

    fn take(&self, cell: &Stored) -> Option<f64> {
        let number = match *cell {
            Stored::Signed(..) if self.is_strict => None,
            Stored::Truth(own) if !self.is_guessed && self.is_plain => Some(own.into()),
            Stored::Single(own) if own.is_finite() && self.is_plain => Some(single(own.into(), &self.singles) + 0.0),
            _ => self.notation.take(cell),
        };
        number.map(|number| self.known(number))
    }

    fn read_other(&mut self, cell: &str) -> Option<f64> {
        if cell.is_empty() {
            return Some(f64::NAN);
        } else if let Some(number) = (!self.is_strict).then(|| self.notation.read(cell)).flatten() {
            return Some(self.known(number));
        } else if self.is_of_model {
            let is_gap = self.gaps.has_among_numbers(cell) || cell.eq_ignore_ascii_case("nan");
            return is_gap
                .then_some(f64::NAN)
                .or(truth(cell).filter(|_| self.notation.takes_bare()).map(|own| self.known(own)));
        }
        // A spreadsheet's error is a gap that its author may not know of.
        if !is_missing(cell) || cell.ends_with(['!', '?']) && cell.len() > 1 {
            *self.missing_words.entry(cell.to_lowercase()).or_default() += 1;
        }
        self.gaps.has_among_numbers(cell).then_some(f64::NAN)
    }

    pub fn notices(&self) -> Vec<String> {
        let (name, cure) = (quote(&self.name), format!("say --type '{}=nominal'", shorten(&self.name)));
        let advice = format!("if it is a value, {cure}");
        let of_word = |(word, rows)| {
            format!("`{word}` is read as missing in {} of the numeric column {name}; {advice}", count(rows, "rows"))
        };
        let of_padded =
            |cell| format!("{cell} in the column {name} is read as a number; if its zeros count, as in a code, {cure}");
        self.missing_words.iter().map(of_word).chain(self.padded.as_deref().map(quote).map(of_padded)).collect()
    }
}
