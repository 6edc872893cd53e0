//! A table with a row for each dataset, and a column for each algorithm.

use eciton_data::words::parts;
use eciton_data::{DataError, quote};
use indexmap::IndexMap;

use super::columns::{ScoreTable, Tally, read_numbers, without_notes};
use super::long::metric_column;
use super::metrics::{Sums, Wanted, means};
use crate::options::Options;
use crate::table::{DataFile, Declaration};

/// The column that names the rows: the first, unless pandas or R has put a row index before it.
fn title_column(file: &DataFile, tallies: &[Tally]) -> Result<usize, DataError> {
    let is_index = matches!(file.header.columns[0].declaration, Declaration::Aside(_));
    match tallies {
        [Tally { words: 0, others: 0, fraction: Some(line), .. }, ..] => {
            Err(DataError::at(*line, "the first column holds scores; it must name the datasets"))
        }
        [Tally { words: 0, others: 0, .. }, Tally { numbers: 0, .. }, ..] => Ok(usize::from(is_index)),
        _ => Ok(0),
    }
}

/// The words that all names end with, or else start with, as in `forest_mse` and `tree_mse`. A name with a setting in
/// it, such as `10 epochs` or `mlp loss=log`, says what was varied and not what was measured.
fn shared_words(names: &[String]) -> Option<String> {
    let all = Vec::from_iter(names.iter().map(|name| parts(name)));
    let has_setting = names.iter().any(|name| name.contains('='))
        || all.iter().flatten().any(|word| word.starts_with(|letter: char| letter.is_ascii_digit()));
    let first = all.first().filter(|_| all.len() > 1 && !has_setting)?;
    let ending = (0..first.len()).map(|from| &first[from..]).find(|end| all.iter().all(|own| own.ends_with(end)));
    let start = (1..first.len()).map(|to| &first[..to]).rfind(|start| all.iter().all(|own| own.starts_with(start)));
    ending.or(start).map(|words| words.join(" "))
}

pub(super) fn read(
    file: &DataFile,
    options: &Options,
    tallies: &[Tally],
    wanted: Wanted<'_>,
) -> Result<ScoreTable, DataError> {
    let (titles, mut table) = (title_column(file, tallies)?, ScoreTable::default());
    let metric = metric_column(&file.header, tallies).filter(|&column| column > titles);
    if metric.is_none() && wanted.metric.is_some() {
        return Err(DataError::new("--metric needs a column named `metric`, or a table with a row for each score"));
    }
    let others = (titles + 1..tallies.len()).filter(|&column| Some(column) != metric);
    let columns = without_notes(others, file, tallies, &mut table.notices);
    table.columns = columns.iter().map(|&column| file.header.columns[column].name.clone()).collect();
    table.hints.extend([file.header.columns[titles].name.clone()].into_iter().chain(shared_words(&table.columns)));
    let mut datasets = IndexMap::<String, IndexMap<String, Sums>>::new();
    read_numbers(file, options, &columns, |record, numbers| {
        let (name, metric) = (record.cell(titles), metric.map_or("", |column| record.cell(column)));
        let sums = numbers.into_iter().map(|number| (number, 1)).enumerate().collect();
        if datasets.entry(name.into()).or_default().insert(metric.into(), sums).is_some() {
            let advice = "a table with a row for each score needs columns named `dataset` and `algorithm`";
            return Err(DataError::at(record.line, format!("two rows are named {}; {advice}", quote(name))));
        }
        Ok(())
    })?;
    means(table, &datasets, wanted)
}
