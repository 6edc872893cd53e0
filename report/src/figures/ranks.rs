//! The critical-difference diagram (Demšar, 2006).

use eciton_export::drawing::lettering::{widest, wrap};
use eciton_export::drawing::svg::{GREY, INK};

use super::axis::Axis;
use super::figure::{Figure, LINE, MARGIN, WIDTH};
use crate::Ranking;

const SHORTEST_AXIS: f64 = 130.0;
/// From the end of the axis to a label.
const GAP: f64 = 14.0;

/// Algorithms on an axis of mean ranks. A bar joins those that the tests cannot tell apart. The worse half is labelled
/// on the right, if the names leave room for that.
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
    let control =
        comparison.control.map(|own| format!("Only {} is tested against the others.", ranking.algorithms[own]));
    control.into_iter().chain(ranking.caveats()).for_each(|note| figure.paragraph(&note));
    figure
}
