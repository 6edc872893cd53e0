//! Figures of the test rows of one dataset.

use eciton_export::drawing::svg::{BLUE, INK};
use eciton_runs::points;
use eciton_stats::Metric;
use eciton_study::Snapshot;
use itertools::Itertools;

use super::axis::Axis;
use super::figure::{Figure, Row};
use super::pen::{Pen, VERMILION};
use crate::Summary;

/// The most dots of a figure, beside those of the largest errors.
const DOTS: usize = 200;

/// The algorithms' scores, the best first. A mark is a mean, and its line reaches one standard deviation to each side.
pub fn scores(summary: &Summary, dataset: usize) -> Option<Figure> {
    let row = |algorithm: usize| {
        let stat = &summary.stats[dataset][algorithm];
        let (mean, spread) = (stat.complete()?, stat.spread().unwrap_or(0.0));
        let is_fraction = Metric::named(&summary.metrics[dataset]).is_fraction();
        let ends = [mean - spread, mean, mean + spread].map(|own| if is_fraction { own.clamp(0.0, 1.0) } else { own });
        Some(Row { name: summary.algorithms[algorithm].clone(), marks: vec![(Pen(algorithm), ends)] })
    };
    let rows = Vec::from_iter(summary.order_on(dataset).into_iter().filter_map(row));
    rows.get(1)?;
    let mut figure = Figure::new(format!("Scores on {}", summary.datasets[dataset]));
    figure.heading(&summary.datasets[dataset]);
    figure.rows(&rows, &Row::axis(&rows), &summary.title(dataset));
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
    figure.legend(&legend, Pen::stroke);
    Some(figure)
}

/// Predicted against actual numbers, for each of some algorithms. All have one scale, which holds the largest errors.
pub fn predicted(snapshot: &Snapshot, dataset: usize, algorithms: &[usize]) -> Vec<Figure> {
    let of_one = |&algorithm: &usize| {
        let totals = snapshot.totals.get(&(dataset, algorithm)).filter(|totals| !totals.points.is_empty())?;
        Some((algorithm, totals, points::evenly(totals.points.clone(), DOTS), points::worst(totals.worst.clone())))
    };
    let all = algorithms.iter().filter_map(of_one).collect_vec();
    let axis = Axis::linear(all.iter().flat_map(|own| own.2.iter().chain(&own.3)).flatten().copied(), 0.0);
    let mut figures = Vec::new();
    for (algorithm, totals, sample, worst) in all {
        let names = format!("{}: {}", snapshot.plan.datasets[dataset].name, snapshot.plan.algorithms[algorithm].name);
        let mut figure = Figure::new(format!("Predicted against actual, {names}"));
        figure.heading(&names);
        let panel = figure.panel((axis.clone(), "actual"), (axis.clone(), "predicted"));
        figure.svg.line(&[panel.at((f64::MIN, f64::MIN)), panel.at((f64::MAX, f64::MAX))], INK, 0.6, "4 3");
        let dots = sample.iter().map(|&point| panel.at(point.into()));
        figure.svg.group(format_args!("opacity=\"0.7\""), |svg| svg.dots(dots, BLUE, 3.6));
        let (shown, rows) = (sample.len(), totals.rows);
        let note = match () {
            () if rows < totals.points.len() => "A sample of the test rows, which may lack the largest errors.".into(),
            () if shown == rows => format!("All {rows} test rows."),
            () => {
                figure.svg.dots(worst.iter().map(|&point| panel.at(point.into())), VERMILION, 6.0);
                format!(
                    "A sample of {shown} of the {rows} test rows. The large dots are the {} largest errors of all.",
                    worst.len()
                )
            }
        };
        figure.paragraph(&note);
        figures.push(figure);
    }
    figures
}
