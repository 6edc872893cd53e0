//! The model of `scorecard`, and how it is made from the lines that the search has found.

use std::rc::Rc;

use eciton_data::{Scale, Schema, Target};
use eciton_learn::description::{Card, Coverage, Factor, Form, Line};
use eciton_learn::{Batch, Description, Model};
use serde::{Deserialize, Serialize};

use super::fit::Fit;
use super::lanes::column;
use super::rounding::{Fitted, best_unit};
use super::targets::Targets;
use super::{CardData, CardLearner, shrinking};
use crate::terms::{Rule, Term};
use eciton_data::bins::{decimal, shortest};

/// Far less than rounding the points adds to the cost.
const TOLERANCE: f64 = 1e-4;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Scorecard(pub Card);

impl Scorecard {
    /// Fits the points on all training rows, and rounds them.
    pub(super) fn new(learner: &CardLearner, data: &CardData, lines: &[Rule]) -> Self {
        let (dataset, classes) = (&data.dataset, data.dataset.schema.class_names().len());
        let mut factors = Vec::new();
        // Two rules that fire for the same rows can come out the same, once their cuts are shortened.
        for own in lines.iter().map(|line| factor(data, line)) {
            if !factors.contains(&own) {
                factors.push(own);
            }
        }
        // The points of a number are in its own units, and were fitted in its deviations.
        let number =
            dataset.schema.target().is_number().then(|| Scale::of(dataset.numbers(), eciton_data::Weights::EQUAL));
        let deviation = number.map_or(1.0, Scale::unit);
        factors.retain(|(_, scale)| (1e-304..1e304).contains(&(deviation / scale)));
        let outputs = fit(data, &factors);

        // A step is a power of ten: for a rule a hundredth, or about that of the noise; and as much for a deviation of
        // a number.
        let noise = number.map_or(1.0, |_| deviation * outputs[0].noise(dataset.rows()));
        let exponent = |scale: f64| match learner.whole_points {
            true => 0,
            false => -2 - libm::round(libm::log10(scale) - libm::log10(noise)) as i32,
        };
        let scales = Vec::from_iter([1.0].into_iter().chain(factors.iter().map(|&(_, scale)| scale)));
        let most = if learner.whole_points { f64::from(learner.max_points) } else { f64::INFINITY };
        let unit = if learner.whole_points { best_unit(&outputs, most, deviation) } else { 1.0 };
        let step = |&scale: &f64| unit * scale * decimal(1.0, exponent(scale)) / deviation;
        let steps = Vec::from_iter(scales.iter().map(step));
        let counts = Vec::from_iter(outputs.iter().map(|output| output.counts(&steps, most).0));
        // Of two classes, the first has no output and no points.
        let points = |at: usize| -> Vec<f64> {
            let own = counts.iter().map(|counts| decimal(counts[at], exponent(scales[at])));
            std::iter::repeat_n(0.0, classes - counts.len()).chain(own).collect()
        };

        let coverage = |factor: &Factor| {
            let rows = (0..dataset.rows() as u32).filter(|&row| factor.of(dataset.row(row as usize)) > 0.0);
            Coverage::of_rows(dataset, &Vec::from_iter(rows))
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
fn factor(data: &CardData, line: &[Term]) -> (Factor, f64) {
    let (table, dataset) = (&data.table, &data.dataset);
    let Some(number) = table.number(line) else {
        let rows = Vec::from_iter(0..dataset.rows() as u32);
        // The other side of a single term only moves its points to the base.
        return (Factor::Rule(table.terms.conditions(line, true, &table.bins, dataset, &rows)), 1.0);
    };
    let (attribute, slack) = (table.terms.test(line[0]).attribute, number.deviation / 8.0);
    let cells = dataset.cells.dense().column(attribute);
    let (least, most) = (cells.fold(f64::MAX, |a, &b| a.min(b)), cells.fold(f64::MIN, |a, &b| a.max(b)));
    let (least, most) = (-shortest(-least, slack - least) + 0.0, shortest(most, most + slack));
    let (least, most) = (least.max(number.least), most.min(number.most));
    // A missing cell counts as the centre. Where there is none, a line with a knot reads best from its lower end.
    let has_missing = table.bins.columns[attribute].has_missing();
    let centre =
        if number.has_knot && !has_missing { least } else { shortest(number.mean - slack, number.mean + slack) };
    (Factor::Number { attribute, centre, least, most }, number.deviation)
}

fn fit(data: &CardData, factors: &[(Factor, f64)]) -> Vec<Fitted> {
    let (dataset, classes) = (&data.dataset, data.dataset.schema.class_names().len());
    let cells =
        |(factor, scale): &(Factor, f64)| column((0..dataset.rows()).map(|row| factor.of(dataset.row(row)) / scale));
    let columns = Vec::from_iter(factors.iter().map(cells).map(Rc::new));
    let scale = Scale::of(dataset.numbers(), eciton_data::Weights::EQUAL);
    let targets = match dataset.schema.target() {
        Target::Class => Targets::flat(classes, dataset.labels()),
        Target::Number => Targets::number(dataset.numbers(), scale),
        _ => return shrinking::fit_each(&columns, dataset.labels(), classes, data.vectors),
    };
    let mut fit = Fit::new(&targets, columns, data.ridge, data.vectors);
    fit.settle(TOLERANCE);
    if dataset.schema.target().is_number() {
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
