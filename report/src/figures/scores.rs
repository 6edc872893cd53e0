//! The algorithms' scores on one dataset, the best first.

use eciton_export::drawing::lettering::{widest, wrap};
use eciton_export::drawing::svg::{FAINT, INK};

use super::axis::Axis;
use super::figure::{Figure, MARGIN, WIDTH};
use super::pen::Pen;
use crate::Summary;

const NAME_ROOM: f64 = 150.0;

/// A mark is a mean, and its line reaches one standard deviation to each side.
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
