//! Results as plain text.

use eciton_export::terminal::{five_digits, table};
use eciton_stats::{Better, Metric};

use crate::grid::{Entry, row};
use crate::{Ranking, Summary, tables};

/// The table of means, with a star for the best of each dataset, and the tests.
pub fn summary(summary: &Summary, tested: Option<&Ranking>) -> String {
    let mut grid = tables::means(summary);
    grid.header = row(&summary.metric, summary.algorithms.iter().map(|name| format!("{name} ")));
    // Each number is followed by one mark or a space, so that the digits line up.
    for Entry { text, strong, .. } in grid.body.iter_mut().flat_map(|row| &mut row[1..]) {
        text.extend((!text.ends_with('?')).then_some(if *strong { '*' } else { ' ' }));
    }
    grid.footer.iter_mut().flat_map(|row| &mut row[1..]).for_each(|entry| entry.text.push(' '));
    let mut text = grid.columns();
    if summary.better() != Some(Better::Higher) {
        text += &format!("{}\n", summary.directions());
    }
    if summary.is_unfinished() {
        text += "? or -: some or all runs are missing; that dataset is left out of the means, ranks and tests\n";
    }
    text.extend(tested.map(|ranking| format!("\n{}", tests(ranking, false))));
    text
}

/// The algorithms by their mean rank, with a mean for each metric.
pub fn ranks(summary: &Summary, ranking: &Ranking) -> String {
    let mean = |mean: f64| if (0.01..1e9).contains(&mean.abs()) { format!("{mean:.4}") } else { five_digits(mean) };
    let (labels, means): (Vec<_>, Vec<_>) = summary.mean_rows().unzip();
    let line = |index: usize| {
        let rank = format!("{:.2}", ranking.comparison.mean_ranks[index]);
        row(&ranking.algorithms[index], means.iter().map(|own| mean(own[index])).chain([rank]))
    };
    let header: Vec<String> = row("algorithm", labels.into_iter().chain(["mean rank".into()]));
    table(header, ranking.comparison.order().into_iter().map(line), 1)
}

/// The findings, with the pairs that differ, or with all pairs and their differences.
pub fn tests(ranking: &Ranking, all_pairs: bool) -> String {
    let pairs = ranking.pairs(|pair| all_pairs || pair.significant).unless_empty().map(|grid| grid.columns());
    let leads = ranking.leads(|_| all_pairs).map(|grid| format!("{}\n\n{}", grid.caption, grid.columns()));
    let findings = ranking.findings().into_iter().map(|line| line.replace(char::is_control, " ") + "\n").collect();
    Vec::from_iter([findings].into_iter().chain(pairs).chain(leads)).join("\n")
}

/// A length of time, no more exactly than an estimate deserves.
pub fn duration(seconds: f64) -> String {
    let minutes = (seconds / 60.0).round() as u64;
    match seconds {
        ..9.95 => format!("{seconds:.1} s"),
        ..100.0 => format!("{seconds:.0} s"),
        ..6000.0 => format!("{minutes} min"),
        _ => format!("{} h {} min", minutes / 60, minutes % 60),
    }
}

/// A metric's value, with the digits that suit it.
pub fn score(metric: &Metric, value: f64) -> String {
    match () {
        () if metric.is_whole() => format!("{value:.0}"),
        () if metric.has_units() || value.abs() >= 1e9 => five_digits(value),
        () => format!("{value:.4}"),
    }
}
