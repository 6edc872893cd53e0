//! A table of algorithms' scores on datasets, wide or long.

mod columns;
mod long;
mod metrics;
mod plain;
mod summaries;
mod wide;

use eciton_data::DataError;

use crate::columns::survey;
use crate::table::DataFile;
use crate::{Input, Options, open};
use columns::ScoreFile;
use long::Keys;
pub use metrics::{ScoreRow, ScoreTable, ScoredRun, Wanted};
pub use plain::{PlainColumn, plain_table};
use summaries::Scores;

pub fn score_table(input: &Input, options: &Options, wanted: Wanted<'_>) -> Result<ScoreTable, DataError> {
    let file = open::open(input, options)?;
    let titles = long::dataset_column(&file.header)
        .map_or_else(|| wide::title_column(&file), Ok)
        .map_err(|error| file.explain(error))?;
    let file = file.through(move |records| Scores { records, titles, notices: Vec::new() });
    let mut table = read(&file, titles, options, wanted).map_err(|error| file.explain(error))?;
    table.notices.extend(file.header.notices.into_iter().chain(file.header.option_hints));
    let name = input.name().file_name().unwrap_or_default().to_string_lossy();
    table.hints.extend(name.split('.').next().map(String::from));
    Ok(table)
}

fn read(file: &DataFile, titles: usize, options: &Options, wanted: Wanted<'_>) -> Result<ScoreTable, DataError> {
    let columns = survey(file, &Vec::from_iter((0..file.header.columns.len()).map(Some)), usize::MAX)?;
    let scores = ScoreFile { file, options, columns };
    Keys::find(&scores)?.map_or_else(|| wide::read(&scores, titles, wanted), |keys| keys.read(&scores, wanted))
}
