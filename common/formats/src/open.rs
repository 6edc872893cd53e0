//! Picks the reader for a file.

use eciton_data::{DataError, Gaps, Missing};

use crate::input::bytes::{Input, signature};
use crate::input::lines::Lines;
use crate::options::Options;
use crate::table::missing_words::with_gaps;
use crate::table::records::DataFile;
use crate::workbook::book::is_workbook;
use crate::{arff, csv, workbook};

/// A file's content decides its format, whatever its name.
fn by_content(input: &Input, options: &Options) -> Result<DataFile, DataError> {
    let start = input.bytes().and_then(signature).map_err(DataError::new)?;
    if is_workbook(&start) {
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
    if arff::recognise(lines()?)? {
        arff::open(lines, &Gaps::new(options.missing.as_deref()))
    } else {
        csv::table::open(lines, options)
    }
}

pub(crate) fn open(input: &Input, options: &Options) -> Result<DataFile, DataError> {
    let mut file = by_content(input, options)?;
    let Some(words) = &options.missing else { return Ok(file) };
    file.header.missing = Missing::OnlyEmpty;
    Ok(with_gaps(file, words))
}
