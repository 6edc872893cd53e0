//! Figures that set the algorithms side by side: by mean rank, by score, and by score against cost.

use eciton_export::drawing::lettering::{widest, wrap};
use eciton_export::drawing::svg::{FAINT, GREY, INK, Point};

use super::axis::Axis;
use super::figure::{Figure, LINE, MARGIN, WIDTH};
use super::pen::Pen;
use crate::costs::Costs;
use crate::{Ranking, Summary};

const SHORTEST_AXIS: f64 = 130.0;
/// From the end of the axis to a label.
const GAP: f64 = 14.0;
/// The widest that an algorithm's name may be beside its score.
const NAME_ROOM: f64 = 150.0;

/// The critical-difference diagram (Demšar, 2006): algorithms on an axis of mean ranks. A bar joins those that the
/// tests cannot tell apart. The worse half is labelled on the right, if the names leave room for that.
pub fn critical_difference(ranking: &Ranking) -> Figure {
    let (comparison, count) = (&ranking.comparison, ranking.algorithms.len());
    let (order, cliques, axis) = (comparison.order(), comparison.cliques(), Axis::ranks(count));
    let label = |&index: &usize| format!("{} ({:.2})", ranking.algorithms[index], comparison.mean_ranks[index]);
    let (labels, room) = (Vec::from_iter(order.iter().map(label)), WIDTH - SHORTEST_AXIS - 2.0 * (MARGIN + GAP));
    let (better, worse) = labels.split_at(count.div_ceil(2));
    let (better, worse) = if widest(better) + widest(worse) <= room { (better, worse) } else { (&labels[..], &[][..]) };
    let (left, right) = (MARGIN + widest(better).min(room) + GAP, WIDTH - MARGIN - widest(worse) - GAP);
    let place = |place: usize| left + (right - left) * axis.share(comparison.mean_ranks[order[place]]);

    let mut figure = Figure::new("Critical-difference diagram");
    figure.lines((left.midpoint(right), figure.height), "middle", &["mean rank".into()]);
    let top = figure.height + LINE + 22.0;
    axis.draw(&mut figure.svg, [left, right], top, -1.0);
    let sides = [
        (Vec::from_iter(0..better.len()), left, -1.0, "end"),
        ((better.len()..count).rev().collect(), right, 1.0, "start"),
    ];
    for (places, end, outward, anchor) in sides {
        let mut y = top + 12.0 + 8.0 * cliques.len() as f64;
        for own in places {
            let path = [(place(own), top), (place(own), y + LINE / 2.0), (end + 10.0 * outward, y + LINE / 2.0)];
            figure.svg.line(&path, GREY, 0.9, "");
            y += figure.lines((end + GAP * outward, y), anchor, &wrap(&labels[own], room)) + 4.0;
        }
        figure.height = figure.height.max(y);
    }
    for (row, &(first, last)) in cliques.iter().enumerate() {
        let y = top + 10.0 + 8.0 * row as f64;
        figure.svg.line(&[(place(first) - 3.0, y), (place(last) + 3.0, y)], INK, 3.5, "");
    }
    let control = |own: usize| format!("Only {} is tested against the others.", ranking.algorithms[own]);
    comparison.control.map(control).into_iter().chain(ranking.caveats()).for_each(|note| figure.paragraph(&note));
    figure
}

