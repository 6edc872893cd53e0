//! The first section: which algorithm is best, and at what cost.

use itertools::chain;
use minijinja::{Value, context};

use super::method::method;
use super::verdict::verdict;
use crate::grid::{Grid, row};
use crate::{Ranking, Report, figures, tables};

pub fn section(report: &Report<'_>) -> Value {
    let Report { snapshot, summary, costs, notes, warning, notices, tested, .. } = report;
    context! {
        verdict => verdict(summary, tested.as_ref(), Some(costs)),
        caveats => tested.iter().flat_map(|own| own.caveats().take(1).chain(own.lack_of_power(Some(own.comparison.order()[0])))).collect::<Vec<_>>(),
        method => method(snapshot, tested.as_ref()),
        notes,
        warning,
        notices,
        standings => summary.ranking().map(|ranking| standings(report, &ranking)),
        ranks => tested.as_ref().and_then(figures::critical_difference),
        settings => figures::against_settings(&snapshot.plan, summary),
        has_control => summary.testing.control.is_some(),
        sizes => figures::against_size(summary, costs),
        time => figures::against_time(summary, costs),
        seconds => costs.seconds.has_values().then(|| tables::means(&costs.seconds)),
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
    let of_means = means.iter().map(|(metric, _)| format!("mean {metric}"));
    let header = chain!(["algorithm".into(), "mean rank".into()], of_means, ["best on".into()]);
    let line = |&algorithm: &usize| {
        let wins = datasets.iter().filter(|&&dataset| order.len() == 1 || summary.is_best(dataset, algorithm)).count();
        let scores = means.iter().map(|(_, means)| summary.format(means[algorithm]));
        let rank = format!("{:.2}", comparison.mean_ranks[algorithm]);
        row(&ranking.algorithms[algorithm], chain!([rank], scores, [format!("{wins} of {}", datasets.len())]))
    };
    let caption = format!(
        "Over the datasets with all scores. {} A tie for the best on a dataset counts for each. Size and time are those of a mean run.",
        summary.directions()
    );
    let mut grid = Grid::new(caption, header, 1, order.iter().map(line));
    add_costs(&mut grid, report, &order, &datasets);
    grid
}
