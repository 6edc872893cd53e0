//! A table with a row for each score, such as a study's `results.csv`.

use std::collections::{HashMap, HashSet};

use eciton_data::{DataError, composed, limits, quote, refuse};
use indexmap::IndexSet;

use super::columns::ScoreFile;
use super::metrics::{Datasets, ScoreTable, ScoredRun, Wanted, means};
use crate::table::{DataFile, Header};

const DATASET: &[&str] = &["dataset", "data", "task", "problem"];
const ALGORITHM: &[&str] = &["algorithm", "method", "model", "classifier", "learner", "estimator"];
const METRIC: &[&str] = &["metric", "measure", "variable"];
/// Columns that tell runs apart, and are no scores. The empty name is a row index.
const RUN: &[&str] = &["repeat", "repetition", "rep", "fold", "seed", "run", "split", "worker", ""];

/// Those of them that may tell repeats apart.
const REPEAT: &[&str] = &["repeat", "repetition", "rep", "seed", "run"];

/// A column with more words than this holds notes, and only so many such columns are checked.
const PARTS: usize = 20;

/// A name such as `Data Set` or `dataset_name` is `dataset`.
fn plain(name: &str) -> String {
    let name = name.to_lowercase().replace([' ', '_', '.', '-'], "");
    name.strip_suffix("name").or(name.strip_suffix("id")).unwrap_or(&name).into()
}

fn find(header: &Header, names: &[&str]) -> Option<usize> {
    names.iter().find_map(|&name| header.columns.iter().position(|column| plain(&column.name) == name))
}

pub(super) fn dataset_column(header: &Header) -> Option<usize> {
    find(header, DATASET)
}

/// The columns of a wide table of one dataset that number its folds and its repeats.
pub(super) fn fold_and_repeat(header: &Header) -> Option<[usize; 2]> {
    find(header, &["fold"]).zip(find(header, REPEAT)).filter(|_| dataset_column(header).is_none()).map(Into::into)
}

pub(super) fn names_algorithms(column: &str) -> bool {
    ALGORITHM.contains(&&*plain(column))
}

/// The column that says of each row what its scores measure.
pub(super) fn metric_column(input: &ScoreFile) -> Option<usize> {
    let is_named = |column: usize, name: &str| plain(input.name(column)) == name && input.has_words(column);
    METRIC.iter().find_map(|name| (0..input.columns.len()).find(|&column| is_named(column, name)))
}

/// The columns that say what a score is of.
pub(super) struct Keys {
    /// The folds of one dataset need not name it.
    dataset: Option<usize>,
    algorithm: usize,
    metric: Option<usize>,
}

impl Keys {
    /// `None` unless the table is long. A wide one may have a column of notes named `method`, but no dataset twice.
    pub fn find(input: &ScoreFile) -> Result<Option<Self>, DataError> {
        let file = input.file;
        let words = |names| find(&file.header, names).filter(|&column| input.has_words(column));
        let (dataset, fold) = (dataset_column(&file.header), find(&file.header, &["fold"]));
        let Some((repeated, algorithm)) = dataset.or(fold).zip(words(ALGORITHM)) else { return Ok(None) };
        let (mut records, mut seen) = (file.records()?, HashSet::new());
        while let Some(record) = records.next()? {
            if !seen.insert(record.cell(repeated).to_owned()) {
                return Ok(Some(Self { dataset, algorithm, metric: metric_column(input) }));
            }
        }
        Ok(None)
    }

    /// Refuses a column such as `split`, with `train` and `test`, whose words part every score's rows. Their mean would
    /// be of unlike things.
    fn check_averageable(&self, file: &DataFile, column: usize) -> Result<(), DataError> {
        let (mut words, mut scores, mut pairs) = (IndexSet::new(), IndexSet::new(), HashSet::new());
        let mut records = file.records()?;
        while let Some(record) = records.next()?.filter(|_| words.len() <= PARTS) {
            let keys = [self.dataset, None, self.metric].map(|key| key.unwrap_or(self.algorithm));
            let score = scores.insert_full(keys.map(|key| record.cell(key).to_owned())).0;
            pairs.insert((score, words.insert_full(record.cell(column).to_owned()).0));
        }
        let name = &file.header.columns[column].name;
        let are_runs = RUN.contains(&&*plain(name)) && !words.iter().any(|word| word.eq_ignore_ascii_case("train"));
        if are_runs || !(2..=PARTS).contains(&words.len()) || pairs.len() < scores.len() * words.len() {
            return Ok(());
        }
        let [first, second, name] = [&words[0], &words[1], name].map(|text| quote(text));
        let cause = format!("every score has a row with {first} and one with {second} in {name}");
        let advice =
            "keep the rows of one, or name the column `metric` and pick one with --metric, or `fold` to average them";
        Err(DataError::new(format!("{cause}; {advice}")))
    }

