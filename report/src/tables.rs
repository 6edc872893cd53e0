//! The report's tables.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use eciton_stats::{Metric, vargha_delaney};
use eciton_study::{PlannedAlgorithm, PlannedDataset, Snapshot};
use itertools::Itertools;

use crate::costs::Costs;
use crate::grid::{Entry, Grid, row};

use crate::{Ranking, Stat, Summary};

/// A mean with its spread.
pub fn mean(summary: &Summary, dataset: usize, algorithm: usize) -> Entry {
    let stat = &summary.stats[dataset][algorithm];
    let text = stat.mean().map_or("-".into(), |mean| summary.format(mean) + if stat.missing > 0 { "?" } else { "" });
    let spread = stat.spread().map(|spread| summary.format(spread));
    Entry { spread, strong: summary.is_best(dataset, algorithm), ..text.into() }
}

/// Means with their spreads, the best of each dataset marked, and below them the means and mean ranks.
pub fn means(summary: &Summary) -> Grid {
    let line = |dataset| (0..summary.algorithms.len()).map(move |algorithm| mean(summary, dataset, algorithm));
    let is_mixed = !summary.metrics.iter().all_equal();
    let name = |(own, name): (usize, &String)| {
        if is_mixed { format!("{name} ({})", summary.metrics[own]) } else { name.clone() }
    };
    let body = summary.datasets.iter().enumerate().map(|dataset| row(&name(dataset), line(dataset.0)));
    let has_spread = summary.stats.iter().flatten().any(|stat| stat.spread().is_some());
    let spread = if has_spread { " and its standard deviation over runs" } else { "" };
    let caption =
        format!("Mean {}{spread}; the best of each dataset is bold. {}", summary.metric, summary.directions());
    let mut grid = Grid::new(caption, row::<String>("dataset", &summary.algorithms), 1, body);
    if summary.is_unfinished() {
        grid.caption += " The study is unfinished: ? marks a mean with runs missing, and its dataset is left out of ranks and tests.";
    }
    if let Some(Ranking { datasets, comparison, .. }) = summary.ranking() {
        let is_whole = datasets == summary.datasets.len();
        let best = Some(comparison.mean_ranks[comparison.order()[0]]).filter(|_| is_whole);
        let rank = |&rank: &f64| Entry { strong: Some(rank) == best, ..format!("{rank:.2}").into() };
        let means = |(label, means): (String, Vec<f64>)| row(&label, means.iter().map(|&own| summary.format(own)));
        grid.footer = summary.mean_rows().map(means).collect();
        grid.footer.push(row("mean rank", comparison.mean_ranks.iter().map(rank)));
        if !is_whole {
            grid.caption +=
                &format!(" The means and ranks are over {datasets} of {} datasets.", summary.datasets.len());
        }
    }
    grid
}

/// With the units in its header. Sizes in different units have no best, and no ranks.
pub fn sizes(costs: &Costs) -> Grid {
    let mut grid = means(&costs.sizes);
    for (name, unit) in grid.header[1..].iter_mut().zip(&costs.units) {
        name.extend(unit.as_ref().map(|unit| format!(" ({unit})")));
    }
    if !costs.has_one_unit() {
        grid.caption =
            "Mean model size and its standard deviation over runs. Sizes in different units are not compared.".into();
        grid.body.iter_mut().flatten().for_each(|entry| entry.strong = false);
        grid.footer.clear();
    }
    grid
}

/// Vargha and Delaney's A of one algorithm over another on a dataset, once both have finished there. One run against
/// one says nothing of a chance.
pub fn effect(stats: &[Stat], a: usize, b: usize) -> Option<f64> {
    let (a, b) = (&stats[a], &stats[b]);
    let is_known = a.complete().and(b.complete()).is_some() && (a.has_several_runs || b.has_several_runs);
    is_known.then(|| vargha_delaney(&a.values, &b.values))
}

/// On how many datasets each row's algorithm is better than, similar to, and worse than each column's.
pub fn effects(summary: &Summary) -> Option<Grid> {
    let has_mean = |&own: &usize| summary.stats.iter().any(|row| row[own].complete().is_some());
    let shown = Vec::from_iter((0..summary.algorithms.len()).filter(has_mean));
    let entry = |a: usize, b: usize| {
        let mut counts = [0; 3];
        for (stats, &is_higher_better) in summary.stats.iter().zip(&summary.higher_is_better) {
            // Only a large effect counts as a difference.
            match effect(stats, a, b) {
                None => {}
                Some(chance) if 0.29 < chance && chance < 0.71 => counts[1] += 1,
                Some(chance) if (chance > 0.5) == is_higher_better => counts[0] += 1,
                Some(_) => counts[2] += 1,
            }
        }
        if a == b || counts == [0; 3] { String::new() } else { counts.iter().join(" / ") }
    };
    let metric = &summary.metric;
    let caption = format!(
        "Datasets on which the row is better / similar / worse than the column in {metric}, by Vargha-Delaney's A (0.29, 0.71)."
    );
    let body = shown.iter().map(|&a| row(&summary.algorithms[a], shown.iter().map(|&b| entry(a, b))));
    let grid = Grid::new(caption, row::<String>("", shown.iter().map(|&own| &summary.algorithms[own])), 1, body);
    grid.body.iter().flat_map(|row| &row[1..]).any(|entry| !entry.text.is_empty()).then_some(grid)
}

