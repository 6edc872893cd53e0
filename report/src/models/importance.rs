//! How much each attribute matters to a model, from its file alone.

use eciton_colony::Invalid;
use eciton_data::Schema;
use eciton_learn::ModelFile;
use eciton_learn::description::{Card, Coverage, Form, MultiwayTree, Node, Prediction, Rule, RuleSet};

/// Shares that add up to 1, or all 0. They are of the permutation importance if the file has one, and otherwise of the
/// impurity that the tests of rules and trees take away, or of how far a scorecard's points vary. `None` for any other model.
pub fn importances(model: &ModelFile) -> Result<Option<Vec<f64>>, Invalid> {
    let mut gains = vec![0.0; model.schema.attributes.len()];
    match &model.importance {
        Some(measured) => gains = measured.rises.iter().map(|rise| rise.max(0.0)).collect(),
        None if add_gains(model.describe()?, model, &mut gains)? => {}
        None => return Ok(None),
    }
    let total = gains.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    Ok(Some(gains.into_iter().map(|gain| gain / total).collect()))
}

/// Some training rows, and each class's share of them, or their mean in deviations.
#[derive(Default)]
struct Group {
    rows: f64,
    shares: Vec<f64>,
}

impl Group {
    /// Joins another to it. Returns by how much keeping them apart lowers the Gini impurity or the variance, times the rows.
    fn join(&mut self, other: &Self) -> f64 {
        let (weight, mut distance) = (other.rows / (self.rows + other.rows).max(1.0), 0.0);
        self.shares.resize(other.shares.len(), 0.0);
        for (own, theirs) in self.shares.iter_mut().zip(&other.shares) {
            distance += (theirs - *own) * (theirs - *own);
            *own += weight * (theirs - *own);
        }
        let gain = self.rows * weight * distance;
        self.rows += other.rows;
        gain
    }
}

/// Returns `false` if the model has a part that is neither rules, a tree nor a scorecard.
fn add_gains(form: Form<'_>, model: &ModelFile, gains: &mut [f64]) -> Result<bool, Invalid> {
    let schema = &model.schema;
    let group = |prediction: &Prediction, shares| Group { rows: prediction.rows() as f64, shares };
    let of_all_classes = |prediction: &Prediction| match model.scale {
        Some(scale) => group(prediction, vec![scale.standard(prediction.probability(0))]),
        None => group(prediction, prediction.probabilities(schema)),
    };
    match form {
        Form::Text(_) | Form::Network(_) | Form::Layered(_) | Form::Blend(..) => return Ok(false),
        Form::Constant(_) => {}
        Form::Rules(rules) => list(&rules, of_all_classes, gains),
        Form::Tree(nodes) => tree(&nodes, of_all_classes, gains),
        Form::RuleSet(own) => set(own, gains),
        Form::Multiway(own) => multiway(own, schema, gains),
        Form::Card(own) => card(own, model, gains),
        Form::ClassTrees(trees) => {
            for each in trees {
                tree(&each.nodes, |leaf| group(leaf, vec![leaf.probability(each.class)]), gains);
            }
        }
        Form::Mean(parts) => {
            for part in 0..parts.count {
                if !add_gains(parts.get(part, schema)?, model, gains)? {
                    return Ok(false);
                }
            }
        }
    }
    Ok(true)
}

/// A rule parts its rows from those of the later rules. Its terms share that gain evenly.
fn list(rules: &[Rule], group: impl Fn(&Prediction) -> Group, gains: &mut [f64]) {
    let mut later = Group::default();
    for Rule { conditions, prediction, .. } in rules.iter().rev() {
        let gain = later.join(&group(prediction));
        conditions.iter().for_each(|condition| gains[condition.0] += gain / conditions.len() as f64);
    }
}

/// A rule parts its rows from all others. Its terms share that gain evenly.
fn set(set: &RuleSet, gains: &mut [f64]) {
    let group = |of: &Coverage| Group { rows: of.rows.into(), shares: of.shares().collect() };
    for rule in &set.rules {
        let classes = set.all.classes.iter().zip(&rule.coverage.classes).map(|(all, own)| all.saturating_sub(*own));
        let others = Coverage::of_classes(set.all.rows.saturating_sub(rule.coverage.rows), classes.collect());
        let gain = group(&others).join(&group(&rule.coverage));
        rule.conditions.iter().for_each(|condition| gains[condition.0] += gain / rule.conditions.len() as f64);
    }
}

fn multiway(tree: &MultiwayTree, schema: &Schema, gains: &mut [f64]) {
    // For each node, its children so far.
    let mut joined = Vec::from_iter(tree.0.iter().map(|_| Group::default()));
    for (node, parent) in tree.0.iter().zip(tree.parents()).filter_map(|(node, parent)| Some((node, parent?))) {
        let own = Group { rows: node.rows, shares: node.prediction().probabilities(schema) };
        gains[node.conditions[0].0] += joined[parent].join(&own);
    }
}

/// A line counts by the standard deviation of the points that it gives. Its terms share that evenly.
fn card(card: &Card, model: &ModelFile, gains: &mut [f64]) {
    for line in &card.lines {
        // Points that all classes get change nothing, if a row has one class.
        let common = if model.schema.target().has_one_class() {
            line.points.iter().sum::<f64>() / line.points.len() as f64
        } else {
            0.0
        };
        let spreads = line.points.iter().map(|points| (points - common) * line.deviation);
        let spread = match model.scale {
            Some(scale) => spreads.sum::<f64>().abs() * card.unit / scale.unit(),
            None => spreads.map(|own| own.powi(2)).sum::<f64>().sqrt(),
        };
        let attributes = line.factor.attributes();
        attributes.iter().for_each(|&attribute| gains[attribute] += spread / attributes.len() as f64);
    }
}

fn tree(nodes: &[Node], group: impl Fn(&Prediction) -> Group, gains: &mut [f64]) {
    let mut groups = Vec::from_iter(nodes.iter().map(|_| Group::default()));
    // Children come after their parents.
    for (index, node) in nodes.iter().enumerate().rev() {
        groups[index] = match node.split {
            None => group(&node.prediction),
            Some(split) => {
                let [mut yes, no] = [split.yes, split.no].map(|child| std::mem::take(&mut groups[child]));
                gains[split.condition.0] += yes.join(&no);
                yes
            }
        };
    }
}
