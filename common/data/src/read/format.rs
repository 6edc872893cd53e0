//! Picks the reader for a file.

use super::table::{Header, Records};
use super::{Input, Options, arff, delimited};
use crate::DataError;

/// Opens a file as ARFF if it starts as one, whatever its name, and otherwise as delimited text.
pub(super) fn open(input: &Input, options: &Options) -> Result<(Header, Box<dyn Records>), DataError> {
    let lines = || input.lines(options.encoding.as_deref());
    if arff::recognise(lines()?)? {
        let (header, records) = arff::open(lines()?)?;
        Ok((header, Box::new(records)))
    } else {
        let (header, records) = delimited::open(&lines, options)?;
        Ok((header, Box::new(records)))
    }
}
