//! Rules, trees, sums of trees and scorecards as source code that needs nothing of Eciton.
//!
//! A user's names and values appear only in string literals and quoted identifiers, and never in a comment.

pub mod python;
pub mod sql;

use eciton_data::Schema;
use eciton_learn::description::{BranchingTree, Card, Form, Prediction, Rule, Subject};
use eciton_learn::{Invalid, ensure};
use eciton_runs::ModelFile;
use itertools::Itertools;

use crate::clauses::{self, Clause, Known};
use crate::reasons::Grouped;
use crate::summed::Summed;
use crate::votes::Votes;

/// Cases of which the first that holds decides. The last always holds.
type Cases<T> = Vec<(Vec<Clause>, T)>;

enum Logic<'a, 'b> {
    Cases(Cases<Prediction>),
    /// A class's probability is the least that its trees give, each times that of its parent. Parents come first.
    ByClass(Vec<(Subject, Cases<f64>)>),
    Card(&'a Card),
    Votes(Votes),
    Sum(Summed<'a, 'b>),
}

impl<'a, 'b> Logic<'a, 'b> {
    fn of(form: &'a Form<'b>, model: &'a ModelFile, language: &str) -> Result<Self, Invalid> {
        let refusal = format!("only rules, trees, scorecards and `boost` export to {language}");
        Ok(match form {
            Form::Rules(rules) if let Some(rules) = rules.as_list() => Self::Cases(list(rules)),
            Form::Rules(rules) => Self::Votes(Votes::of_set(rules, &model.schema)),
            Form::Tree(tree) if tree.is_binary() => Self::Cases(leaves(tree, |leaf| leaf)),
            Form::Tree(tree) => Self::Votes(Votes::of_tree(tree, &model.schema)),
            Form::Ensemble(parts) if let Some(trees) = parts.class_trees(&model.schema) => {
                let cases = |subject: Subject, tree| leaves(tree, |leaf| leaf.probability(subject.class));
                Self::ByClass(trees.iter().map(|(subject, tree)| (*subject, cases(*subject, tree))).collect())
            }
            Form::Ensemble(parts) if let Some(summed) = Summed::of(parts, model) => Self::Sum(summed),
            Form::Card(card) => Self::Card(card),
            Form::WithColumns(own) => Self::of(&own.form, model.of_columns(), language)?,
            Form::Text(_) => return Err(Invalid(refusal)),
            Form::Network(_) | Form::Ensemble(_) => {
                return Err(Invalid(format!("{refusal}; `{}` exports to .onnx", model.kind)));
            }
        })
    }
}

impl Logic<'_, '_> {
    /// The groups of lines that reasons come from, if any are wanted. The model is that of the columns.
    fn grouped(&self, model: &ModelFile, reasons: usize) -> Result<Option<Grouped>, Invalid> {
        let grouped = if let Self::Card(card) = self { Grouped::new(card, model) } else { None };
        let refusal =
            "only a scorecard for two classes or a number exports its reasons; `predict --reasons` takes any model";
        ensure(reasons == 0 || grouped.is_some(), refusal).map(|()| grouped.filter(|_| reasons > 0))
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
        let (yes, no) = (split.yes, split.no);
        let (first, second) = if nodes[yes].below <= nodes[no].below { (yes, no) } else { (no, yes) };
        let further = clauses::join(passed.iter().cloned().chain(clauses::of_branch(&nodes[first])));
        waiting.extend([(second, passed), (first, further)]);
    }
    cases
}

fn list(rules: Vec<&Rule>) -> Cases<Prediction> {
    let reached = rules.iter().position(|rule| rule.conditions.is_empty()).map_or(0, |last| last + 1);
    rules.into_iter().take(reached).map(|rule| (clauses::of_rule(&rule.conditions), rule.prediction.clone())).collect()
}

/// How a language writes a test of a cell.
struct Language {
    pub cell: fn(usize, &Schema) -> String,
    pub text: fn(&str) -> String,
    pub cut: fn(f64) -> String,
    pub equal: &'static str,
    pub one_of: &'static str,
    pub none_of: &'static str,
    pub and: &'static str,
    pub or: &'static str,
    pub is_missing: &'static str,
    pub is_known: &'static str,
    /// Whether a comparison may be given a missing cell, and then does not hold.
    pub compares_missing: bool,
}

impl Language {
    fn test(&self, &Clause { attribute, ref known, takes_missing }: &Clause, schema: &Schema) -> String {
        let Self { equal, one_of, none_of, and, or, is_missing, is_known, .. } = self;
        let cell = (self.cell)(attribute, schema);
        let values = schema.attributes[attribute].values.as_deref().unwrap_or_default();
        let value = |index: usize| (self.text)(&values[index]);
        let set = |set: &[usize]| set.iter().map(|&index| value(index)).join(", ");
        let test = match *known {
            Known::All => return format!("{cell} {is_known}"),
            Known::None => return format!("{cell} {is_missing}"),
            Known::Is(index) => format!("{cell} {equal} {}", value(index)),
            Known::IsNot(index) => format!("{cell} != {}", value(index)),
            Known::OneOf(ref own) => format!("{cell} {one_of} ({})", set(own)),
            Known::NoneOf(ref own) => format!("{cell} {none_of} ({})", set(own)),
            Known::Range { above, at_most } => {
                let bounds = [(">", above), ("<=", at_most)].into_iter();
                let mut tests =
                    bounds.filter_map(|(sign, bound)| Some(format!("{cell} {sign} {}", (self.cut)(bound?))));
                tests.join(&format!(" {and} "))
            }
        };
        match (takes_missing, self.compares_missing) {
            (true, _) => format!("({cell} {is_missing} {or} {test})"),
            (false, true) => test,
            (false, false) => format!("{cell} {is_known} {and} {test}"),
        }
    }
}
