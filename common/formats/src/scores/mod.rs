//! A table of algorithms' scores on datasets, wide or long.

mod columns;
mod long;
mod metrics;
mod wide;

use eciton_data::DataError;

use crate::columns::survey;
use crate::table::DataFile;
use crate::{Input, Options, open};
use columns::ScoreFile;
use long::Keys;
pub use metrics::{ScoreRow, ScoreTable, Wanted};

pub fn score_table(input: &Input, options: &Options, wanted: Wanted<'_>) -> Result<ScoreTable, DataError> {
    let file = open::open(input, options)?;
    let mut table = read(&file, options, wanted).map_err(|error| file.explain(error))?;
    table.notices.extend(file.header.option_hints);
    let name = input.name().file_name().unwrap_or_default().to_string_lossy();
    table.hints.extend(name.split('.').next().map(String::from));
    Ok(table)
}

fn read(file: &DataFile, options: &Options, wanted: Wanted<'_>) -> Result<ScoreTable, DataError> {
    let (columns, _) = survey(file, &Vec::from_iter(0..file.header.columns.len()), usize::MAX)?;
    let scores = ScoreFile { file, options, columns };
    Keys::find(&scores)?.map_or_else(|| wide::read(&scores, wanted), |keys| keys.read(&scores, wanted))
}
