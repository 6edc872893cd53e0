//! A model's rules or leaves, one to a row of a table.

use eciton_colony::{Invalid, ensure};
use eciton_data::Schema;
use eciton_learn::ModelFile;
use eciton_learn::description::{ClassTree, Form, Node, Prediction};

use super::phrases;

pub struct RuleRow {
    /// The member of a committee, or the tree of one class, that it is in. They are numbered from 0.
    pub part: Option<usize>,
    pub terms: Vec<String>,
    /// The classes that it names, with their probabilities.
    pub classes: Vec<(usize, f64)>,
    /// The class among whose rows those probabilities hold.
    pub within: Option<usize>,
    pub rows: usize,
}

/// In the order that `eciton show` has them.
pub fn rule_table(model: &ModelFile) -> Result<Vec<RuleRow>, Invalid> {
    let rows = rows_of(model.describe()?, &model.schema)?;
    ensure(!rows.is_empty(), &format!("a model of `{}` has no rules", model.kind)).map(|()| rows)
}

fn rows_of(form: Form<'_>, schema: &Schema) -> Result<Vec<RuleRow>, Invalid> {
    let row = |terms: Vec<String>, prediction: &Prediction| {
        let shares = prediction.probabilities(schema);
        let classes = phrases::likely(&shares, &schema.classes).into_iter().map(|class| (class, shares[class]));
        RuleRow { part: None, terms, classes: classes.collect(), within: None, rows: prediction.rows() }
    };
    let mut rows = Vec::new();
    match form {
        Form::Text(_) | Form::Constant(_) | Form::Network(_) => {}
        Form::Rules(rules) => rows.extend(rules.iter().map(|rule| {
            row(rule.conditions.iter().map(|&each| phrases::term(each, true, schema)).collect(), &rule.prediction)
        })),
        Form::Tree(nodes) => rows.extend(leaves(&nodes, schema).map(|(terms, prediction)| row(terms, prediction))),
        Form::ClassTrees(trees) => {
            for (part, &ClassTree { class, parent, ref nodes }) in trees.iter().enumerate() {
                rows.extend(leaves(nodes, schema).map(|(terms, prediction)| RuleRow {
                    part: Some(part),
                    terms,
                    classes: vec![(class, prediction.probability(class))],
                    within: parent,
                    rows: prediction.rows(),
                }));
            }
        }
        Form::Mean(parts) => {
            for part in 0..parts.count {
                let own = rows_of(parts.get(part, schema)?, schema)?;
                rows.extend(own.into_iter().map(|row| RuleRow { part: Some(part), ..row }));
            }
        }
    }
    Ok(rows)
}

fn leaves<'a>(nodes: &'a [Node], schema: &Schema) -> impl Iterator<Item = (Vec<String>, &'a Prediction)> + use<'a> {
    let branches = phrases::branches(nodes, schema);
    let leaves = phrases::outline(nodes).map(|(node, _)| node).filter(|&node| nodes[node].split.is_none());
    leaves.map(move |node| {
        (phrases::path(&branches, node).into_iter().map(String::from).collect(), &nodes[node].prediction)
    })
}
