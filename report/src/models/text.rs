//! Models in words.

use std::collections::BTreeSet;
use std::fmt::Write;

use eciton_data::{Classes, Schema};
use eciton_neural::NeuralModel;
use eciton_rules::{Condition, Counts, Node, Operator, Rule, RuleList, RuleModel, Tree};
use eciton_stats::most_likely;
use eciton_study::{Body, Importance, MeasuredOn, Model};

use crate::terminal::{columns, number};

const CLASSES_SHOWN: usize = 5;

/// Of the classes with at least this probability, those with no such child.
fn most_specific(shares: &[f64], classes: &Classes, threshold: f64) -> Vec<usize> {
    let mut chosen: Vec<bool> = shares.iter().map(|&share| share >= threshold).collect();
    for class in (0..chosen.len()).filter(|&class| shares[class] >= threshold) {
        classes
            .hierarchy
            .iter()
            .flat_map(|hierarchy| hierarchy.parents(class))
            .for_each(|&parent| chosen[parent as usize] = false);
    }
    (0..chosen.len()).filter(|&class| chosen[class]).collect()
}

/// The likeliest class. In a hierarchy: the most specific of those with at least a half, or of the likeliest if none
/// has, joined by `@`.
pub fn predicted(shares: &[f64], classes: &Classes) -> String {
    let best = most_likely(shares);
    let chosen =
        if classes.hierarchy.is_some() { most_specific(shares, classes, shares[best].min(0.5)) } else { vec![best] };
    chosen.into_iter().map(|class| &*classes.names[class]).collect::<Vec<_>>().join("@")
}

/// What a rule or leaf says. In a hierarchy, "likely" is a half, or less if it takes less to name three classes.
pub(super) fn consequent(shares: &[f64], classes: &Classes) -> String {
    let mut chosen = vec![most_likely(shares)];
    if classes.hierarchy.is_some() {
        let mut ranked: Vec<f64> = (0..shares.len())
            .filter(|&class| shares[class] > 0.0 && !classes.is_go_root(class))
            .map(|class| shares[class])
            .collect();
        ranked.sort_by(|a, b| b.total_cmp(a));
        chosen = most_specific(shares, classes, ranked.get(2).or(ranked.last()).map_or(0.5, |third| third.min(0.5)));
        chosen
            .sort_by(|&a, &b| classes.is_go_root(a).cmp(&classes.is_go_root(b)).then(shares[b].total_cmp(&shares[a])));
    }
    let named =
        chosen.iter().take(CLASSES_SHOWN).map(|&class| format!("{} ({:.2})", classes.describe(class), shares[class]));
    named
        .chain(chosen.get(CLASSES_SHOWN).map(|_| format!("and {} more", chosen.len() - CLASSES_SHOWN)))
        .collect::<Vec<_>>()
        .join(", ")
}

pub(super) fn leaf(counts: &Counts, classes: &Classes) -> String {
    let mut shares = vec![0.0; classes.names.len()];
    counts.shares(&mut shares);
    format!("{}  [{} rows]", consequent(&shares, classes), counts.rows)
}

/// The leaf of a tree for one class.
pub(super) fn share(counts: &Counts) -> String {
    let mut share = [0.0];
    counts.shares(&mut share);
    format!("{:.2}  [{} rows]", share[0], counts.rows)
}

/// A condition, or its opposite.
pub(super) fn term(Condition(attribute, operator, value): Condition, holds: bool, schema: &Schema) -> String {
    let attribute = &schema.attributes[attribute];
    let sign = match (operator, holds) {
        (Operator::Equal, true) => "=",
        (Operator::Equal, false) => "!=",
        (Operator::AtMost, true) | (Operator::Above, false) => "<=",
        (Operator::AtMost, false) | (Operator::Above, true) => ">",
    };
    let value = attribute.values.as_ref().map_or_else(|| number(value), |values| values[value as usize].clone());
    format!("{} {sign} {value}", attribute.name)
}

