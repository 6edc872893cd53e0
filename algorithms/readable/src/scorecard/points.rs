//! Gives lines their points: fitted on all training rows, within the constraints, and rounded.

use std::collections::BTreeSet;
use std::rc::Rc;

use eciton_data::bins::decimal;
use eciton_data::columns::Columns;
use eciton_data::{Dataset, Scale};
use eciton_learn::Invalid;
use eciton_learn::description::{Card, Condition, Coverage, Factor, Line, Range, ranges};

use super::components::COMPONENTS;
use super::data::CardData;
use super::fit::Fit;
use super::lanes::{Column, column};
use super::rounding::{Fitted, best_unit};
use super::settings::CardLearner;
use super::shrinking;
use super::targets::{Family, Targets};

/// How near the last fit comes to its lowest cost. Rounding the points adds far more.
const TOLERANCE: f64 = 1e-4;
const MANY_TOLERANCE: f64 = 0.01;

/// A line on its way to the card.
struct Entry {
    factor: Factor,
    /// Its factor in each row, divided by `spread`.
    column: Rc<Column>,
    spread: f64,
    /// As [`Constraints::of_factor`](super::constraints::Constraints::of_factor).
    sign: Option<f64>,
    is_required: bool,
}

/// The card of these lines, and its columns if it has constructed ones. A line that gets no points stays only if the user has
/// given it.
pub fn card(learner: &CardLearner, data: &CardData, factors: &[Factor]) -> Result<(Card, Option<Columns>), Invalid> {
    let (CardData { all, constraints, given, .. }, dataset) = (data, &data.all.dataset);
    let number = learner.number_loss().scale(dataset);
    let mut entries = Vec::from_iter(factors.iter().filter_map(|factor| entry(data, factor)));
    entries.retain(|entry| (1e-304..1e304).contains(&(number.map_or(1.0, Scale::unit) / entry.spread)));
    if given.is_none() {
        // Lines about one attribute stand together.
        entries.sort_by_key(|entry| entry.factor.attributes());
        // Two can come out the same, once their cuts are shortened or are sets.
        for at in (1..entries.len()).rev() {
            if entries[..at].iter().any(|earlier| earlier.factor == entries[at].factor) {
                entries.remove(at);
            }
        }
    }
    for &attribute in &constraints.required {
        entries
            .iter_mut()
            .filter(|own| own.factor.attributes().contains(&attribute))
            .take(1)
            .for_each(|own| own.is_required = true);
    }
    let mut kept = Vec::from_iter(&entries);
    let outputs = fit(data, number, &mut kept);
    let (unit, mut points, scored) = rounded(learner, data, number, outputs, &kept);

    let coverage = |factor: &Factor| {
        let covered = (0..).zip(all.values(factor)).filter(|&(_, value)| value > 0.0);
        Coverage::of_rows(dataset, &Vec::from_iter(covered.map(|(row, _)| row)))
    };
    let line = |entry: &Entry| {
        let place = kept.iter().position(|own| std::ptr::eq(*own, entry));
        let points = place.map_or_else(|| vec![0.0; points[0].len()], |place| points[place + 1].clone());
        Line { coverage: coverage(&entry.factor), points, factor: entry.factor.clone() }
    };
    let mut lines = Vec::from_iter(entries.iter().map(line));
    let has_points = |line: &Line| line.points.iter().any(|&points| points != 0.0);
    for &attribute in &constraints.required {
        if !lines.iter().any(|line| has_points(line) && line.factor.attributes().contains(&attribute)) {
            let name = &dataset.schema.attributes[attribute].name;
            let why = "its cells are all alike, or its rows go against `monotone`, or are too few for `min_rows`";
            return Err(Invalid(format!("`{name}` is required, and no line of it gets points: {why}")));
        }
    }
    if given.is_none() && dataset.schema.outputs() <= COMPONENTS && !lines.iter().all(has_points) {
        // The others are fitted again, so that `refit` gives them the same points.
        return card(learner, data, &Vec::from_iter(lines.into_iter().filter(has_points).map(|line| line.factor)));
    }
    lines.retain(|line| given.is_some() || has_points(line));
    let read = Vec::from_iter(lines.iter().flat_map(|line| line.factor.attributes()));
    let signs = constraints.signs.iter().enumerate().filter(|&(attribute, &sign)| {
        sign != 0.0 && (read.contains(&attribute) || constraints.directed.contains(&attribute))
    });
    let (columns, place) = all.model_columns(&read);
    let range = |mut conditions: Vec<Condition>| {
        let coverage = coverage(&Factor::Rule(conditions.clone()));
        conditions.iter_mut().for_each(|own| own.0 = place(own.0));
        Range { conditions, coverage }
    };
    let factors = Vec::from_iter(lines.iter().map(|line| &line.factor));
    let is_table = !learner.numbers
        && dataset.schema.has_one_total()
        && factors.iter().all(|own| own.conditions().is_some() && own.reads().len() == 1);
    let tabled = BTreeSet::from_iter(read.iter().filter(|_| is_table));
    let card = Card {
        ranges: tabled.into_iter().flat_map(|&column| ranges(column, &factors)).map(range).collect(),
        base: points.swap_remove(0),
        lines: lines.into_iter().map(|line| Line { factor: line.factor.renumbered(&place), ..line }).collect(),
        unit,
        coverage: coverage(&Factor::Rule(Vec::new())),
        is_logarithm: number.is_some() && learner.number_loss().is_logarithm(),
        scored,
        monotone: signs.map(|(attribute, &sign)| (attribute, sign > 0.0)).collect(),
        ridge: Some(data.caution.last_ridge),
    };
    Ok((card, columns))
}

