//! What a published table has beside its scores: spreads, marks, and rows and columns that sum up the others.

use eciton_data::words::parts;
use eciton_data::{DataError, quote};

use crate::notation::is_quantity;
use crate::table::{Record, Records};

const SPREADS: &str = "std stdev stddev sd se sem stderr var variance deviation ci";
/// Words that name no dataset and no algorithm.
const SUMMARIES: &str = "average avg rank ranks ranking total sum overall wins win winner losses ties wtl w t l count \
    diff difference delta δ improvement p pvalue value standard dev of no number";
/// These may also name an algorithm, such as one that fills gaps.
const STATISTICS: &str = "mean median min max minimum maximum best worst geomean geometric";
/// The columns that describe a dataset.
const SIZES: &str =
    "n instances examples rows samples size features attributes classes labels inst attrs atts feat dim ir";
/// Near the end of a table, one of these words makes a summary.
const ENDINGS: &str = "mean average avg median rank ranks std wins count improvement time ø";

fn is_among(lists: &[&str], word: &str) -> bool {
    lists.iter().flat_map(|list| list.split(' ')).any(|own| own == word)
}

/// Whether all words of a name are in these lists. One of them must be more than a letter or a filler.
fn is_named(name: &str, lists: &[&str]) -> bool {
    let words = parts(name);
    let is_telling =
        words.len() > 2 || words.iter().any(|word| word.len() > 1 && !is_among(&["of no number dev standard"], word));
    is_telling && words.iter().all(|word| is_among(lists, word))
}

/// Why a column of a wide table is no algorithm, if so. `rows` has the numbers of all columns.
pub(super) fn of_column(names: &[String], column: usize, rows: &[Vec<f64>]) -> Option<&'static str> {
    let (name, words) = (&names[column], parts(&names[column]));
    let stem =
        |name: &str| Vec::from_iter(parts(name).into_iter().filter(|word| !is_among(&[SPREADS, "mean avg"], word)));
    let has_mean = || (0..names.len()).any(|other| other != column && stem(&names[other]).starts_with(&stem(name)));
    let is_other =
        |&other: &usize| !is_named(&names[other], &[SUMMARIES, SPREADS, STATISTICS]) && !names_spread(&names[other]);
    let is_computed = |row: &Vec<f64>| {
        let mut others =
            Vec::from_iter((0..row.len()).filter(is_other).map(|other| row[other]).filter(|own| !own.is_nan()));
        others.sort_by(f64::total_cmp);
        let (Some(&least), Some(&most), count) = (others.first(), others.last(), others.len()) else { return true };
        let (mean, median) =
            (others.iter().sum::<f64>() / count as f64, others[(count - 1) / 2].midpoint(others[count / 2]));
        row[column].is_nan()
            || [least, most, mean, median]
                .iter()
                .any(|own| (own - row[column]).abs() <= 0.006 * most.abs().max(least.abs()))
    };
    if names_spread(name) && (stem(name).is_empty() || has_mean()) {
        Some("a spread")
    } else if is_named(name, &[SUMMARIES, SPREADS])
        || is_named(name, &[SUMMARIES, SPREADS, STATISTICS]) && (words.len() > 1 || rows.iter().all(is_computed))
    {
        Some("a summary")
    } else {
        (words == ["n"] || name.starts_with('#') || is_named(name, &[SIZES, "no number of num"])).then_some("a size")
    }
}

/// How many of a wide table's first rows are datasets. The others are summaries, by their names or by their numbers.
pub(super) fn datasets(names: &[String], rows: &[Vec<f64>]) -> usize {
    let is_mean = |row: &[f64], above: &[Vec<f64>]| {
        let fits = |(column, &own): (usize, &f64)| {
            let cells = || above.iter().map(|row| row[column]);
            let range = cells().fold(f64::MIN, f64::max) - cells().fold(f64::MAX, f64::min);
            let places = own.to_string().split_once('.').map_or(0, |(_, digits)| digits.len() as i32);
            (own - cells().sum::<f64>() / above.len() as f64).abs()
                < (0.02 * range).min(0.51 / 10f64.powi(places.min(9)))
        };
        row.len() >= 3 && above.len() >= 3 && row.iter().enumerate().all(fits)
    };
    let is_summary = |&at: &usize| {
        parts(&names[at]).iter().any(|word| is_among(&[ENDINGS], word)) || is_mean(&rows[at], &rows[..at])
    };
    // If most names have such a word, it is what the datasets are about.
    (0..rows.len())
        .rev()
        .take_while(is_summary)
        .take(rows.len() / 2 + 1)
        .last()
        .filter(|&first| 2 * first >= rows.len())
        .unwrap_or(rows.len())
}

fn names_spread(name: &str) -> bool {
    parts(name).iter().any(|word| is_among(&[SPREADS], word))
}

/// The number in `0.9 ± 0.02`, `90.0 (2.0)`, `**85.5%**` or `$\mathbf{0.9} \pm 0.02$`.
fn mean_in(cell: &str) -> Option<&str> {
    let is_dress = |own: char| own.is_whitespace() || "*$_{}^•∘◦†‡↑↓▲▼".contains(own);
    let bare = ["\\textbf", "\\mathbf", "\\underline"]
        .iter()
        .fold(cell, |rest, command| rest.trim_start_matches(is_dress).trim_start_matches(command));
    // Weka marks a win by `v`, and brackets around a lone score are a mark too.
    let bare = bare.strip_suffix(" v").unwrap_or(bare);
    let bare = bare.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(bare);
    let end =
        ["±", "+/-", "+-", "\\pm", "(", "["].iter().filter_map(|sign| bare.find(sign)).min().unwrap_or(bare.len());
    let (mean, rest) = (bare[..end].trim_matches(is_dress), bare[end..].replace("\\pm", ""));
    (mean.len() < cell.len() && is_quantity(mean) && !rest.contains(char::is_alphabetic)).then_some(mean)
}

pub(super) fn notice(row: &str) -> String {
    format!("the row {} is taken for a summary, and left out", quote(row))
}

/// A table's records without the rows of summaries, and with only the mean in each cell.
pub(super) struct Scores {
    pub records: Box<dyn Records>,
    /// The column that names the datasets.
    pub titles: usize,
    pub notices: Vec<String>,
}

impl Records for Scores {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        while self.records.read(record)? {
            let title = record.cell(self.titles);
            if title.is_empty() || is_named(title, &[SUMMARIES, SPREADS, STATISTICS]) {
                let notice = notice(title);
                self.notices.extend((!self.notices.contains(&notice) && self.notices.len() < 50).then_some(notice));
                continue;
            }
            for column in (0..record.spans.len()).filter(|&column| column != self.titles) {
                let Some(mean) = record.stored(column).is_none().then(|| mean_in(record.cell(column))).flatten() else {
                    continue;
                };
                let start = record.spans[column].0 + record.cell(column).find(mean).expect("it is a part of the cell");
                record.spans[column] = (start, start + mean.len());
            }
            return Ok(true);
        }
        Ok(false)
    }

    fn notices(&self) -> Vec<String> {
        [self.notices.clone(), self.records.notices()].concat()
    }
}
