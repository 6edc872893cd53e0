//! The model of `scorecard`, and how it is made from the lines that the search has found.

use std::rc::Rc;

use eciton_data::bins::{decimal, shortest};
use eciton_data::{Scale, Schema};
use eciton_learn::description::{Card, Coverage, Factor, Form, Line};
use eciton_learn::{Batch, Description, Model};
use serde::{Deserialize, Serialize};

use super::data::CardData;
use super::fit::Fit;
use super::lanes::{Column, column};
use super::rounding::{Fitted, best_unit};
use super::shrinking;
use super::targets::{Family, Targets};
use crate::conditions::{conditions, map_rows};
use crate::terms::{Rule, TermId};

/// How near the last fit comes to its lowest cost. Rounding the points adds far more.
const TOLERANCE: f64 = 1e-4;
const MANY_TOLERANCE: f64 = 0.01;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Scorecard(pub Card);

impl Scorecard {
    /// Fits the points on all training rows, and rounds them: with `max_points`, to whole numbers of at most that.
    pub(super) fn new(data: &CardData, lines: &[Rule], max_points: Option<u32>) -> Self {
        let (dataset, classes) = (&data.dataset, data.dataset.schema.outputs());
        let rows = Vec::from_iter(0..dataset.rows() as u32);
        let values = |factor: &Factor| map_rows(dataset, &factor.attributes(), &rows, |row| factor.of(row));
        let mut factors = Vec::new();
        // Two rules that fire for the same rows can come out the same, once their cuts are shortened.
        for own in lines.iter().map(|line| factor(data, line, &rows)) {
            if !factors.contains(&own) {
                factors.push(own);
            }
        }
        // The points of a number are in its own units, and were fitted in its deviations.
        let number = dataset.scale();
        let deviation = number.map_or(1.0, Scale::unit);
        factors.retain(|(_, scale)| (1e-304..1e304).contains(&(deviation / scale)));
        let scaled =
            |(factor, scale): &(Factor, f64)| Rc::new(column(values(factor).iter().map(|value| value / scale)));
        let outputs = fit(data, factors.iter().map(scaled).collect());

        // Points are rounded to a power of ten: about a hundredth of a log-odds or of the noise, for a rule or for one
        // deviation of a number.
        let noise = number.map_or(1.0, |_| deviation * outputs[0].noise(dataset.rows()));
        let exponent = |scale: f64| match max_points {
            Some(_) => 0,
            None => -2 - libm::round(libm::log10(scale) - libm::log10(noise)) as i32,
        };
        let scales = Vec::from_iter([1.0].into_iter().chain(factors.iter().map(|&(_, scale)| scale)));
        let most = max_points.map_or(f64::INFINITY, f64::from);
        let unit = if max_points.is_some() { best_unit(&outputs, most, deviation) } else { 1.0 };
        let step = |&scale: &f64| unit * scale * decimal(1.0, exponent(scale)) / deviation;
        let steps = Vec::from_iter(scales.iter().map(step));
        let counts = Vec::from_iter(outputs.iter().map(|output| output.counts(&steps, most).0));
        // Of two classes, the first has no output and no points.
        let points = |at: usize| -> Vec<f64> {
            let own = counts.iter().map(|counts| decimal(counts[at], exponent(scales[at])));
            std::iter::repeat_n(0.0, classes - counts.len()).chain(own).collect()
        };

        let coverage = |factor: &Factor| {
            let covered = (0..).zip(values(factor)).filter(|&(_, value)| value > 0.0);
            Coverage::of_rows(dataset, &Vec::from_iter(covered.map(|(row, _)| row)))
        };
        let line = |(at, (factor, _))| Line { coverage: coverage(&factor), points: points(at), factor };
        let mut lines = Vec::from_iter((1..).zip(factors).map(line));
        lines.retain(|line| line.points.iter().any(|&points| points != 0.0));
        // Lines about one attribute stand together.
        lines.sort_by_key(|line| line.factor.attributes());
        Self(Card { base: points(0), lines, unit, coverage: coverage(&Factor::Rule(Vec::new())) })
    }
}

/// A line's factor, and what that is divided by while its points are fitted.
fn factor(data: &CardData, line: &[TermId], rows: &[u32]) -> (Factor, f64) {
    let (table, dataset) = (&data.table, &data.dataset);
    let number =
        |(attribute, number): (usize, usize)| Some((attribute, table.numbers[attribute].as_ref()?.all[number]));
    let Some((attribute, number)) = table.terms.number(line).and_then(number) else {
        // The other side of a single term only moves its points to the base.
        return (Factor::Rule(conditions(&table.terms, line, true, dataset, rows)), 1.0);
    };
    let (cells, slack) = (dataset.cells.column(attribute), number.deviation / 8.0);
    let [least, most] = [f64::min, f64::max].map(|further| cells.iter().copied().fold(f64::NAN, further));
    let (least, most) = (-shortest(-least, slack - least) + 0.0, shortest(most, most + slack));
    let (least, most) = (least.max(number.least), most.min(number.most));
    // A missing cell counts as the centre. Where there is none, a line with a knot reads best from its lower end.
    let has_missing = table.terms.bins[attribute].has_missing;
    let centre =
        if number.has_knot && !has_missing { least } else { shortest(number.mean - slack, number.mean + slack) };
    (Factor::Number { attribute, centre, least, most }, number.deviation)
}

fn fit(data: &CardData, columns: Vec<Rc<Column>>) -> Vec<Fitted> {
    let (dataset, scale) = (&data.dataset, data.dataset.scale());
    let targets = match (data.targets.family, scale) {
        (Family::Number(loss), Some(scale)) => Targets::number(loss, dataset.numbers(), scale, &dataset.weights),
        _ if dataset.schema.target().has_one_class() => {
            Targets::flat(dataset.schema.outputs(), dataset.labels(), &dataset.weights)
        }
        _ => return shrinking::fit_each(&columns, dataset, data.vectors),
    };
    let mut fit = Fit::new(&targets, columns, data.ridge, data.vectors);
    // Each of many classes has points of its own to come near.
    fit.settle(if data.targets.family == Family::Components {
        MANY_TOLERANCE * fit.weights.len() as f64
    } else {
        TOLERANCE
    });
    if let Some(scale) = scale {
        fit.weights[0][0] += scale.mean / scale.unit();
    }
    fit.weights.into_iter().zip(fit.hessians).map(|(weights, hessian)| Fitted { weights, hessian }).collect()
}

impl Model for Scorecard {
    const SIZES: &'static [&'static str] = &["rules", "terms"];

    fn sizes(&self) -> Vec<usize> {
        vec![self.0.lines.len(), self.0.lines.iter().map(|line| line.factor.attributes().len()).sum()]
    }

    fn predict(&self, batch: Batch<'_>) {
        let schema = batch.schema();
        batch.rows().for_each(|(row, out)| self.0.predict(row, schema, out));
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        Description::of(Form::Card(&self.0))
    }

    fn fits(&self, schema: &Schema) -> bool {
        self.0.check(schema).is_ok()
    }
}
