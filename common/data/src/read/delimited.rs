//! CSV and its relatives, as Excel, R and pandas write them.

use super::Options;
use super::csv_records::CsvRecords;
use super::sniff::{self, Sample};
use super::table::{Column, DataFile, Declaration, Header, Record, Records, composed};
use super::text::Lines;
use crate::DataError;

struct Delimited {
    records: CsvRecords,
    /// The names in the header, if there is one.
    names: Vec<String>,
    width: usize,
    /// Lines up to this one are the header, or above it.
    skip_to: u64,
}

pub(super) fn open(
    lines: impl Fn() -> Result<Lines, DataError> + 'static,
    options: &Options,
) -> Result<DataFile, DataError> {
    let sample = Sample::take(&lines, options.separator)?;
    let sniff::Top { names, width, skip_to, titles } = sample.top(options.header)?;
    let column = |index: usize| {
        let name = names.get(index).map_or_else(|| format!("column{}", index + 1), |name| composed(name).into());
        let is_index = index == 0 && (name.is_empty() || name == "Unnamed: 0");
        let aside = Declaration::Aside("is a row index with no name");
        Column { name, declaration: if is_index { aside } else { Declaration::None } }
    };
    let notices = (titles > 0).then(|| format!("{titles} line(s) above the table are taken for a title and skipped"));
    let header = Header {
        columns: (0..width).map(column).collect(),
        target: None,
        separator: Some(sample.separator),
        notices: notices.into_iter().collect(),
    };
    let separator = sample.separator;
    let start =
        move || Ok(Delimited { records: CsvRecords::new(lines()?, separator), names: names.clone(), width, skip_to });
    Ok(DataFile::new(header, start))
}

impl Records for Delimited {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        while self.records.read(record)? {
            if record.line <= self.skip_to {
                continue;
            }
            let found = record.spans.len();
            if found < self.width || record.cells().skip(self.width).any(|cell| !cell.is_empty()) {
                return Err(DataError::at(record.line, format!("{found} values for {} columns", self.width)));
            }
            record.spans.truncate(self.width);
            if record.cells().eq(&self.names) && !self.names.iter().all(|name| name.parse::<f64>().is_ok()) {
                return Err(DataError::at(record.line, "the header is repeated here; list stacked files one by one"));
            }
            return Ok(true);
        }
        Ok(false)
    }
}
