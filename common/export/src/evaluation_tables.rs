//! How a model fares on new rows, class by class and rule by rule: the tables of `eciton evaluate`.

use eciton_data::{Dataset, Scale, Schema};
use eciton_learn::Invalid;
use eciton_learn::description::{Conflict, Coverage, Form, all_hold};
use eciton_runs::ModelFile;
use eciton_stats::Confusion;
use itertools::Itertools;
use ndarray::ArrayView2;
use serde::Serialize;

use crate::clauses;
use crate::rule_table::{RuleRow, rows_of};
use crate::terminal::table;
use crate::words::phrases;

/// With more classes than this, the text has no confusion matrix.
const MATRIX_CLASSES: usize = 30;

pub struct Trial {
    /// Empty unless a row has one class.
    pub by_class: Vec<OfClass>,
    /// Empty unless the model is rules, a tree or a scorecard.
    pub by_rule: Vec<OfRule>,
    scale: Option<Scale>,
    schema: Schema,
    is_weighted: bool,
}

#[derive(Serialize)]
pub struct OfClass {
    class: String,
    rows: u32,
    precision: f64,
    recall: f64,
    f1: f64,
    /// How many of its rows are predicted as each class: its row of the confusion matrix.
    predicted_as: Vec<u32>,
}

#[derive(Serialize)]
pub struct OfRule {
    /// Its number in `eciton show`.
    rule: usize,
    conditions: String,
    /// What its precision and lift are of.
    class: Option<String>,
    rows: usize,
    precision: Option<f64>,
    lift: Option<f64>,
    training_rows: usize,
    training_precision: Option<f64>,
    #[serde(flatten)]
    number: Option<OfNumber>,
}

/// Of a rule's rows, for a numeric target.
#[derive(Clone, Copy, Serialize)]
struct OfNumber {
    mean: Option<f64>,
    /// Of the model's predictions for them.
    rmse: Option<f64>,
    training_mean: f64,
}

impl Trial {
    /// The dataset was read for the model.
    pub fn new(model: &ModelFile, dataset: &Dataset, confusion: Option<&Confusion>) -> Result<Self, Invalid> {
        let names = dataset.schema.class_names();
        let of_class = |confusion: &Confusion, class: usize| OfClass {
            class: names[class].clone(),
            rows: confusion.actual[class].round() as u32,
            precision: confusion.precision(class),
            recall: confusion.recall(class),
            f1: confusion.f1(class),
            predicted_as: (0..names.len()).map(|guess| confusion.rows(class, guess).round() as u32).collect(),
        };
        let by_class = confusion.iter().flat_map(|confusion| (0..names.len()).map(|class| of_class(confusion, class)));
        let (by_rule, is_weighted) = (by_rule(model, dataset)?, dataset.weights.unequal().is_some());
        Ok(Self {
            by_class: by_class.collect(),
            by_rule,
            scale: model.scale,
            schema: model.schema.clone(),
            is_weighted,
        })
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        if !self.by_class.is_empty() {
            let shown = if self.by_class.len() <= MATRIX_CLASSES { self.by_class.len() } else { 0 };
            let guesses = self.by_class[..shown].iter().map(|each| format!("as {}", each.class));
            let header = ["class", "rows", "precision", "recall", "f1"].map(String::from).into_iter().chain(guesses);
            let line = |each: &OfClass| {
                let mut cells = vec![each.class.clone(), each.rows.to_string()];
                cells.extend([each.precision, each.recall, each.f1].map(|score| format!("{score:.4}")));
                cells.extend(each.predicted_as[..shown].iter().map(u32::to_string));
                cells
            };
            let matrix = ", and the confusion matrix: how many of its rows are predicted as each class";
            let weights = if self.is_weighted { " Here a row counts as its weight over the mean weight." } else { "" };
            text += &format!("\nEach class's scores{}.{weights}\n\n", if shown > 0 { matrix } else { "" });
            text += &table(header, self.by_class.iter().map(line), 1);
        }
        let title = |each: &OfRule| format!("{:>2}. {}", each.rule, each.conditions);
        if let Some(scale) = self.scale.filter(|_| !self.by_rule.is_empty()) {
            let number =
                |value: Option<f64>| value.map_or("-".into(), |value| phrases::amount(value, scale, &self.schema));
            let line = |each: &OfRule| {
                let OfNumber { mean, rmse, training_mean } = each.number?;
                let trained = format!("{} of {}", number(Some(training_mean)), each.training_rows);
                Some(vec![title(each), each.rows.to_string(), number(mean), number(rmse), trained])
            };
            text += "\nHow each rule fares on these rows, beside its mean and rows in training.\n\n";
            text += &table(["rule", "rows", "mean", "rmse", "in training"], self.by_rule.iter().filter_map(line), 1);
        } else if !self.by_rule.is_empty() {
            let number = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.2}"));
            let line = |each: &OfRule| {
                let trained = format!("{} of {}", number(each.training_precision), each.training_rows);
                let class = each.class.clone().unwrap_or_default();
                vec![title(each), class, each.rows.to_string(), number(each.precision), number(each.lift), trained]
            };
            text += "\nHow each rule fares on these rows, beside its precision and rows in training.\n\n";
            text +=
                &table(["rule", "for", "rows", "precision", "lift", "in training"], self.by_rule.iter().map(line), 2);
        }
        text
    }
}

