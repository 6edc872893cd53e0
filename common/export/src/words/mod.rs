//! Models in words, as `eciton show` prints them.

pub mod card;
pub mod conclusions;
pub mod phrases;
mod ranges;
pub mod search;

use std::collections::BTreeSet;

use eciton_data::words::count;
use eciton_data::{Schema, Target};
use eciton_learn::description::{
    Activation, BranchingTree, Combination, Conflict, Ensemble, Form, Mix, Network, Prediction, Rule, Rules, Share,
    Subject,
};
use eciton_learn::{Invalid, Voters};
use eciton_runs::{Importance, MeasuredOn, ModelFile};
use eciton_stats::Threshold;
use itertools::Itertools;

use crate::summed::Summed;
use crate::terminal::table;
use card::Shown;
use conclusions::Overall;

pub fn describe(model: &ModelFile) -> Result<String, Invalid> {
    let (schema, form) = (&model.schema, model.describe()?);
    let sizes: String = model.sizes().into_iter().map(|(metric, size)| format!(", {}", count(size, metric))).collect();
    let classes =
        if model.scale.is_some() { String::new() } else { format!(", {}", count(model.classes().len(), "classes")) };
    let attributes = count(schema.attributes.len(), "attributes");
    let head = format!("{} for `{}`: {attributes}{classes}{sizes}", model.kind, schema.target_name);
    let read = if let Form::WithColumns(own) = &form { &own.form } else { &form };
    let tail = match (&model.importance, read) {
        (Some(measured), _) => format!("\n{}", importance(measured, schema)),
        (None, Form::Ensemble(Ensemble { combination: Combination::ByClass(_), .. })) => String::new(),
        (None, Form::Network(_) | Form::Ensemble(_)) => {
            "\nThe file holds no permutation importance; `show --data` measures it.\n".into()
        }
        (None, _) => String::new(),
    };
    let search = model.findings.as_ref().map(|own| format!("\n{}", search::describe_search(own)));
    let body = model.voters().map(vote).unwrap_or_default() + &body(form, model)? + &search.unwrap_or_default();
    let threshold = model.threshold().map(|Threshold { positive, least }| {
        format!("It predicts {} from a probability of {least} on.\n", model.classes()[positive])
    });
    let weights = "Its rows had weights. Predictions, precision and lift go by weight; counts of rows do not.\n";
    Ok(format!(
        "{head}\n{}{}\n{body}{tail}",
        if model.is_weighted { weights } else { "" },
        threshold.unwrap_or_default()
    ))
}

/// Likewise, or why it is not shown. Over 2 MB would be too much for a browser, let alone its reader.
pub fn describe_for_report(model: &ModelFile) -> String {
    match describe(model) {
        Ok(text) if text.len() <= 2 << 20 => text,
        Ok(_) => "Not shown: its text is over 2 MB; `keep` the models, and use `eciton show`.".into(),
        Err(cause) => format!("Not shown: {cause}."),
    }
}

fn vote(voters: &Voters) -> String {
    let (all, Voters { bits, power, share, .. }) = (count(voters.count(), "training proteins"), voters);
    let (share, rest) = (format!("{:.0}%", 100.0 * share), "What follows has one vote, and decides the rest");
    format!(
        "{share} of a prediction is put to the vote. A hit on one of {all} has (bit score / {bits})^{power} votes.\n{rest}.\n\n"
    )
}

fn body(form: Form<'_>, model: &ModelFile) -> Result<String, Invalid> {
    let schema = &model.schema;
    Ok(match form {
        Form::Text(text) => format!("{}\n", text.trim_end()),
        Form::Rules(own) => rules(&own, model),
        Form::Tree(own) => {
            let overall = Overall::of_tree(&own, model);
            branches(&own, schema, |prediction| overall.leaf(prediction))
        }
        Form::Card(card) if card.ranges.is_empty() => Shown::new(card, model).text(),
        Form::Card(card) => ranges::text(&Shown::new(card, model)),
        Form::Network(network) if network.training.is_some() => layered(&network, schema),
        Form::Network(network) => networks(&[network], schema),
        Form::Ensemble(parts) if let Some(trees) = parts.class_trees(schema) => {
            trees.iter().map(|(subject, own)| class_tree(*subject, own, schema)).collect()
        }
        Form::Ensemble(Ensemble { combination: Combination::Blend(ref titles, ref mix), .. }) => {
            blend(titles, mix, model)?
        }
        Form::Ensemble(ref parts) if let Some(summed) = Summed::of(parts, model) => sum(summed, schema),
        Form::Ensemble(parts) => mean(&parts, schema)?,
        Form::WithColumns(own) => {
            format!("{}\n{}", search::columns(own.columns, model), body(own.form, model.of_columns())?)
        }
    })
}

