//! The pooled precision-recall curves of a dataset with several classes a row.

use eciton_study::Snapshot;

use super::axis::Axis;
use super::figure::Figure;
use super::pen::Pen;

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
