//! The attributes and rules of a model, in a form that can be counted across folds.

use std::collections::BTreeMap;

use eciton_data::Schema;
use eciton_learn::description::{Combination, Condition, Ensemble, Form, Line, Operator, Rule, Use};
use eciton_stats::most_likely;
use serde::{Deserialize, Serialize};

use super::outcomes::{self, Said};
use crate::model_file::ModelFile;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Uses {
    /// The most used attributes, each with its percentage of the model's tests, or of a network's input weights.
    pub attributes: Vec<(String, u8)>,
    /// The first rules of a list, a set or a scorecard.
    pub rules: Vec<(Pattern, Vec<f64>)>,
    /// For each of those, what it concludes.
    #[serde(default)]
    pub outcomes: Vec<Vec<Said>>,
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
        let (schema, mut weights) = (&model.schema, BTreeMap::<usize, f64>::new());
        let Ok(form) = model.describe() else { return Self::default() };
        let (rules, outcomes) = rules(&form, schema).into_iter().unzip();
        let mut weigh = |used| {
            let (attribute, weight) = match used {
                Use::Test(Condition(attribute, ..), _) | Use::Factor(attribute) => (attribute, 1.0),
                Use::Value(..) => return,
                Use::Input(input, weight, _) => (input.attribute, weight),
            };
            *weights.entry(attribute).or_insert(0.0) += weight;
        };
        // The weights of a blend's parts have no common scale.
        let is_blend = matches!(form, Form::Ensemble(Ensemble { combination: Combination::Blend(..), .. }));
        if is_blend || form.each_use(schema, Self::MEMBERS, &mut weigh).is_none() {
            return Self::default();
        }
        let mut weights = Vec::from_iter(weights.into_iter().filter(|&(_, weight)| weight > 0.0));
        weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        let share = |&(attribute, weight): &(usize, f64)| {
            (schema.attributes[attribute].name.clone(), (100.0 * weight / total).round() as u8)
        };
        Self { attributes: weights.iter().take(Self::MOST).map(share).collect(), rules, outcomes }
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_sound = |(pattern, cuts): &(Pattern, Vec<f64>)| {
            cuts.len() == pattern.terms.iter().filter(|term| term.1.is_some()).count()
                && cuts.iter().all(|cut| cut.is_finite())
        };
        let is_outcome = |own: &Vec<Said>| own.len() <= Said::MOST && own.iter().all(|said| said.1.is_finite());
        self.attributes.len().max(self.rules.len()).max(self.outcomes.len()) <= Self::MOST
            && self.rules.iter().all(is_sound)
            && self.outcomes.iter().all(is_outcome)
    }
}

/// A rule's pattern and its cuts.
type Parted = (Pattern, Vec<f64>);

fn rules(form: &Form<'_>, schema: &Schema) -> Vec<(Parted, Vec<Said>)> {
    let is_shown = |conditions: &&[Condition]| !conditions.is_empty() && conditions.iter().all(|own| own.2.is_finite());
    match form {
        Form::Rules(rules) => {
            let outcome = outcomes::of_rules(rules, schema);
            let both = |Rule { conditions, prediction, .. }: &Rule| {
                let class = schema.target().has_one_class().then(|| most_likely(&prediction.probabilities(schema)));
                Some((pattern(Some(&conditions[..]).filter(is_shown)?, class, schema), outcome(prediction)))
            };
            rules.rules.iter().filter_map(both).take(Uses::MOST).collect()
        }
        Form::Card(card) => {
            let both = |line: &Line| {
                Some((
                    pattern(line.factor.conditions().filter(is_shown)?, None, schema),
                    outcomes::of_line(line, card, schema),
                ))
            };
            card.lines.iter().filter_map(both).take(Uses::MOST).collect()
        }
        Form::WithColumns(own) => rules(&own.form, &own.schema),
        _ => Vec::new(),
    }
}

fn pattern(conditions: &[Condition], class: Option<usize>, schema: &Schema) -> Parted {
    let term = |&Condition(number, operator, value): &Condition| {
        let attribute = &schema.attributes[number];
        let mut words = format!("{} {}", attribute.name, operator.sign(true));
        if let Some(values) = attribute
            .values
            .as_ref()
            .filter(|_| matches!(operator, Operator::Equal | Operator::NotEqual | Operator::OneOf))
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