fn rules(rules: &Rules, model: &ModelFile) -> String {
    let conclusions = conclusions::of_rules(rules, model);
    if rules.constant().is_some() {
        return format!("ALWAYS {}\n", conclusions.concat());
    }
    let line = |(number, (rule, conclusion)): (usize, (&Rule, String))| {
        let then = if rule.conditions.is_empty() { " " } else { "\n    THEN " };
        format!("{number:>2}. {}{then}{conclusion}\n", phrases::antecedent(&rule.conditions, &model.schema))
    };
    let lines: String = (1..).zip(rules.rules.iter().zip(conclusions)).map(line).collect();
    let reading = match rules.conflict {
        Conflict::Order => "The first rule that fires decides.",
        Conflict::Strength(_) => "The rules have no order. Of those that fire, the strongest decides.",
        Conflict::Votes(_) => {
            "The rules have no order. Each that fires shares its votes among the classes, and those are added up."
        }
    };
    format!("{lines}\n{reading} {}\n", phrases::MISSING)
}

/// Past any screen's width, a line says its depth.
fn indent(depth: usize) -> String {
    const BARS: usize = 40;
    let bars = "|   ".repeat(depth.saturating_sub(1).min(BARS));
    if depth > BARS + 1 { format!("{bars}[{depth}] ") } else { bars }
}

fn branches(own: &BranchingTree, schema: &Schema, leaf: impl Fn(&Prediction) -> String) -> String {
    let lines = phrases::outline(own, schema, leaf).into_iter().filter(|line| !line.2.is_empty());
    let lines = String::from_iter(lines.map(|(_, depth, line)| format!("{}{line}\n", indent(depth))));
    let missing =
        "A row whose value is missing, or was never seen in training, takes each branch in proportion to its rows.";
    if own.is_binary() { lines } else { format!("{lines}\n{missing}\n") }
}

fn class_tree(Subject { class, parent }: Subject, own: &BranchingTree, schema: &Schema) -> String {
    let within = parent.map_or_else(String::new, |parent| format!(", within {}", schema.class_names()[parent]));
    let body = branches(own, schema, |prediction| conclusions::class_leaf(prediction, class));
    format!("== {}{within}\n{body}", schema.classes().describe(class))
}

fn blend(titles: &[String], mix: &Mix, model: &ModelFile) -> Result<String, Invalid> {
    let what = if model.scale.is_some() { "predictions" } else { "probabilities" };
    let mut text = format!("The weighted mean of its parts' {what}.\n");
    if mix.sharpness != 1.0 && model.scale.is_none() {
        let effect = if mix.sharpness > 1.0 { "surer" } else { "less sure" };
        text += &format!("Its odds are raised to the power {:.2}, which makes it {effect}.\n", mix.sharpness);
    }
    let total: f64 = mix.weights.iter().sum();
    for (part, ((title, weight), own)) in titles.iter().zip(&mix.weights).zip(model.parts()).enumerate() {
        let (share, body) = (100.0 * weight / total, body(own.describe()?, &own)?);
        text += &format!("\n== Part {}: {title}, with {share:.1}% of the weight\n{body}", part + 1);
    }
    Ok(text)
}

fn sum(summed: Summed<'_, '_>, schema: &Schema) -> String {
    let link = match schema.target() {
        Target::Number if summed.sum.is_logarithm => "Their total is the logarithm of the prediction.",
        Target::Number => "Their total is the prediction.",
        Target::Class if schema.outputs() == 2 => {
            &format!("Their total is the logarithm of the odds of {}.", schema.class_names()[1])
        }
        Target::Class => "Each class has a total, and a softmax turns those into probabilities.",
        Target::Labels => "Each label's total is the logarithm of its odds.",
        _ => "Each class's total is the logarithm of its odds, but no class gets more probability than a parent.",
    };
    let mut text = format!("A sum of {}. {link}\n", count(summed.count(), "trees"));
    text.extend(summed.sum.remarks.iter().map(|remark| format!("{remark}\n")));
    let names = Vec::from_iter(summed.lookups().map(|(_, lookup)| &schema.attributes[lookup.attribute].name).unique());
    if names.is_empty() {
        return text;
    }
    format!("{text}The trees also test numbers that are looked up by the value of: {}\n", names.iter().join(", "))
}

