//! Figures of what runs record beside their scores: traces, precision-recall curves and predicted numbers.

use eciton_data::{Scale, Weights};
use eciton_export::drawing::svg::{BLUE, GREY, INK};
use eciton_runs::{Findings, evenly};
use eciton_study::{Snapshot, Totals};
use itertools::Itertools;

use super::axis::Axis;
use super::figure::Figure;
use super::pen::Pen;
use crate::searches::searched;

/// The most points of a line, and the most dots of a figure.
const POINTS: usize = 100;
const DOTS: usize = 200;

/// How far an algorithm's best-so-far has risen since the first iteration: a line for each dataset, and their mean.
/// Qualities differ in scale, so algorithms share no figure.
pub fn convergence(snapshot: &Snapshot, algorithm: usize) -> Option<Figure> {
    let curves = snapshot.curves.iter().filter(|(key, _)| key.1 == algorithm).map(|(_, curves)| curves.convergence());
    let gains = |curve: Vec<f64>| Vec::from_iter(curve.iter().map(|best| best - curve[0]));
    let curves = Vec::from_iter(curves.filter(|curve| curve.len() > 1).map(gains));
    let name = &snapshot.plan.algorithms[algorithm].name;
    rises(Figure::new(format!("Convergence of {name}")), name, &curves, ["iteration", "gain in best-so-far quality"])
}

/// How far the best ant of an algorithm's search has come from its first, likewise.
pub fn search(snapshot: &Snapshot, algorithm: usize) -> Option<Figure> {
    let of_dataset = |totals: &Totals| {
        let curves = Vec::from_iter(searched(totals).into_iter().map(Findings::curve));
        let sum = |step: usize| curves.iter().map(|curve| curve[step.min(curve.len() - 1)]).sum::<f64>();
        let gain = |step| 100.0 * ((sum(step) - sum(0)) / sum(0)).abs();
        Some(Vec::from_iter((0..curves.iter().map(Vec::len).max()?).map(gain)))
    };
    let curves =
        snapshot.totals.iter().filter(|(key, _)| key.1 == algorithm).filter_map(|(_, totals)| of_dataset(totals));
    let curves = Vec::from_iter(curves.filter(|curve| curve.len() > 1 && curve.iter().all(|gain| gain.is_finite())));
    let name = &snapshot.plan.algorithms[algorithm].name;
    rises(
        Figure::new(format!("The search of {name}")),
        name,
        &curves,
        ["evaluations", "gain in the best score, in per cent"],
    )
}

/// Curves from step 1 on, and their mean, as far as three quarters of them go.
fn rises(mut figure: Figure, name: &str, curves: &[Vec<f64>], [x_title, y_title]: [&str; 2]) -> Option<Figure> {
    let length = curves.iter().map(Vec::len).sorted().nth(curves.len() * 3 / 4)?;
    figure.heading(name);
    let y = Axis::linear(curves.iter().flat_map(|curve| curve.iter().take(length)).copied(), 0.0);
    let panel = figure.panel((Axis::linear([0.0, length as f64], 1.0), x_title), (y, y_title));
    let at = |curve: &[f64], step: usize| curve[step.min(curve.len() - 1)];
    let steps = (0..length).step_by(length.div_ceil(POINTS));
    let path = |y: &dyn Fn(usize) -> f64| steps.clone().map(|x| panel.at((x as f64 + 1.0, y(x)))).collect_vec();
    curves.iter().for_each(|curve| figure.svg.line(&path(&|step| at(curve, step)), GREY, 0.5, ""));
    let mean = |step| curves.iter().map(|curve| at(curve, step)).sum::<f64>() / curves.len() as f64;
    figure.svg.line(&path(&mean), BLUE, 2.0, "");
    Some(figure)
}

/// The pooled precision-recall curves of a dataset with several classes a row.
pub fn precision_recall(snapshot: &Snapshot, dataset: usize) -> Option<Figure> {
    let (plan, name) = (&snapshot.plan, &snapshot.plan.datasets[dataset].name);
    let curves = snapshot.curves.range((dataset, 0)..(dataset + 1, 0));
    let curves = curves.map(|(&(_, algorithm), curves)| (algorithm, curves.precision_recall()));
    let curves = Vec::from_iter(curves.filter(|(_, curve)| curve.len() > 1));
    curves.first()?;

    let mut figure = Figure::new(format!("Pooled precision-recall curves on {name}"));
    figure.heading(name);
    let unit = || Axis::linear([0.0, 1.0], 0.0);
    let panel = figure.panel((unit(), "recall"), (unit(), "precision"));
    for (algorithm, curve) in &curves {
        let point = |(step, &precision): (usize, &f64)| panel.at((step as f64 / (curve.len() - 1) as f64, precision));
        Pen(*algorithm).line(&mut figure.svg, &Vec::from_iter(curve.iter().enumerate().map(point)));
    }
    let legend = Vec::from_iter(curves.iter().map(|&(own, _)| (Pen(own), plan.algorithms[own].name.clone())));
    figure.legend(&legend, |svg, pen, (x, y)| pen.line(svg, &[(x - 12.0, y), (x + 12.0, y)]));
    Some(figure)
}

/// Predicted against actual numbers. Those that are too long for an axis are shown in standard deviations.
pub fn predicted(snapshot: &Snapshot, dataset: usize, algorithm: usize) -> Option<Figure> {
    let totals = snapshot.totals.get(&(dataset, algorithm)).filter(|totals| !totals.points.is_empty())?;
    let mut points = evenly(totals.points.clone(), DOTS);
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
