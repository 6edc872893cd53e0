//! Score against the size of a model, and against time.

use std::f64::consts::TAU;

use eciton_export::drawing::svg::{GREY, INK, Point};
use itertools::Itertools;

use super::axis::Axis;
use super::figure::{Figure, Panel};
use super::pen::Pen;
use crate::Summary;
use crate::costs::Costs;

/// One figure for each unit that several algorithms have.
pub fn against_size(scores: &Summary, costs: &Costs) -> Vec<Figure> {
    let sizes = costs.mean_sizes(&scores.ranked());
    let of_unit = |unit: &str| {
        let own = sizes.iter().map(|size| size.filter(|size| size.1 == unit).map(|size| size.0)).collect_vec();
        against(scores, &format!("Score against size in {unit}"), &format!("model size, in {unit}"), &own)
    };
    sizes.iter().flatten().map(|size| size.1).unique().filter_map(of_unit).collect()
}

pub fn against_time(scores: &Summary, costs: &Costs) -> Option<Figure> {
    let seconds = costs.mean_seconds(&scores.ranked()).into_iter().map(|own| Some(own?.max(1e-6)));
    against(scores, "Score against time", "CPU seconds a run", &seconds.collect_vec())
}

/// Where to draw each mark: at its point, or if another is in the way, at the nearest free place.
fn set_apart(points: &[Point], panel: &Panel) -> Vec<Point> {
    let is_clear = |a: Point, b: &Point, room: f64| (a.0 - b.0).hypot(a.1 - b.1) >= room;
    let mut places = Vec::<Point>::new();
    for &(x, y) in points {
        let ring = |ring: u32| {
            let (radius, count) = (2.0 * Pen::REACH + 4.0 * f64::from(ring), 24 + 4 * ring);
            let angles = (0..count).map(move |step| TAU * f64::from(step) / f64::from(count));
            angles.map(move |angle| ((x + radius * angle.cos()).round(), (y - radius * angle.sin()).round()))
        };
        // A mark that has moved covers no point either.
        let is_open =
            |&place: &Point| panel.contains(place) && points.iter().all(|own| is_clear(place, own, Pen::REACH + 2.0));
        let mut near = [(x, y)].into_iter().chain((0..100).flat_map(ring).filter(is_open));
        let free = near.find(|&place| places.iter().all(|other| is_clear(place, other, 2.0 * Pen::REACH)));
        places.push(free.unwrap_or((x, y)));
    }
    places
}

/// `costs` has each algorithm's.
fn against(scores: &Summary, title: &str, cost: &str, costs: &[Option<f64>]) -> Option<Figure> {
    let (heights, y_title, _) = scores.overall()?;
    let (algorithms, costs): (Vec<_>, Vec<_>) =
        costs.iter().enumerate().filter_map(|(own, cost)| Some((own, (*cost)?))).unzip();
    (2..=Pen::MOST).contains(&costs.len()).then_some(())?;
    let (x, x_title, place) = Axis::suiting(&costs, true, cost);
    let mut figure = Figure::new(title);
    let panel = figure.panel((x, &x_title), (Axis::linear(algorithms.iter().map(|&own| heights[own]), 0.0), &y_title));
    let points = algorithms.iter().zip(costs).map(|(&own, cost)| panel.at((place(cost), heights[own]))).collect_vec();
    let places = set_apart(&points, &panel);
    let moved = points.iter().zip(&places).filter(|(point, place)| point != place).collect_vec();
    moved.iter().for_each(|&(&point, &place)| figure.svg.line(&[point, place], GREY, 0.8, ""));
    // Algorithms keep their pens from figure to figure, unless there are too few for all.
    let pen = |(number, &own): (usize, &usize)| Pen(if scores.algorithms.len() > Pen::MOST { number } else { own });
    let legend =
        algorithms.iter().enumerate().map(|each| (pen(each), scores.algorithms[*each.1].clone())).collect_vec();
    legend.iter().zip(&places).for_each(|((pen, _), &place)| pen.mark(&mut figure.svg, place));
    if !moved.is_empty() {
        figure.svg.dots(moved.iter().map(|own| *own.0), INK, 2.4);
        figure.paragraph("A mark with a line belongs at its dot.");
    }
    figure.legend(&legend, Pen::mark);
    Some(figure)
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;

    use super::*;

    #[test]
    fn no_mark_hides_another() {
        let mut stream = Seed::new(1).stream();
        for case in 0..100 {
            let (count, levels) = (2 + stream.below(Pen::MOST - 1), 1 + stream.below(8));
            let mut some = || {
                (0..count)
                    .map(|_| 1.0 + stream.below(levels) as f64 + 0.01 * stream.unit() * f64::from(case % 2))
                    .collect_vec()
            };
            let (scores, costs) = (Summary::of_table(vec![some()]), some().into_iter().map(Some).collect_vec());
            let svg = against(&scores, "", "", &costs).unwrap().to_svg();
            let places = svg
                .split("translate(")
                .skip(1)
                .take(count)
                .map(|rest| rest.split([' ', ')']).take(2).flat_map(str::parse).collect());
            let places: Vec<Vec<f64>> = places.collect();
            assert_eq!(places.len(), count);
            assert!(places.iter().array_combinations().all(|[a, b]| (a[0] - b[0]).hypot(a[1] - b[1]) > 13.8), "{case}");
        }
    }
}
