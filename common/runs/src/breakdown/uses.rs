//! The attributes and rules of a model, in a form that can be counted across folds.

use std::collections::BTreeMap;

use eciton_data::Schema;
use eciton_learn::Invalid;
use eciton_learn::description::{Condition, Factor, Form, Network, Node, Operator, Rule};
use eciton_stats::most_likely;
use serde::{Deserialize, Serialize};

use crate::model_file::ModelFile;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Uses {
    /// The most used attributes, each with its percentage of the model's tests, or of a network's input weights.
    pub attributes: Vec<(String, u8)>,
    /// The first rules of a list, a set or a scorecard.
    pub rules: Vec<(Pattern, Vec<f64>)>,
}

/// A rule without its cuts, which other training rows would move a little.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pattern {
    /// In order of their attributes. Each has its words, and if it has a cut, the words after that.
    pub terms: Vec<(String, Option<String>)>,
    /// What it predicts, if that is one class.
    pub class: Option<String>,
}

impl Uses {
    /// A run records so many attributes, and so many rules.
    pub const MOST: usize = 20;
    /// A committee is judged by its first members.
    const MEMBERS: usize = 10;

    /// A model with no description uses nothing that is known.
    pub(crate) fn of(model: &ModelFile) -> Self {
        let (schema, mut weights) = (&model.schema, BTreeMap::new());
        let Ok(form) = model.describe() else { return Self::default() };
        let rules = rules(&form, schema);
        if weigh(&form, schema, &mut weights).is_err() {
            return Self::default();
        }
        let mut weights = Vec::from_iter(weights.into_iter().filter(|&(_, weight)| weight > 0.0));
        weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        let share = |&(attribute, weight): &(usize, f64)| {
            (schema.attributes[attribute].name.clone(), (100.0 * weight / total).round() as u8)
        };
        Self { attributes: weights.iter().take(Self::MOST).map(share).collect(), rules }
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_sound = |(pattern, cuts): &(Pattern, Vec<f64>)| {
            cuts.len() == pattern.terms.iter().filter(|term| term.1.is_some()).count()
                && cuts.iter().all(|cut| cut.is_finite())
        };
        self.attributes.len().max(self.rules.len()) <= Self::MOST && self.rules.iter().all(is_sound)
    }
}

fn rules(form: &Form<'_>, schema: &Schema) -> Vec<(Pattern, Vec<f64>)> {
    let mut rules: Vec<(&[Condition], Option<usize>)> = match form {
        Form::Rules(rules) => {
            let class = |rule: &Rule| most_likely(&rule.prediction.probabilities(schema));
            let has_class = schema.target().has_one_class();
            rules.iter().take(Uses::MOST).map(|rule| (&*rule.conditions, has_class.then(|| class(rule)))).collect()
        }
        Form::RuleSet(set) => set.rules.iter().map(|rule| (&*rule.conditions, Some(rule.class))).collect(),
        Form::Card(card) => card.lines.iter().filter_map(|line| Some((conditions(&line.factor)?, None))).collect(),
        _ => Vec::new(),
    };
    rules.retain(|(conditions, _)| !conditions.is_empty() && conditions.iter().all(|own| own.2.is_finite()));
    rules.into_iter().take(Uses::MOST).map(|(conditions, class)| pattern(conditions, class, schema)).collect()
}

fn conditions(factor: &Factor) -> Option<&[Condition]> {
    if let Factor::Rule(conditions) = factor { Some(conditions) } else { None }
}

fn pattern(conditions: &[Condition], class: Option<usize>, schema: &Schema) -> (Pattern, Vec<f64>) {
    let term = |&Condition(number, operator, value): &Condition| {
        let attribute = &schema.attributes[number];
        let mut words = format!("{} {}", attribute.name, operator.sign(true));
        if let Some(values) =
            attribute.values.as_ref().filter(|_| matches!(operator, Operator::Equal | Operator::NotEqual))
        {
            words += &format!(" {}", values[value as usize]);
        }
        let (open, after) = if operator.takes_missing() { ("(", " or missing)") } else { ("", "") };
        match operator.is_cut() {
            true => (number, (format!("{open}{words}"), Some(after.to_owned())), value),
            false => (number, (words, None), value),
        }
    };
    let mut terms = Vec::from_iter(conditions.iter().map(term));
    terms.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
    let cuts = terms.iter().filter(|(_, (_, after), _)| after.is_some()).map(|term| term.2).collect();
    let terms = terms.into_iter().map(|term| term.1).collect();
    (Pattern { terms, class: class.map(|class| schema.class_names()[class].clone()) }, cuts)
}

/// Adds up how much each attribute is used.
fn weigh(form: &Form<'_>, schema: &Schema, weights: &mut BTreeMap<usize, f64>) -> Result<(), Invalid> {
    let splits = |nodes: &[Node]| Vec::from_iter(nodes.iter().filter_map(|node| Some(node.split?.condition.0)));
    let tested: Vec<usize> = match form {
        // Full layers use everything, and the weights of a blend's parts have no common scale.
        Form::Text(_) | Form::Constant(_) | Form::Layered(_) | Form::Blend(..) => Vec::new(),
        Form::Rules(rules) => rules.iter().flat_map(|rule| &rule.conditions).map(|own| own.0).collect(),
        Form::RuleSet(set) => set.rules.iter().flat_map(|rule| &rule.conditions).map(|own| own.0).collect(),
        Form::Tree(nodes) => splits(nodes),
        Form::Multiway(tree) => tree.0.iter().filter_map(|branch| Some(branch.conditions.first()?.0)).collect(),
        Form::ClassTrees(trees) => trees.iter().flat_map(|tree| splits(&tree.nodes)).collect(),
        Form::Card(card) => card.lines.iter().flat_map(|line| line.factor.attributes()).collect(),
        Form::Network(network) => {
            weigh_inputs(network, weights);
            Vec::new()
        }
        Form::Mean(parts) => {
            let mut members = 0..parts.count.min(Uses::MEMBERS);
            return members.try_for_each(|part| weigh(&parts.get(part, schema)?, schema, weights));
        }
    };
    tested.into_iter().for_each(|attribute| *weights.entry(attribute).or_default() += 1.0);
    Ok(())
}

fn weigh_inputs(network: &Network, weights: &mut BTreeMap<usize, f64>) {
    let mut sums = vec![0.0; network.inputs.len()];
    for &(source, weight) in network.neurons().flat_map(|(neuron, _)| &neuron.incoming) {
        sums.get_mut(source).into_iter().for_each(|sum| *sum += f64::from(weight.abs()));
    }
    network.inputs.iter().zip(sums).for_each(|(input, sum)| *weights.entry(input.attribute).or_default() += sum);
}
