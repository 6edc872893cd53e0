//! The report's tables.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use eciton_stats::{Metric, Verdict, vargha_delaney};
use eciton_study::{PlannedAlgorithm, Snapshot};

use crate::costs::Costs;
use crate::grid::{Entry, Grid};
use crate::summary::p_value;
use crate::{Ranking, Stat, Summary};

pub fn header(first: &str, rest: &[String]) -> Vec<String> {
    [first.to_owned()].into_iter().chain(rest.iter().cloned()).collect()
}

pub fn row(first: &str, rest: impl Iterator<Item = Entry>) -> Vec<Entry> {
    [first.into()].into_iter().chain(rest).collect()
}

/// A mean with its spread.
pub fn mean(summary: &Summary, dataset: usize, algorithm: usize) -> Entry {
    let stat = &summary.stats[dataset][algorithm];
    let text = stat.mean().map_or("-".into(), |mean| summary.format(mean) + if stat.missing > 0 { "?" } else { "" });
    let spread = stat.spread().map(|spread| summary.format(spread));
    Entry { spread, strong: summary.is_best(dataset, algorithm), ..text.into() }
}

/// Means with their spreads, the best of each dataset marked, and below them the means and mean ranks.
pub fn means(name: &'static str, summary: &Summary) -> Grid {
    let line = |dataset| (0..summary.algorithms.len()).map(move |algorithm| mean(summary, dataset, algorithm));
    let body = summary.datasets.iter().enumerate().map(|(index, name)| row(name, line(index)));
    let mut grid = Grid {
        name,
        header: header("dataset", &summary.algorithms),
        labels: 1,
        body: body.collect(),
        ..Grid::default()
    };
    let has_spread = summary.stats.iter().flatten().any(|stat| stat.spread().is_some());
    let spread = if has_spread { " and its standard deviation over runs" } else { "" };
    grid.caption = format!("Mean {}{spread}; the best of each dataset is bold.", summary.metric);
    if summary.stats.iter().flatten().any(|stat| stat.missing > 0) {
        grid.caption += " The study is unfinished: ? marks a mean with runs missing, and its dataset is left out of ranks and tests.";
    }
    if let Some(Ranking { datasets, comparison, .. }) = summary.ranking() {
        let is_whole = datasets == summary.datasets.len();
        let best = Some(comparison.mean_ranks[comparison.order()[0]]).filter(|_| is_whole);
        let rank = |&rank: &f64| Entry { strong: Some(rank) == best, ..format!("{rank:.2}").into() };
        let means =
            |(label, means): (String, Vec<f64>)| row(&label, means.iter().map(|&own| summary.format(own).into()));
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
    let mut grid = means("sizes", &costs.sizes);
    for (name, unit) in grid.header[1..].iter_mut().zip(&costs.units) {
        name.extend(unit.as_ref().map(|unit| format!(" ({unit})")));
    }
    if !costs.has_one_unit() {
        grid.caption = "Mean model size and its standard deviation over runs.".into();
        grid.body.iter_mut().flatten().for_each(|entry| entry.strong = false);
        grid.footer.clear();
    }
    grid
}

pub fn pairs(ranking: &Ranking) -> Grid {
    let line = |pair: &eciton_stats::Pair| {
        let names = ranking.sides(pair);
        let numbers =
            [p_value(pair.p), format!("{:.5}", pair.threshold), if pair.significant { "yes" } else { "no" }.into()];
        names.into_iter().chain(numbers).map(|text| Entry { strong: pair.significant, ..text.into() }).collect()
    };
    Grid {
        name: "pairs",
        caption: format!("{} {}", ranking.friedman(), ranking.holm()),
        header: ["ahead", "behind", "p", "threshold", "differ"].map(String::from).to_vec(),
        labels: 2,
        body: ranking.comparison.pairs.iter().map(line).collect(),
        footer: Vec::new(),
    }
}

/// Vargha and Delaney's A of one algorithm over another on a dataset, once both have finished there. One run against
/// one says nothing of a chance.
pub fn effect(stats: &[Stat], a: usize, b: usize) -> Option<f64> {
    let (a, b) = (&stats[a], &stats[b]);
    let is_known = a.complete().and(b.complete()).is_some() && (a.has_several_runs || b.has_several_runs);
    is_known.then(|| vargha_delaney(&a.values, &b.values))
}

/// On how many datasets each row's algorithm is better than, similar to, and worse than each column's.
pub fn effects(name: &'static str, summary: &Summary) -> Option<Grid> {
    let shown: Vec<usize> = (0..summary.algorithms.len())
        .filter(|&index| summary.stats.iter().any(|row| row[index].complete().is_some()))
        .collect();
    let entry = |a: usize, b: usize| {
        let verdicts: Vec<Verdict> = summary
            .stats
            .iter()
            .zip(&summary.higher_is_better)
            .filter_map(|(stats, &way)| Some(Verdict::of(effect(stats, a, b)?, way)))
            .collect();
        let [better, similar, worse] = [Verdict::Better, Verdict::Similar, Verdict::Worse]
            .map(|kind| verdicts.iter().filter(|&&verdict| verdict == kind).count());
        if a == b || verdicts.is_empty() { "".into() } else { format!("{better} / {similar} / {worse}").into() }
    };
    let names: Vec<String> = shown.iter().map(|&index| summary.algorithms[index].clone()).collect();
    let is_known = |a: usize, b: usize| summary.stats.iter().any(|stats| effect(stats, a, b).is_some());
    shown.iter().any(|&a| shown.iter().any(|&b| a < b && is_known(a, b))).then(|| Grid {
        name,
        caption: format!("Datasets on which the row is better / similar / worse than the column in {}, by Vargha-Delaney's A (0.29, 0.71).", summary.metric),
        header: header("", &names),
        labels: 1,
        body: shown.iter().zip(&names).map(|(&a, name)| row(name, shown.iter().map(|&b| entry(a, b)))).collect(),
        footer: Vec::new(),
    })
}

/// Every metric's mean over the datasets.
pub fn metrics(snapshot: &Snapshot, algorithms: &[String]) -> Grid {
    let finished = snapshot.runs.iter().filter_map(|run| run.finished.as_ref());
    let metrics: BTreeSet<Metric> =
        finished.flat_map(|finished| finished.metrics.iter().map(|(metric, _)| metric.clone())).collect();
    let line = |metric: Metric| {
        let summary = Summary::of(snapshot, metric.name().into(), |_, _| Some(metric.clone()));
        let counts =
            |row: &[Stat]| row.iter().any(|stat| stat.mean().is_some()) && row.iter().all(|stat| stat.missing == 0);
        let datasets = Vec::from_iter((0..summary.stats.len()).filter(|&dataset| counts(&summary.stats[dataset])));
        let mean = |index: usize| summary.mean_over(&datasets, index);
        row(
            metric.name(),
            (0..algorithms.len()).map(|index| mean(index).map_or("-".into(), |mean| summary.format(mean)).into()),
        )
    };
    let caption = "Every metric, as a mean over the finished datasets that have it.".into();
    Grid {
        name: "metrics",
        caption,
        header: header("metric", algorithms),
        labels: 1,
        body: metrics.into_iter().map(line).collect(),
        footer: Vec::new(),
    }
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
        let chosen = Vec::from_iter(shown.chain((others > 0).then(|| format!("others ({others})")))).join("; ");
        Some([&algorithm.name, &plan.datasets[dataset].name, &chosen].map(Entry::from).to_vec())
    };
    (!tallies.is_empty()).then(|| Grid {
        name: "choices",
        caption: "What each run chose on its own training rows, and in how many runs.".into(),
        header: ["algorithm", "dataset", "chosen"].map(String::from).to_vec(),
        labels: 3,
        body: tallies.into_iter().filter_map(line).collect(),
        footer: Vec::new(),
    })
}