pub(super) fn antecedent(rule: &Rule, schema: &Schema) -> String {
    let terms: Vec<String> = rule.conditions.iter().map(|&condition| term(condition, true, schema)).collect();
    if terms.is_empty() { "OTHERWISE".into() } else { format!("IF {}", terms.join(" AND ")) }
}

pub(super) fn conclusion(list: &RuleList, rule: usize, classes: &Classes) -> String {
    let (mut shares, rows) = (vec![0.0; classes.names.len()], list.rules[rule].counts.rows);
    list.shares(rule, &mut shares);
    format!(
        "{}  [{rows} rows, {:.1}%]",
        consequent(&shares, classes),
        100.0 * f64::from(rows) / f64::from(list.prior.rows)
    )
}

/// For each node but the root, its parent and the test that leads to it.
fn branches<L>(tree: &Tree<L>, schema: &Schema) -> Vec<Option<(usize, String)>> {
    let mut branches = vec![None; tree.0.len()];
    for (index, node) in tree.0.iter().enumerate() {
        if let Node::Split(condition, missing, yes) = *node {
            for (child, holds) in [(yes, true), (yes + 1, false)] {
                branches[child] =
                    Some((index, term(condition, holds, schema) + if missing == holds { " or missing" } else { "" }));
            }
        }
    }
    branches
}

/// What `predict --explain` says of each rule or node that can decide a row; `None` if the model has no such.
pub fn explanations(model: &Model) -> Option<Vec<String>> {
    match &model.model {
        Body::Prior(_) => Some(vec!["the prior".into()]),
        Body::Rules(RuleModel::List(list)) => Some(
            (1..)
                .zip(&list.rules)
                .map(|(number, rule)| format!("rule {number}: {}", antecedent(rule, &model.schema)))
                .collect(),
        ),
        Body::Rules(RuleModel::Tree(tree)) => {
            let branches = branches(tree, &model.schema);
            let path = |node: usize| {
                let mut terms: Vec<&str> =
                    std::iter::successors(branches[node].as_ref(), |step| branches[step.0].as_ref())
                        .map(|step| &*step.1)
                        .collect();
                terms.reverse();
                if terms.is_empty() { "the only leaf".into() } else { format!("IF {}", terms.join(" AND ")) }
            };
            Some((0..tree.0.len()).map(path).collect())
        }
        Body::Networks(_) | Body::Rules(_) => None,
    }
}

fn write_tree<L>(text: &mut String, tree: &Tree<L>, schema: &Schema, leaf: impl Fn(&L) -> String) {
    let (branches, depths, mut stack) = (branches(tree, schema), tree.depths(), vec![0]);
    while let Some(index) = stack.pop() {
        let test = branches[index].as_ref().map(|(_, test)| format!("{}{test}", "|   ".repeat(depths[index] - 1)));
        match &tree.0[index] {
            Node::Leaf(content) => {
                *text += &format!("{}{}\n", test.map_or_else(String::new, |test| test + ": "), leaf(content))
            }
            Node::Split(_, _, yes) => {
                text.extend(test.map(|test| test + "\n"));
                stack.extend([yes + 1, *yes]);
            }
        }
    }
}

/// The attributes that matter at all, the most important first.
fn importance(Importance { measured_on, rows, rises }: &Importance, schema: &Schema) -> String {
    let which = match measured_on {
        MeasuredOn::Training => {
            "training rows, where noise that the model has memorised counts too.\n`show --data` measures it on rows that the model has not seen"
        }
        MeasuredOn::OutOfBag => "training rows, each predicted by the members that did not learn from it",
        MeasuredOn::Given => "rows of the given file",
    };
    let mut ranked: Vec<usize> = (0..rises.len()).filter(|&attribute| rises[attribute] > 0.0).collect();
    ranked.sort_by(|&a, &b| rises[b].total_cmp(&rises[a]));
    let total: f64 = ranked.iter().map(|&attribute| rises[attribute]).sum();
    let line = |attribute: usize| {
        let (name, rise) = (schema.attributes[attribute].name.clone(), rises[attribute]);
        vec![name, format!("{:.1}%", 100.0 * rise / total), format!("{rise:.4}")]
    };
    let header = ["attribute", "importance", "rise"].map(String::from).to_vec();
    format!(
        "Permutation importance: how much the Brier score rises when a column is shuffled.\nMeasured on {rows} {which}.\n\n{}",
        columns([header].into_iter().chain(ranked.into_iter().map(line)), 1)
    )
}

