//! How the study was run and tested, in sentences for a paper.

use std::collections::BTreeSet;

use eciton_stats::Test;
use eciton_study::{Plan, PlannedDataset, Snapshot};

use super::words::{count, list};
use crate::Ranking;

fn protocol(plan: &Plan) -> String {
    let split = |dataset: &PlannedDataset| match dataset.folds {
        None => "a held-out test set".into(),
        Some(folds) if dataset.has_own_folds => format!("cross-validation on {folds} given folds"),
        Some(folds) if dataset.has_groups => format!("{folds}-fold cross-validation that kept groups together"),
        Some(folds) => format!("{folds}-fold cross-validation"),
    };
    let splits = list(BTreeSet::<String>::from_iter(plan.datasets.iter().map(split)), "or");
    let folded = plan.datasets.iter().filter(|dataset| dataset.folds.is_some());
    let are_new = BTreeSet::from_iter(folded.map(|dataset| plan.protocol.reshuffle && !dataset.has_own_folds));
    let folds = match Vec::from_iter(are_new)[..] {
        [] => "",
        [false] => " on the same folds",
        [true] => " on new folds",
        _ => " on new folds unless they were given",
    };
    match plan.protocol.repeats {
        1 => splits,
        repeats => format!("{splits}, repeated {repeats} times{folds}"),
    }
}

pub fn method(snapshot: &Snapshot, ranking: Option<&Ranking>) -> String {
    let plan = &snapshot.plan;
    let mut text = format!(
        "Eciton scored {} on {} by {}, with {} (seed {}{}).",
        count(plan.algorithms.len(), "algorithm"),
        count(plan.datasets.len(), "dataset"),
        plan.metric_name(),
        protocol(plan),
        plan.seed,
        if plan.algorithms.len() > 1 { "; all of them had the same test rows" } else { "" },
    );
    if snapshot.finished() < snapshot.runs.len() {
        text += &format!(" Only {} of the {} runs have finished.", snapshot.finished(), snapshot.runs.len());
    }
    if plan.is_tuned() {
        let tuned = plan.algorithms.iter().filter(|each| each.tune.is_some()).map(|each| &each.name);
        text += &format!(" Settings of {} were chosen within each run's training rows.", list(tuned, "and"));
    }
    if !plan.published.is_empty() {
        let names = list(plan.published.iter().map(|each| &each.name), "and");
        text += &format!(" The scores of {names} are copied, and come from other folds.");
    }
    let tests = |Ranking { comparison, .. }: &Ranking| match comparison.test {
        Test::Wilcoxon => {
            format!(" The datasets' mean scores were compared by Wilcoxon's signed-rank test at {}.", comparison.alpha)
        }
        Test::MeanRanks => format!(
            " Mean scores were ranked within each dataset and compared by Friedman's test, and then all pairs by their mean ranks, with Holm's correction at {} (Demšar, 2006).",
            comparison.alpha
        ),
    };
    text + &ranking.map(tests).unwrap_or_default()
}
