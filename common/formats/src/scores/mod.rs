//! A table of algorithms' scores on datasets, wide or long.

mod columns;
mod long;
mod metrics;
mod wide;

use eciton_data::DataError;

use crate::input::bytes::Input;
use crate::open;
use crate::options::Options;
use crate::table::records::DataFile;
use columns::Tally;
pub use columns::{ScoreRow, ScoreTable};
use long::Keys;
pub use metrics::Wanted;

pub fn score_table(input: &Input, options: &Options, wanted: Wanted<'_>) -> Result<ScoreTable, DataError> {
    let file = open::open(input, options).map_err(|error| error.in_file(input.name()))?;
    let doubts = &file.header.doubts;
    let mut table = read(&file, options, wanted).map_err(|error| error.with_notes(doubts).in_file(input.name()))?;
    table.notices.extend_from_slice(doubts);
    let name = input.name().file_name().unwrap_or_default().to_string_lossy();
    table.hints.extend(name.split('.').next().map(String::from));
    Ok(table)
}

fn read(file: &DataFile, options: &Options, wanted: Wanted<'_>) -> Result<ScoreTable, DataError> {
    let tallies = Tally::of_columns(file)?;
    match Keys::find(file, &tallies)? {
        Some(keys) => keys.read(file, options, &tallies, wanted),
        None => wide::read(file, options, &tallies, wanted),
    }
}
