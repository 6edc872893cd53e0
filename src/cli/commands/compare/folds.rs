//! The folds of a table that has only one dataset.

use std::path::Path;

use eciton_data::words::parts;
use eciton_formats::{ScoreRow, ScoreTable, ScoredRun};
use eciton_stats::{FoldScore, Folds, Resampling};
use indexmap::IndexSet;

use super::study::plan_beside;
use crate::cli::console;

/// The fold and the repeat of a row that is named like `Fold3`, or like `Fold03.Rep2` as by R's caret.
fn fold_and_repeat(name: &str) -> Option<(String, String)> {
    let name = name.to_lowercase().replace([' ', '.', '_', '-', ','], "");
    let rest = name.strip_prefix("fold")?;
    let (fold, repeat) = rest.split_once("rep").unwrap_or((rest, ""));
    fold.parse::<u32>().is_ok().then(|| (fold.into(), repeat.into()))
}

/// Makes one dataset of a wide table's rows, if their names or the name of their column say that they are folds.
pub fn gather_rows(table: &mut ScoreTable) {
    let heading = table.hints.first().filter(|_| table.runs.is_empty()).map(|own| parts(own)).unwrap_or_default();
    // A heading such as `Dataset (10-fold CV)` has datasets below it.
    let is_filler = |word: &&String| ["cv", "id", "index", "number", "no", "outer", "test"].contains(&word.as_str());
    let heading = Vec::from_iter(heading.iter().filter(|word| !is_filler(word)));
    let is_headed = |words: &[&str]| matches!(heading[..], [word] if words.contains(&word.as_str()));
    let are_named = table.rows.iter().all(|row| fold_and_repeat(&row.dataset).is_some());
    if table.rows.is_empty() || !are_named && !is_headed(&["fold", "folds", "split", "resample"]) {
        let are_runs = is_headed(&["seed", "run", "repeat", "repetition", "rep", "trial"]);
        console::notices(are_runs.then_some("the rows are taken for independent datasets; if they are runs on one, these tests overstate the differences"));
        return;
    }
    for ScoreRow { dataset, scores, .. } in &table.rows {
        let (fold, repeat) = fold_and_repeat(dataset).unwrap_or_else(|| (dataset.clone(), String::new()));
        let run = |(algorithm, &score)| ScoredRun {
            metric: String::new(),
            algorithm,
            repeat: repeat.clone(),
            fold: fold.clone(),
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
    let plan = plan_beside(path, "results.csv")?;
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
