//! How far an algorithm's best-so-far has risen since the first iteration.

use eciton_export::drawing::svg::{BLUE, GREY};
use eciton_study::Snapshot;

use super::axis::Axis;
use super::figure::Figure;

/// The most points of a line.
const POINTS: usize = 100;

/// A line for each dataset, and their mean. Qualities differ in scale, so algorithms share no figure.
pub fn convergence(snapshot: &Snapshot, algorithm: usize) -> Option<Figure> {
    let curves = snapshot.curves.iter().filter(|(key, _)| key.1 == algorithm).map(|(_, curves)| curves.convergence());
    let gains = |curve: Vec<f64>| Vec::from_iter(curve.iter().map(|best| best - curve[0]));
    let curves = Vec::from_iter(curves.filter(|curve| curve.len() > 1).map(gains));
    let mut lengths = Vec::from_iter(curves.iter().map(Vec::len));
    lengths.sort_unstable();
    let (&length, name) = (lengths.get(lengths.len() * 3 / 4)?, &snapshot.plan.algorithms[algorithm].name);

    let mut figure = Figure::new(format!("Convergence of {name}"));
    figure.heading(name);
    let y = Axis::linear(curves.iter().flat_map(|curve| curve.iter().take(length)).copied(), 0.0);
    let panel =
        figure.panel((Axis::linear([0.0, length as f64], 1.0), "iteration"), (y, "gain in best-so-far quality"));
    let at = |curve: &[f64], step: usize| curve[step.min(curve.len() - 1)];
    let path = |value: &dyn Fn(usize) -> f64| {
        Vec::from_iter(
            (0..length).step_by(length.div_ceil(POINTS)).map(|step| panel.at((step as f64 + 1.0, value(step)))),
        )
    };
    curves.iter().for_each(|curve| figure.svg.line(&path(&|step| at(curve, step)), GREY, 0.5, ""));
    let mean = |step| curves.iter().map(|curve| at(curve, step)).sum::<f64>() / curves.len() as f64;
    figure.svg.line(&path(&mean), BLUE, 2.0, "");
    Some(figure)
}
