//! A model's rules, leaves or lines, one to a row of a table.

use eciton_learn::description::{Card, Combination, Ensemble, Factor, Form, Line, Prediction, Rule, Subject};
use eciton_learn::{Invalid, ensure};
use eciton_runs::ModelFile;

use crate::clauses::{self, terms};
use crate::summed::Summed;
use crate::words::card::Shown;
use crate::words::conclusions::{Merit, Overall};
use crate::words::phrases;

#[derive(Default)]
pub struct RuleRow {
    /// The member of a committee, or the tree of one class or of a sum, that it is in. They are numbered from 0.
    pub part: Option<usize>,
    /// In words. A range is one clause and two terms, and a rule's set has a term for each value.
    pub clauses: Vec<String>,
    pub terms: usize,
    /// The classes that it names, with their probabilities, or class 0 with its number. On a scorecard,
    /// each class that is shown with its points; in a sum, each output with what is added to it.
    pub classes: Vec<(usize, f64)>,
    /// The class among whose rows those probabilities hold.
    pub within: Option<usize>,
    pub rows: usize,
    pub merit: Option<Merit>,
}

/// In the order that `eciton show` has them. The first of a scorecard or a sum is its base.
pub fn rule_table(model: &ModelFile) -> Result<Vec<RuleRow>, Invalid> {
    let rows = rows_of(model.describe()?, model)?;
    ensure(!rows.is_empty(), &format!("a model of `{}` has no rules", model.kind)).map(|()| rows)
}

pub(crate) fn rows_of(form: Form<'_>, model: &ModelFile) -> Result<Vec<RuleRow>, Invalid> {
    let schema = &model.schema;
    Ok(match form {
        Form::Text(_) | Form::Network(_) => Vec::new(),
        Form::Ensemble(Ensemble { combination: Combination::Blend(..), .. }) => Vec::new(),
        Form::Rules(rules) if rules.constant().is_some() => Vec::new(),
        Form::Rules(rules) => {
            let overall = Overall::of_rules(&rules, model);
            let each = |Rule { conditions, prediction, .. }: &Rule| {
                row(phrases::of_rule(conditions, schema), conditions.len(), prediction, &overall)
            };
            rules.rules.iter().map(each).collect()
        }
        Form::Tree(tree) => {
            let overall = Overall::of_tree(&tree, model);
            let leaves = clauses::leaves(&tree);
            leaves.map(|(path, says)| row(phrases::each(&path, schema), terms(&path), &says, &overall)).collect()
        }
        Form::Card(card) => lines(card, model),
        Form::WithColumns(own) => rows_of(own.form, model.of_columns())?,
        Form::Ensemble(parts) if let Some(trees) = parts.class_trees(schema) => {
            let mut rows = Vec::new();
            for (part, &(Subject { class, parent }, ref tree)) in trees.iter().enumerate() {
                rows.extend(clauses::leaves(tree).map(|(path, says)| RuleRow {
                    part: Some(part),
                    clauses: phrases::each(&path, schema),
                    terms: terms(&path),
                    classes: vec![(class, says.probability(class))],
                    within: parent,
                    rows: says.rows(),
                    merit: None,
                }));
            }
            rows
        }
        Form::Ensemble(ref parts) if let Some(summed) = Summed::of(parts, model) => amounts(summed)?,
        Form::Ensemble(parts) => {
            let mut rows = Vec::new();
            for part in 0..parts.count {
                let own = rows_of(parts.get(part, schema)?, model)?;
                rows.extend(own.into_iter().map(|row| RuleRow { part: Some(part), ..row }));
            }
            rows
        }
    })
}

fn row(clauses: Vec<String>, terms: usize, prediction: &Prediction, overall: &Overall<'_>) -> RuleRow {
    let classes = overall.named(prediction).into_iter().map(|class| (class, prediction.probability(class))).collect();
    RuleRow { clauses, terms, classes, rows: prediction.rows(), merit: overall.merit(prediction), ..RuleRow::default() }
}

fn amounts(summed: Summed<'_, '_>) -> Result<Vec<RuleRow>, Invalid> {
    let classes = summed.sum.base.iter().copied().enumerate().collect();
    let mut rows = vec![RuleRow { clauses: vec!["START".into()], classes, ..RuleRow::default() }];
    for part in 0..summed.count() {
        rows.extend(clauses::leaves(&summed.shown_tree(part)?).map(|(path, adds)| RuleRow {
            part: Some(part),
            clauses: phrases::each(&path, &summed.sum.schema),
            terms: terms(&path),
            classes: adds.shares().to_vec(),
            rows: adds.rows(),
            ..RuleRow::default()
        }));
    }
    rows[0].rows = rows.iter().filter(|row| row.part == Some(0)).map(|row| row.rows).sum();
    Ok(rows)
}

fn lines(card: &Card, model: &ModelFile) -> Vec<RuleRow> {
    let shown = Shown::new(card, model);
    let points = |all: &[f64]| shown.classes().map(|class| (class, shown.points(all, class))).collect();
    let rows = card.coverage.rows as usize;
    let line = |line: &Line| {
        let (clauses, rows) = match &line.factor {
            Factor::Rule(conditions) => (phrases::of_rule(conditions, &model.schema), line.coverage.rows as usize),
            number => (vec![phrases::factor(number, &model.schema)], rows),
        };
        let terms = line.factor.size();
        RuleRow {
            clauses,
            terms,
            classes: points(&shown.of_line(line)),
            rows,
            merit: shown.merit(line),
            ..RuleRow::default()
        }
    };
    let base = RuleRow { clauses: vec!["START".into()], classes: points(&card.base), rows, ..RuleRow::default() };
    [base].into_iter().chain(card.lines.iter().map(line)).collect()
}
