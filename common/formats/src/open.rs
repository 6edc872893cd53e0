//! Picks the reader for a file.

use eciton_data::DataError;
use eciton_data::cells::Missing;

use crate::arff;
use crate::input::bytes::{Input, signature};
use crate::input::lines::Lines;
use crate::options::Options;
use crate::table::missing_words::blank;
use crate::table::records::DataFile;
use crate::workbook::book::is_workbook;
use crate::{csv, workbook};

/// A file's content decides its format, whatever its name.
fn by_content(input: &Input, options: &Options) -> Result<DataFile, DataError> {
    let start = input.bytes().and_then(signature).map_err(DataError::new)?;
    if is_workbook(&start) {
        return workbook::table::open(input, options);
    }
    // Text, too, may start with these letters, but no control character follows them there.
    if matches!(start[..], [b'P', b'A', b'R', b'1', 0x15 | 0x19, ..]) {
        return Err(DataError::new(
            "a Parquet file; load it with pandas and use the Python package, or save it as CSV",
        ));
    }
    let (input, encoding) = (input.clone(), options.encoding.clone());
    let lines = move || Lines::of(&input, encoding.as_deref());
    if arff::recognise(lines()?)? { arff::open(lines, options.misread) } else { csv::table::open(lines, options) }
}

pub(crate) fn open(input: &Input, options: &Options) -> Result<DataFile, DataError> {
    let mut file = by_content(input, options)?;
    let Some(words) = &options.missing else { return Ok(file) };
    file.header.missing = Missing::OnlyEmpty;
    Ok(blank(file, words))
}