fn mean(parts: &Ensemble<'_>, schema: &Schema) -> Result<String, Invalid> {
    let each = match parts.get(0, schema)? {
        Form::Rules(Rules { conflict: Conflict::Order, .. }) => ", each a rule list",
        Form::Rules(_) => ", each a set of rules",
        Form::Tree(_) => ", each a tree",
        Form::Card(_) => ", each a scorecard",
        Form::Network(first) if first.training.is_some() => {
            return Ok(format!(
                "A committee of {}, which all have one shape.\n{}",
                count(parts.count, "members"),
                layered(&first, schema)
            ));
        }
        Form::Network(_) => {
            let network = |form| if let Form::Network(network) = form { Some(network) } else { None };
            let members = (0..parts.count).map(|part| parts.get(part, schema)).filter_map_ok(network);
            return Ok(networks(&members.collect::<Result<Vec<_>, _>>()?, schema));
        }
        Form::Text(_) | Form::Ensemble(_) | Form::WithColumns(_) => "",
    };
    Ok(format!("A committee of {}{each}.\n", count(parts.count, "members")))
}

/// What some networks use. There is at least one.
fn networks(networks: &[Network], schema: &Schema) -> String {
    let (mut text, mut used) = (String::new(), BTreeSet::new());
    for network in networks {
        let sources = network.used_sources();
        let (inputs, hidden) = sources.split_at(network.inputs.len());
        used.extend(inputs.iter().zip(&network.inputs).filter(|(used, _)| **used).map(|(_, input)| input.attribute));
        let of_all = |some: &[bool]| format!("{} of {}", some.iter().filter(|&&used| used).count(), some.len());
        let (inputs, hidden, outputs) = (of_all(inputs), of_all(hidden), count(network.outputs.len(), "outputs"));
        let connections: usize = network.neurons().map(|(neuron, _)| neuron.incoming.len()).sum();
        let possible: usize = network.neurons().map(|(_, sources)| sources).sum();
        text += &format!("A network that uses {inputs} inputs, {hidden} hidden neurons, {outputs}, ");
        text += &format!("and {connections} of {possible} possible connections.\n");
    }
    let Network { hidden_activation, output_activation, .. } = &networks[0];
    text += &format!("Hidden neurons are {hidden_activation}, and outputs {output_activation}.\n");
    let unused = schema.attributes.iter().enumerate().filter(|(index, _)| !used.contains(index));
    let unused: Vec<&str> = unused.map(|(_, attribute)| &*attribute.name).collect();
    if unused.is_empty() { text } else { format!("{text}Not used: {}\n", unused.join(", ")) }
}

fn layered(network: &Network, schema: &Schema) -> String {
    let widths = network.widths().iter().join("-");
    let mut text = format!("A network of full layers, {widths} from its inputs to its outputs.\n");
    text.extend(network.training.iter().map(|training| format!("It was trained with {training}.\n")));
    if schema.target().is_number() || network.output_activation == Activation::Softmax {
        text += "A number enters as ramps between its quantiles, and a nominal value as its embedding.\n";
    }
    if schema.target() == Target::Hierarchy {
        text += "An output gives a class's share among the rows of its rarest parent.\n";
    }
    match network.links.iter().filter(|link| matches!(link.share, Share::Fixed(_))).count() {
        0 => text,
        fixed => format!(
            "{text}For {} it has no output, and gives the share in the training rows.\n",
            count(fixed, "classes")
        ),
    }
}

/// The attributes that matter at all, the most important first.
fn importance(measured @ Importance { measured_on, rows, rises }: &Importance, schema: &Schema) -> String {
    let which = match measured_on {
        MeasuredOn::Training => {
            "training rows, where noise that the model has memorised counts too.\n`show --data` measures it on rows that the model has not seen"
        }
        MeasuredOn::HeldOut => "training rows, each predicted by a model that was trained in the same way without it",
        MeasuredOn::OutOfBag => "training rows, each predicted by the members that did not learn from it",
        MeasuredOn::Given => "rows of the given file",
    };
    let ranked = (0..rises.len()).filter(|&own| rises[own] > 0.0).sorted_by(|&a, &b| rises[b].total_cmp(&rises[a]));
    let shares = measured.shares();
    let line = |attribute: usize| {
        let (name, rise) = (schema.attributes[attribute].name.clone(), rises[attribute]);
        vec![name, format!("{:.1}%", 100.0 * shares[attribute]), format!("{rise:.4}")]
    };
    let loss = if schema.target().is_number() { "the relative squared error" } else { "the Brier score" };
    let table = match ranked.len() {
        0 => "No column raises it by more than chance would.\n".into(),
        _ => table(["attribute", "importance", "rise"], ranked.map(line), 1),
    };
    format!(
        "Permutation importance: how much {loss} rises when a column is shuffled.\nMeasured on {rows} {which}.\n\n{table}"
    )
}
