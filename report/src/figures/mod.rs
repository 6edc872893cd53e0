//! The report's figures. Each is `None` where a study has nothing to show in it.

mod axes;
mod predicted;

use eciton_stats::Metric;
use eciton_study::Snapshot;

use crate::svg::{INK, Point, Svg, widest};
use crate::{Ranking, Summary};
use axes::{Axis, Pen, Sheet};
pub use predicted::predicted;

/// Algorithms on an axis of mean ranks. A bar joins those that the tests cannot tell apart.
pub fn critical_difference(ranking: &Ranking) -> String {
    let (comparison, count) = (&ranking.comparison, ranking.algorithms.len());
    let (order, cliques, half) = (comparison.order(), comparison.cliques(), count.div_ceil(2));
    let labels: Vec<String> = order
        .iter()
        .map(|&index| format!("{} ({:.2})", ranking.algorithms[index], comparison.mean_ranks[index]))
        .collect();
    let (left, length, top) = (widest(&labels[..half]) + 32.0, 440.0, 48.0);
    let x = |rank: f64| left + length * (rank - 1.0) / (count - 1) as f64;
    let place = |place: usize| x(comparison.mean_ranks[order[place]]);

    let mut svg = Svg::default();
    svg.text((left + length / 2.0, 12.0), "middle", "mean rank (1 is best)");
    svg.line(&[(left, top), (left + length, top)], INK, 1.0, "");
    for rank in (1..=count).step_by(count.div_ceil(20)) {
        svg.line(&[(x(rank as f64), top), (x(rank as f64), top - 6.0)], INK, 1.0, "");
        svg.text((x(rank as f64), top - 15.0), "middle", &rank.to_string());
    }
    let below = top + 22.0 + 9.0 * cliques.len() as f64;
    for (index, label) in labels.iter().enumerate() {
        let (row, end, side) =
            if index < half { (index, left - 16.0, -1.0) } else { (count - 1 - index, left + length + 16.0, 1.0) };
        let y = below + 19.0 * row as f64;
        svg.line(&[(place(index), top), (place(index), y), (end, y)], "#666", 0.9, "");
        svg.text((end + 5.0 * side, y), if index < half { "end" } else { "start" }, label);
    }
    for (row, &(first, last)) in cliques.iter().enumerate() {
        let y = top + 12.0 + 9.0 * row as f64;
        svg.line(&[(place(first) - 4.0, y), (place(last) + 4.0, y)], INK, 4.0, "");
    }
    let control =
        comparison.control.map(|control| format!("Only {} is tested against the others.", ranking.algorithms[control]));
    let (notes, bottom) = (Vec::from_iter(control.into_iter().chain(ranking.upsets())), below + 19.0 * half as f64);
    for (row, note) in notes.iter().enumerate() {
        svg.text((10.0, bottom + 4.0 + 19.0 * row as f64), "start", note);
    }
    let width = (left + length + 32.0 + widest(&labels[half..])).max(20.0 + widest(&notes));
    svg.finish((width, bottom + 19.0 * notes.len() as f64), "Critical-difference diagram")
}

/// Each algorithm's mean score against its mean size, over the datasets that all have finished.
pub fn size(snapshot: &Snapshot, scores: &Summary, sizes: &Summary) -> Option<String> {
    let ranking = scores.ranking()?;
    let complete = || sizes.stats.iter().filter(|row| row.iter().all(|stat| stat.missing == 0));
    let point = |(index, &score): (usize, &f64)| {
        let size = complete().map(|row| row[index].mean()).sum::<Option<f64>>()? / complete().count() as f64;
        Some((index, (size.max(1.0).log10(), score)))
    };
    let points: Vec<(usize, Point)> = ranking.means.iter().enumerate().filter_map(point).collect();
    let unit = |index: usize| snapshot.plan.algorithms[index].size().map_or("", Metric::name);
    let is_mixed = points.iter().any(|&(index, _)| unit(index) != unit(points[0].0));
    let x_title = format!("{} (log scale)", if is_mixed { "model size" } else { unit(points.first()?.0) });
    let (sheet, mut svg) = (Sheet::new(1), Svg::default());
    let panel = sheet.panel(
        0,
        Axis::logarithmic(points.iter().map(|point| point.1.0)),
        Axis::linear(points.iter().map(|point| point.1.1), 0.0),
    );
    panel.frame(&mut svg, "");
    points.iter().for_each(|&(index, point)| Pen(index).mark(&mut svg, panel.at(point)));
    let name = |index: usize| {
        if is_mixed {
            format!("{} ({})", ranking.algorithms[index], unit(index))
        } else {
            ranking.algorithms[index].clone()
        }
    };
    let legend: Vec<_> = points.iter().map(|&(index, _)| (Pen(index), name(index))).collect();
    Some(sheet.finish(
        svg,
        ["Score against model size", &x_title, &format!("mean {}", scores.metric)],
        &legend,
        |svg, pen, at| pen.mark(svg, at),
    ))
}

