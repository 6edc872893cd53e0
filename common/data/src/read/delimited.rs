//! CSV and its relatives, as Excel, R and pandas write them.

use super::Options;
use super::csv_records::{CsvRecords, Dialect};
use super::doubts::Signs;
use super::sniff::{Row, Sample, Top};
use super::table::{Column, DataFile, Declaration, Header, Record, Records, composed};
use super::text::Lines;
use crate::DataError;

/// The records below the header, each with a cell for every column.
struct Delimited<R> {
    records: R,
    top: Top,
    signs: Signs,
}

pub(super) fn open(
    lines: impl Fn() -> Result<Lines, DataError> + 'static,
    options: &Options,
) -> Result<DataFile, DataError> {
    let sample = Sample::take(&lines, options)?;
    let dialect = Dialect::new(sample.separator, options);
    under_header(&sample, move || Ok(CsvRecords::new(lines()?, dialect.clone())), options)
}

/// Finds the header among the first of some records, which `start` gives from the top.
pub(super) fn under_header<R: Records + 'static>(
    sample: &Sample,
    start: impl Fn() -> Result<R, DataError> + 'static,
    options: &Options,
) -> Result<DataFile, DataError> {
    let signs = Signs::new(options);
    let top = sample.top(options.header).map_err(|error| error.with_doubts(&signs.doubts(&sample.rows)))?;
    let Top { ref names, width, titles, .. } = top;
    let column = |index: usize| {
        let name = names.get(index).map_or_else(|| format!("column{}", index + 1), |name| composed(name).into());
        let is_index = index == 0 && (name.is_empty() || name == "Unnamed: 0");
        let aside = Declaration::Aside("is a row index with no name");
        Column { name, declaration: if is_index { aside } else { Declaration::None } }
    };
    let notices = (titles > 0).then(|| format!("{titles} line(s) above the table are taken for a title and skipped"));
    let header = Header {
        columns: (0..width).map(column).collect(),
        separator: Some(sample.separator),
        notices: notices.into_iter().collect(),
        doubts: signs.doubts(&sample.rows[titles..]),
        ..Header::default()
    };
    Ok(DataFile::new(header, move || Ok(Delimited { records: start()?, top: top.clone(), signs })))
}

impl<R: Records> Records for Delimited<R> {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        let Top { ref names, width, skip_to, .. } = self.top;
        while self.records.read(record)? {
            if record.line <= skip_to {
                continue;
            }
            let found = record.spans.len();
            if found < width || record.cells().skip(width).any(|cell| !cell.is_empty()) {
                let error = DataError::at(record.line, format!("{found} values for {width} columns"));
                return Err(error.with_doubts(&self.signs.doubts(&[Row::of(record)])));
            }
            record.spans.truncate(width);
            if width == 1 {
                record.blank_rows += record.blank_lines;
            }
            if record.cells().eq(names) && !names.iter().all(|name| name.parse::<f64>().is_ok()) {
                return Err(DataError::at(record.line, "the header is repeated here; list stacked files one by one"));
            }
            return Ok(true);
        }
        Ok(false)
    }
}
