//! What `predict --explain` says of a row: the rule that fires, the path to its leaf, or its points.

use std::borrow::Cow;
use std::sync::OnceLock;

use eciton_learn::description::{BranchingTree, Form, Rules};
use eciton_runs::ModelFile;
use eciton_stats::most_likely;

use crate::clauses;
use crate::words::card::Shown;
use crate::words::conclusions::predicted_classes;
use crate::words::{phrases, tree};

/// Of the leaves that share a row, so many are named.
const LEAVES_SHOWN: usize = 5;

enum Decider<'a> {
    Rules(Rules),
    /// With each node's parent.
    Tree(BranchingTree, Vec<Option<usize>>),
    Card(Shown<'a>),
}

pub struct Explainer<'a> {
    decider: Decider<'a>,
    model: &'a ModelFile,
    /// For each rule or node, once a row has come there.
    texts: Vec<OnceLock<String>>,
}

impl<'a> Explainer<'a> {
    /// `None` unless the model is rules, one tree or a scorecard.
    pub fn new(form: Form<'a>, model: &'a ModelFile) -> Option<Self> {
        let (count, decider) = match form {
            Form::Rules(rules) => (rules.rules.len(), Decider::Rules(rules)),
            Form::Tree(own) => {
                let parents = own.parents();
                (parents.len(), Decider::Tree(own, parents))
            }
            Form::Card(card) => (0, Decider::Card(Shown::new(card, model))),
            Form::Text(_) | Form::Network(_) | Form::Ensemble(_) => return None,
        };
        Some(Self { decider, model, texts: vec![OnceLock::new(); count] })
    }

    /// The name of its column.
    pub fn heading(&self) -> &'static str {
        if let Decider::Card(_) = self.decider { "points" } else { "rule" }
    }

    /// `shares` are the row's probabilities.
    pub fn explain(&self, row: &[f64], shares: &[f64]) -> Cow<'_, str> {
        let schema = &self.model.schema;
        match &self.decider {
            Decider::Rules(rules) if rules.constant().is_some() => "the prior".into(),
            Decider::Rules(rules) => {
                let text = |rule: usize| {
                    format!("rule {}: {}", rule + 1, phrases::antecedent(&rules.rules[rule].conditions, schema))
                };
                let texts = rules.deciding(row).into_iter().map(|rule| &**self.texts[rule].get_or_init(|| text(rule)));
                Vec::from_iter(texts).join(" | ").into()
            }
            Decider::Tree(own, parents) => {
                let text = |leaf: usize| {
                    self.texts[leaf].get_or_init(|| phrases::path(clauses::path(own, parents, leaf), schema))
                };
                let leaves = tree::reached(own, row);
                if let [(leaf, _)] = leaves[..] {
                    return text(leaf).into();
                }
                let named =
                    leaves.iter().take(LEAVES_SHOWN).map(|&(leaf, part)| format!("{part:.2} of {}", text(leaf)));
                let more = leaves.get(LEAVES_SHOWN).map(|_| format!("and {} more", leaves.len() - LEAVES_SHOWN));
                Vec::from_iter(named.chain(more)).join(" | ").into()
            }
            Decider::Card(card) => {
                let mut predicted = predicted_classes(shares, self.model);
                predicted.extend(predicted.is_empty().then(|| most_likely(shares)));
                Cow::from(Vec::from_iter(predicted.into_iter().map(|class| card.explain(row, class))).join(" | "))
            }
        }
    }
}