/// For each algorithm that searches: how far the best-so-far has risen since the first iteration. Qualities differ in
/// scale from one function to the next, so each has its own panel.
pub fn convergence(snapshot: &Snapshot) -> Option<String> {
    let gains = |algorithm: usize| -> Vec<Vec<f64>> {
        let curves =
            snapshot.curves.iter().filter(|(key, _)| key.1 == algorithm).map(|(_, curves)| curves.convergence());
        curves.filter(|curve| curve.len() > 1).map(|curve| curve.iter().map(|best| best - curve[0]).collect()).collect()
    };
    let panels: Vec<_> = (0..snapshot.plan.algorithms.len())
        .map(|index| (index, gains(index)))
        .filter(|panel| !panel.1.is_empty())
        .collect();
    let (sheet, mut svg) = (Sheet::new(panels.len()), Svg::default());
    for (place, (algorithm, curves)) in panels.iter().enumerate() {
        let mut lengths: Vec<usize> = curves.iter().map(Vec::len).collect();
        lengths.sort_unstable();
        let length = lengths[lengths.len() * 3 / 4];
        let at = |curve: &[f64], step: usize| curve[step.min(curve.len() - 1)];
        let panel = sheet.panel(
            place,
            Axis::linear([0.0, length as f64], 1.0),
            Axis::linear(curves.iter().flat_map(|curve| curve.iter().take(length)).copied(), 0.0),
        );
        let path = |value: &dyn Fn(usize) -> f64| {
            Vec::from_iter(
                (0..length).step_by(length.div_ceil(200)).map(|step| panel.at((step as f64 + 1.0, value(step)))),
            )
        };
        panel.frame(&mut svg, &snapshot.plan.algorithms[*algorithm].name);
        curves.iter().for_each(|curve| svg.line(&path(&|step| at(curve, step)), "#bbb", 0.7, ""));
        svg.line(
            &path(&|step| curves.iter().map(|curve| at(curve, step)).sum::<f64>() / curves.len() as f64),
            "#0072b2",
            2.0,
            "",
        );
    }
    (!panels.is_empty())
        .then(|| sheet.finish(svg, ["Convergence", "iteration", "gain in best-so-far quality"], &[], |_, _, _| ()))
}

pub fn precision_recall(snapshot: &Snapshot) -> Option<String> {
    let plan = &snapshot.plan;
    let datasets: Vec<usize> =
        (0..plan.datasets.len()).filter(|&index| plan.datasets[index].size.target.has_several_classes()).collect();
    let (sheet, mut svg) = (Sheet::new(datasets.len()), Svg::default());
    for (place, &dataset) in datasets.iter().enumerate() {
        let panel = sheet.panel(place, Axis::linear([0.0, 1.0], 0.0), Axis::linear([0.0, 1.0], 0.0));
        panel.frame(&mut svg, &plan.datasets[dataset].name);
        for (&(_, algorithm), curves) in snapshot.curves.range((dataset, 0)..(dataset + 1, 0)) {
            let curve = curves.precision_recall();
            let point =
                |(step, &precision): (usize, &f64)| panel.at((step as f64 / (curve.len() - 1) as f64, precision));
            Pen(algorithm).line(&mut svg, &curve.iter().enumerate().map(point).collect::<Vec<_>>());
        }
    }
    let legend: Vec<_> =
        plan.algorithms.iter().enumerate().map(|(index, named)| (Pen(index), named.name.clone())).collect();
    let key = |svg: &mut Svg, pen: Pen, (x, y): Point| pen.line(svg, &[(x - 12.0, y), (x + 12.0, y)]);
    (!datasets.is_empty())
        .then(|| sheet.finish(svg, ["Pooled precision-recall curves", "recall", "precision"], &legend, key))
}