/// The outside programs, with every version that has computed some of their runs.
pub fn programs(snapshot: &Snapshot) -> Option<Grid> {
    let line = |(number, planned): (usize, &PlannedAlgorithm)| {
        let runs = snapshot.runs.iter().filter(|run| run.cell.algorithm == number);
        let versions = BTreeSet::from_iter(runs.filter_map(|run| run.finished.as_ref()?.versions.as_deref()));
        let files = planned.spec.site.iter().flat_map(|site| &site.files);
        let files = files.map(|(name, hash)| format!("{} {hash:.12}", name.rsplit('/').next().unwrap_or_default()));
        [planned.name.clone(), Vec::from_iter(versions).join(" / "), Vec::from_iter(files).join(", ")]
            .map(Entry::from)
            .to_vec()
    };
    let body =
        Vec::from_iter(snapshot.plan.algorithms.iter().enumerate().filter(|(_, each)| each.is_program()).map(line));
    (!body.is_empty()).then(|| Grid {
        name: "programs",
        caption: "Outside programs. Their results may differ with the machine and their versions.".into(),
        header: ["algorithm", "versions", "own files"].map(String::from).to_vec(),
        labels: 3,
        body,
        footer: Vec::new(),
    })
}

pub fn datasets(snapshot: &Snapshot) -> Grid {
    let line = |dataset: &eciton_study::PlannedDataset| {
        let split = dataset.folds.map_or("held out".into(), |folds| format!("{folds} folds"));
        let classes = if dataset.size.target.is_number() { "-".into() } else { dataset.size.classes.to_string() };
        let counts = [dataset.size.rows.to_string(), dataset.size.attributes.to_string(), classes];
        [dataset.name.clone(), dataset.origin.clone(), dataset.hash.chars().take(12).collect(), split]
            .into_iter()
            .chain(counts)
            .map(Entry::from)
            .collect()
    };
    Grid {
        name: "datasets",
        caption: "The datasets. The hash is that of the parsed data.".into(),
        header: ["dataset", "source", "hash", "test", "rows", "attributes", "classes"].map(String::from).to_vec(),
        labels: 4,
        body: snapshot.plan.datasets.iter().map(line).collect(),
        footer: Vec::new(),
    }
}