/// Every metric's mean over the datasets.
pub fn metrics(snapshot: &Snapshot, algorithms: &[String]) -> Grid {
    let finished = snapshot.runs.iter().filter_map(|run| run.finished.as_ref());
    let metrics = BTreeSet::from_iter(finished.flat_map(|finished| &finished.metrics).map(|(metric, _)| metric));
    let line = |metric: &Metric| {
        let summary = Summary::of(snapshot, metric.name().into(), |_, _| Some(metric.clone()));
        let counts =
            |row: &[Stat]| row.iter().any(|stat| stat.mean().is_some()) && row.iter().all(|stat| stat.missing == 0);
        let datasets = Vec::from_iter((0..summary.stats.len()).filter(|&dataset| counts(&summary.stats[dataset])));
        let mean = |own: usize| summary.mean_over(&datasets, own).map_or("-".into(), |mean| summary.format(mean));
        let name = if metric.is_count() || metric.higher_is_better() {
            metric.to_string()
        } else {
            format!("{metric} (lower is better)")
        };
        row(&name, (0..algorithms.len()).map(mean))
    };
    let caption = "Every metric, as a mean over the finished datasets that have it.";
    Grid::new(caption, row::<String>("metric", algorithms), 1, metrics.into_iter().map(line))
}

/// For each tuned algorithm and dataset, the candidates that its runs chose most often.
pub fn choices(snapshot: &Snapshot) -> Option<Grid> {
    const SHOWN: usize = 3;
    let (plan, mut tallies) = (&snapshot.plan, BTreeMap::<_, BTreeMap<usize, usize>>::new());
    for run in &snapshot.runs {
        if let Some(choice) = run.finished.as_ref().and_then(|finished| finished.choice.as_ref()) {
            *tallies.entry((run.cell.algorithm, run.cell.dataset)).or_default().entry(choice.chosen).or_default() += 1;
        }
    }
    let line = |((algorithm, dataset), tally): ((usize, usize), BTreeMap<usize, usize>)| {
        let (algorithm, mut tally) = (&plan.algorithms[algorithm], Vec::from_iter(tally));
        tally.sort_by_key(|&(_, runs)| Reverse(runs));
        let (tune, others) = (algorithm.tune.as_ref()?, tally.iter().skip(SHOWN).map(|(_, runs)| runs).sum::<usize>());
        let shown = tally.iter().take(SHOWN).map(|&(number, runs)| format!("{} ({runs})", tune.describe(number)));
        let chosen = shown.chain((others > 0).then(|| format!("others ({others})"))).join("; ");
        Some(row(&algorithm.name, [&plan.datasets[dataset].name, &chosen]))
    };
    let caption = "What each run chose on its own training rows, and in how many runs.";
    Grid::new(caption, ["algorithm", "dataset", "chosen"], 3, tallies.into_iter().filter_map(line)).unless_empty()
}

/// The outside programs, with every version that has computed some of their runs.
pub fn programs(snapshot: &Snapshot) -> Option<Grid> {
    let line = |(number, planned): (usize, &PlannedAlgorithm)| {
        let runs = snapshot.runs.iter().filter(|run| run.cell.algorithm == number);
        let versions = BTreeSet::from_iter(runs.filter_map(|run| run.finished.as_ref()?.versions.as_deref()));
        let site = planned.spec.site.clone().unwrap_or_default();
        let files =
            site.files.iter().map(|(name, hash)| format!("{} {hash:.12}", name.rsplit('/').next().unwrap_or_default()));
        let is_more = |(name, hash): &(&String, &String)| {
            (name.starts_with("module ") || name.starts_with("script ")) && !site.files.values().contains(hash)
        };
        let more = Vec::from_iter(site.uses.iter().filter(is_more).map(|own| &**own.1));
        let more = (!more.is_empty())
            .then(|| format!("{} more {:.12}", more.len(), eciton_data::hash(more.concat().as_bytes())));
        row(&planned.name, [versions.iter().join(" / "), files.chain(more).join(", ")])
    };
    let body = snapshot.plan.algorithms.iter().enumerate().filter(|(_, each)| each.is_program()).map(line);
    let caption = "Outside programs. Their results may differ with the machine and their versions.";
    Grid::new(caption, ["algorithm", "versions", "own files"], 3, body).unless_empty()
}

pub fn datasets(snapshot: &Snapshot) -> Grid {
    let line = |dataset: &PlannedDataset| {
        let split = dataset.folds.map_or("held out".into(), |folds| format!("{folds} folds"));
        let classes = if dataset.size.target.is_number() { "-".into() } else { dataset.size.classes.to_string() };
        let (rows, attributes) = (dataset.size.rows.to_string(), dataset.size.attributes.to_string());
        row(&dataset.name, [dataset.origin.clone(), format!("{:.12}", dataset.hash), split, rows, attributes, classes])
    };
    let header = ["dataset", "source", "hash", "test", "rows", "attributes", "classes"];
    Grid::new("The datasets. The hash is that of the parsed data.", header, 4, snapshot.plan.datasets.iter().map(line))
}
