//! Which way is better in each row of a table of scores.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::Path;

use eciton_export::spreadsheet::plain;
use eciton_formats::{ScoreRow, ScoreTable, Task, catalog};
use eciton_runs::Registry;
use eciton_stats::{Better, Metric};

use super::columns;
use super::study::plan_beside;
use crate::cli::{Failure, Result, console};

const FLAGS: &str = "--lower-is-better or --higher-is-better";

/// The metric of each dataset of the study whose `summary.csv` this is. Earlier releases wrote none into that file.
fn metrics_of_study(path: &Path) -> Option<BTreeMap<String, String>> {
    let plan = plan_beside(path, "summary.csv")?;
    Some(plan.datasets.into_iter().map(|dataset| (dataset.name, dataset.metric.to_string())).collect())
}

/// Knows the errors in such a file when it is away from its study.
struct Signs {
    /// The column of the kind that learns nothing.
    prior: Option<usize>,
    is_of_catalog: bool,
}

impl Signs {
    fn of(table: &ScoreTable) -> Self {
        let prior = table.columns.iter().position(|name| name == "prior");
        Self { prior, is_of_catalog: table.rows.iter().all(|row| Self::entry(row).is_some()) }
    }

    fn entry(row: &ScoreRow) -> Option<&'static catalog::Entry> {
        catalog::entries().iter().find(|entry| entry.name() == row.dataset)
    }

    fn prior_is_highest(&self, row: &ScoreRow) -> bool {
        let is_highest = |prior: usize| row.scores.iter().filter(|&&score| score >= row.scores[prior]).count() == 1;
        self.prior.is_some_and(is_highest)
    }

    /// Why the row must hold errors. No score that is better higher exceeds 1, but for a percentage, while the
    /// relative error of `prior` always does.
    fn of_errors(&self, row: &ScoreRow) -> Option<&'static str> {
        match self.prior.map(|prior| row.scores[prior]) {
            Some(prior) => (prior > 1.0 && (prior < 2.0 || self.prior_is_highest(row)))
                .then_some("`prior` has more than 1, as only an error can"),
            None => (self.is_of_catalog
                && Self::entry(row)?.task == Some(Task::Regression)
                && row.scores.iter().all(|&score| score >= 0.0))
            .then_some("the catalog has a number to predict, which is scored by an error"),
        }
    }
}

/// Gives a metric to the rows that have none, if anything tells it.
fn name_rows(table: &mut ScoreTable, path: &Path, way_of: impl Fn(&str) -> Option<Better>) {
    let of_study = metrics_of_study(path).unwrap_or_default();
    let hint = table.hints.iter().find(|hint| Better::of_hint(hint).is_some());
    for row in &mut table.rows {
        row.metric = row.metric.take().or_else(|| of_study.get(plain(&row.dataset)).cloned());
        // A column of `value`s says no more than none.
        let is_vague = |name: &str| {
            way_of(name).is_none() && ["value", "score", "result", "mean"].contains(&&*name.to_lowercase())
        };
        if row.metric.as_deref().is_none_or(is_vague) {
            row.metric = hint.cloned().or(row.metric.take());
        }
    }
}

/// Refuses a column of fractions beside one of per cents, which would win by its unit.
fn check_scales(table: &ScoreTable) -> Result<()> {
    let is_share = |row: &ScoreRow| {
        row.metric.as_deref().is_none_or(|name| Metric::spelled(name).is_some_and(|own| own.is_fraction()))
    };
    let within = |range: RangeInclusive<f64>| {
        (0..table.columns.len()).find(|&own| table.rows.iter().all(|row| range.contains(&row.scores[own])))
    };
    match within(0.0..=1.0).zip(within(10.0..=100.0)).filter(|_| table.rows.iter().all(is_share)) {
        Some((small, large)) => Err(Failure::Input(format!(
            "`{}` seems to have fractions, and `{}` per cents; give them one scale, or if they have one, say {FLAGS}",
            table.columns[small], table.columns[large]
        ))),
        None => Ok(()),
    }
}

/// Settles each row's metric and direction, and says in notices how. `told` is what a flag says.
pub fn settle(table: &mut ScoreTable, path: &Path, told: Option<Better>, registry: &Registry) -> Result<Vec<Better>> {
    let counts = Vec::from_iter(registry.kinds().iter().flat_map(|kind| kind.counts()));
    let way_of =
        |name: &str| Better::of_name(name).or_else(|| counts.contains(&Metric::named(name)).then_some(Better::Lower));
    name_rows(table, path, way_of);
    let (signs, mut notices, mut ways) = (Signs::of(table), BTreeSet::new(), Vec::new());
    let is_unnamed = table.rows.iter().all(|row| row.metric.is_none());
    if is_unnamed {
        columns::check(&table.columns)?;
    }
    let looks_like_loss = |row: &ScoreRow| signs.prior_is_highest(row) && signs.of_errors(row).is_none();
    if told.is_none() && is_unnamed && table.rows.iter().all(looks_like_loss) {
        let why = "the table names no metric, and `prior` has the highest score on every dataset, as it has of a loss";
        return Err(Failure::Input(format!("{why}; say {FLAGS}")));
    }
    if told.is_none() {
        check_scales(table)?;
    }
    for row in &mut table.rows {
        let named = row.metric.as_deref().and_then(|name| Some((name, way_of(name)?)));
        let (way, notice) = match (told, named, signs.of_errors(row).filter(|_| is_unnamed)) {
            (Some(told), Some((name, way)), _) if told != way => {
                (told, Some(format!("{told} is taken for better, as the flag says, though for `{name}` {way} is")))
            }
            (Some(told), ..) => (told, None),
            (None, Some((name, way)), _) => (way, Some(format!("for `{name}`, {way} is better"))),
            (None, None, Some(why)) => {
                row.metric = Some("error".into());
                (Better::Lower, Some(format!("lower scores are taken for better where {why}; otherwise say {FLAGS}")))
            }
            (None, None, None) => {
                let lack = row.metric.as_ref().map_or("the table names no metric".into(), |name| {
                    format!("the name `{name}` does not say which way is better")
                });
                let advice = "for an error, a loss or a cost, add --lower-is-better";
                (Better::Higher, Some(format!("{lack}, so higher scores are taken for better; {advice}")))
            }
        };
        ways.push(way);
        notices.extend(notice);
    }
    console::notices(&notices);
    Ok(ways)
}
