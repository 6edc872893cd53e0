//! The critical-difference diagram (Demšar, 2006), upright. A line leads from each algorithm's mean rank to a row of its
//! own, and bars cross those rows. So however close two ranks are, a bar touches only its members.

use eciton_export::drawing::lettering::{widest, wrap};
use eciton_export::drawing::svg::{GREY, INK};
use eciton_stats::Pair;
use itertools::{Itertools, chain};

use super::figure::{Figure, LINE, MARGIN, WIDTH};
use crate::Ranking;

const SHORTEST_AXIS: f64 = 150.0;
/// The width in which the lines go from the axis to their rows.
const FAN: f64 = 44.0;
/// From one bar to the next, unless they would need more than `BARS` in all.
const PITCH: f64 = 9.0;
const BARS: f64 = 110.0;
/// So many pairs are named below the diagram.
const NAMED: usize = 4;

/// A column for each bar. Bars with a row between them may share one.
fn columns(bars: &[(usize, usize)]) -> Vec<usize> {
    let mut ends = Vec::<usize>::new();
    let place = |&(first, last): &(usize, usize)| {
        let column = ends.iter().position(|&end| end + 1 < first).unwrap_or(ends.len());
        ends.resize(ends.len().max(column + 1), 0);
        ends[column] = last;
        column
    };
    bars.iter().map(place).collect()
}

/// A bar is unbroken, so it cannot join two algorithms between which stands one that differs from either.
fn unjoined(ranking: &Ranking, order: &[usize], bars: &[(usize, usize)]) -> Option<String> {
    let rows = (0..order.len()).sorted_by_key(|&row| order[row]).collect_vec();
    let is_joined =
        |pair: &Pair| bars.iter().any(|bar| [pair.a, pair.b].iter().all(|&own| (bar.0..=bar.1).contains(&rows[own])));
    let pairs = ranking.comparison.pairs.iter().filter(|pair| !pair.significant && !is_joined(pair)).collect_vec();
    let named = pairs
        .iter()
        .take(NAMED)
        .map(|pair| format!("{} and {}", ranking.algorithms[pair.a], ranking.algorithms[pair.b]));
    let more = (pairs.len() > NAMED).then(|| format!("{} more pairs", pairs.len() - NAMED));
    (!pairs.is_empty())
        .then(|| format!("No bar joins these, yet they do not differ: {}.", named.chain(more).join("; ")))
}

