//! Rules, trees and scorecards as source code that needs nothing of Eciton.
//!
//! A user's names and values appear only in string literals and quoted identifiers, and never in a comment.

mod python;
mod sql;

use std::collections::BTreeSet;

use eciton_colony::{Invalid, ensure};
use eciton_learn::ModelFile;
use eciton_learn::description::{Card, Factor, Form, Node, Prediction, Rule};

use super::clauses::{self, Clause};
use super::votes::{Step, Votes};
pub(super) use python::to_python;
pub(super) use sql::to_sql;

/// Cases of which the first that holds decides. The last always holds.
type Cases<T> = Vec<(Vec<Clause>, T)>;

/// One class's probability is the least that its trees give, each times the probability of its parent.
struct OfClass {
    class: usize,
    parent: Option<usize>,
    cases: Cases<f64>,
}

enum Logic<'a> {
    Cases(Cases<Prediction>),
    /// Parents come first.
    ByClass(Vec<OfClass>),
    Card(&'a Card),
    Votes(Votes),
}

fn leaves<T>(nodes: &[Node], says: impl Fn(&Prediction) -> T) -> Cases<T> {
    let mut cases = Vec::from_iter(clauses::leaves(nodes).map(|leaf| (leaf.clauses, says(&leaf.prediction))));
    cases.last_mut().into_iter().for_each(|last| last.0.clear());
    cases
}

fn list(rules: Vec<Rule>) -> Cases<Prediction> {
    let reached = rules.iter().position(|rule| rule.conditions.is_empty()).map_or(0, |last| last + 1);
    rules.into_iter().take(reached).map(|rule| (clauses::of_rule(&rule.conditions), rule.prediction)).collect()
}

impl<'a> Logic<'a> {
    fn of(model: &'a ModelFile, language: &str) -> Result<Self, Invalid> {
        Ok(match model.describe()? {
            Form::Constant(shares) => Self::Cases(vec![(Vec::new(), Prediction::new(shares, 0))]),
            Form::Rules(rules) => Self::Cases(list(rules)),
            Form::RuleSet(set) => {
                set.as_list().map_or_else(|| Self::Votes(Votes::of_set(set)), |rules| Self::Cases(list(rules)))
            }
            Form::Multiway(tree) => Self::Votes(Votes::of_tree(tree, &model.schema)),
            Form::Tree(nodes) => Self::Cases(leaves(&nodes, Prediction::clone)),
            Form::ClassTrees(trees) => Self::ByClass(Vec::from_iter(trees.iter().map(|tree| {
                let cases = leaves(&tree.nodes, |leaf| leaf.probability(tree.class));
                OfClass { class: tree.class, parent: tree.parent, cases }
            }))),
            Form::Card(card) => Self::Card(card),
            form @ (Form::Text(_) | Form::Network(_) | Form::Layered(_) | Form::Mean(_) | Form::Blend(..)) => {
                let advice = if let Form::Text(_) = form {
                    String::new()
                } else {
                    format!("; `{}` exports to .onnx", model.kind)
                };
                return Err(Invalid(format!("only rules, trees and scorecards export to {language}{advice}")));
            }
        })
    }

    /// The attributes that it reads. Each must differ from all others in what `key` makes of its name.
    fn attributes(&self, model: &ModelFile, key: fn(&str) -> String) -> Result<BTreeSet<usize>, Invalid> {
        fn tested<T>(cases: &Cases<T>) -> impl Iterator<Item = usize> {
            cases.iter().flat_map(|case| &case.0).map(|clause| clause.attribute)
        }
        let used: BTreeSet<usize> = match self {
            Self::Cases(cases) => tested(cases).collect(),
            Self::ByClass(trees) => trees.iter().flat_map(|tree| tested(&tree.cases)).collect(),
            Self::Votes(votes) => votes.steps.iter().map(Step::attribute).collect(),
            Self::Card(card) => card.lines.iter().map(|line| &line.factor).flat_map(Factor::attributes).collect(),
        };
        let keys = Vec::from_iter(model.schema.attributes.iter().map(|attribute| key(&attribute.name)));
        for &attribute in &used {
            let name = &model.schema.attributes[attribute].name;
            let why =
                format!("the exported code could not tell `{name}` from another column; rename one and train again");
            ensure(keys.iter().filter(|&other| *other == keys[attribute]).count() == 1, &why)?;
        }
        Ok(used)
    }
}

/// A literal that both languages read back as this very number, and never as a whole one.
fn real(number: f64) -> String {
    format!("{number:?}")
}
