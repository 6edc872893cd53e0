//! Conditions and predictions in words.

use eciton_data::{Classes, Schema, Target};
use eciton_learn::description::{Condition, Node, Prediction, Rule};
use eciton_stats::most_likely;

use crate::terminal::number;

const CLASSES_SHOWN: usize = 5;

/// Of the classes with at least this probability, those with no such child.
fn most_specific(shares: &[f64], classes: &Classes, threshold: f64) -> Vec<usize> {
    let mut chosen: Vec<bool> = shares.iter().map(|&share| share >= threshold).collect();
    for class in (0..chosen.len()).filter(|&class| shares[class] >= threshold) {
        classes.parents(class).iter().for_each(|&parent| chosen[parent as usize] = false);
    }
    (0..chosen.len()).filter(|&class| chosen[class]).collect()
}

/// The likeliest class. In a hierarchy: the most specific of those with at least a half, or of the likeliest if none
/// has. Of a set of labels: those with at least a half, which may be none.
pub fn predicted_classes(shares: &[f64], classes: &Classes) -> Vec<usize> {
    let best = most_likely(shares);
    match classes.target() {
        Target::Class => vec![best],
        Target::Labels => most_specific(shares, classes, 0.5),
        _ => most_specific(shares, classes, shares[best].min(0.5)),
    }
}

/// Their names, joined by `@`.
pub fn predicted(shares: &[f64], classes: &Classes) -> String {
    predicted_classes(shares, classes).into_iter().map(|class| &*classes.names[class]).collect::<Vec<_>>().join("@")
}

/// The classes that a rule or leaf names. In a hierarchy, "likely" is a half, or less if it takes less to name three.
pub(super) fn likely(shares: &[f64], classes: &Classes) -> Vec<usize> {
    let mut chosen = vec![most_likely(shares)];
    if !classes.target().has_one_class() {
        let mut ranked: Vec<f64> = (0..shares.len())
            .filter(|&class| shares[class] > 0.0 && !classes.is_go_root(class))
            .map(|class| shares[class])
            .collect();
        ranked.sort_by(|a, b| b.total_cmp(a));
        chosen = most_specific(shares, classes, ranked.get(2).or(ranked.last()).map_or(0.5, |third| third.min(0.5)));
        chosen
            .sort_by(|&a, &b| classes.is_go_root(a).cmp(&classes.is_go_root(b)).then(shares[b].total_cmp(&shares[a])));
    }
    chosen
}

/// What a rule or leaf says.
pub(super) fn consequent(shares: &[f64], classes: &Classes) -> String {
    let chosen = likely(shares, classes);
    if chosen.is_empty() {
        return "no label".into();
    }
    let named =
        chosen.iter().take(CLASSES_SHOWN).map(|&class| format!("{} ({:.2})", classes.describe(class), shares[class]));
    named
        .chain(chosen.get(CLASSES_SHOWN).map(|_| format!("and {} more", chosen.len() - CLASSES_SHOWN)))
        .collect::<Vec<_>>()
        .join(", ")
}

pub(super) fn leaf(prediction: &Prediction, schema: &Schema) -> String {
    format!("{}  [{} rows]", consequent(&prediction.probabilities(schema), &schema.classes), prediction.rows())
}

/// The leaf of a tree for one class.
pub(super) fn class_leaf(prediction: &Prediction, class: usize) -> String {
    format!("{:.2}  [{} rows]", prediction.probability(class), prediction.rows())
}

/// A condition, or its opposite.
pub(super) fn term(Condition(attribute, operator, value): Condition, holds: bool, schema: &Schema) -> String {
    let attribute = &schema.attributes[attribute];
    let value = attribute.values.as_ref().map_or_else(|| number(value), |values| values[value as usize].clone());
    format!("{} {} {value}", attribute.name, operator.sign(holds))
}

pub(super) fn antecedent(rule: &Rule, schema: &Schema) -> String {
    let terms: Vec<String> = rule.conditions.iter().map(|&condition| term(condition, true, schema)).collect();
    if terms.is_empty() { "OTHERWISE".into() } else { format!("IF {}", terms.join(" AND ")) }
}

/// What each rule of a list predicts, and how many of the training rows end at it.
pub(super) fn conclusions(rules: &[Rule], schema: &Schema) -> Vec<String> {
    let all_rows = rules.iter().map(|rule| rule.prediction.rows() as f64).sum::<f64>().max(1.0);
    let conclusion = |Rule { prediction, .. }: &Rule| {
        let (says, rows) = (consequent(&prediction.probabilities(schema), &schema.classes), prediction.rows());
        format!("{says}  [{rows} rows, {:.1}%]", 100.0 * rows as f64 / all_rows)
    };
    rules.iter().map(conclusion).collect()
}

/// For each node but the root, its parent and the test that leads to it.
pub(super) fn branches(nodes: &[Node], schema: &Schema) -> Vec<Option<(usize, String)>> {
    let mut branches = vec![None; nodes.len()];
    for (index, split) in nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.split?))) {
        for (child, holds) in [(split.yes, true), (split.no, false)] {
            let missing = if split.missing_passes == holds { " or missing" } else { "" };
            branches[child] = Some((index, term(split.condition, holds, schema) + missing));
        }
    }
    branches
}

/// The tests from the root to a node, given the tree's [`branches`].
pub(super) fn path(branches: &[Option<(usize, String)>], node: usize) -> Vec<&str> {
    let upward = std::iter::successors(branches[node].as_ref(), |step| branches[step.0].as_ref());
    let mut terms: Vec<&str> = upward.map(|step| &*step.1).collect();
    terms.reverse();
    terms
}

/// A tree's nodes with their depths, in the order of an outline.
pub(super) fn outline(nodes: &[Node]) -> impl Iterator<Item = (usize, usize)> {
    let mut stack = vec![(0, 0)];
    std::iter::from_fn(move || {
        let (index, depth) = stack.pop()?;
        stack.extend(nodes[index].split.iter().flat_map(|split| [(split.no, depth + 1), (split.yes, depth + 1)]));
        Some((index, depth))
    })
}
