//! Whether the columns of a table of scores are algorithms.

use std::collections::{BTreeMap, BTreeSet};

use eciton_data::quote;
use eciton_data::words::parts;
use eciton_stats::Better;

use crate::cli::{Failure, Result};

/// A metric's name has at most so many words.
const LONGEST: usize = 3;

/// The ways to take a name for an algorithm and a metric. A setting, as in `10 epochs` or `loss=mse`, is no metric.
fn splits(name: &str) -> Vec<(String, String)> {
    let words = if name.contains('=') { Vec::new() } else { parts(name.trim_end_matches("(s)")) };
    let is_metric = |metric: &[String]| {
        !metric.iter().any(|word| word.starts_with(|letter: char| letter.is_ascii_digit()))
            && Better::of_hint(&metric.join(" ")).is_some()
    };
    (1..words.len().min(LONGEST + 1))
        .flat_map(|count| [words.split_at(words.len() - count), (&words[count..], &words[..count])])
        .filter(|(_, metric)| is_metric(metric))
        .map(|(algorithm, metric)| (algorithm.join(" "), metric.join(" ")))
        .collect()
}

/// Refuses a table in which two algorithms each have columns for the same several metrics.
pub fn check(names: &[String]) -> Result<()> {
    let mut metrics = BTreeMap::<String, BTreeSet<String>>::new();
    for (algorithm, metric) in names.iter().flat_map(|name| splits(name)) {
        metrics.entry(algorithm).or_default().insert(metric);
    }
    let mut seen = BTreeSet::new();
    let Some(shared) = metrics.values().find(|&own| own.len() > 1 && !seen.insert(own)) else { return Ok(()) };
    let shared = Vec::from_iter(shared.iter().map(|metric| quote(metric))).join(", ");
    Err(Failure::Input(format!(
        "the table seems to have several metrics for each algorithm: {shared}; keep the columns of one metric, or, if \
         each column is an algorithm, add a column `metric` that names what is measured"
    )))
}
