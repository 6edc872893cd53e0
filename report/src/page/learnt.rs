//! The third section: the models, what recurs in them, and how the search went.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use eciton_export::plain_number;
use eciton_runs::{Pattern, Said, Uses};
use eciton_study::{Recurring, Totals};
use itertools::Itertools;
use minijinja::{Value, context};

use super::Samples;
use super::prose::count;
use crate::grid::{Grid, row};
use crate::{Report, figures};

/// The most rows of a table of what recurs.
const SHOWN: usize = 10;

pub fn section(report: &Report<'_>, samples: &Samples) -> Value {
    let (snapshot, summary, largest) = (report.snapshot, &report.computed, samples.largest_drawing(report.snapshot));
    let firsts = snapshot.runs.iter().filter(|run| run.cell.is_sample());
    let keys = BTreeMap::from_iter(firsts.map(|run| ((run.cell.dataset, run.cell.algorithm), &run.key)));
    let model = |dataset: usize, algorithm: usize| {
        let sample = samples.get(keys.get(&(dataset, algorithm))?)?;
        // One run that answers for all repeats has nothing to recur in.
        let totals =
            snapshot.totals.get(&(dataset, algorithm)).filter(|_| summary.stats[dataset][algorithm].has_several_runs);
        Some(context! {
            algorithm,
            name => summary.algorithms[algorithm],
            text => sample.text,
            drawing => sample.drawing.as_ref().filter(|drawing| drawing.len() <= largest),
            rules => totals.and_then(rules),
            attributes => totals.and_then(attributes),
        })
    };
    let dataset = |(dataset, name): (usize, &String)| {
        let models = Vec::from_iter(summary.order_on(dataset).into_iter().filter_map(|own| model(dataset, own)));
        let convergence = figures::convergence(snapshot, dataset);
        (models.len() + convergence.len() > 0).then(|| context! { dataset, name, models, convergence })
    };
    context! { datasets => Vec::from_iter(summary.datasets.iter().enumerate().filter_map(dataset)), most => Uses::MOST }
}

fn median(numbers: impl Iterator<Item = f64>) -> Option<f64> {
    let all = numbers.sorted_by(f64::total_cmp).collect_vec();
    all.get(all.len().saturating_sub(1) / 2).copied()
}

/// A rule with the median of each of its cuts, and its commonest outcomes.
fn rule(pattern: &Pattern, Recurring { cuts, outcomes }: &Recurring) -> String {
    let mut medians = (0..).map(|term: usize| {
        median(cuts.iter().filter_map(|own| own.get(term).copied())).map(|median| format!(" {}", plain_number(median)))
    });
    let term = |(words, after): &(String, Option<String>)| match after {
        Some(after) => format!("{words}{}{after}", medians.next().flatten().unwrap_or_default()),
        None => words.clone(),
    };
    let said = |([before, after], numbers): (&[String; 2], &Vec<f64>)| {
        let rounded: f64 = format!("{:.2e}", median(numbers.iter().copied())?).parse().ok()?;
        Some(format!("{before}{}{after}", plain_number(rounded)))
    };
    let commonest = outcomes.iter().sorted_by_key(|own| Reverse(own.1.len())).take(Said::MOST).filter_map(said);
    let then = pattern.class.clone().into_iter().chain(commonest).join(", ");
    let then = if then.is_empty() { then } else { format!(" THEN {then}") };
    format!("IF {}{then}", pattern.terms.iter().map(term).join(" AND "))
}

/// From the least to the greatest of each cut.
fn spans(cuts: &[Vec<f64>]) -> String {
    let span = |term: usize| {
        let (least, most) = cuts.iter().filter_map(|own| own.get(term).copied()).minmax().into_option()?;
        Some([least, most].into_iter().dedup().map(plain_number).join(" to "))
    };
    (0..).map_while(span).join("; ")
}

fn rules(totals: &Totals) -> Option<Grid> {
    let rules =
        totals.rules.iter().filter(|(_, own)| own.cuts.len() > 1).sorted_by_key(|(_, own)| Reverse(own.cuts.len()));
    let caption = match rules.len() {
        0 => format!("No rule recurs in {}.", count(totals.runs, "run")),
        _ => format!("The rules that recur most in {}. Each number is a median.", count(totals.runs, "run")),
    };
    let body = rules
        .take(SHOWN)
        .map(|(pattern, own)| row(&rule(pattern, own), [spans(&own.cuts), own.cuts.len().to_string()]));
    (!totals.rules.is_empty()).then(|| Grid::new(caption, ["rule", "its cuts over the runs", "runs"], 2, body))
}

fn attributes(totals: &Totals) -> Option<Grid> {
    let attributes = totals.attributes.iter().sorted_by_key(|&(_, uses)| Reverse(uses));
    let line = |(name, &(runs, sum)): (&String, &(usize, u64))| {
        row(name, [runs.to_string(), format!("{:.0}%", sum as f64 / totals.runs as f64)])
    };
    let caption = format!("The attributes that recur most in {}.", count(totals.runs, "run"));
    Grid::new(caption, ["attribute", "runs", "share"], 1, attributes.take(SHOWN).map(line)).unless_empty()
}
