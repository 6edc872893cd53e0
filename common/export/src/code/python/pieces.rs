//! Literals, tests and links in Python.

use eciton_data::Schema;
use itertools::Itertools;
use serde_json::Value;

use crate::clauses::Clause;
use crate::code::Language;

/// JSON's escapes are Python's too.
pub fn text(text: &str) -> String {
    Value::from(text).to_string()
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().join(", "))
}

pub fn cell(attribute: usize, schema: &Schema) -> String {
    format!("x[{}]", text(&schema.attributes[attribute].name))
}

/// A literal that is read back as this very number, and never as a whole one.
pub fn real(number: f64) -> String {
    format!("{number:?}")
}

pub fn reals(numbers: &[f64]) -> String {
    list(numbers.iter().copied().map(real))
}

pub fn dict(pairs: impl IntoIterator<Item = (String, String)>) -> String {
    format!("{{{}}}", pairs.into_iter().map(|(key, value)| format!("{key}: {value}")).join(", "))
}

const PYTHON: Language = Language {
    cell,
    text,
    cut: real,
    equal: "==",
    one_of: "in",
    none_of: "not in",
    and: "and",
    or: "or",
    is_missing: "is None",
    is_known: "is not None",
    compares_missing: false,
};

pub fn all_of(clauses: &[Clause], schema: &Schema) -> String {
    if clauses.is_empty() { "True".into() } else { clauses.iter().map(|each| PYTHON.test(each, schema)).join(" and ") }
}

/// The end of a function that has found the `totals`.
pub fn link(unit: f64, schema: &Schema) -> String {
    let unit = real(unit);
    if schema.target().is_number() {
        format!("    return [{unit} * totals[0]]\n")
    } else if schema.target().has_one_class() {
        format!(
            "    weights = [math.exp({unit} * (total - max(totals))) for total in totals]\n    return [weight / sum(weights) for weight in weights]\n"
        )
    } else {
        format!(
            "    shares = []\n    for total, parents in zip(totals, _PARENTS):\n        own = 1 / (1 + math.exp(min(-{unit} * total, 700)))\n        shares.append(min([own] + [shares[parent] for parent in parents]))\n    return shares\n"
        )
    }
}
