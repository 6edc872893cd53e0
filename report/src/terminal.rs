//! Results as plain text.

use eciton_export::terminal::{columns, five_digits};
use eciton_stats::Metric;

use crate::summary::p_value;
use crate::{Ranking, Summary};

pub fn row(name: &str, cells: impl Iterator<Item = String>) -> Vec<String> {
    [name.to_owned()].into_iter().chain(cells).collect()
}

pub fn summary(summary: &Summary) -> String {
    let mut rows = vec![row(&summary.metric, summary.algorithms.iter().map(|name| format!("{name} ")))];
    for (dataset, (name, stats)) in summary.datasets.iter().zip(&summary.stats).enumerate() {
        rows.push(row(
            name,
            stats.iter().enumerate().map(|(algorithm, stat)| match stat.mean() {
                None => "- ".into(),
                Some(mean) if stat.missing > 0 => summary.format(mean) + "?",
                Some(mean) => summary.format(mean) + if summary.is_best(dataset, algorithm) { "*" } else { " " },
            }),
        ));
    }
    let ranking = summary.ranking();
    if let Some(ranking) = &ranking {
        let means =
            |(label, means): (String, Vec<f64>)| row(&label, means.iter().map(|&mean| summary.format(mean) + " "));
        rows.extend(summary.mean_rows().map(means));
        rows.push(row("mean rank", ranking.comparison.mean_ranks.iter().map(|rank| format!("{rank:.2} "))));
    }
    let mut text = columns(rows, 1);
    if summary.stats.iter().flatten().any(|stat| stat.missing > 0) {
        text += "? some runs are missing; that dataset is left out of the means, ranks and tests\n";
    }
    text + &ranking
        .filter(Ranking::is_testable)
        .map_or_else(String::new, |ranking| format!("\n{}", tests(&ranking, false)))
}

/// Each metric has its own mean.
pub fn ranks(summary: &Summary, ranking: &Ranking) -> String {
    let mean = |mean: f64| if (0.01..1e9).contains(&mean.abs()) { format!("{mean:.4}") } else { five_digits(mean) };
    let (labels, means): (Vec<_>, Vec<_>) = summary.mean_rows().unzip();
    let line = |index: usize| {
        let rank = format!("{:.2}", ranking.comparison.mean_ranks[index]);
        row(&ranking.algorithms[index], means.iter().map(|own| mean(own[index])).chain([rank]))
    };
    let header = row("algorithm", labels.into_iter().chain(["mean rank".into()]));
    columns([header].into_iter().chain(ranking.comparison.order().into_iter().map(line)), 1)
}

/// Friedman and Holm, with all pairs or only those that differ.
pub fn tests(ranking: &Ranking, all_pairs: bool) -> String {
    let mut rows = vec![["ahead", "behind", "p", "threshold", "differ"].map(String::from).to_vec()];
    for pair in ranking.comparison.pairs.iter().filter(|pair| all_pairs || pair.significant) {
        let ([a, b], differ) = (ranking.sides(pair), if pair.significant { "yes" } else { "no" });
        rows.push(vec![a, b, p_value(pair.p), format!("{:.5}", pair.threshold), differ.into()]);
    }
    let pairs = if rows.len() > 1 { format!("\n{}", columns(rows, 2)) } else { String::new() };
    format!("{}\n{}\n{pairs}", ranking.friedman(), ranking.holm())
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
