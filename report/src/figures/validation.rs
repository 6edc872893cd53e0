//! The figures of a validation: calibration, gains, and each attribute's effect.

use eciton_data::{Attribute, Unit};

use eciton_export::drawing::svg::{INK, Point};
use eciton_runs::validation::{Band, Effect};

use super::axis::Axis;
use super::figure::{Figure, Panel, Row};
use super::pen::Pen;

const SECONDS_A_YEAR: f64 = 31_556_952.0;

/// A marked line for each output. `points` gives those of an output by its name.
fn curves(figure: &mut Figure, panel: &Panel, outputs: &[String], points: impl Fn(&str) -> Vec<Point>) {
    for (number, output) in outputs.iter().enumerate() {
        let points = Vec::from_iter(points(output).into_iter().map(|point| panel.at(point)));
        Pen(number).curve(&mut figure.svg, &points);
    }
    if outputs.len() > 1 {
        figure.legend(&entries(outputs), Pen::stroke);
    }
}

fn entries(outputs: &[String]) -> Vec<(Pen, String)> {
    outputs.iter().enumerate().map(|(number, name)| (Pen(number), name.clone())).collect()
}

fn diagonal(figure: &mut Figure, panel: &Panel) {
    figure.svg.line(&[panel.at((f64::MIN, f64::MIN)), panel.at((f64::MAX, f64::MAX))], INK, 0.6, "4 3");
}

pub fn calibration(bands: &[Band], outputs: &[String]) -> Figure {
    let mut figure = Figure::new("Calibration");
    let axis = || Axis::linear(bands.iter().flat_map(|band| [band.predicted, band.low, band.high]), 0.0);
    let panel = figure.panel((axis(), "predicted"), (axis(), "observed"));
    diagonal(&mut figure, &panel);
    for band in bands.iter().filter(|_| outputs.len() == 1) {
        figure.svg.line(&[band.low, band.high].map(|end| panel.at((band.predicted, end))), INK, 0.8, "");
    }
    let points = |output: &str| {
        bands.iter().filter(|band| band.output == output).map(|band| (band.predicted, band.observed)).collect()
    };
    curves(&mut figure, &panel, outputs, points);
    figure
}

pub fn gains(bands: &[Band], outputs: &[String]) -> Option<Figure> {
    bands.iter().find_map(|band| band.share_of_outcomes)?;
    let (mut figure, unit) = (Figure::new("Gains"), || Axis::linear([0.0, 1.0], 0.0));
    let panel =
        figure.panel((unit(), "share of the rows, highest predictions first"), (unit(), "share of the outcomes"));
    diagonal(&mut figure, &panel);
    let points = |output: &str| {
        let own = bands.iter().filter(|band| band.output == output);
        [(0.0, 0.0)]
            .into_iter()
            .chain(own.filter_map(|band| Some((band.share_of_rows, band.share_of_outcomes?))))
            .collect()
    };
    curves(&mut figure, &panel, outputs, points);
    Some(figure)
}

/// Of one attribute. The effects of `all` share an axis, so that they can be compared.
pub fn effect(own: &[Effect], attribute: &Attribute, all: &[Effect], outputs: &[String], subject: &str) -> Figure {
    let mut figure = Figure::new(format!("The effect of {}", attribute.name));
    let axis = Axis::linear(all.iter().map(|effect| effect.prediction), 0.0);
    figure.heading(&attribute.name);
    if attribute.values.is_some() {
        return by_value(figure, own, &axis, outputs, subject);
    }
    let (place, title): (fn(f64) -> f64, _) = match &attribute.unit {
        Some(Unit::Date { .. }) => (|seconds| 1970.0 + seconds / SECONDS_A_YEAR, "year"),
        Some(unit) => (|number| number, unit.sign().unwrap_or("seconds")),
        None => (|number| number, ""),
    };
    let x = Axis::linear(own.iter().filter_map(|effect| effect.number).map(place), 0.0);
    let panel = figure.panel((x, title), (axis, subject));
    let points = |output: &str| {
        own.iter()
            .filter(|effect| effect.output == output)
            .filter_map(|effect| Some((place(effect.number?), effect.prediction)))
            .collect()
    };
    let missing = Vec::from_iter(own.iter().filter(|effect| effect.number.is_none()));
    for (number, effect) in missing.iter().enumerate() {
        Pen(number).mark(&mut figure.svg, panel.at((f64::MIN, effect.prediction)));
    }
    curves(&mut figure, &panel, outputs, points);
    if !missing.is_empty() {
        figure.paragraph("A mark on the upright axis is for a missing cell.");
    }
    figure
}

/// A row for each value of a nominal attribute.
fn by_value(mut figure: Figure, own: &[Effect], axis: &Axis, outputs: &[String], subject: &str) -> Figure {
    let mut values = Vec::from_iter(own.chunks(outputs.len()));
    values.sort_by(|a, b| b[0].prediction.total_cmp(&a[0].prediction));
    let row = |effects: &[Effect]| Row {
        name: effects[0].value.clone(),
        marks: effects.iter().enumerate().map(|(number, effect)| (Pen(number), [effect.prediction; 3])).collect(),
    };
    figure.rows(&Vec::from_iter(values.into_iter().map(row)), axis, subject);
    if outputs.len() > 1 {
        figure.legend(&entries(outputs), Pen::mark);
    }
    figure
}
