//! What `predict --explain` says of a row: the rule that fires, the path to its leaf, or its points.

use std::borrow::Cow;
use std::sync::OnceLock;

use eciton_data::columns::Columns;
use eciton_learn::description::{BranchingTree, Form, Rules};
use eciton_runs::ModelFile;
use eciton_stats::most_likely;
use itertools::Itertools;

use crate::clauses;
use crate::words::card::Shown;
use crate::words::conclusions::predicted_classes;
use crate::words::phrases;

enum Decider<'a> {
    Rules(Rules),
    /// With each node's parent.
    Tree(BranchingTree, Vec<Option<usize>>),
    Card(Shown<'a>),
}

pub struct Explainer<'a> {
    decider: Decider<'a>,
    model: &'a ModelFile,
    columns: Option<&'a Columns>,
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
            Form::WithColumns(own) => {
                return Some(Self { columns: Some(own.columns), ..Self::new(own.form, model.of_columns())? });
            }
            Form::Text(_) | Form::Network(_) | Form::Ensemble(_) => return None,
        };
        Some(Self { decider, model, columns: None, texts: vec![OnceLock::new(); count] })
    }

    /// The name of its column.
    pub fn heading(&self) -> &'static str {
        if let Decider::Card(_) = self.decider { "points" } else { "rule" }
    }

    /// `shares` are the row's probabilities.
    pub fn explain(&self, row: &[f64], shares: &[f64]) -> Cow<'_, str> {
        let (schema, columns) = (&self.model.schema, self.columns.map(|columns| columns.cells(row, row.len())));
        let row = columns.as_deref().unwrap_or(row);
        match &self.decider {
            Decider::Rules(rules) if rules.constant().is_some() => "the prior".into(),
            Decider::Rules(rules) => {
                let words = |rule: usize| phrases::antecedent(&rules.rules[rule].conditions, schema);
                let text = |rule: usize| self.texts[rule].get_or_init(|| format!("rule {}: {}", rule + 1, words(rule)));
                rules.deciding(row).into_iter().map(text).join(" | ").into()
            }
            Decider::Tree(own, parents) => {
                let text = |leaf: usize| {
                    self.texts[leaf].get_or_init(|| phrases::path(clauses::path(own, parents, leaf), schema))
                };
                let leaves = clauses::reached(own, row);
                if let [(leaf, _)] = leaves[..] {
                    return text(leaf).into();
                }
                let parts = leaves.iter().map(|&(leaf, part)| format!("{part:.2} of {}", text(leaf)));
                phrases::first_few(parts, " | ").into()
            }
            Decider::Card(card) => {
                let mut predicted = predicted_classes(shares, self.model);
                predicted.extend(predicted.is_empty().then(|| most_likely(shares)));
                predicted.into_iter().map(|class| card.explain(row, class)).join(" | ").into()
            }
        }
    }
}