fn networks(model: &NeuralModel, schema: &Schema) -> String {
    let (mut text, origins, mut used) = (String::new(), model.input_origins(), BTreeSet::new());
    for network in &model.networks {
        let (shape, sources) = (network.shape, network.used_sources());
        let count = |some: &[bool]| some.iter().filter(|&&used| used).count();
        let (inputs, hidden) = sources[1..].split_at(shape.inputs);
        used.extend(inputs.iter().zip(&origins).filter(|(used, _)| **used).map(|(_, origin)| origin.0));
        let neurons = format!(
            "{} of {} inputs, {} of {} hidden neurons, {} outputs",
            count(inputs),
            shape.inputs,
            count(hidden),
            shape.hidden,
            shape.outputs
        );
        let _ = writeln!(
            text,
            "A network that uses {neurons}, and {} of {} possible connections.",
            network.connections(),
            shape.weights() - shape.neurons()
        );
    }
    let _ = writeln!(
        text,
        "Hidden neurons are {}, and outputs {}.",
        model.neurons.activation.word(),
        model.neurons.output.word()
    );
    let unused: Vec<&str> = schema
        .attributes
        .iter()
        .enumerate()
        .filter(|(index, _)| !used.contains(index))
        .map(|(_, attribute)| &*attribute.name)
        .collect();
    if unused.is_empty() { text } else { format!("{text}Not used: {}\n", unused.join(", ")) }
}

pub fn describe(model: &Model) -> String {
    let (schema, classes) = (&model.schema, &model.schema.classes);
    let sizes: String = model.sizes().into_iter().map(|(metric, size)| format!(", {size} {}", metric.word())).collect();
    let mut text = format!(
        "{} for `{}`: {} attributes, {} classes{sizes}\n\n",
        model.algorithm,
        schema.target_name,
        schema.attributes.len(),
        classes.names.len()
    );
    match &model.model {
        Body::Prior(shares) => text += &format!("ALWAYS {}\n", consequent(shares, classes)),
        Body::Networks(neural) => text += &networks(neural, schema),
        Body::Rules(RuleModel::List(list)) => {
            for (index, rule) in list.rules.iter().enumerate() {
                let then = if rule.conditions.is_empty() { " " } else { "\n    THEN " };
                let _ = writeln!(
                    text,
                    "{:>2}. {}{then}{}",
                    index + 1,
                    antecedent(rule, schema),
                    conclusion(list, index, classes)
                );
            }
        }
        Body::Rules(RuleModel::Tree(tree)) => write_tree(&mut text, tree, schema, |counts| leaf(counts, classes)),
        Body::Rules(RuleModel::ClassTrees(trees)) => {
            for each in trees {
                let within = each
                    .parent
                    .map_or_else(String::new, |parent| format!(", within {}", classes.names[parent as usize]));
                let _ = writeln!(text, "== {}{within}", classes.describe(each.class as usize));
                write_tree(&mut text, &each.tree, schema, share);
            }
        }
        Body::Rules(RuleModel::Committee(committee)) => {
            let _ = writeln!(text, "A committee of {} members, each a tree.", committee.members.len());
        }
    }
    match (&model.importance, &model.model) {
        (Some(measured), _) => format!("{text}\n{}", importance(measured, schema)),
        (None, Body::Networks(_) | Body::Rules(RuleModel::Committee(_))) => {
            text + "\nThe file holds no permutation importance; `show --data` measures it.\n"
        }
        (None, _) => text,
    }
}
