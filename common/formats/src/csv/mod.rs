//! CSV and other delimited text, as Excel, R, pandas and Orange write it.

pub(crate) mod detect;
mod dialect_hints;
mod orange;
mod records;
mod write;

use eciton_data::matching::Gaps;
use eciton_data::words::count;
use eciton_data::{DataError, composed, quote};

use crate::margins::notes::Notes;
use crate::margins::totals::Totals;
use crate::margins::{KEEP, subheader};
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
    /// `None` if all rows are kept.
    notes: Option<Notes>,
    /// The line of the last record.
    line: u64,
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
    let mut top = sample.top(options).map_err(|error| error.with_notes(&dialect_hints(&sample.rows, options)))?;
    let Top { ref names, width, titles, ref subheaders, skip_to } = top;
    let column = |index: usize| {
        let name = names.get(index).map_or_else(|| format!("column{}", index + 1), |name| composed(name).into());
        let is_index = index == 0 && (name.is_empty() || name == "Unnamed: 0");
        let has_values =
            || sample.rows[titles..].iter().any(|row| row.cells.get(index).is_some_and(|cell| !cell.is_empty()));
        let declaration = match () {
            () if is_index => Declaration::Aside("is a row index with no name"),
            () if name.is_empty() && has_values() => Declaration::Aside("has no name"),
            () => Declaration::None,
        };
        Column { name, declaration }
    };
    let notices = [
        (titles > 0).then(|| format!("left out as a title: {} above the table", count(titles, "lines"))),
        subheaders.last().map(|last| {
            let cells =
                quote(&Vec::from_iter(last.iter().filter(|cell| !cell.is_empty()).map(String::as_str)).join(", "));
            format!("the lines up to line {skip_to}, {cells}, are taken for part of the header; {KEEP}")
        }),
    ];
    let mut header = Header {
        columns: (0..width).map(column).collect(),
        separator: Some(sample.separator),
        notices: notices.into_iter().flatten().collect(),
        option_hints: dialect_hints(&sample.rows[titles..], options),
        ..Header::default()
    };
    let orange = Orange::find(&sample.rows[titles..]).filter(|_| options.header != Some(false));
    top.skip_to = orange.as_ref().map_or(top.skip_to, |orange| orange.last_line);
    let (pads_rows, options) = (orange.map(|orange| orange.apply(&mut header)).is_some(), options.clone());
    let first_rows = &sample.rows[sample.rows.partition_point(|row| row.line <= top.skip_to)..];
    let notes = (!options.all_rows && !pads_rows).then(|| Notes::new(first_rows, top.width));
    let has_margins = notes.is_some();
    let records = move || {
        Ok(Delimited {
            records: start()?,
            top: top.clone(),
            options: options.clone(),
            pads_rows,
            notes: notes.clone(),
            line: u64::MAX,
        })
    };
    let mut file = if has_margins {
        let totals = Totals::new(first_rows, records);
        DataFile::new(header, move || totals.others())
    } else {
        DataFile::new(header, records)
    };
    file.emptied = pads_rows.then(|| Gaps::new(Some(&[orange::MISSING.into()])));
    Ok(file)
}

impl<R: Records> Records for Delimited<R> {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        let Top { ref names, ref subheaders, width, skip_to, .. } = self.top;
        let mut skipped = 0;
        while self.records.read(record)? {
            if record.line <= skip_to {
                continue;
            }
            let previous = std::mem::replace(&mut self.line, record.line);
            // A note among the rows counts as a blank one, so that predictions stay beside theirs.
            let is_heading = subheaders.iter().any(|row| subheader::comes_again(record, names, row));
            if self.notes.as_mut().is_some_and(|notes| notes.take(record, previous, is_heading)) {
                skipped += record.blank_rows + 1;
                continue;
            }
            let found = record.spans.len();
            if found < width && !self.pads_rows || (width..found).any(|extra| !record.cell(extra).is_empty()) {
                let error =
                    DataError::at(record.line, format!("{} for {}", count(found, "values"), count(width, "columns")));
                return Err(error.with_notes(&dialect_hints(&[Row::of(record)], &self.options)));
            }
            record.spans.resize(width, Record::MISSING);
            // In a file of one column, an empty line is a row. The header's own blank rows are none.
            let blank = skipped + record.blank_rows + if width == 1 { record.blank_lines } else { 0 };
            record.blank_rows = blank.min(record.line - skip_to - 1);
            if record.cells().eq(names) && !names.iter().all(|name| name.parse::<f64>().is_ok()) {
                return Err(DataError::at(record.line, "the header is repeated here; list stacked files one by one"));
            }
            return Ok(true);
        }
        Ok(false)
    }

    fn notices(&self) -> Vec<String> {
        self.notes.iter().filter_map(Notes::notice).collect()
    }
}
