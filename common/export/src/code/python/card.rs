//! A scorecard in Python, with its score and its reasons.

use eciton_data::Schema;
use eciton_learn::description::{Card, Factor, LARGEST_POWER, Line};

use super::pieces::{all_of, cell, link, list, real, reals, text};
use crate::clauses;
use crate::reasons::{Group, Grouped};

/// The start of `_probabilities`, up to its totals, and the body of `reasons`.
const OF_CARD: &str = include_str!("card.py.txt");
const OF_REASONS: &str = include_str!("reasons.py.txt");

pub fn card(card: &Card, schema: &Schema) -> String {
    let factor = |line: &Line| match line.factor {
        Factor::Rule(ref conditions) => format!("        float({}),\n", all_of(&clauses::of_rule(conditions), schema)),
        Factor::Number { attribute, centre, least, most } => {
            let (cell, [centre, least, most]) = (cell(attribute, schema), [centre, least, most].map(real));
            format!("        0.0 if {cell} is None else min(max({cell}, {least}), {most}) - {centre},\n")
        }
    };
    let end = match card.is_logarithm {
        true => format!(
            "    return [math.exp(min(max({} * totals[0], -{LARGEST_POWER}), {LARGEST_POWER}))]\n",
            real(card.unit)
        ),
        false => link(card.unit, schema),
    };
    format!(
        "_BASE = {}\n#: Each line's points.\n_POINTS = [\n{}]\n\n\ndef _factors(x):\n    return [\n{}    ]\n\n\n{OF_CARD}{end}",
        reals(&card.base),
        String::from_iter(card.lines.iter().map(|line| format!("    {},\n", reals(&line.points)))),
        String::from_iter(card.lines.iter().map(factor)),
    )
}

/// The functions `score` and `reasons`, if the card has those.
pub fn score_and_reasons(card: &Card, grouped: Option<Grouped>, count: usize) -> String {
    let score = card.scored.map(|class| {
        format!("\n\ndef score(row):\n    \"\"\"The total of a row's points.\"\"\"\n    return _totals(_columns(_cells(row)))[{class}]\n")
    });
    let reasons = grouped.map(|Grouped { groups, least }| {
        let group = |Group { name, lines, best }: &Group| {
            let lines = list(lines.iter().map(|&(line, points)| format!("({line}, {})", real(points))));
            format!("    ({}, {lines}, {}),\n", text(name), real(*best))
        };
        format!(
            "\n\n#: What each reason is called, its lines with their points against a row, and the least that those add up to.\n\
             _REASONS = [\n{}]\n_LEAST_COST = {}\n\n\ndef reasons(row, count={count}):\n{OF_REASONS}",
            String::from_iter(groups.iter().map(group)),
            real(least)
        )
    });
    score.into_iter().chain(reasons).collect()
}