/// For each line of the model's rule table, the rows that it fires for. `None` for a line that is no rule.
fn fired(form: &Form<'_>, cells: ArrayView2<'_, f64>) -> Vec<Option<Vec<u32>>> {
    let rows = || (0..).zip(cells.rows().into_iter().filter_map(|row| row.to_slice()));
    match form {
        Form::Rules(rules) => {
            let mut by_rule = vec![Vec::new(); rules.rules.len()];
            for (row, cells) in rows() {
                // In a set, a rule counts wherever it fires.
                let firing = Vec::from_iter(rules.firing(cells).take_while(|_| rules.conflict != Conflict::Order));
                let own = if firing.is_empty() { rules.deciding(cells) } else { firing };
                own.into_iter().for_each(|rule| by_rule[rule].push(row));
            }
            by_rule.into_iter().map(Some).collect()
        }
        Form::Tree(tree) => {
            // A row that several leaves share counts for the one with the greatest part of it.
            let leaf = |cells| clauses::reached(tree, cells).first().map_or(0, |leaf| leaf.0);
            let mut by_leaf = rows().map(|(row, cells)| (leaf(cells), row)).into_group_map();
            tree.leaves().map(|leaf| Some(by_leaf.remove(&leaf).unwrap_or_default())).collect()
        }
        Form::Card(card) => {
            let of_rule = |rule| rows().filter_map(|(row, cells)| all_hold(rule, cells).then_some(row)).collect();
            [None].into_iter().chain(card.lines.iter().map(|line| line.factor.conditions().map(of_rule))).collect()
        }
        Form::Text(_) | Form::Network(_) | Form::Ensemble(_) | Form::WithColumns(_) => Vec::new(),
    }
}

fn by_rule(model: &ModelFile, dataset: &Dataset) -> Result<Vec<OfRule>, Invalid> {
    let (form, names) = (model.of_columns().describe()?, dataset.schema.class_names());
    if !matches!(form, Form::Rules(_) | Form::Tree(_) | Form::Card(_)) || model.voters().is_some() {
        return Ok(Vec::new());
    }
    let all = Vec::from_iter(0..dataset.rows() as u32);
    let (cells, overall) = (dataset.cells_for(&all, &model.schema), Coverage::of_rows(dataset, &all));
    let (cells, model) =
        (model.columns().iter().fold(cells, |cells, columns| columns.matrix(&cells)), model.of_columns());
    let fired = fired(&form, cells.view());
    let card = if let Form::Card(card) = form { Some(card) } else { None };
    let predictions = model.scale.map(|_| model.predict(cells.as_slice().expect("cells are stored row by row")));
    let of_rule = |((rule, shown), rows): ((usize, RuleRow), Option<Vec<u32>>)| {
        let (rows, name) = (rows?, shown.merit.map(|merit| &model.classes()[merit.class]));
        let (coverage, class) = (Coverage::of_rows(dataset, &rows), names.iter().position(|own| Some(own) == name));
        let precision = class.filter(|_| !rows.is_empty()).map(|class| coverage.share(class));
        let usual = class.map(|class| overall.share(class)).filter(|&share| share > 0.0);
        let number = predictions.as_ref().map(|predictions| {
            let errors = rows.iter().map(|&row| predictions[row as usize] - dataset.numbers()[row as usize]);
            OfNumber {
                mean: coverage.mean.filter(|_| !rows.is_empty()),
                rmse: (!rows.is_empty()).then(|| dataset.weights.select(&rows).root_mean_square(errors)),
                training_mean: card.map_or(shown.classes[0].1, |card| card.lines[rule - 1].coverage.share(0)),
            }
        });
        Some(OfRule {
            number,
            rule,
            conditions: phrases::if_all(&shown.clauses),
            class: name.cloned(),
            rows: rows.len(),
            precision,
            lift: precision.zip(usual).map(|(precision, usual)| precision / usual),
            training_rows: shown.rows,
            training_precision: shown.merit.map(|merit| merit.precision),
        })
    };
    // A card's base is its line 0.
    let numbers = usize::from(card.is_none())..;
    Ok(numbers.zip(rows_of(form, model)?).zip(fired).filter_map(of_rule).collect())
}
