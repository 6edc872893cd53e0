//! How a study was run and tested, worded for a paper.

use std::collections::BTreeSet;

use eciton_export::plain_number;
use eciton_stats::{Comparison, Test};
use eciton_study::{Plan, PlannedDataset, Snapshot};

use super::prose::{count, list};
use crate::Ranking;

fn tests(ranking: &Ranking) -> String {
    let Comparison { test, alpha, control, pairs, .. } = &ranking.comparison;
    let which = control.map_or("all pairs".into(), |own| format!("each algorithm and {}", ranking.algorithms[own]));
    let holm = if pairs.len() > 1 { format!(", with Holm's correction at {alpha}") } else { format!(" at {alpha}") };
    let friedman = "Mean scores were ranked within each dataset and compared by Friedman's test, and then";
    let (frequentist, bayesian) = match test {
        None => {
            let which = if pairs.len() > 1 { &which } else { "the two" };
            let test = format!(
                "The folds' scores of {which} were compared by the corrected resampled t-test{holm} (Nadeau and Bengio, 2003)."
            );
            (test, "correlated t-test (Corani and Benavoli, 2015)")
        }
        Some(test) => {
            let test = match test {
                Test::Wilcoxon if ranking.algorithms.len() == 2 => {
                    format!("The datasets' mean scores were compared by Wilcoxon's signed-rank test{holm}.")
                }
                Test::Wilcoxon => format!("{friedman} {which} by Wilcoxon's signed-rank test{holm} (Demšar, 2006)."),
                Test::Ranks => format!("{friedman} {which} by their mean ranks{holm} (Demšar, 2006)."),
            };
            (test, "signed-rank test (Benavoli et al., 2017)")
        }
    };
    let bayesian = ranking.rope.filter(|_| !ranking.differences.is_empty()).map(|rope| {
        let region = if rope > 0.0 {
            format!("a region of practical equivalence of ±{}", plain_number(rope))
        } else {
            "no region of practical equivalence".into()
        };
        format!(" Probabilities are from the Bayesian {bayesian}, with {region}.")
    });
    format!(" {frequentist}{}", bayesian.unwrap_or_default())
}

fn protocol(plan: &Plan) -> String {
    let split = |dataset: &PlannedDataset| match dataset.folds {
        None => "a held-out test set".into(),
        Some(folds) if dataset.has_own_folds => format!("cross-validation on {folds} given folds"),
        Some(folds) if dataset.has_times => {
            format!("{folds} folds in time, each tested on later rows than it learnt from")
        }
        Some(folds) if dataset.has_groups => format!("{folds}-fold cross-validation that kept groups together"),
        Some(folds) => format!("{folds}-fold cross-validation"),
    };
    let splits = list(BTreeSet::<String>::from_iter(plan.datasets.iter().map(split)), "or");

    let are_new =
        BTreeSet::from_iter(plan.datasets.iter().filter_map(|dataset| Some(plan.resampling(dataset)?.has_new_folds)));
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
    if plan.datasets.iter().any(|dataset| dataset.size.is_weighted) {
        text += " Row weights counted in training and in every metric.";
    }
    if plan.is_tuned() || plan.searches() {
        let tuned = plan.algorithms.iter().filter(|each| each.tune.is_some() || each.searches).map(|each| &each.name);
        text += &format!(" Settings of {} were chosen within each run's training rows.", list(tuned, "and"));
    }
    if !plan.published.is_empty() {
        let names = list(plan.published.iter().map(|each| &each.name), "and");
        text += &format!(" The scores of {names} are copied, and come from other folds.");
    }
    text + &ranking.map(tests).unwrap_or_default()
}
