//! Picks the reader for a file.

use super::table::DataFile;
use super::{Input, Options, arff, delimited};
use crate::DataError;

/// Opens a file as ARFF if it starts as one, whatever its name, and otherwise as delimited text.
pub(super) fn open(input: &Input, options: &Options) -> Result<DataFile, DataError> {
    let (input, encoding) = (input.clone(), options.encoding.clone());
    let lines = move || input.lines(encoding.as_deref());
    if arff::recognise(lines()?)? { arff::open(lines) } else { delimited::open(lines, options) }
}
