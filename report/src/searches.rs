//! What the runs' searches have tried and chosen.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::{self, Write};

use eciton_data::mean;
use eciton_export::terminal::five_digits;
use eciton_learn::settings::{Value, value};
use eciton_runs::{Findings, Tried};
use eciton_study::{Snapshot, Totals};
use itertools::Itertools;

use crate::csv_files::sheet_of_runs;
use crate::grid::{Grid, row};
use crate::settings;

/// The most columns that a cell names.
const SHOWN: usize = 3;

/// The median of numbers, or else the commonest value.
fn typical(values: Vec<&Value>) -> String {
    if values.iter().all(|own| own.is_number()) {
        let sorted = values.iter().sorted_by(|a, b| a.as_f64().partial_cmp(&b.as_f64()).expect("JSON has no NaN"));
        return value::as_typed(sorted.as_slice()[(values.len() - 1) / 2]);
    }
    let counts = values.into_iter().map(value::as_typed).counts();
    counts.into_iter().min_by_key(|(word, count)| (Reverse(*count), word.clone())).unwrap_or_default().0
}

/// The names that the most runs have, each with its runs.
fn commonest<'a>(runs: impl Iterator<Item = Vec<&'a String>>) -> String {
    let counts = runs.flat_map(|names| names.into_iter().unique()).counts();
    let sorted = counts.into_iter().sorted_by_key(|&(name, runs)| (Reverse(runs), name));
    sorted.take(SHOWN).map(|(name, runs)| format!("{name} ({runs})")).join(", ")
}

fn chosen(runs: &[&Findings]) -> String {
    let ants = Vec::from_iter(runs.iter().flat_map(|run| run.chosen()));
    let of_runs =
        |names: fn(&Tried) -> &[String]| commonest(runs.iter().map(|run| run.chosen().flat_map(names).collect()));
    // The settings of several kinds would not fit in a cell.
    let settings = ants.iter().filter(|_| ants.len() == runs.len()).flat_map(|ant| &ant.settings).into_group_map();
    let settings =
        settings.into_iter().sorted_by_key(|own| own.0).map(|(name, own)| format!("{name}={}", typical(own)));
    let lists = [
        ("", settings.collect_vec().join(" ")),
        ("leaves out ", of_runs(|ant| &ant.left_out)),
        ("constructs ", of_runs(|ant| &ant.constructed)),
    ];
    lists.iter().filter(|own| !own.1.is_empty()).map(|(lead, list)| format!("{lead}{list}")).join("; ")
}

/// The runs that have scored any ant.
pub fn searched(totals: &Totals) -> Vec<&Findings> {
    totals.findings.iter().map(|own| &own.1).filter(|own| !own.ants.is_empty()).collect()
}

pub fn table(snapshot: &Snapshot) -> Option<Grid> {
    let line = |(&(dataset, algorithm), totals): (&(usize, usize), &Totals)| {
        let (runs, plan) = (searched(totals), &snapshot.plan);
        let (metric, curves) = (runs.first()?.metric.to_string(), Vec::from_iter(runs.iter().map(|run| run.curve())));
        let over_runs = |of: fn(&Vec<f64>) -> f64| mean(curves.iter().map(of));
        let scores = [over_runs(|curve| curve[0]), over_runs(|curve| curve[curve.len() - 1])].map(five_digits);
        let words = [
            plan.datasets[dataset].name.clone(),
            chosen(&runs),
            metric,
            format!("{:.0}", over_runs(|own| own.len() as f64)),
        ];
        Some(row(&plan.algorithms[algorithm].name, words.into_iter().chain(scores)))
    };
    let caption = "What the searches chose on their own training rows: each setting's median, and columns with their runs. \
        The scores are means on inner folds, and the best flatters.";
    let head = ["algorithm", "dataset", "chosen", "by", "evaluations", "first ant", "best ant"];
    Grid::new(caption, head, 4, snapshot.totals.iter().sorted_by_key(|(key, _)| key.1).filter_map(line)).unless_empty()
}

/// Every ant of every run. A score that an ant lacks is empty.
pub fn csv(snapshot: &Snapshot, out: impl Write) -> io::Result<()> {
    let head = ["ant", "kind", "settings", "left_out", "constructed", "attributes", "chosen", "score", "second_score"];
    let (all, plan) = (snapshot.totals.values().flat_map(|totals| &totals.findings), &snapshot.plan);
    let searched = BTreeSet::from_iter(all.clone().flat_map(|own| &own.1.ants).flat_map(|ant| ant.settings.keys()));
    let mut sheet =
        sheet_of_runs(out, head.map(String::from).into_iter().chain(searched.iter().map(settings::column)))?;
    for (cell, findings) in all {
        let names = [&plan.datasets[cell.dataset].name, &plan.algorithms[cell.algorithm].name].map(String::clone);
        for (number, ant) in (1u32..).zip(&findings.ants) {
            let words = [ant.kind.clone(), ant.words(), ant.left_out.join("; "), ant.constructed.join("; ")];
            let cells =
                names.iter().cloned().chain([cell.repeat, cell.fold, number].map(|own| own.to_string())).chain(words);
            let numbers =
                [ant.attributes as f64, ant.is_chosen.into()].into_iter().chain(ant.score).chain(ant.second_score);
            let gaps = vec![String::new(); 2 - ant.score.iter().chain(&ant.second_score).count()];
            sheet.row_with_notes(
                cells,
                numbers,
                gaps.into_iter().chain(settings::cells(&searched, |name| ant.settings.get(name))),
            )?;
        }
    }
    sheet.finish()
}
