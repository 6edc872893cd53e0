//! Predicted against actual, for a numeric target.

use eciton_data::{Scale, Weights};
use eciton_export::drawing::svg::{BLUE, INK};
use eciton_runs::evenly;
use eciton_study::Snapshot;

use super::axis::Axis;
use super::figure::Figure;

const POINTS: usize = 200;

/// Numbers that are too long for an axis are shown in standard deviations.
pub fn predicted(snapshot: &Snapshot, dataset: usize, algorithm: usize) -> Option<Figure> {
    let totals = snapshot.totals.get(&(dataset, algorithm)).filter(|totals| !totals.points.is_empty())?;
    let mut points = evenly(totals.points.clone(), POINTS);
    let scale = Scale::of(points.as_flattened(), Weights::EQUAL);
    let is_long = scale.deviation < 1e-3 || scale.mean.abs() + scale.deviation > 1e5;
    points.as_flattened_mut().iter_mut().filter(|_| is_long).for_each(|number| *number = scale.standard(*number));
    let [actual, predicted] =
        ["actual", "predicted"].map(|what| format!("{what}{}", if is_long { ", in standard deviations" } else { "" }));

    let names = format!("{}: {}", snapshot.plan.datasets[dataset].name, snapshot.plan.algorithms[algorithm].name);
    let mut figure = Figure::new(format!("Predicted against actual, {names}"));
    figure.heading(&names);
    let axis = || Axis::linear(points.as_flattened().iter().copied(), 0.0);
    let panel = figure.panel((axis(), &actual), (axis(), &predicted));
    figure.svg.line(&[panel.at((f64::MIN, f64::MIN)), panel.at((f64::MAX, f64::MAX))], INK, 0.6, "4 3");
    // A stroke of no length with round ends is a dot, in a sixth of a circle's bytes.
    let dots = points.iter().map(|&point| panel.at(point.into())).map(|(x, y)| format!("M{x:.1} {y:.1}h0"));
    let pen = format!("stroke=\"{BLUE}\" stroke-width=\"3.6\" stroke-linecap=\"round\" opacity=\"0.7\"");
    figure.svg.shape("path", format_args!("d=\"{}\" {pen}", String::from_iter(dots)));
    Some(figure)
}
