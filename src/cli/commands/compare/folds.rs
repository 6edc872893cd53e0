//! The folds of a table that has only one dataset.

use std::path::Path;

use eciton_coordinator::store::Store;
use eciton_formats::{ScoreRow, ScoreTable, ScoredRun};
use eciton_stats::{FoldScore, Folds, Resampling};
use indexmap::IndexSet;

use crate::cli::console;

/// A wide table whose first column is named `fold` has a row for each fold of one dataset.
pub fn gather_rows(table: &mut ScoreTable) {
    if !table.hints.first().is_some_and(|first| first.trim().eq_ignore_ascii_case("fold")) || table.rows.is_empty() {
        return;
    }
    for ScoreRow { dataset, scores, .. } in &table.rows {
        let run = |(algorithm, &score)| ScoredRun {
            metric: String::new(),
            algorithm,
            repeat: String::new(),
            fold: dataset.clone(),
            score,
        };
        table.runs.extend(scores.iter().enumerate().map(run));
    }
    let means = (0..table.columns.len()).map(|own| eciton_data::mean(table.rows.iter().map(|row| row.scores[own])));
    table.rows =
        vec![ScoreRow { dataset: "all folds".into(), metric: table.rows[0].metric.clone(), scores: means.collect() }];
}

/// The study beside a `results.csv` knows how its folds were made.
fn of_study(path: &Path, dataset: &str) -> Option<Resampling> {
    let plan =
        Store::read(path.parent().filter(|_| path.ends_with("results.csv"))?).and_then(|own| own.progress()).ok()?.plan;
    plan.resampling(plan.datasets.iter().find(|own| own.name == dataset)?)
}

pub fn of(table: &ScoreTable, path: &Path) -> Option<Folds> {
    let [only] = &table.rows[..] else { return None };
    let (mut repeats, mut folds) = (IndexSet::new(), IndexSet::new());
    let runs = Vec::from_iter(table.runs.iter().map(|ScoredRun { algorithm, repeat, fold, score, .. }| {
        let (repeat, fold) = (repeats.insert_full(repeat).0 as u32, folds.insert_full(fold).0 as u32);
        FoldScore { algorithm: *algorithm, repeat, fold, score: *score }
    }));
    let how = of_study(path, &only.dataset).unwrap_or_else(|| {
        let each = if repeats.len() > 1 { ", with new folds in each repeat" } else { "" };
        console::notices(
            (folds.len() > 1)
                .then(|| format!("the scores are taken to be of {}-fold cross-validation{each}", folds.len())),
        );
        Resampling::cross_validation(folds.len() as u32, true)
    });
    Folds::new(runs, table.columns.len(), how)
}
