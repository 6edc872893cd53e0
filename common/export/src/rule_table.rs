//! A model's rules, leaves or lines, one to a row of a table.

use eciton_learn::description::{Card, Combination, Ensemble, Factor, Form, Line, Prediction, Rule, Subject};
use eciton_learn::{Invalid, ensure};
use eciton_runs::ModelFile;

use crate::clauses::{self, Clause};
use crate::words::card::Shown;
use crate::words::conclusions::{Merit, Overall};
use crate::words::phrases;

#[derive(Default)]
pub struct RuleRow {
    /// The member of a committee, or the tree of one class, that it is in. They are numbered from 0.
    pub part: Option<usize>,
    /// In words. A range is one clause, and two terms.
    pub clauses: Vec<String>,
    pub terms: usize,
    /// The classes that it names, with their probabilities, or class 0 with its number. On a scorecard,
    /// each class that is shown with its points.
    pub classes: Vec<(usize, f64)>,
    /// The class among whose rows those probabilities hold.
    pub within: Option<usize>,
    pub rows: usize,
    pub merit: Option<Merit>,
}

/// In the order that `eciton show` has them. A scorecard's first is its base.
pub fn rule_table(model: &ModelFile) -> Result<Vec<RuleRow>, Invalid> {
    let rows = rows_of(model.describe()?, model)?;
    ensure(!rows.is_empty(), &format!("a model of `{}` has no rules", model.kind)).map(|()| rows)
}

pub(crate) fn rows_of(form: Form<'_>, model: &ModelFile) -> Result<Vec<RuleRow>, Invalid> {
    let (schema, mut rows) = (&model.schema, Vec::new());
    match form {
        Form::Text(_) | Form::Network(_) | Form::Ensemble(Ensemble { combination: Combination::Blend(_), .. }) => {}
        Form::Rules(rules) if rules.constant().is_some() => {}
        Form::Rules(rules) => {
            let overall = Overall::of_rules(&rules, model);
            let each = |rule: &Rule| {
                row(&phrases::of_rule(&rule.conditions), rule.conditions.len(), &rule.prediction, &overall, model)
            };
            rows.extend(rules.rules.iter().map(each));
        }
        Form::Tree(tree) => {
            let overall = Overall::of_tree(&tree, model);
            rows.extend(
                clauses::leaves(&tree).map(|leaf| row(&leaf.clauses, leaf.terms(), &leaf.prediction, &overall, model)),
            );
        }
        Form::Card(card) => rows = lines(card, model),
        Form::Ensemble(parts) if let Some(trees) = parts.class_trees(schema) => {
            for (part, &(Subject { class, parent }, ref tree)) in trees.iter().enumerate() {
                rows.extend(clauses::leaves(tree).map(|leaf| RuleRow {
                    part: Some(part),
                    clauses: phrases::each(&leaf.clauses, schema),
                    terms: leaf.terms(),
                    classes: vec![(class, leaf.prediction.probability(class))],
                    within: parent,
                    rows: leaf.prediction.rows(),
                    merit: None,
                }));
            }
        }
        Form::Ensemble(parts) => {
            for part in 0..parts.count {
                let own = rows_of(parts.get(part, schema)?, model)?;
                rows.extend(own.into_iter().map(|row| RuleRow { part: Some(part), ..row }));
            }
        }
    }
    Ok(rows)
}

fn row(clauses: &[Clause], terms: usize, prediction: &Prediction, overall: &Overall, model: &ModelFile) -> RuleRow {
    let classes =
        overall.named(prediction, model).into_iter().map(|class| (class, prediction.probability(class))).collect();
    let (clauses, merit) = (phrases::each(clauses, &model.schema), overall.merit(prediction, model));
    RuleRow { clauses, terms, classes, rows: prediction.rows(), merit, ..RuleRow::default() }
}

fn lines(card: &Card, model: &ModelFile) -> Vec<RuleRow> {
    let shown = Shown::new(card, model);
    let classes = shown.sole.map_or(0..card.base.len(), |class| class..class + 1);
    let points = |all: &[f64]| classes.clone().map(|class| (class, shown.points(all, class))).collect();
    let rows = card.coverage.rows as usize;
    let line = |line: &Line| {
        let (clauses, rows) = match &line.factor {
            Factor::Rule(conditions) => {
                (phrases::each(&phrases::of_rule(conditions), &model.schema), line.coverage.rows as usize)
            }
            number => (vec![phrases::factor(number, &model.schema)], rows),
        };
        let terms = line.factor.attributes().len();
        RuleRow { clauses, terms, classes: points(&line.points), rows, merit: shown.merit(line), ..RuleRow::default() }
    };
    let base = RuleRow { clauses: vec!["START".into()], classes: points(&card.base), rows, ..RuleRow::default() };
    [base].into_iter().chain(card.lines.iter().map(line)).collect()
}
