//! The second section: where each algorithm wins or loses.

use eciton_data::{Target, words};
use eciton_stats::Pair;
use eciton_study::PlannedDataset;
use minijinja::{Value, context};

use super::best::add_costs;
use super::classes;
use super::prose::{count, list};
use crate::grid::Grid;
use crate::{Report, figures, tables};

pub fn section(report: &Report<'_>) -> Value {
    let mut summary = tables::means(&report.summary);
    summary.body.iter_mut().enumerate().for_each(|(number, row)| row[0].link = Some(format!("on-{number}")));
    let each = Vec::from_iter((0..report.summary.datasets.len()).map(|dataset| view(report, dataset)));
    context! { summary, each }
}

fn about(PlannedDataset { size, .. }: &PlannedDataset) -> String {
    let target = match size.target {
        Target::Labels => count(size.classes, "label"),
        Target::Hierarchy => format!("a hierarchy of {} classes", size.classes),
        Target::Number => "a number to predict".into(),
        _ => words::count(size.classes, "classes"),
    };
    list(
        [
            count(size.rows, if size.is_weighted { "weighted row" } else { "row" }),
            count(size.attributes, "attribute"),
            target,
        ],
        "and",
    )
}

/// The best's or the control's pairs, unless the first section has all of this dataset's.
fn tests(report: &Report<'_>, dataset: usize) -> Option<Value> {
    let ranking = report.by_dataset.get(&dataset).filter(|_| report.summary.ranked() != [dataset])?;
    let subject = ranking.comparison.control.unwrap_or(ranking.comparison.order()[0]);
    let shows = |pair: &Pair| [pair.a, pair.b].contains(&subject);
    Some(
        context! { subject => ranking.algorithms[subject], pairs => ranking.pairs(shows), leads => ranking.leads(shows) },
    )
}

fn view(report: &Report<'_>, dataset: usize) -> Value {
    let (snapshot, summary) = (report.snapshot, &report.summary);
    let (planned, order) = (&snapshot.plan.datasets[dataset], summary.order_on(dataset));
    let winners = Vec::from_iter(order.iter().filter(|&&each| summary.is_best(dataset, each)));
    let best = match winners[..] {
        [] => None,
        [&only] => Some(format!("best: {}", summary.algorithms[only])),
        _ => Some(format!("{} tie for the best", winners.len())),
    };

    let line = |&own: &usize| vec![(&summary.algorithms[own]).into(), tables::mean(summary, dataset, own)];
    let header = ["algorithm".into(), summary.title(dataset)];
    let mut scores = Grid::new("Means over the runs, the best first.", header, 1, order.iter().map(line));
    add_costs(&mut scores, report, &order, &[dataset]);

    let run = report.computed.order_on(dataset);
    let confusion = |&algorithm: &usize| {
        let grid = classes::confusion(planned, snapshot.totals.get(&(dataset, algorithm))?)?;
        Some(context! { algorithm, name => summary.algorithms[algorithm], grid })
    };
    let totals = snapshot.totals.range((dataset, 0)..(dataset + 1, 0));
    let finished = report.computed.stats[dataset].iter().map(|stat| stat.values.len());
    context! {
        name => planned.name,
        about => about(planned),
        best,
        scores,
        spread => figures::scores(summary, dataset),
        curves => figures::precision_recall(snapshot, dataset),
        predicted => figures::predicted(snapshot, dataset, &run),
        settings => figures::against_chosen_settings(snapshot, dataset),
        tests => tests(report, dataset),
        classes => classes::scores(snapshot, dataset),
        confusions => Vec::from_iter(run.iter().filter_map(confusion)),
        lacks_breakdowns => totals.map(|(_, totals)| totals.runs).sum::<usize>() < finished.sum(),
    }
}
