//! What `predict --explain` says of a row: the rule that fires, the path to its leaf, or its points.

use std::borrow::Cow;

use eciton_learn::ModelFile;
use eciton_learn::description::{Form, Node, Rule, all_hold};

use super::card::Shown;
use super::{clauses, phrases};

enum Decider<'a> {
    Constant,
    Rules(Vec<Rule>),
    Tree(Vec<Node>),
    Card(Shown<'a>),
}

pub struct Explainer<'a> {
    decider: Decider<'a>,
    model: &'a ModelFile,
    /// For each rule or node.
    texts: Vec<String>,
}

impl<'a> Explainer<'a> {
    /// `None` unless one rule or leaf decides each row, or a scorecard does.
    pub fn new(form: Form<'a>, model: &'a ModelFile) -> Option<Self> {
        let schema = &model.schema;
        let (texts, decider) = match form {
            Form::Constant(_) => (vec!["the prior".into()], Decider::Constant),
            Form::Rules(rules) => {
                let text = |(number, rule): (_, &Rule)| {
                    format!("rule {number}: {}", phrases::antecedent(&rule.conditions, schema))
                };
                ((1..).zip(&rules).map(text).collect(), Decider::Rules(rules))
            }
            Form::Tree(nodes) => {
                let mut texts = vec!["the only leaf".into(); nodes.len()];
                for leaf in clauses::leaves(&nodes).filter(|leaf| !leaf.clauses.is_empty()) {
                    texts[leaf.node] = phrases::if_all(&phrases::each(&leaf.clauses, schema));
                }
                (texts, Decider::Tree(nodes))
            }
            Form::Card(card) => (Vec::new(), Decider::Card(Shown::new(card, model))),
            Form::Text(_) | Form::ClassTrees(_) | Form::Network(_) | Form::Mean(_) => return None,
        };
        Some(Self { decider, model, texts })
    }

    /// The name of its column.
    pub fn heading(&self) -> &'static str {
        if let Decider::Card(_) = self.decider { "points" } else { "rule" }
    }

    /// `shares` are the row's probabilities.
    pub fn explain(&self, row: &[f64], shares: &[f64]) -> Cow<'_, str> {
        match &self.decider {
            Decider::Constant => Cow::from(&self.texts[0]),
            Decider::Rules(rules) => Cow::from(&self.texts[firing(rules, row)]),
            Decider::Tree(nodes) => Cow::from(&self.texts[leaf(nodes, row)]),
            Decider::Card(card) => {
                let mut predicted = super::predicted_classes(shares, self.model);
                predicted.extend(predicted.is_empty().then(|| eciton_stats::most_likely(shares)));
                Cow::from(Vec::from_iter(predicted.into_iter().map(|class| card.explain(row, class))).join(" | "))
            }
        }
    }
}

pub(super) fn firing(rules: &[Rule], row: &[f64]) -> usize {
    rules.iter().take_while(|rule| !all_hold(&rule.conditions, row)).count()
}

pub(super) fn leaf(nodes: &[Node], row: &[f64]) -> usize {
    let mut index = 0;
    while let Some(split) = nodes[index].split {
        index = if split.condition.test(row).unwrap_or(split.missing_passes) { split.yes } else { split.no };
    }
    index
}
