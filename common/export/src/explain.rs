//! What `predict --explain` says of a row: the rule that fires, the path to its leaf, or its points.

use std::borrow::Cow;
use std::sync::OnceLock;

use eciton_learn::description::{Form, MultiwayTree, Node, Rule, RuleSet, all_hold};
use eciton_runs::ModelFile;
use eciton_stats::most_likely;

use crate::clauses::{self, Clause};
use crate::words::card::Shown;
use crate::words::conclusions::predicted_classes;
use crate::words::{multiway, phrases};

/// Of the leaves that share a row, so many are named.
const LEAVES_SHOWN: usize = 5;

enum Decider<'a> {
    Constant,
    Rules(Vec<Rule>),
    Set(&'a RuleSet),
    /// With the branch to each node, and its text once a row has come there.
    Tree(Vec<Node>, Vec<Option<(usize, Clause)>>, Vec<OnceLock<String>>),
    Multiway(&'a MultiwayTree),
    Card(Shown<'a>),
}

pub struct Explainer<'a> {
    decider: Decider<'a>,
    model: &'a ModelFile,
    /// For each rule, or each node of a multiway tree.
    texts: Vec<String>,
}

impl<'a> Explainer<'a> {
    /// `None` unless the model is rules, one tree or a scorecard.
    pub fn new(form: Form<'a>, model: &'a ModelFile) -> Option<Self> {
        let schema = &model.schema;
        let of_rules = |rules: &[Rule]| {
            let text = |(number, rule): (_, &Rule)| {
                format!("rule {number}: {}", phrases::antecedent(&rule.conditions, schema))
            };
            (1..).zip(rules).map(text).collect()
        };
        let (texts, decider) = match form {
            Form::Constant(_) => (vec!["the prior".into()], Decider::Constant),
            Form::Rules(rules) => (of_rules(&rules), Decider::Rules(rules)),
            Form::RuleSet(set) => (of_rules(&set.listed()), Decider::Set(set)),
            Form::Tree(nodes) => {
                let (branches, texts) = (clauses::branches(&nodes), vec![OnceLock::new(); nodes.len()]);
                (Vec::new(), Decider::Tree(nodes, branches, texts))
            }
            Form::Multiway(tree) => {
                let mut texts = vec![String::new(); tree.0.len()];
                multiway::leaves(tree).for_each(|leaf| texts[leaf.node] = phrases::path(leaf.clauses, schema));
                (texts, Decider::Multiway(tree))
            }
            Form::Card(card) => (Vec::new(), Decider::Card(Shown::new(card, model))),
            Form::Text(_)
            | Form::ClassTrees(_)
            | Form::Network(_)
            | Form::Layered(_)
            | Form::Mean(_)
            | Form::Blend(..) => return None,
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
            Decider::Set(set) => match &set.deciding(row)[..] {
                [] => Cow::from(&self.texts[set.rules.len()]),
                rules => Cow::from(Vec::from_iter(rules.iter().map(|&rule| &*self.texts[rule])).join(" | ")),
            },
            Decider::Multiway(tree) => match &multiway::reached(tree, row)[..] {
                [(leaf, _)] => Cow::from(&self.texts[*leaf]),
                leaves => {
                    let named = leaves
                        .iter()
                        .take(LEAVES_SHOWN)
                        .map(|&(leaf, part)| format!("{part:.2} of {}", self.texts[leaf]));
                    let more = leaves.get(LEAVES_SHOWN).map(|_| format!("and {} more", leaves.len() - LEAVES_SHOWN));
                    Cow::from(Vec::from_iter(named.chain(more)).join(" | "))
                }
            },
            Decider::Tree(nodes, branches, texts) => {
                let leaf = leaf(nodes, row);
                Cow::from(texts[leaf].get_or_init(|| phrases::path(clauses::path(branches, leaf), &self.model.schema)))
            }
            Decider::Card(card) => {
                let mut predicted = predicted_classes(shares, self.model);
                predicted.extend(predicted.is_empty().then(|| most_likely(shares)));
                Cow::from(Vec::from_iter(predicted.into_iter().map(|class| card.explain(row, class))).join(" | "))
            }
        }
    }
}

pub(crate) fn firing(rules: &[Rule], row: &[f64]) -> usize {
    rules.iter().take_while(|rule| !all_hold(&rule.conditions, row)).count()
}

pub(crate) fn leaf(nodes: &[Node], row: &[f64]) -> usize {
    let mut index = 0;
    while let Some(split) = nodes[index].split {
        index = if split.condition.test(row).unwrap_or(split.missing_passes) { split.yes } else { split.no };
    }
    index
}
