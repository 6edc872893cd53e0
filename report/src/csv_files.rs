//! The CSV files of a study's folder.

use std::collections::BTreeSet;
use std::io::{self, Write};

use eciton_data::Target;
use eciton_runs::{PredictedClasses, PredictedNumbers, Predictions};
use eciton_stats::{Better, Metric};
use eciton_study::{Finished, PlannedAlgorithm, Recorded, Snapshot};
use itertools::{Itertools, chain};

use crate::sheet::Sheet;
use crate::{Summary, settings};

/// Starts a file whose lines begin with the cells that [`sorted`] gives.
pub(crate) fn sheet_of_runs<W: Write>(out: W, header: impl IntoIterator<Item: Into<String>>) -> io::Result<Sheet<W>> {
    Sheet::new(
        out,
        chain!(["dataset", "algorithm", "repeat", "fold"].map(String::from), header.into_iter().map(Into::into)),
    )
}

/// The finished runs by name, so that the order of a study file changes no byte.
fn sorted(snapshot: &Snapshot) -> impl Iterator<Item = ([String; 4], &PlannedAlgorithm, &Finished)> {
    let plan = &snapshot.plan;
    let names = |run: &Recorded| (&plan.datasets[run.cell.dataset].name, &plan.algorithms[run.cell.algorithm].name);
    snapshot.runs.iter().sorted_by_key(|run| (names(run), run.cell)).filter_map(move |run| {
        let (dataset, algorithm) = names(run);
        let cells = [dataset.clone(), algorithm.clone(), run.cell.repeat.to_string(), run.cell.fold.to_string()];
        Some((cells, &plan.algorithms[run.cell.algorithm], run.finished.as_ref()?))
    })
}

pub fn results(snapshot: &Snapshot, out: impl Write) -> io::Result<()> {
    let mut sheet = sheet_of_runs(out, ["metric", "value"])?;
    for (cell, _, finished) in sorted(snapshot) {
        for (metric, value) in &finished.metrics {
            sheet.row(cell.iter().map(String::as_str).chain([metric.name()]), [*value])?;
        }
    }
    sheet.finish()
}

pub fn timings(snapshot: &Snapshot, out: impl Write) -> io::Result<()> {
    let mut sheet = sheet_of_runs(out, ["worker", "cpu_seconds", "runs_leases", "ants_leases", "shard_leases"])?;
    for (cell, _, finished) in sorted(snapshot) {
        let seconds = (finished.cpu_seconds * 1e6).round() / 1e6;
        sheet.row(cell.iter().chain([&finished.worker]), chain!([seconds], finished.leases.map(f64::from)))?;
    }
    sheet.finish()
}

/// Every candidate of every tuned run, with its mean score on the inner folds.
pub fn tuning(snapshot: &Snapshot, out: impl Write) -> io::Result<()> {
    let tuned = BTreeSet::from_iter(
        snapshot.plan.algorithms.iter().flat_map(|own| &own.tune).flat_map(|tune| tune.grid.keys()),
    );
    let mut sheet = sheet_of_runs(
        out,
        chain!(["candidate", "score", "chosen"].map(String::from), tuned.iter().map(settings::column)),
    )?;
    for (cell, algorithm, finished) in sorted(snapshot) {
        let (Some(tune), Some(choice)) = (&algorithm.tune, &finished.choice) else { continue };
        for (number, &score) in choice.scores.iter().enumerate() {
            let values =
                settings::cells(&tuned, |name| tune.candidate(number).find(|own| own.0 == name).map(|own| own.1));
            sheet.row_with_notes(
                cell.iter().chain([&tune.describe(number)]),
                [score, (number == choice.chosen).into()],
                values,
            )?;
        }
    }
    sheet.finish()
}

/// The table of means. A mean is left empty until all its runs have finished. A last column names each row's metric,
/// unless all are scores of classes for which higher is better, as `compare` takes them to be.
pub fn summary(summary: &Summary, out: impl Write) -> io::Result<()> {
    let metrics = Vec::from_iter(summary.metrics.iter().map(|name| Metric::named(name)));
    let is_named = metrics.iter().any(|metric| !metric.higher_is_better() || metric.applies_to(Target::Number));
    let algorithms = summary.algorithms.iter().map(String::as_str);
    let mut sheet = Sheet::new(out, ["dataset"].into_iter().chain(algorithms).chain(is_named.then_some("metric")))?;
    for ((dataset, stats), metric) in summary.datasets.iter().zip(&summary.stats).zip(&metrics) {
        let means = stats.iter().map(|stat| stat.complete().map_or_else(String::new, |mean| mean.to_string()));
        // The name of a size of someone's own kind may say nothing, or mislead.
        let is_clear = Better::of_name(metric.name()) == Some(metric.better());
        let name = if is_clear { metric.to_string() } else { format!("{metric} ({} is better)", metric.better()) };
        sheet.row([dataset.clone()].into_iter().chain(means).chain(is_named.then_some(name)), [])?;
    }
    sheet.finish()
}

/// `of` gives, for a dataset and a repeat, the fold that each row is tested in.
pub fn folds(
    snapshot: &Snapshot,
    of: impl Fn(&str, u32) -> io::Result<Vec<Option<u32>>>,
    out: impl Write,
) -> io::Result<()> {
    let mut sheet = Sheet::new(out, ["dataset", "repeat", "row", "fold"])?;
    for (dataset, repeat) in snapshot.plan.datasets.iter().cartesian_product(0..snapshot.plan.protocol.repeats) {
        for (row, fold) in (0..).zip(of(&dataset.name, repeat)?) {
            fold.map_or(Ok(()), |fold| sheet.row([&dataset.name], [repeat, row, fold].map(f64::from)))?;
        }
    }
    sheet.finish()
}

/// A line for each test row: its place, its truth, and the predicted number or each class's probability.
pub fn predictions(json: &str, out: impl Write) -> io::Result<()> {
    match Predictions::from_json(json).map_err(io::Error::other)? {
        Predictions::Numbers(PredictedNumbers { rows, truths, predicted }) => {
            let mut sheet = Sheet::new(out, ["row", "truth", "prediction"])?;
            for ((row, truth), predicted) in rows.into_iter().zip(truths).zip(predicted) {
                sheet.row([row.to_string()], [truth, predicted])?;
            }
            sheet.finish()
        }
        Predictions::Classes(PredictedClasses { classes, rows, labels, group_of_row, probabilities, decided }) => {
            let header = classes.iter().map(String::as_str).chain(decided.first().map(|_| "prediction"));
            let mut sheet = Sheet::new(out, ["row", "truth"].into_iter().chain(header))?;
            let joined = |labels: &Vec<u32>| labels.iter().map(|&class| &classes[class as usize]).join("@");
            for (place, ((row, labels), group)) in rows.iter().zip(&labels).zip(group_of_row).enumerate() {
                let (own, named) = (probabilities[group as usize].iter().copied(), decided.get(place).map(joined));
                sheet.row_with_notes([row.to_string(), joined(labels)], own, named.as_deref())?;
            }
            sheet.finish()
        }
    }
}
