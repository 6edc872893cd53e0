//! The `[[published]]` blocks of a study file: columns of a paper's table, to compare with.

use std::ops::Range;
use std::path::{Path, PathBuf};

use eciton_data::DataError;
use eciton_data::read::{self, Input, Options, ScoreTable, Wanted};
use eciton_data::words::find;
use eciton_stats::Metric;

use super::error::StudyError;
use super::section::Section;

#[derive(Clone, Debug)]
pub struct PublishedEntry {
    /// As it is shown, with its mark.
    pub name: String,
    /// The table's file name.
    pub origin: String,
    pub path: PathBuf,
    /// What a long table says its scores are, if that is known to Eciton.
    pub metrics: Vec<Metric>,
    /// The table's datasets, and the column's score on each; NaN for a gap.
    pub datasets: Vec<String>,
    pub scores: Vec<f64>,
    pub span: Range<usize>,
}

/// `metric` is the study's.
pub(super) fn read(
    section: &Section<'_>,
    folder: &Path,
    metric: Option<&Metric>,
) -> Result<Vec<PublishedEntry>, StudyError> {
    section.only("a published table", &["path", "column", "name", "percent"])?;
    let fault = |key: &str, why: String| section.error(section.place(key), why);
    let path = section.text("path")?.ok_or_else(|| fault("path", "a published table needs a `path`".into()))?;
    let path = Input::path_in(folder, &path);
    let usual = metric.map_or_else(|| Metric::main_names().collect(), |metric| vec![metric.name()]);
    let table = read::score_table(&Input::from(&path), &Options::default(), Wanted { metric: None, usual: &usual });
    // The reader's advice is of flags that only `compare` has.
    let brief = |error: DataError| {
        Vec::from_iter(error.to_string().split("; ").take_while(|part| !part.contains(" --"))).join("; ")
    };
    let ScoreTable { columns, rows, metrics, .. } = table.map_err(|error| fault("path", brief(error)))?;
    let metrics = Vec::from_iter(
        Metric::known().filter(|known| metrics.iter().any(|name| name.eq_ignore_ascii_case(known.name()))),
    );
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
    if is_percent && !rows.iter().any(|(_, scores)| wanted.iter().any(|&column| scores[column] > 1.0)) {
        return Err(fault("percent", "no score is above 1, so they look like fractions already".into()));
    }
    // Rounded as a mean is, so that 97.3% ties with 0.973.
    let fraction = |score: f64| if is_percent { (score * 1e10).round() / 1e12 } else { score };
    let entry = |column: usize| PublishedEntry {
        name: format!("{} (published)", name.as_ref().unwrap_or(&columns[column])),
        origin: path.file_name().unwrap_or_default().to_string_lossy().into(),
        path: path.clone(),
        metrics: metrics.clone(),
        datasets: rows.iter().map(|(dataset, _)| dataset.clone()).collect(),
        scores: rows.iter().map(|(_, scores)| fraction(scores[column])).collect(),
        span: section.place("path"),
    };
    Ok(wanted.into_iter().map(entry).collect())
}
