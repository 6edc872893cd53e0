//! The `[[published]]` blocks of a study file: columns of a paper's table, to compare with.

use std::ops::Range;
use std::path::{Path, PathBuf};

use eciton_data::DataError;
use eciton_data::words::find;
use eciton_formats::{Input, Options, ScoreTable, Wanted};
use eciton_stats::{Better, Metric};

use super::error::Result;
use super::section::Section;

#[derive(Clone, Debug)]
pub struct PublishedEntry {
    /// As it is shown, with its mark.
    pub name: String,
    /// The table's file name.
    pub origin: String,
    pub path: PathBuf,
    /// The table's datasets, and the column's score on each; NaN for a gap.
    pub datasets: Vec<String>,
    pub scores: Vec<f64>,
    /// What the table calls each of those scores, if it says.
    pub metrics: Vec<Option<String>>,
    pub span: Range<usize>,
}

impl PublishedEntry {
    /// What the table calls a row's score, if that cannot be this metric.
    pub(crate) fn other_metric(&self, row: usize, metric: &Metric) -> Option<&str> {
        self.metrics[row].as_deref().filter(|name| {
            Metric::spelled(name).is_some_and(|own| own != *metric)
                || Better::of_name(name).is_some_and(|way| way != metric.better())
        })
    }
}

/// `metric` is the study's.
pub(super) fn read(section: &Section<'_>, folder: &Path, metric: Option<&Metric>) -> Result<Vec<PublishedEntry>> {
    section.only("a published table", &["path", "column", "name", "percent"])?;
    let fault = |key: &str, why: String| section.error(section.place(key), why);
    let path = section.text("path")?.ok_or_else(|| fault("path", "a published table needs a `path`".into()))?;
    let path = Input::path_in(folder, &path);
    let usual = metric.map_or_else(|| Metric::main_names().collect(), |metric| vec![metric.name()]);
    let table =
        eciton_formats::score_table(&Input::from(&path), &Options::default(), Wanted { metric: None, usual: &usual });
    // The reader's advice is of flags that only `compare` has.
    let brief = |error: DataError| {
        Vec::from_iter(error.to_string().split("; ").take_while(|part| !part.contains(" --"))).join("; ")
    };
    let ScoreTable { columns, rows, hints, .. } = table.map_err(|error| fault("path", brief(error)))?;
    let hint = hints.into_iter().find(|hint| Better::of_hint(hint).is_some());
    let place = |name: &String| {
        find(name, &columns).map_err(|why| fault("column", format!("the table has no `{name}`; {why}")))
    };
    let wanted: Vec<usize> = match section.words("column")? {
        Some(names) => names.iter().map(place).collect::<Result<_, _>>()?,
        None => (0..columns.len()).collect(),
    };
    let (name, is_percent) = (section.text("name")?, section.switch("percent")? == Some(true));
    if wanted.is_empty() || name.is_some() && wanted.len() > 1 {
        return Err(fault("column", "it needs a `column` of scores, and with a `name` only one".into()));
    }
    if is_percent && !rows.iter().any(|row| wanted.iter().any(|&column| row.scores[column] > 1.0)) {
        return Err(fault("percent", "no score is above 1, so they look like fractions already".into()));
    }
    let is_unbounded = |own: &&Metric| {
        own.has_units() || own.is_count() || ["log_loss", "smin"].iter().any(|name| own.name().starts_with(name))
    };
    if let Some(metric) = metric.filter(is_unbounded).filter(|_| is_percent) {
        return Err(fault(
            "percent",
            format!("`{metric}` is never in per cent, so the table must hold another metric"),
        ));
    }
    // Rounded as a mean is, so that 97.3% ties with 0.973.
    let fraction = |score: f64| if is_percent { (score * 1e10).round() / 1e12 } else { score };
    let entry = |column: usize| PublishedEntry {
        name: format!("{} (published)", name.as_ref().unwrap_or(&columns[column])),
        origin: path.file_name().unwrap_or_default().to_string_lossy().into(),
        path: path.clone(),
        metrics: rows.iter().map(|row| row.metric.clone().or_else(|| hint.clone())).collect(),
        datasets: rows.iter().map(|row| row.dataset.clone()).collect(),
        scores: rows.iter().map(|row| fraction(row.scores[column])).collect(),
        span: section.place("path"),
    };
    Ok(wanted.into_iter().map(entry).collect())
}
