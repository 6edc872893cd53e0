//! A card as a table: for each attribute, its ranges and their points.

use eciton_data::Attribute;
use eciton_learn::description::{Condition, Coverage, Operator, Range, cell_in};
use itertools::Itertools;

use super::card::{Shown, signed};
use super::phrases;
use crate::clauses::{self, Known};
use crate::terminal;

/// So many values that no line names are listed beside "any other".
const OTHERS: usize = 8;
/// A longer list of values goes on in the next line.
const WIDTH: usize = 44;

pub(super) fn text(shown: &Shown<'_>) -> String {
    format!("{}\n{}{}", table(shown), shown.reading(), shown.monotone())
}

fn table(shown: &Shown<'_>) -> String {
    let (Shown { card, model, event, .. }, class) = (shown, shown.classes().start);
    let largest = card.lines.iter().map(|line| shown.points(&line.points, class).abs()).fold(0.0, f64::max);
    let points = |range: &Range| {
        let (attribute, cell) = (range.conditions[0].0, cell_in(&range.conditions));
        let own = card.lines.iter().filter(|line| line.factor.reads() == [attribute]);
        let sum: f64 =
            own.map(|line| line.factor.clone().renumbered(|_| 0).of(&[cell]) * shown.points(&line.points, class)).sum();
        // Points that cancel out leave stray digits.
        if sum.abs() < 1e-9 * largest { 0.0 } else { sum }
    };
    let start = ["START".into(), String::new(), signed(shown.points(&card.base, class))];
    let outcome =
        |share: f64| model.scale.map_or(format!("{share:.2}"), |scale| phrases::amount(share, scale, &model.schema));
    let counts = |coverage: &Coverage| {
        [
            coverage.rows.to_string(),
            if coverage.rows > 0 { outcome(coverage.share(event.unwrap_or(0))) } else { "-".into() },
        ]
    };
    let mut rows = vec![start.into_iter().chain(counts(&card.coverage)).collect_vec()];
    for ranges in card.ranges.chunk_by(|a, b| a.conditions[0].0 == b.conditions[0].0) {
        let attribute = &model.schema.attributes[ranges[0].conditions[0].0];
        let mut ranges = Vec::from_iter(ranges.iter().map(|range| (range, points(range))));
        if attribute.values.is_some() {
            ranges.sort_by(|a, b| a.1.total_cmp(&b.1));
        }
        for (place, (range, points)) in ranges.into_iter().enumerate() {
            let name = if place == 0 { attribute.name.clone() } else { String::new() };
            let points = signed(format!("{points:.11e}").parse().unwrap_or(points));
            let mut lines = wrapped(words(&range.conditions, attribute)).into_iter();
            rows.push(
                [name, lines.next().unwrap_or_default(), points].into_iter().chain(counts(&range.coverage)).collect(),
            );
            rows.extend(lines.map(|line| vec![String::new(), format!("  {line}")]));
        }
    }
    let outcome = event.map_or("their mean".into(), |event| format!("share of {}", model.classes()[event]));
    let points = if card.scored.is_some() { "points".into() } else { format!("points for {}", model.classes()[class]) };
    terminal::table([String::new(), "range".into(), points, "rows".into(), outcome], rows.into_iter(), 2)
}

/// Joins some items by commas, on as many lines as they need.
fn wrapped(items: Vec<String>) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.chars().count() + item.chars().count() < WIDTH => *line += &format!(", {item}"),
            last => {
                last.into_iter().for_each(|line| line.push(','));
                lines.push(item);
            }
        }
    }
    lines
}

/// One item, or one for each value.
fn words(range: &[Condition], attribute: &Attribute) -> Vec<String> {
    let bound = |cut: f64| phrases::bound(cut, attribute);
    let listed = |values: &[usize]| Vec::from_iter(values.iter().map(|&value| attribute.value(value).to_owned()));
    let named = Vec::from_iter(range.iter().filter(|own| own.1 != Operator::Known).map(|own| own.2 as usize));
    vec![match (range[0].1, &clauses::of_rule(range)[0].known) {
        (Operator::Missing, _) => "missing".into(),
        (Operator::Known, _) => "known".into(),
        (_, &Known::Range { above: Some(low), at_most: Some(high) }) => {
            format!("over {} to {}", bound(low), bound(high))
        }
        (_, &Known::Range { above: Some(low), .. }) => format!("over {}", bound(low)),
        (_, &Known::Range { at_most: Some(high), .. }) => format!("up to {}", bound(high)),
        (Operator::NotEqual, _) => {
            let names = attribute.values.as_deref().unwrap_or_default();
            let others = Vec::from_iter((0..names.len()).filter(|value| !named.contains(value)));
            let are_listed = others.len() <= OTHERS && others.iter().all(|&own| !names[own].is_empty());
            let rest = if range[range.len() - 1].1 == Operator::Known { "any other" } else { "any other or missing" };
            return [listed(if are_listed { &others } else { &[] }), vec![rest.into()]].concat();
        }
        _ => return listed(&named),
    }]
}
