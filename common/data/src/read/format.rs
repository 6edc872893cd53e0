//! Picks the reader for a file.

use super::blanked::blank;
use super::input::signature;
use super::missing::Missing;
use super::table::DataFile;
use super::text::Lines;
use super::{Input, Options, arff, delimited, workbook};
use crate::DataError;

/// A file's content decides its format, whatever its name.
fn by_content(input: &Input, options: &Options) -> Result<DataFile, DataError> {
    let start = input.bytes().and_then(signature).map_err(DataError::new)?;
    if eciton_workbook::is_workbook(&start) {
        return workbook::open(input, options);
    }
    // Text, too, may start with these letters, but no control character follows them there.
    if matches!(start[..], [b'P', b'A', b'R', b'1', 0x15 | 0x19, ..]) {
        return Err(DataError::new(
            "a Parquet file; load it with pandas and use the Python package, or save it as CSV",
        ));
    }
    let (input, encoding) = (input.clone(), options.encoding.clone());
    let lines = move || Lines::of(&input, encoding.as_deref());
    if arff::recognise(lines()?)? { arff::open(lines, options.misread) } else { delimited::open(lines, options) }
}

pub(super) fn open(input: &Input, options: &Options) -> Result<DataFile, DataError> {
    let mut file = by_content(input, options)?;
    let Some(words) = &options.missing else { return Ok(file) };
    file.header.missing = Missing::OnlyEmpty;
    Ok(blank(file, words))
}
