//! Converts the rule lists, rule sets and scorecards of versions 1 to 7.
//!
//! `rule-list` and the miners each had their own form of a list, and a coverage had a count for every class.

use std::collections::BTreeMap;

use eciton_learn::description::{Condition, Coverage};
use eciton_learn::{ListRule, RuleList};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::any_model::Encoded;

/// The model of any other kind comes back as it is.
pub(super) fn model<'a>(kind: &str, encoded: Encoded<'a>) -> serde_json::Result<Encoded<'a>> {
    let Encoded::Json(json) = &encoded else { return Ok(encoded) };
    let old = || serde_json::from_str(json).map(with_sparse_classes);
    let new = match kind {
        "cant-miner-unordered" | "scorecard" => old()?.to_string(),
        "ant-miner" | "ant-miner-reg" | "cant-miner-pb" | "hm-ant-miner" | "hm-ant-miner-order" | "rule-list" => {
            serde_json::to_string(&list(&old()?)?)?
        }
        _ => return Ok(encoded),
    };
    Ok(Encoded::Json(new.into()))
}

/// Turns each `classes` that has a count for every class into pairs of a class and its count.
fn with_sparse_classes(mut value: Value) -> Value {
    if let Some(Value::Array(counts)) = value.get_mut("classes").filter(|counts| counts[0].is_number()) {
        *counts = (0..).zip(&*counts).filter(|(_, count)| **count != 0).map(|pair: (u32, _)| json!(pair)).collect();
    }
    let upgrade = |inner: &mut Value| *inner = with_sparse_classes(inner.take());
    match &mut value {
        Value::Array(items) => items.iter_mut().for_each(upgrade),
        Value::Object(fields) => fields.values_mut().for_each(upgrade),
        _ => {}
    }
    value
}

#[derive(Deserialize)]
struct OldList {
    rules: Vec<OldRule>,
    /// Only the miners stored a prior.
    prior: Option<Coverage>,
    smoothing: f64,
}

#[derive(Deserialize)]
struct OldRule {
    conditions: Vec<Condition>,
    #[serde(alias = "counts")]
    coverage: Coverage,
    /// The miners stored the mean beside the counts.
    mean: Option<f64>,
}

fn list(model: &Value) -> serde_json::Result<RuleList> {
    let OldList { rules, prior, smoothing } = OldList::deserialize(model.pointer("/rules/list").unwrap_or(model))?;
    let rule = |OldRule { conditions, coverage, mean }| ListRule {
        conditions,
        coverage: Coverage { mean: mean.or(coverage.mean), ..coverage },
    };
    let rules = Vec::from_iter(rules.into_iter().map(rule));
    let all = sum(&rules);
    let prior = Coverage { mean: all.mean, ..prior.unwrap_or(all) };
    Ok(RuleList { rules, prior, smoothing })
}

/// Each training row ends at one rule, so the rules' coverages add up to that of all rows.
fn sum(rules: &[ListRule]) -> Coverage {
    let (parts, mut classes) = (rules.iter().map(|rule| &rule.coverage), BTreeMap::new());
    let rows = parts.clone().fold(0, |rows, part| part.rows.saturating_add(rows));
    for &(class, count) in parts.clone().flat_map(|part| &part.classes) {
        *classes.entry(class).or_default() += count;
    }
    let mean = parts.map(|part| Some(part.mean? * (part.weight() / f64::from(rows)))).sum();
    Coverage { rows, weight: None, classes: classes.into_iter().collect(), mean }
}
