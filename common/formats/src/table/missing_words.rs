//! Records in which the user's words for missing are empty cells.

use eciton_data::DataError;
use eciton_data::cells::Gaps;

use super::records::{DataFile, Record, Records};

/// A word that is a number, such as `-999`, also stands for `-999.0`.
pub(crate) fn blank(mut file: DataFile, words: &[String]) -> DataFile {
    let (gaps, header) = (Gaps::new(Some(words)), std::mem::take(&mut file.header));
    DataFile::new(header, move || Ok(Blanked { records: file.records()?, gaps: gaps.clone() }))
}

struct Blanked {
    records: Box<dyn Records>,
    gaps: Gaps,
}

impl Blanked {
    fn is_missing(&self, cell: &str) -> bool {
        // In `-999,00` the comma is a decimal mark, since thousands come in threes.
        let whole = cell.strip_suffix(",0").or(cell.strip_suffix(",00"));
        self.gaps.is_named(cell) || whole.is_some_and(|whole| self.gaps.is_named(whole))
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
