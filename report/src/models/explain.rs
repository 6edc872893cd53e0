//! What `predict --explain` says of a row: the rule that fires, or the path to its leaf.

use eciton_data::Schema;
use eciton_learn::description::{Form, Node, Rule};

use super::phrases;

enum Decider {
    Constant,
    Rules(Vec<Rule>),
    Tree(Vec<Node>),
}

pub struct Explainer {
    decider: Decider,
    /// For each rule or node.
    texts: Vec<String>,
}

impl Explainer {
    /// `None` unless one rule or leaf decides each row.
    pub fn new(form: Form<'_>, schema: &Schema) -> Option<Self> {
        let (texts, decider) = match form {
            Form::Constant(_) => (vec!["the prior".into()], Decider::Constant),
            Form::Rules(rules) => {
                let text = |(number, rule)| format!("rule {number}: {}", phrases::antecedent(rule, schema));
                ((1..).zip(&rules).map(text).collect(), Decider::Rules(rules))
            }
            Form::Tree(nodes) => (paths(&nodes, schema), Decider::Tree(nodes)),
            Form::Text(_) | Form::ClassTrees(_) | Form::Network(_) | Form::Mean(_) => return None,
        };
        Some(Self { decider, texts })
    }

    pub fn explain(&self, row: &[f64]) -> &str {
        let fires = |rule: &Rule| rule.conditions.iter().all(|condition| condition.test(row) == Some(true));
        &self.texts[match &self.decider {
            Decider::Constant => 0,
            Decider::Rules(rules) => rules.iter().take_while(|rule| !fires(rule)).count(),
            Decider::Tree(nodes) => leaf(nodes, row),
        }]
    }
}

fn leaf(nodes: &[Node], row: &[f64]) -> usize {
    let mut index = 0;
    while let Some(split) = nodes[index].split {
        index = if split.condition.test(row).unwrap_or(split.missing_passes) { split.yes } else { split.no };
    }
    index
}

fn paths(nodes: &[Node], schema: &Schema) -> Vec<String> {
    let branches = phrases::branches(nodes, schema);
    let path = |node: usize| {
        let terms = phrases::path(&branches, node);
        if terms.is_empty() { "the only leaf".into() } else { format!("IF {}", terms.join(" AND ")) }
    };
    (0..nodes.len()).map(path).collect()
}
