//! A table of algorithms' scores on datasets, wide or long.

mod columns;
mod long;
mod wide;

pub use columns::ScoreTable;
use columns::Tally;
use long::Keys;
pub use long::Wanted;

use super::table::DataFile;
use super::{Input, Options, format};
use crate::DataError;

pub fn score_table(input: &Input, options: &Options, wanted: Wanted<'_>) -> Result<ScoreTable, DataError> {
    let file = format::open(input, options).map_err(|error| error.in_file(input.name()))?;
    let doubts = &file.header.doubts;
    let mut table = read(&file, options, wanted).map_err(|error| error.with_doubts(doubts).in_file(input.name()))?;
    table.notices.extend_from_slice(doubts);
    Ok(table)
}

fn read(file: &DataFile, options: &Options, wanted: Wanted<'_>) -> Result<ScoreTable, DataError> {
    let tallies = Tally::of_columns(file)?;
    match Keys::find(file, &tallies)? {
        Some(keys) => keys.read(file, options, &tallies, wanted),
        None if wanted.metric.is_some() => Err(DataError::new("--metric needs a table with a row for each score")),
        None => wide::read(file, options, &tallies),
    }
}