    /// If a table numbers its repeats and folds, as `results.csv` does: the columns that tell its runs apart.
    fn run_columns(input: &ScoreFile, scores: &[usize]) -> Vec<usize> {
        let is_numbered = ["repeat", "fold"].iter().all(|name| find(&input.file.header, &[name]).is_some());
        let tells = |column: &usize| !scores.contains(column) && !["", "worker"].contains(&input.name(*column));
        (0..input.columns.len()).filter(|column| is_numbered && tells(column)).collect()
    }

    pub fn read(&self, input: &ScoreFile, wanted: Wanted<'_>) -> Result<ScoreTable, DataError> {
        let mut table = ScoreTable::default();
        let is_key = |column: usize| [self.dataset, Some(self.algorithm), self.metric].contains(&Some(column));
        let of_words = (0..input.columns.len()).filter(|&column| !is_key(column) && input.has_words(column));
        of_words.take(PARTS).try_for_each(|column| self.check_averageable(input.file, column))?;
        let others =
            (0..input.columns.len()).filter(|&column| !is_key(column) && !RUN.contains(&&*plain(input.name(column))));
        let columns = input.without_notes(others, &mut table.notices);
        if self.metric.is_some() && columns.len() != 1 {
            refuse!("beside a column of metrics there must be one of values, not {}", columns.len());
        }
        let (mut algorithms, mut datasets) = (IndexSet::new(), Datasets::new());
        let (mut runs, of_run) = (HashMap::new(), Self::run_columns(input, &columns));
        let fold = find(&input.file.header, &["fold"]);
        let of_repeat = Vec::from_iter(REPEAT.iter().filter_map(|&name| find(&input.file.header, &[name])));
        let left_out = input.read_numbers(&columns, |record, numbers| {
            if !of_run.is_empty() {
                let run = Vec::from_iter(of_run.iter().map(|&column| record.cell(column))).join("\0");
                let bits = Vec::from_iter(numbers.iter().map(|number| number.to_bits()));
                match runs.insert(run, (record.line, bits.clone())) {
                    Some((_, before)) if before == bits => return Ok(()),
                    Some((line, _)) => {
                        let (name, advice) = (
                            quote(record.cell(self.algorithm)),
                            "if they are two algorithms, rename one; if two seeds, add a column `seed`",
                        );
                        return Err(DataError::at(
                            record.line,
                            format!("{name} has another score for this run at line {line}; {advice}"),
                        ));
                    }
                    None => {}
                }
            }
            let algorithm = algorithms.insert_full(composed(record.cell(self.algorithm)).into_owned()).0;
            limits::check(algorithms.len(), limits::ALGORITHMS, "algorithms")
                .map_err(|why| DataError::at(record.line, why))?;
            let dataset =
                datasets.entry(composed(self.dataset.map_or("all folds", |column| record.cell(column))).into());
            let (fold, metrics) = (fold.filter(|_| dataset.index() == 0), dataset.or_default());
            for (&column, number) in columns.iter().zip(numbers).filter(|(_, number)| !number.is_nan()) {
                let metric = self.metric.map_or(input.name(column), |metric| record.cell(metric));
                let (sum, count) = metrics.entry(metric.into()).or_default().entry(algorithm).or_default();
                (*sum, *count) = (*sum + number, *count + 1);
                table.runs.extend(fold.map(|fold| {
                    let repeat = Vec::from_iter(of_repeat.iter().map(|&column| record.cell(column))).join("\0");
                    ScoredRun {
                        metric: metric.into(),
                        algorithm,
                        repeat,
                        fold: record.cell(fold).into(),
                        score: number,
                    }
                }));
            }
            Ok(())
        })?;
        table.notices.extend(left_out);
        table.columns = algorithms.into_iter().collect();
        means(table, &datasets, wanted)
    }
}
