//! Records in which the user's words for missing are empty cells.

use eciton_data::{DataError, Gaps};

use super::records::{DataFile, Record, Records};

/// A word that is a number, such as `-999`, also stands for `-999.0`.
pub(crate) fn with_gaps(mut file: DataFile, words: &[String]) -> DataFile {
    let (gaps, header) = (Gaps::new(Some(words)), std::mem::take(&mut file.header));
    DataFile::new(header, move || Ok(WithGaps { records: file.records()?, gaps: gaps.clone() }))
}

struct WithGaps {
    records: Box<dyn Records>,
    gaps: Gaps,
}

impl WithGaps {
    fn is_missing(&self, cell: &str) -> bool {
        // In `-999,00` the comma is a decimal mark, since thousands come in threes.
        let whole = cell.strip_suffix(",0").or(cell.strip_suffix(",00"));
        self.gaps.is_named(cell) || whole.is_some_and(|whole| self.gaps.is_named(whole))
    }
}

impl Records for WithGaps {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        if !self.records.read(record)? {
            return Ok(false);
        }
        let width = record.listed.as_ref().map_or(record.spans.len(), Vec::len);
        for place in 0..width {
            let column = record.listed.as_ref().map_or(place, |listed| listed[place]);
            if self.is_missing(record.cell(column)) {
                record.spans[column] = Record::MISSING;
            }
        }
        Ok(true)
    }
}