/// `None` for the folds of one dataset, which are not ranked.
pub fn critical_difference(ranking: &Ranking) -> Option<Figure> {
    let (comparison, count) = (&ranking.comparison, ranking.algorithms.len());
    comparison.friedman?;
    let (order, bars) = (comparison.order(), comparison.cliques());
    let (columns, ranks) =
        (columns(&bars), order.iter().map(|&own| format!("{:.2}", comparison.mean_ranks[own])).collect_vec());
    let across = columns.iter().max().map_or(0.0, |&last| last as f64 + 1.0);
    let (axis, pitch) = (MARGIN + widest([count.to_string()]) + 8.0, PITCH.min(BARS / across));
    let end = axis + FAN + pitch * across + 8.0;
    let names = end + 12.0 + widest(&ranks);
    let labels = order.iter().map(|&own| wrap(&ranking.algorithms[own], WIDTH - MARGIN - names)).collect_vec();

    let mut figure = Figure::new("Critical-difference diagram");
    figure.paragraph("mean rank (1 is best)");
    let of_text = LINE * labels.iter().map(Vec::len).sum::<usize>() as f64;
    let (gap, mut rows) = (((SHORTEST_AXIS + LINE - of_text) / (count - 1) as f64).max(5.0), Vec::new());
    figure.height += 4.0;
    for (label, rank) in labels.iter().zip(ranks) {
        rows.push(figure.height + LINE / 2.0);
        figure.lines((names - 8.0, figure.height), "end", &[rank]);
        figure.height += figure.lines((names, figure.height), "start", label) + gap;
    }
    figure.height += 6.0 - gap;

    let place = |rank: f64| rows[0] + (rows[count - 1] - rows[0]) * (rank - 1.0) / (count - 1) as f64;
    figure.svg.line(&[(axis, rows[0]), (axis, rows[count - 1])], INK, 0.8, "");
    for rank in 1..=count {
        let y = place(rank as f64);
        figure.svg.line(&[(axis - 4.0, y), (axis, y)], INK, 0.8, "");
        figure.svg.text((axis - 7.0, y), "end", &rank.to_string());
    }
    for (&own, &y) in order.iter().zip(&rows) {
        figure.svg.line(&[(axis, place(comparison.mean_ranks[own])), (axis + FAN, y), (end, y)], GREY, 0.9, "");
    }
    for (&(first, last), column) in bars.iter().zip(columns) {
        let x = axis + FAN + 4.0 + pitch * (column as f64 + 0.5);
        figure.svg.line(&[(x, rows[first] - 4.0), (x, rows[last] + 4.0)], INK, (0.4 * pitch * 10.0).ceil() / 10.0, "");
    }
    let control = comparison.control.map(|own| {
        format!(
            "A bar holds {} and those that it does not differ from. The others are not tested against each other.",
            ranking.algorithms[own]
        )
    });
    let is_powerless = comparison.pairs.iter().any(|pair| comparison.is_powerless(pair));
    let powerless = is_powerless.then(|| "The datasets are too few for the test to tell some pairs apart.".into());
    chain!(control, unjoined(ranking, &order, &bars), ranking.caveats(), powerless)
        .for_each(|note| figure.paragraph(&note));
    Some(figure)
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;
    use eciton_stats::{Test, Testing};

    use super::*;
    use crate::Summary;

    /// The points of each line that is drawn with a pen.
    fn lines(svg: &str, pen: impl Fn(&str) -> bool) -> Vec<Vec<f64>> {
        let own = svg.lines().filter(|line| line.starts_with("<polyline") && pen(line));
        own.map(|line| line.split('"').nth(1).unwrap().split([' ', ',']).flat_map(str::parse).collect()).collect()
    }

    #[test]
    fn no_bar_touches_an_algorithm_outside_its_group() {
        let (mut stream, mut split) = (Seed::new(1).stream(), 0);
        for case in 0..300 {
            let (datasets, count) = (2 + stream.below(40), 2 + stream.below(if case % 10 == 0 { 38 } else { 12 }));
            let skills = (0..count).map(|_| stream.below(6) as f64).collect_vec();
            let rows =
                (0..datasets).map(|_| skills.iter().map(|skill| (skill + 2.0 * stream.normal()).round()).collect());
            let (test, control) =
                (Some([Test::Ranks, Test::Wilcoxon][case % 2]), (case % 5 == 0).then_some(case % count));
            let summary = Summary {
                testing: Testing { test, control, ..Testing::default() },
                ..Summary::of_table(rows.collect())
            };
            let ranking = summary.ranking().unwrap();
            let (svg, order) = (critical_difference(&ranking).unwrap().to_svg(), ranking.comparison.order());
            let leaders = lines(&svg, |line| line.contains(GREY));
            let bars = lines(&svg, |line| line.contains(INK) && !line.contains("width=\"0.8\""));
            // Every bar is clear of the slanting parts of the lines, so a line within 6 pixels of its ends is touched.
            assert!(bars.iter().all(|bar| leaders.iter().all(|line| line[2] + 3.0 < bar[0] && bar[0] < line[4])));
            let touches = |bar: &[f64], own: usize| {
                (bar[1] - 6.0..bar[3] + 6.0).contains(&leaders[order.iter().position(|&each| each == own).unwrap()][5])
            };
            for pair in &ranking.comparison.pairs {
                let is_joined = bars.iter().any(|bar| touches(bar, pair.a) && touches(bar, pair.b));
                assert!(
                    if pair.significant { !is_joined } else { is_joined || svg.contains("No bar joins") },
                    "{case}"
                );
            }
            assert!(bars.iter().array_combinations().all(|[a, b]| (a[0] - b[0]).abs() > 2.0 || a[3] + 6.0 < b[1]));
            split += usize::from(bars.len() > 2);
        }
        assert!(split > 50, "{split}");
    }
}
