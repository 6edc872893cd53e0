//! What a reader must know to judge a study's table of means.

use std::fmt::Display;

use eciton_data::is_leak;
use eciton_stats::Metric;
use eciton_study::{Plan, PlannedDataset, Snapshot};
use itertools::{Itertools, chain};

use crate::{Stat, Summary};

const LEFT_OUT: &str = "is left out of the means, ranks and tests.";

/// `summary` is that of the runs, without published columns.
pub fn all(snapshot: &Snapshot, summary: &Summary) -> Vec<String> {
    let plan = &snapshot.plan;
    let of_scores = [without_metric, without_spread, with_few_folds].map(|note| note(plan, summary));
    chain!([published(plan)], of_scores, [without_rules(snapshot)]).flatten().collect()
}

/// A warning that spells out the study's first notices of leaks, and its other notices.
pub fn notices(plan: &Plan) -> (Option<String>, Vec<&str>) {
    const SPELLED_OUT: usize = 3;
    let (mut leaks, others): (Vec<_>, _) = plan.notices.iter().map(String::as_str).partition(|notice| is_leak(notice));
    let rest = leaks.split_off(leaks.len().min(SPELLED_OUT));
    let more = if rest.is_empty() { String::new() } else { format!(" The notices have {} more such.", rest.len()) };
    let warning = (!leaks.is_empty()).then(|| format!("Beware: on {}.{more}", leaks.join(". On ")));
    (warning, [rest, others].concat())
}

fn published(plan: &Plan) -> Option<String> {
    let sources = listed(plan.published.iter().map(|published| &published.origin).sorted().dedup())?;
    let has_gap = plan.published.iter().any(|published| published.scores.contains(&None));
    let gap = if has_gap { format!(" A dataset that one lacks {LEFT_OUT}") } else { String::new() };
    Some(format!("Published columns are copied from {sources}, and were not run on these folds.{gap}"))
}

/// `None` if there are no items.
fn listed(items: impl Iterator<Item: Display>) -> Option<String> {
    let mut items = items.peekable();
    items.peek().is_some().then(|| items.join(", "))
}

/// The names of the algorithms of which something holds, if there are any.
fn names(plan: &Plan, holds: impl Fn(usize) -> bool) -> Option<String> {
    listed((0..plan.algorithms.len()).filter(|&each| holds(each)).map(|each| &plan.algorithms[each].name))
}

/// Whether all runs have finished, and none has a score.
fn is_undefined(stat: &Stat) -> bool {
    stat.missing == 0 && stat.values.is_empty()
}

fn without_metric(plan: &Plan, summary: &Summary) -> Option<String> {
    let of_classes = || summary.stats.iter().zip(&plan.datasets).filter(|(_, own)| !own.size.target.is_number());
    let lacks = |own: usize| plan.algorithms[own].is_program() && of_classes().any(|(row, _)| is_undefined(&row[own]));
    let (names, metric) = (names(plan, lacks)?, &summary.metric);
    Some(format!(
        "There is no {metric} for {names}, which must give probabilities for that. A dataset without it {LEFT_OUT}"
    ))
}

fn without_spread(plan: &Plan, summary: &Summary) -> Option<String> {
    let of_numbers = plan.datasets.iter().zip(&summary.stats).filter(|(own, _)| own.size.target.is_number());
    let names = listed(of_numbers.filter(|(_, row)| row.iter().any(is_undefined)).map(|(dataset, _)| &dataset.name))?;
    let advice = "use fewer `folds`, or `metric = \"rmse\"`";
    Some(format!("On {names} no fold has two different numbers, so there is no relative error; {advice}."))
}

fn with_few_folds(plan: &Plan, summary: &Summary) -> Option<String> {
    let share = |(dataset, row): (&PlannedDataset, &Vec<Stat>)| {
        let runs = plan.runs_on(dataset);
        let scored = row.iter().filter(|stat| stat.missing == 0).map(|stat| stat.values.len()).max()?;
        (1..runs).contains(&scored).then(|| format!("{scored} of {runs} runs on {}", dataset.name))
    };
    let (shares, metric) = (listed(plan.datasets.iter().zip(&summary.stats).filter_map(share))?, &summary.metric);
    Some(format!(
        "A fold that lacks a class, or has only one number, has no {metric}, so the means are of only {shares}."
    ))
}

fn without_rules(snapshot: &Snapshot) -> Option<String> {
    let is_empty = |each: usize| {
        let runs = snapshot.runs.iter().filter(|run| run.cell.algorithm == each);
        runs.filter_map(|run| Metric::TERMS.among(&run.finished.as_ref()?.metrics)).reduce(f64::max) == Some(0.0)
    };
    let names = names(&snapshot.plan, is_empty)?;
    Some(format!("No run of {names} has found a rule. One needs enough rows, and a quality above 0."))
}
