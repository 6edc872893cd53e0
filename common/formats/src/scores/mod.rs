//! A table of algorithms' scores on datasets, wide or long.

mod columns;
mod long;
mod metrics;
mod wide;

use eciton_data::DataError;

use crate::input::bytes::Input;
use crate::open;
use crate::options::Options;
use crate::table::DataFile;
use columns::Tally;
pub use columns::{ScoreRow, ScoreTable};
use long::Keys;
pub use metrics::Wanted;

pub fn score_table(input: &Input, options: &Options, wanted: Wanted<'_>) -> Result<ScoreTable, DataError> {
    let file = open::open(input, options)?;
    let mut table = read(&file, options, wanted).map_err(|error| file.explain(error))?;
    table.notices.extend(file.header.option_hints);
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
