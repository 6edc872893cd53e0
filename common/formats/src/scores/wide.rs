//! A table with a row for each dataset, and a column for each algorithm.

use eciton_data::words::parts;
use eciton_data::{DataError, composed, quote, refuse};

use super::columns::ScoreFile;
use super::long::{self, metric_column};
use super::metrics::{Datasets, ScoreTable, Wanted, means};
use super::summaries;
use crate::columns::{Evidence, survey};
use crate::table::{DataFile, Declaration, Record};

/// The column that names the rows: the first, unless pandas or R has put a row index before it.
pub(super) fn title_column(file: &DataFile) -> Result<usize, DataError> {
    let is_index = matches!(file.header.columns[0].declaration, Declaration::Aside(_));
    let firsts = survey(file, &Vec::from_iter((0..file.header.columns.len().min(2)).map(Some)), usize::MAX)?;
    let [first @ Evidence { texts: 0, .. }, rest @ ..] = &firsts[..] else { return Ok(0) };
    // pandas puts its index after the other columns of a Parquet file.
    let last = file.header.columns.iter().rposition(|column| matches!(column.declaration, Declaration::Unused(_)));
    match (last, first.first_fraction) {
        (Some(index), _) => Ok(index),
        (_, Some(line)) => Err(DataError::at(line, "the first column holds scores; it must name the datasets")),
        _ => Ok(usize::from(is_index && rest.first().is_some_and(|second| second.numbers == 0))),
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

pub(super) fn read(input: &ScoreFile, titles: usize, wanted: Wanted<'_>) -> Result<ScoreTable, DataError> {
    let mut table = ScoreTable::default();
    let metric = metric_column(input).filter(|&column| column > titles);
    if metric.is_none() && wanted.metric.is_some() {
        refuse!("--metric needs a column named `metric`, or a table with a row for each score");
    }
    if long::names_algorithms(input.name(titles)) {
        refuse!(
            "its rows are named in {}, and they must be the datasets; transpose the table",
            quote(input.name(titles))
        );
    }
    let is_last = titles + 1 == input.columns.len();
    let run = long::fold_and_repeat(&input.file.header);
    let title = |record: &Record| match run {
        Some([fold, repeat]) => format!("Fold{}.Rep{}", record.cell(fold), record.cell(repeat)),
        None => record.cell(titles).to_owned(),
    };
    let others = (if is_last { 0 } else { titles + 1 }..input.columns.len())
        .filter(|&column| column != titles && Some(column) != metric && !run.is_some_and(|own| own.contains(&column)));
    let (columns, mut rows) = (input.without_notes(others, &mut table.notices), Vec::new());
    let mut titled = Vec::new();
    input.read_numbers(&columns, |record, numbers| {
        titled.push(title(record));
        rows.push(numbers);
        Ok(())
    })?;
    let (names, mut algorithms) =
        (Vec::from_iter(columns.iter().map(|&column| input.name(column).to_owned())), Vec::new());
    for (place, name) in names.iter().enumerate() {
        match summaries::of_column(&names, place, &rows) {
            Some(what) => table.notices.push(format!("the column {} is taken for {what}, and left out", quote(name))),
            None => algorithms.push(place),
        }
    }
    let scores = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(algorithms.iter().map(|&place| row[place]))));
    let (columns, summed) = (
        Vec::from_iter(algorithms.iter().map(|&place| columns[place])),
        &titled[summaries::datasets(&titled, &scores)..],
    );
    table.notices.extend(summed.iter().map(|name| summaries::notice(name)));

    table.columns = columns.iter().map(|&column| input.name(column).into()).collect();
    table.hints.extend([input.name(titles).into()].into_iter().chain(shared_words(&table.columns)));
    let mut datasets = Datasets::new();
    let left_out = input.read_numbers(&columns, |record, numbers| {
        let (name, metric) = (&*title(record), metric.map_or("", |column| record.cell(column)));
        if summed.iter().any(|own| own == name) {
            return Ok(());
        }
        let sums = numbers.into_iter().map(|number| (number, 1)).enumerate().collect();
        if datasets.entry(composed(name).into()).or_default().insert(metric.into(), sums).is_some() {
            let advice = "a table with a row for each score needs columns named `dataset` and `algorithm`";
            return Err(DataError::at(record.line, format!("two rows are named {}; {advice}", quote(name))));
        }
        Ok(())
    })?;
    table.notices.extend(left_out);
    means(table, &datasets, wanted)
}
