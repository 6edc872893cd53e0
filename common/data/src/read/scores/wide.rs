//! A table with a row for each dataset, and a column for each algorithm.

use std::collections::HashSet;

use super::columns::{ScoreTable, Tally, read_numbers, without_notes};
use crate::DataError;
use crate::error::quote;
use crate::read::Options;
use crate::read::table::{DataFile, Declaration};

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

pub(super) fn read(file: &DataFile, options: &Options, tallies: &[Tally]) -> Result<ScoreTable, DataError> {
    let (titles, mut table, mut names) = (title_column(file, tallies)?, ScoreTable::default(), HashSet::new());
    let columns = without_notes(titles + 1..tallies.len(), file, tallies, &mut table.notices);
    table.columns = columns.iter().map(|&column| file.header.columns[column].name.clone()).collect();
    read_numbers(file, options, &columns, |record, numbers| {
        let name = record.cell(titles);
        if !names.insert(name.to_owned()) {
            let advice = "a table with a row for each score needs columns named `dataset` and `algorithm`";
            return Err(DataError::at(record.line, format!("two rows are named {}; {advice}", quote(name))));
        }
        table.rows.push((name.to_owned(), numbers));
        Ok(())
    })?;
    Ok(table)
}
