//! Writing CSV that a spreadsheet takes for no formula.

use std::fmt::Write as _;
use std::io::{self, Write};

use eciton_export::spreadsheet::text;

/// Writes rows of text, each cell guarded by [`text`].
pub struct Sheet<W: Write> {
    out: csv::Writer<W>,
    /// Room to spell a number in.
    digits: String,
}

/// Most cells are small whole numbers, which are much quicker to spell as such.
fn spell(number: f64, digits: &mut String) -> &str {
    digits.clear();
    let whole = number as u32;
    let is_whole = f64::from(whole).to_bits() == number.to_bits();
    let _ = if is_whole { write!(digits, "{whole}") } else { write!(digits, "{number}") };
    digits
}

/// Keeps the kind of an error of writing, by which a closed pipe is known.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

impl Sheet<Vec<u8>> {
    /// The text of the rows that `fill` adds.
    pub(crate) fn text(header: &[impl AsRef<str>], fill: impl FnOnce(&mut Self) -> io::Result<()>) -> Option<String> {
        let mut sheet = Self::new(Vec::new(), header).ok()?;
        fill(&mut sheet).ok()?;
        String::from_utf8(sheet.out.into_inner().ok()?).ok()
    }
}

impl<W: Write> Sheet<W> {
    pub fn new<T: AsRef<str>>(out: W, header: impl IntoIterator<Item = T>) -> io::Result<Self> {
        let mut sheet = Self { out: csv::Writer::from_writer(out), digits: String::new() };
        sheet.row(header, []).map(|()| sheet)
    }

    pub fn row<T: AsRef<str>>(
        &mut self,
        cells: impl IntoIterator<Item = T>,
        numbers: impl IntoIterator<Item = f64>,
    ) -> io::Result<()> {
        self.row_with_notes(cells, numbers, [""; 0])
    }

    /// Like [`Self::row`], with more text after the numbers.
    pub fn row_with_notes<T: AsRef<str>>(
        &mut self,
        cells: impl IntoIterator<Item = T>,
        numbers: impl IntoIterator<Item = f64>,
        notes: impl IntoIterator<Item: AsRef<str>>,
    ) -> io::Result<()> {
        cells.into_iter().try_for_each(|cell| self.out.write_field(&*text(cell.as_ref()))).map_err(io_error)?;
        for number in numbers {
            self.out.write_field(spell(number, &mut self.digits)).map_err(io_error)?;
        }
        self.out.write_record(notes.into_iter().map(|note| text(note.as_ref()).into_owned())).map_err(io_error)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use eciton_export::spreadsheet::plain;

    use super::*;

    #[test]
    fn only_formulas_are_guarded() {
        for cell in ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "-inf"] {
            assert_eq!((&*text(cell), plain(&text(cell))), (&*format!("'{cell}"), cell));
        }
        ["+", "-", "-1.5", "a=b", "'quoted"]
            .into_iter()
            .for_each(|cell| assert_eq!((&*text(cell), plain(cell)), (cell, cell)));
    }
}
