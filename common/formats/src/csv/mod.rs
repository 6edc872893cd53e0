//! CSV and other delimited text, as Excel, R, pandas and Orange write it.

pub(crate) mod detect;
mod dialect_hints;
mod orange;
mod records;
mod write;

use eciton_data::matching::Gaps;
use eciton_data::{DataError, composed};

use crate::table::{Column, DataFile, Declaration, Header, Record, Records, Row};
use crate::{Input, Options};
use detect::{Sample, Top};
use dialect_hints::dialect_hints;
use orange::Orange;
use records::CsvRecords;

/// The records below the header, each with a cell for every column.
struct Delimited<R> {
    records: R,
    top: Top,
    options: Options,
    /// Orange takes the cells that a row lacks at its end for missing.
    pads_rows: bool,
}

pub(crate) fn open(input: &Input, options: &Options) -> Result<DataFile, DataError> {
    let (sample, input, own) = (Sample::take(input, options)?, input.clone(), options.clone());
    under_header(&sample, move || CsvRecords::new(&input, &own, sample.separator), options)
}

/// Finds the header among the first of some records, which `start` gives from the top.
pub(crate) fn under_header<R: Records + 'static>(
    sample: &Sample,
    start: impl Fn() -> Result<R, DataError> + 'static,
    options: &Options,
) -> Result<DataFile, DataError> {
    let mut top =
        sample.top(options.header).map_err(|error| error.with_notes(&dialect_hints(&sample.rows, options)))?;
    let Top { ref names, width, titles, .. } = top;
    let column = |index: usize| {
        let name = names.get(index).map_or_else(|| format!("column{}", index + 1), |name| composed(name).into());
        let is_index = index == 0 && (name.is_empty() || name == "Unnamed: 0");
        let aside = Declaration::Aside("is a row index with no name");
        Column { name, declaration: if is_index { aside } else { Declaration::None } }
    };
    let notices = (titles > 0).then(|| format!("{titles} line(s) above the table are taken for a title and skipped"));
    let mut header = Header {
        columns: (0..width).map(column).collect(),
        separator: Some(sample.separator),
        notices: notices.into_iter().collect(),
        option_hints: dialect_hints(&sample.rows[titles..], options),
        ..Header::default()
    };
    let orange = Orange::find(&sample.rows[titles..]).filter(|_| options.header != Some(false));
    top.skip_to = orange.as_ref().map_or(top.skip_to, |orange| orange.last_line);
    let (pads_rows, options) = (orange.map(|orange| orange.apply(&mut header)).is_some(), options.clone());
    let records = move || Ok(Delimited { records: start()?, top: top.clone(), options: options.clone(), pads_rows });
    let mut file = DataFile::new(header, records);
    file.emptied = pads_rows.then(|| Gaps::new(Some(&[orange::MISSING.into()])));
    Ok(file)
}

impl<R: Records> Records for Delimited<R> {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        let Top { ref names, width, skip_to, .. } = self.top;
        while self.records.read(record)? {
            if record.line <= skip_to {
                continue;
            }
            let found = record.spans.len();
            if found < width && !self.pads_rows || (width..found).any(|extra| !record.cell(extra).is_empty()) {
                let error = DataError::at(record.line, format!("{found} values for {width} columns"));
                return Err(error.with_notes(&dialect_hints(&[Row::of(record)], &self.options)));
            }
            record.spans.resize(width, Record::MISSING);
            // In a file of one column, an empty line is a row. The header's own blank rows are none.
            let blank = record.blank_rows + if width == 1 { record.blank_lines } else { 0 };
            record.blank_rows = blank.min(record.line - skip_to - 1);
            if record.cells().eq(names) && !names.iter().all(|name| name.parse::<f64>().is_ok()) {
                return Err(DataError::at(record.line, "the header is repeated here; list stacked files one by one"));
            }
            return Ok(true);
        }
        Ok(false)
    }
}
