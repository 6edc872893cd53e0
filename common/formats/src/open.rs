//! Picks the reader for a file.

use eciton_data::{DataError, Gaps};

use crate::arrow::{ipc, parquet};
use crate::input::{Lines, signature};
use crate::table::DataFile;
use crate::workbook::book::is_workbook;
use crate::{Input, Options, arff, csv, fasta, foreign, npy, workbook};

/// A file's content decides its format, whatever its name.
fn by_content(input: &Input, options: &Options) -> Result<DataFile, DataError> {
    let start = input.bytes().and_then(signature).map_err(DataError::new)?;
    if is_workbook(&start) {
        return workbook::open(input, options);
    }
    if parquet::is_parquet(&start) {
        return parquet::open(input);
    } else if ipc::is_arrow(&start) {
        return ipc::open(input);
    } else if start.starts_with(npy::MAGIC) {
        return npy::open(input);
    } else if let Some(cause) = foreign::refusal(&start) {
        return Err(DataError::new(cause));
    } else if fasta::recognise(Lines::of(input, options)?) {
        return Ok(fasta::open(input, options));
    }
    if arff::recognise(Lines::of(input, options)?)? { arff::open(input, options) } else { csv::open(input, options) }
}

pub(crate) fn open(input: &Input, options: &Options) -> Result<DataFile, DataError> {
    let mut file = by_content(input, options).map_err(|error| error.in_file(input.name()))?;
    file.name = input.name().into();
    if options.missing.is_some() {
        file.header.gaps = Gaps::new(options.missing.as_deref());
        file.emptied = Some(file.header.gaps.clone());
    }
    Ok(file)
}

/// Opens a table that goes with a dataset, such as a hierarchy's edges. Only the `encoding` holds for it too.
pub(crate) fn without_header(input: &Input, options: &Options) -> Result<DataFile, DataError> {
    open(
        input,
        &Options { header: Some(false), all_rows: true, encoding: options.encoding.clone(), ..Options::default() },
    )
}
