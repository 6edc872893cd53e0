//! Records in which the user's words for missing are empty cells.

use super::number;
use super::table::{DataFile, Record, Records};
use crate::DataError;

/// A word that is a number, such as `-999`, also stands for `-999.0`.
pub(super) fn blank(mut file: DataFile, words: &[String]) -> DataFile {
    let words = Vec::from_iter(words.iter().map(|word| word.trim().to_owned()));
    let numbers = Vec::from_iter(words.iter().filter_map(|word| number::plain(word)));
    let header = std::mem::take(&mut file.header);
    DataFile::new(header, move || {
        Ok(Blanked { records: file.records()?, words: words.clone(), numbers: numbers.clone() })
    })
}

struct Blanked {
    records: Box<dyn Records>,
    words: Vec<String>,
    numbers: Vec<f64>,
}

impl Blanked {
    fn is_missing(&self, cell: &str) -> bool {
        // In `-999,00` the comma is a decimal mark, since thousands come in threes.
        let as_number = || number::plain(cell.strip_suffix(",0").or(cell.strip_suffix(",00")).unwrap_or(cell));
        self.words.iter().any(|word| word == cell)
            || !self.numbers.is_empty() && as_number().is_some_and(|number| self.numbers.contains(&number))
    }
}

impl Records for Blanked {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        if !self.records.read(record)? {
            return Ok(false);
        }
        for column in 0..record.spans.len() {
            if self.is_missing(record.cell(column)) {
                record.spans[column] = Record::MISSING;
            }
        }
        Ok(true)
    }
}
