//! How the study was run and tested, in sentences for a paper.

use std::collections::BTreeSet;

use eciton_stats::Test;
use eciton_study::Plan;

use super::words::{count, list};
use crate::Ranking;

pub fn method(plan: &Plan, ranking: Option<&Ranking>) -> String {
    let folds = BTreeSet::from_iter(plan.datasets.iter().map(|dataset| dataset.folds));
    let split = |folds: &Option<u32>| {
        folds.map_or("a held-out test set".into(), |folds| format!("{folds}-fold cross-validation"))
    };
    let repeats = match plan.protocol.repeats {
        1 => String::new(),
        repeats if folds.iter().all(Option::is_none) => format!(", repeated {repeats} times"),
        repeats => {
            format!(", repeated {repeats} times on {} folds", if plan.protocol.reshuffle { "new" } else { "the same" })
        }
    };
    let mut text = format!(
        "Eciton scored {} on {} by {}, with {}{repeats} (seed {}; all algorithms had the same test rows).",
        count(plan.algorithms.len(), "algorithm"),
        count(plan.datasets.len(), "dataset"),
        plan.metric_name(),
        list(folds.iter().rev().map(split), "or"),
        plan.seed,
    );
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
