//! What a reader must know to judge a study's table of means.

use std::collections::BTreeSet;

use eciton_data::is_leak;
use eciton_stats::Metric;
use eciton_study::{Plan, PlannedDataset, Snapshot};

use crate::{Stat, Summary};

const LEFT_OUT: &str = "is left out of the means, ranks and tests.";

/// `summary` is that of the runs, without published columns.
pub fn all(snapshot: &Snapshot, summary: &Summary) -> Vec<String> {
    [
        published(&snapshot.plan),
        without_metric(&snapshot.plan, summary),
        without_spread(&snapshot.plan, summary),
        with_few_folds(&snapshot.plan, summary),
        without_rules(snapshot),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// A study's notices, as a report shows them.
pub struct Notices<'a> {
    /// Why the scores may be too good, in sentences that go with the verdict.
    pub warning: Option<String>,
    pub others: Vec<&'a str>,
}

impl<'a> Notices<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        const SPELLED_OUT: usize = 3;
        let (mut leaks, others): (Vec<&str>, Vec<&str>) =
            plan.notices.iter().map(String::as_str).partition(|notice| is_leak(notice));
        let rest = leaks.split_off(leaks.len().min(SPELLED_OUT));
        let more = if rest.is_empty() { String::new() } else { format!(" The notices have {} more such.", rest.len()) };
        let warning = (!leaks.is_empty()).then(|| format!("Beware: on {}.{more}", leaks.join(". On ")));
        Self { warning, others: [rest, others].concat() }
    }
}

fn published(plan: &Plan) -> Option<String> {
    let sources = BTreeSet::from_iter(plan.published.iter().map(|published| &*published.origin));
    let has_gap = plan.published.iter().any(|published| published.scores.contains(&None));
    let gap = if has_gap { format!(" A dataset that one lacks {LEFT_OUT}") } else { String::new() };
    let sources = Vec::from_iter(sources).join(", ");
    (!sources.is_empty())
        .then(|| format!("Published columns are copied from {sources}, and were not run on these folds.{gap}"))
}

/// The names of the algorithms of which something holds, if there are any.
fn names(plan: &Plan, holds: impl Fn(usize) -> bool) -> Option<String> {
    let names =
        Vec::from_iter((0..plan.algorithms.len()).filter(|&each| holds(each)).map(|each| &*plan.algorithms[each].name));
    (!names.is_empty()).then(|| names.join(", "))
}

fn without_metric(plan: &Plan, summary: &Summary) -> Option<String> {
    let lacks = |each: usize| {
        plan.algorithms[each].is_program()
            && summary.stats.iter().zip(&plan.datasets).any(|(row, dataset)| {
                !dataset.size.target.is_number() && row[each].missing == 0 && row[each].values.is_empty()
            })
    };
    let (names, metric) = (names(plan, lacks)?, &summary.metric);
    Some(format!(
        "There is no {metric} for {names}, which must give probabilities for that. A dataset without it {LEFT_OUT}"
    ))
}

fn without_spread(plan: &Plan, summary: &Summary) -> Option<String> {
    let lacking = plan.datasets.iter().zip(&summary.stats).filter(|(dataset, row)| {
        dataset.size.target.is_number() && row.iter().any(|stat| stat.missing == 0 && stat.values.is_empty())
    });
    let names = Vec::from_iter(lacking.map(|(dataset, _)| &*dataset.name)).join(", ");
    let advice = "use fewer `folds`, or `metric = \"rmse\"`";
    (!names.is_empty())
        .then(|| format!("On {names} no fold has two different numbers, so there is no relative error; {advice}."))
}

fn with_few_folds(plan: &Plan, summary: &Summary) -> Option<String> {
    let share = |(dataset, row): (&PlannedDataset, &Vec<Stat>)| {
        let runs = plan.runs_on(dataset);
        let scored = row.iter().filter(|stat| stat.missing == 0).map(|stat| stat.values.len()).max()?;
        (1..runs).contains(&scored).then(|| format!("{scored} of {runs} runs on {}", dataset.name))
    };
    let shares = Vec::from_iter(plan.datasets.iter().zip(&summary.stats).filter_map(share)).join(", ");
    (!shares.is_empty()).then(|| {
        format!(
            "A fold that lacks a class, or has only one number, has no {}, so the means are of only {shares}.",
            summary.metric
        )
    })
}

fn without_rules(snapshot: &Snapshot) -> Option<String> {
    let metric = Metric::named("terms");
    let is_empty = |each: usize| {
        let runs = snapshot.runs.iter().filter(|run| run.cell.algorithm == each);
        runs.filter_map(|run| run.finished.as_ref()?.metric(&metric)).reduce(f64::max) == Some(0.0)
    };
    let names = names(&snapshot.plan, is_empty)?;
    Some(format!("No run of {names} has found a rule. One needs enough rows, and a quality above 0."))
}
