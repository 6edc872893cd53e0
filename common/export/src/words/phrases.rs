//! Numbers, conditions and the branches of a tree in words.

use eciton_data::unit::with_unit;
use eciton_data::{Attribute, Scale, Schema, Unit};
use eciton_learn::description::{BranchingTree, Condition, Factor, Prediction};
use itertools::Itertools;

use crate::clauses::{self, Clause, EXCLUSIONS, Known};
use crate::terminal::number;

/// The note on missing values below a list of rules or a scorecard.
pub(super) const MISSING: &str =
    "A missing value, or one never seen in training, satisfies only !=, \"not in\" and a test that says \"missing\".";

/// A list of classes or leaves names so many, and counts the rest.
const NAMED: usize = 5;

/// Joins the first few items, and says how many more there are.
pub(crate) fn first_few(items: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    let more = (items.len() > NAMED).then(|| format!("and {} more", items.len() - NAMED));
    items.take(NAMED).chain(more).join(separator)
}

/// A number without the stray last digits that binary fractions leave.
pub fn plain_number(value: f64) -> String {
    number(format!("{value:.14e}").parse().ok().filter(|rounded: &f64| rounded.is_finite()).unwrap_or(value))
}

/// A value of a numeric target, to so many places after the first digit of its standard deviation. It keeps three
/// digits of its own, since an outlier makes the deviation far larger than most values.
pub(super) fn rounded(value: f64, scale: Scale, places: i32) -> f64 {
    let first_digit = |number: f64| number.abs().log10().floor();
    let digits = first_digit(value) - first_digit(scale.deviation) + f64::from(places);
    format!("{value:.*e}", digits.clamp(2.0, 14.0) as usize).parse().unwrap_or(value)
}

/// A value of a numeric target, with as many digits as a reader can use.
pub(crate) fn amount(value: f64, scale: Scale, schema: &Schema) -> String {
    with_unit(rounded(value, scale, 2), schema.target_unit.as_ref(), number)
}

/// A number of an attribute, with its unit. A date or a time is given in whole steps.
pub(super) fn bound(cut: f64, attribute: &Attribute) -> String {
    attribute.write(attribute.unit.as_ref().map_or(cut, |unit| unit.round_down(cut)), plain_number)
}

/// How much of its attribute a line of a scorecard shows its points for, and that in words.
pub(crate) fn each_of(attribute: &Attribute) -> (f64, String) {
    attribute.unit.as_ref().map_or_else(|| (1.0, "1".into()), Unit::each)
}

fn clause(&Clause { attribute, ref known, takes_missing }: &Clause, schema: &Schema) -> String {
    let (name, values) = (&schema.attributes[attribute].name, schema.attributes[attribute].values.as_deref());
    let value = |index: usize| &values.unwrap_or_default()[index];
    let cut = |cut: f64| bound(cut, &schema.attributes[attribute]);
    let set = |set: &[usize]| {
        let more = (set.len() > EXCLUSIONS).then(|| format!("and {} more", set.len() - EXCLUSIONS));
        set.iter().take(EXCLUSIONS).map(|&index| value(index)).chain(&more).join(", ")
    };
    let test = match *known {
        Known::All => return format!("{name} is known"),
        Known::None => return format!("{name} is missing"),
        Known::Is(index) => format!("{name} = {}", value(index)),
        Known::IsNot(index) => format!("{name} != {}", value(index)),
        Known::OneOf(ref own) => format!("{name} in {{{}}}", set(own)),
        Known::NoneOf(ref own) => format!("{name} not in {{{}}}", set(own)),
        Known::Range { above: Some(low), at_most: None } => format!("{name} > {}", cut(low)),
        Known::Range { above, at_most } => {
            let low = above.map(|low| format!("{} < ", cut(low))).unwrap_or_default();
            format!("{low}{name} <= {}", cut(at_most.unwrap_or(f64::INFINITY)))
        }
    };
    if takes_missing { test + " or missing" } else { test }
}

/// Each clause in words. Among several, one with an "or" is in brackets.
pub(crate) fn each(clauses: &[Clause], schema: &Schema) -> Vec<String> {
    let has_or = |own: &Clause| own.takes_missing && own.known != Known::None && clauses.len() > 1;
    let worded = |own: &Clause| if has_or(own) { format!("({})", clause(own, schema)) } else { clause(own, schema) };
    clauses.iter().map(worded).collect()
}

/// A leaf's path as a rule, with a count in place of a long list of values that are ruled out.
pub(crate) fn path(mut clauses: Vec<Clause>, schema: &Schema) -> String {
    let mut counts = Vec::new();
    for attribute in clauses::long_exclusions(&clauses) {
        let count = clauses.extract_if(.., |own| own.excludes_of(attribute)).count();
        counts.push(format!("{} is none of {count} values", schema.attributes[attribute].name));
    }
    let words = [each(&clauses, schema), counts].concat();
    if words.is_empty() { "the only leaf".into() } else { if_all(&words) }
}

/// The clauses of a rule in words. [`MISSING`] says once what would otherwise follow each `!=`.
pub(crate) fn of_rule(conditions: &[Condition], schema: &Schema) -> Vec<String> {
    let mut clauses = clauses::of_rule(conditions);
    clauses.iter_mut().for_each(|own| own.takes_missing &= !matches!(own.known, Known::IsNot(_) | Known::NoneOf(_)));
    each(&clauses, schema)
}

/// The first half of a rule, from its clauses in words.
pub(crate) fn if_all(clauses: &[String]) -> String {
    if clauses.is_empty() { "OTHERWISE".into() } else { format!("IF {}", clauses.join(" AND ")) }
}

pub(crate) fn antecedent(conditions: &[Condition], schema: &Schema) -> String {
    if_all(&of_rule(conditions, schema))
}

/// What a line of a scorecard gives points for.
pub(crate) fn factor(factor: &Factor, schema: &Schema) -> String {
    match *factor {
        Factor::Rule(ref conditions) => antecedent(conditions, schema),
        Factor::Number { attribute, centre, least, most } => {
            let attribute = &schema.attributes[attribute];
            let [centre, least, most] = [centre, least, most].map(|own| attribute.write(own, plain_number));
            format!("FOR EACH {} of {} above {centre} ({least} to {most})", each_of(attribute).1, attribute.name)
        }
    }
}

/// Each node's parent, its depth, and its line: its test, and for a leaf what it predicts.
pub(crate) fn outline(
    tree: &BranchingTree,
    schema: &Schema,
    leaf: impl Fn(&Prediction) -> String,
) -> Vec<(Option<usize>, usize, String)> {
    let mut lines = Vec::<(_, usize, _)>::new();
    for (node, parent) in tree.0.iter().zip(tree.parents()) {
        let test = clauses::of_branch(node).map(|own| clause(&own, schema));
        let says = node.is_leaf().then(|| leaf(&node.prediction()));
        let depth = parent.map_or(0, |parent| lines[parent].1 + 1);
        lines.push((parent, depth, test.into_iter().chain(says).join(": ")));
    }
    lines
}