/// Of two classes.
pub fn is_second_rarer(dataset: &Dataset) -> bool {
    dataset.labels().weighted_counts(2, &dataset.weights).is_sorted_by(|a, b| a >= b)
}

/// `None` for a rule that can never fire.
fn entry(CardData { all, constraints, .. }: &CardData, factor: &Factor) -> Option<Entry> {
    let factor = if let Some(rule) = factor.conditions() { Factor::Rule(all.with_sets(rule)?) } else { factor.clone() };
    let ((values, spread), sign) = (all.standard(&factor), constraints.of_factor(&factor));
    Some(Entry { factor, column: column(values).into(), spread, sign, is_required: false })
}

/// Drops from the `entries` those whose points would make the card go the wrong way.
fn fit(data: &CardData, number: Option<Scale>, entries: &mut Vec<&Entry>) -> Vec<Fitted> {
    let dataset = &data.all.dataset;
    let columns = Vec::from_iter(entries.iter().map(|entry| entry.column.clone()));
    let targets = match (data.targets.family, number) {
        (Family::Number(loss), Some(scale)) => Targets::number(loss, dataset.numbers(), scale, &dataset.weights),
        _ if dataset.schema.target().has_one_class() => {
            Targets::flat(dataset.schema.outputs(), dataset.labels(), &dataset.weights)
        }
        _ => return shrinking::fit_each(&columns, dataset, data.vectors),
    };
    let mut fit =
        Fit::new(&targets, columns, data.goal().ridge() * data.caution.last_ridge / data.caution.ridge, data.vectors);
    // Each of many classes has points of its own to come near.
    let tolerance =
        if data.targets.family == Family::Components { MANY_TOLERANCE * fit.weights.len() as f64 } else { TOLERANCE };
    fit.settle(tolerance);
    while let Some(line) = fit.most_wrong(entries.iter().map(|entry| entry.sign)) {
        entries.remove(line);
        fit.remove(line);
        fit.settle(tolerance);
    }
    if let Some(scale) = number {
        fit.weights[0][0] += scale.mean / scale.unit();
    }
    fit.weights.into_iter().zip(fit.hessians).map(|(weights, hessian)| Fitted { weights, hessian }).collect()
}

/// What a point is worth; each class's points, for the base and then for each entry; and the class that has a score.
fn rounded(
    learner: &CardLearner,
    data: &CardData,
    number: Option<Scale>,
    mut outputs: Vec<Fitted>,
    entries: &[&Entry],
) -> (f64, Vec<Vec<f64>>, Option<usize>) {
    let (dataset, most) =
        (&data.all.dataset, if learner.whole_points { learner.max_points.into() } else { f64::INFINITY });

    let scored =
        learner.scale.map(|_| 1 - dataset.schema.positive_class().unwrap_or_else(|| is_second_rarer(dataset).into()));
    // The one output is for the second class, and a score may be for the first.
    let way = if scored == Some(0) { -1.0 } else { 1.0 };
    learner.scale.into_iter().for_each(|scale| outputs[0].weights[0] += way * scale.offset() * scale.unit());

    let bound = |(entry, weight): (&&Entry, &f64)| {
        let sign = if entry.is_required { weight.signum() } else { entry.sign.unwrap_or(0.0) };
        let least = f64::from(entry.is_required && outputs.len() == 1);
        if sign == 0.0 || outputs.len() > 1 {
            [-most, most]
        } else if sign > 0.0 {
            [least, most]
        } else {
            [-most, -least]
        }
    };
    let base = [f64::NEG_INFINITY, f64::INFINITY];
    let bounds = Vec::from_iter([base].into_iter().chain(entries.iter().zip(&outputs[0].weights[1..]).map(bound)));
    // The points of a number are in its own units, and were fitted in its deviations.
    let deviation = number.map_or(1.0, Scale::unit);
    let unit = match learner.scale {
        Some(scale) => scale.unit(),
        None if learner.whole_points => best_unit(&outputs, most, &bounds, deviation),
        None => 1.0,
    };
    // Points are rounded to a power of ten, for a rule or for one deviation of a number: to about 1 on a scale, and otherwise
    // to a hundredth of a log-odds or of the noise.
    let noise = number.map_or(1.0, |_| deviation * outputs[0].noise(dataset.rows()).min(1.0));
    let exponent = |spread: f64| match learner.scale {
        None if !learner.whole_points => -2 - libm::round(libm::log10(spread) - libm::log10(noise)) as i32,
        _ => -libm::round(libm::log10(spread)) as i32,
    };
    let spreads = Vec::from_iter([1.0].into_iter().chain(entries.iter().map(|entry| entry.spread)));
    let steps =
        Vec::from_iter(spreads.iter().map(|&spread| unit * spread * decimal(1.0, exponent(spread)) / deviation));
    let counts = Vec::from_iter(outputs.iter().map(|output| output.counts(&steps, &bounds).0));
    let points = |(at, &spread): (usize, &f64)| {
        let mut own = Vec::from_iter(counts.iter().map(|counts| decimal(way * counts[at], exponent(spread))));
        // Of two classes, one has no points of lines.
        if own.len() < dataset.schema.outputs() {
            own.insert(1 - scored.unwrap_or(1), learner.scale.filter(|_| at == 0).map_or(0.0, |scale| scale.offset()));
        }
        own
    };
    (unit, spreads.iter().enumerate().map(points).collect(), scored)
}