/// The algorithms' scores on one dataset, the best first. A mark is a mean, and its line reaches one standard
/// deviation to each side.
pub fn scores(summary: &Summary, dataset: usize) -> Option<Figure> {
    let row = |algorithm: usize| {
        let stat = &summary.stats[dataset][algorithm];
        Some((algorithm, stat.complete()?, stat.spread().unwrap_or(0.0)))
    };
    let rows = Vec::from_iter(summary.order_on(dataset).into_iter().filter_map(row));
    rows.get(1)?;
    let axis = Axis::linear(rows.iter().flat_map(|(_, mean, spread)| [mean - spread, mean + spread]), 0.0);
    let (names, overhang) = (widest(rows.iter().map(|row| &summary.algorithms[row.0])), axis.label_width() / 2.0);
    let (left, right) = (MARGIN + (names.min(NAME_ROOM) + 12.0).max(overhang), WIDTH - MARGIN - overhang.max(6.0));
    let x = |value: f64| left + (right - left) * axis.share(value);

    let mut figure = Figure::new(format!("Scores on {}", summary.datasets[dataset]));
    figure.heading(&summary.datasets[dataset]);
    for (algorithm, mean, spread) in rows {
        let lines = wrap(&summary.algorithms[algorithm], NAME_ROOM);
        let height = figure.lines((left - 12.0, figure.height + 2.0), "end", &lines) + 4.0;
        let y = figure.height + height / 2.0;
        figure.svg.line(&[(left, y), (right, y)], FAINT, 0.6, "");
        figure.svg.line(&[(x(mean - spread), y), (x(mean + spread), y)], INK, 1.2, "");
        Pen(algorithm).mark(&mut figure.svg, (x(mean), y));
        figure.height += height;
    }
    axis.draw(&mut figure.svg, [left, right], figure.height + 2.0, 1.0);
    figure.height += 24.0;
    figure.height += figure.lines((left.midpoint(right), figure.height), "middle", &summary.metrics[dataset..=dataset]);
    Some(figure)
}

pub fn against_size(scores: &Summary, costs: &Costs) -> Option<Figure> {
    let sizes = costs.mean_sizes(&scores.ranked());
    let (_, first) = sizes.iter().flatten().next()?;
    let is_mixed = sizes.iter().flatten().any(|(_, unit)| unit != first);
    let point = |(own, name): (&Option<(f64, &str)>, &String)| {
        own.map(|(size, unit)| (size.max(1.0), if is_mixed { format!("{name} ({unit})") } else { name.clone() }))
    };
    let points = sizes.iter().zip(&scores.algorithms).map(point).collect();
    against(scores, "Score against model size", if is_mixed { "model size" } else { first }, points)
}

pub fn against_time(scores: &Summary, costs: &Costs) -> Option<Figure> {
    let seconds = costs.mean_seconds(&scores.ranked()).into_iter().zip(&scores.algorithms);
    let points = seconds.map(|(own, name)| Some((own?.max(1e-6), name.clone()))).collect();
    against(scores, "Score against time", "CPU seconds a run", points)
}

/// `costs` has each algorithm's cost and label. Scores of different metrics have no mean, so ranks stand in for them.
fn against(scores: &Summary, title: &str, cost: &str, costs: Vec<Option<(f64, String)>>) -> Option<Figure> {
    let (y_title, heights) = match <[_; 1]>::try_from(scores.means()) {
        Ok([(metric, means)]) => (format!("mean {metric}"), means),
        Err(_) => ("mean rank (1 is best)".into(), scores.ranking()?.comparison.mean_ranks),
    };
    let known = costs.into_iter().enumerate().filter_map(|(algorithm, cost)| Some((algorithm, cost?)));
    let point = |(own, (cost, label)): (usize, (f64, String))| ((cost.log10(), heights[own]), (Pen(own), label));
    let (points, legend): (Vec<Point>, Vec<_>) = known.map(point).unzip();
    points.first()?;
    let (x, y) = (Axis::logarithmic(points.iter().map(|at| at.0)), Axis::linear(points.iter().map(|at| at.1), 0.0));
    let mut figure = Figure::new(title);
    let panel = figure.panel((x, &format!("{cost} (log scale)")), (y, &y_title));
    points.iter().zip(&legend).for_each(|(&point, (pen, _))| pen.mark(&mut figure.svg, panel.at(point)));
    figure.legend(&legend, |svg, pen, at| pen.mark(svg, at));
    Some(figure)
}
