//! The first section: which algorithm is best, and at what cost.

use minijinja::{Value, context};

use super::method::method;
use super::verdict::verdict;
use crate::grid::{Entry, Grid};
use crate::{Ranking, Report, figures, tables};

pub fn section(report: &Report<'_>) -> Value {
    let Report { snapshot, summary, computed, costs, notes, notices, .. } = report;
    let ranking = summary.ranking();
    let tested = ranking.as_ref().filter(|ranking| ranking.is_testable());
    context! {
        verdict => verdict(summary, Some(costs)),
        method => method(snapshot, tested),
        notes,
        warning => notices.warning,
        notices => notices.others,
        standings => ranking.as_ref().map(|ranking| standings(report, ranking)),
        ranks => tested.map(figures::critical_difference),
        size => figures::against_size(computed, costs),
        time => figures::against_time(computed, costs),
        programs => report.grid("programs"),
        pairs => report.grid("pairs"),
        effects => [report.grid("effect-score"), report.grid("effect-size")],
        metrics => report.grid("metrics"),
        sizes => report.grid("sizes"),
        seconds => costs.seconds.has_values().then(|| tables::means("seconds", &costs.seconds)),
    }
}

/// Adds the columns of size and time over some datasets. `algorithms` says whose each row is.
pub fn add_costs(grid: &mut Grid, report: &Report<'_>, algorithms: &[usize], datasets: &[usize]) {
    let costs = report.costs.in_words(datasets);
    for (column, name) in ["model size", "CPU seconds"].into_iter().enumerate() {
        if costs.iter().any(|own| own[column].is_some()) {
            let cell = |algorithm: usize| costs.get(algorithm).and_then(|own| own[column].as_deref()).unwrap_or("-");
            grid.header.push(name.into());
            grid.body.iter_mut().zip(algorithms).for_each(|(row, &algorithm)| row.push(cell(algorithm).into()));
        }
    }
}

fn standings(report: &Report<'_>, ranking: &Ranking) -> Grid {
    let (summary, comparison) = (&report.summary, &ranking.comparison);
    let (datasets, means, order) = (summary.ranked(), summary.means(), comparison.order());
    let mut header = vec!["algorithm".to_owned(), "mean rank".into()];
    header.extend(means.iter().map(|(metric, _)| format!("mean {metric}")).chain(["best on".into()]));
    let line = |&algorithm: &usize| {
        let wins = datasets.iter().filter(|&&dataset| order.len() == 1 || summary.is_best(dataset, algorithm)).count();
        let scores = means.iter().map(|(_, means)| summary.format(means[algorithm]));
        let cells = [format!("{:.2}", comparison.mean_ranks[algorithm])].into_iter().chain(scores);
        tables::row(
            &ranking.algorithms[algorithm],
            cells.chain([format!("{wins} of {}", datasets.len())]).map(Entry::from),
        )
    };
    let caption = "Over the datasets with all scores. A tie for the best on a dataset counts for each. Size and time are those of a mean run.";
    let mut grid = Grid::new(caption, header, 1, order.iter().map(line).collect());
    add_costs(&mut grid, report, &order, &datasets);
    grid
}
