//! From all the scores that a table has of each dataset, to the means of one metric.

use std::collections::BTreeMap;

use eciton_data::words::suggest;
use eciton_data::{DataError, quote, refuse};
use indexmap::{IndexMap, IndexSet};

#[derive(Debug, Default)]
pub struct ScoreTable {
    /// The algorithms.
    pub columns: Vec<String>,
    pub rows: Vec<ScoreRow>,
    /// Text that may say what the scores are, the likeliest first: the first column's name, what the algorithms' names
    /// have in common, and the file's name.
    pub hints: Vec<String>,
    pub notices: Vec<String>,
    /// The rows of a long table with one dataset and a column `fold`.
    pub runs: Vec<ScoredRun>,
}

#[derive(Debug)]
pub struct ScoredRun {
    pub metric: String,
    /// Its place among the columns.
    pub algorithm: usize,
    /// The cells that tell its repeat, and its fold.
    pub repeat: String,
    pub fold: String,
    pub score: f64,
}

#[derive(Debug)]
pub struct ScoreRow {
    pub dataset: String,
    /// What the table calls these scores, if it says.
    pub metric: Option<String>,
    /// A gap is NaN.
    pub scores: Vec<f64>,
}

/// Which of a table's metrics to take.
#[derive(Clone, Copy, Default)]
pub struct Wanted<'a> {
    pub metric: Option<&'a str>,
    /// Without one, and if there are several, each dataset gets the first of these that it has.
    pub usual: &'a [&'a str],
}

/// The sum and the number of the scores of each algorithm on one dataset.
type Sums = BTreeMap<usize, (f64, usize)>;

/// The sums by the name of their metric, and those by the name of their dataset.
type Metrics = IndexMap<String, Sums>;
pub(super) type Datasets = IndexMap<String, Metrics>;

impl Wanted<'_> {
    fn pick<'a>(&self, dataset: &str, metrics: &'a Metrics) -> Result<Option<(&'a String, &'a Sums)>, DataError> {
        let get = |name: &str| metrics.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        if let Some(name) = self.metric {
            return Ok(get(name));
        }
        let names = || Vec::from_iter(metrics.keys().take(60).map(String::as_str)).join(", ");
        let several =
            || DataError::new(format!("{} has several metrics; name one with --metric: {}", quote(dataset), names()));
        // Beside its seconds, a study's `timings.csv` has only counts of leases.
        let mut scores = metrics.iter().filter(|(name, _)| !name.ends_with("_leases"));
        match (scores.next(), scores.next()) {
            (only, None) => Ok(only),
            _ => self.usual.iter().find_map(|name| get(name)).map(Some).ok_or_else(several),
        }
    }
}

pub(super) fn means(mut table: ScoreTable, datasets: &Datasets, wanted: Wanted<'_>) -> Result<ScoreTable, DataError> {
    let (mut taken, mut most, mut uneven) = (IndexSet::new(), 0, None);
    for (dataset, metrics) in datasets {
        let picked = wanted.pick(dataset, metrics)?;
        taken.extend(picked.map(|(metric, _)| metric.clone()));
        let mean = |column| {
            picked.and_then(|(_, sums)| sums.get(&column)).map_or(f64::NAN, |&(sum, count)| sum / count as f64)
        };
        table.runs.retain(|run| datasets.len() == 1 && picked.is_some_and(|(metric, _)| *metric == run.metric));
        let metric = picked.map(|(metric, _)| metric.clone()).filter(|metric| !metric.is_empty());
        let scores = (0..table.columns.len()).map(mean).collect();
        table.rows.push(ScoreRow { dataset: dataset.clone(), metric, scores });
        let Some((_, sums)) = picked.filter(|(_, sums)| sums.len() == table.columns.len()) else { continue };
        let counts = || sums.values().map(|&(_, count)| count);
        (most, uneven) =
            (counts().fold(most, usize::max), uneven.or((counts().min() != counts().max()).then_some(dataset)));
    }
    if let Some(name) = wanted.metric.filter(|_| taken.is_empty()) {
        let known = IndexSet::<&str>::from_iter(datasets.values().flat_map(IndexMap::keys).map(String::as_str));
        refuse!("it has no metric {}; {}", quote(name), suggest(name, known));
    }
    let names = Vec::from_iter(taken.iter().map(|name| quote(name))).join(" or ");
    let has_choice = wanted.metric.is_none() && datasets.values().any(|metrics| metrics.len() > 1);
    table.notices.extend(has_choice.then(|| format!("the scores are {names}; --metric names another")));
    let averaged = (most > 1).then(|| format!("each score is the mean of its rows, of which there are up to {most}"));
    let uneven = uneven.map(|name| format!("on {}, the algorithms have different numbers of rows", quote(name)));
    table.notices.extend(averaged.into_iter().chain(uneven));
    Ok(table)
}
