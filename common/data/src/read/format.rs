//! Picks the reader for a file.

use super::blanked::blank;
use super::input::signature;
use super::missing::Missing;
use super::table::DataFile;
use super::text::Lines;
use super::{Input, Options, arff, delimited};
use crate::DataError;

/// Opens a file as ARFF if it starts as one, whatever its name, and otherwise as delimited text.
pub(super) fn open(input: &Input, options: &Options) -> Result<DataFile, DataError> {
    if input.bytes().and_then(signature).map_err(DataError::new)?.starts_with(b"PK\x03\x04") {
        return Err(DataError::new("a zip archive or an Excel workbook; save it as CSV"));
    }
    let (input, encoding) = (input.clone(), options.encoding.clone());
    let lines = move || Lines::of(&input, encoding.as_deref());
    let mut file = if arff::recognise(lines()?)? { arff::open(lines)? } else { delimited::open(lines, options)? };
    let Some(words) = &options.missing else { return Ok(file) };
    file.header.missing = Missing::OnlyEmpty;
    Ok(blank(file, words))
}
