//! A model as the cases and sums that source code is written from.

use eciton_data::Schema;
use eciton_learn::Invalid;
use eciton_learn::description::{BranchingTree, Card, Form, Prediction, Rule, Subject};
use eciton_runs::ModelFile;

use crate::clauses::{self, Clause, Known};
use crate::votes::Votes;

/// Cases of which the first that holds decides. The last always holds.
pub(super) type Cases<T> = Vec<(Vec<Clause>, T)>;

/// One class's probability is the least that its trees give, each times the probability of its parent.
pub(super) struct OfClass {
    pub class: usize,
    pub parent: Option<usize>,
    pub cases: Cases<f64>,
}

pub(super) enum Logic<'a> {
    Cases(Cases<Prediction>),
    /// Parents come first.
    ByClass(Vec<OfClass>),
    Card(&'a Card),
    Votes(Votes),
}

impl<'a> Logic<'a> {
    pub(crate) fn of(model: &'a ModelFile, language: &str) -> Result<Self, Invalid> {
        Ok(match model.describe()? {
            Form::Rules(rules) => rules
                .as_list()
                .map_or_else(|| Self::Votes(Votes::of_set(&rules, &model.schema)), |own| Self::Cases(list(own))),
            Form::Tree(tree) if tree.is_binary() => Self::Cases(leaves(&tree, |leaf| leaf)),
            Form::Tree(tree) => Self::Votes(Votes::of_tree(&tree, &model.schema)),
            Form::Ensemble(parts) if let Some(trees) = parts.class_trees(&model.schema) => {
                Self::ByClass(Vec::from_iter(trees.into_iter().map(|(Subject { class, parent }, tree)| OfClass {
                    class,
                    parent,
                    cases: leaves(&tree, |leaf| leaf.probability(class)),
                })))
            }
            Form::Card(card) => Self::Card(card),
            form @ (Form::Text(_) | Form::Network(_) | Form::Ensemble(_)) => {
                let advice = if let Form::Text(_) = form {
                    String::new()
                } else {
                    format!("; `{}` exports to .onnx", model.kind)
                };
                return Err(Invalid(format!("only rules, trees and scorecards export to {language}{advice}")));
            }
        })
    }
}

/// The leaves of a test's smaller side come first, and only they name that test. So a leaf has at most as many tests as
/// the logarithm of their number, however deep the tree is.
fn leaves<T>(tree: &BranchingTree, says: impl Fn(Prediction) -> T) -> Cases<T> {
    let (nodes, mut cases, mut waiting) = (&tree.0, Vec::new(), vec![(0, Vec::new())]);
    while let Some((node, passed)) = waiting.pop() {
        let Some(split) = tree.split(node) else {
            cases.push((passed, says(nodes[node].prediction())));
            continue;
        };
        let (first, second) =
            if nodes[split.yes].below <= nodes[split.no].below { (split.yes, split.no) } else { (split.no, split.yes) };
        let further = clauses::join(passed.iter().copied().chain(clauses::of_branch(&nodes[first])));
        waiting.extend([(second, passed), (first, further)]);
    }
    cases
}

fn list(rules: Vec<&Rule>) -> Cases<Prediction> {
    let reached = rules.iter().position(|rule| rule.conditions.is_empty()).map_or(0, |last| last + 1);
    rules.into_iter().take(reached).map(|rule| (clauses::of_rule(&rule.conditions), rule.prediction.clone())).collect()
}

/// How a language writes a test of a cell.
pub(super) struct Language {
    pub cell: fn(usize, &Schema) -> String,
    pub text: fn(&str) -> String,
    pub cut: fn(f64) -> String,
    pub equal: &'static str,
    pub and: &'static str,
    pub or: &'static str,
    pub is_missing: &'static str,
    pub is_known: &'static str,
    /// Whether a comparison may be given a missing cell, and then does not hold.
    pub compares_missing: bool,
}

impl Language {
    pub(crate) fn test(&self, &Clause { attribute, known, takes_missing }: &Clause, schema: &Schema) -> String {
        let Self { equal, and, or, is_missing, is_known, .. } = self;
        let cell = (self.cell)(attribute, schema);
        let value =
            |index: usize| (self.text)(&schema.attributes[attribute].values.as_deref().unwrap_or_default()[index]);
        let test = match known {
            Known::All => return format!("{cell} {is_known}"),
            Known::None => return format!("{cell} {is_missing}"),
            Known::Is(index) => format!("{cell} {equal} {}", value(index)),
            Known::IsNot(index) => format!("{cell} != {}", value(index)),
            Known::Range { above, at_most } => {
                let bounds = [(">", above), ("<=", at_most)].into_iter();
                let tests = bounds.filter_map(|(sign, bound)| Some(format!("{cell} {sign} {}", (self.cut)(bound?))));
                Vec::from_iter(tests).join(&format!(" {and} "))
            }
        };
        match (takes_missing, self.compares_missing) {
            (true, _) => format!("({cell} {is_missing} {or} {test})"),
            (false, true) => test,
            (false, false) => format!("{cell} {is_known} {and} {test}"),
        }
    }
}
