//! What a model, a rule or a leaf predicts, in words.

use eciton_data::words::count;
use eciton_data::{Classes, Schema, Target};
use eciton_learn::description::{BranchingTree, Conflict, Coverage, Prediction, Rules};
use eciton_runs::ModelFile;
use eciton_stats::{decide, most_likely};
use itertools::Itertools;

use super::phrases;
use crate::notable_classes;
use crate::terminal::five_digits;

/// Of the classes with at least this probability, those with no such child.
fn most_specific(shares: &[f64], classes: &Classes, threshold: f64) -> Vec<usize> {
    let mut chosen: Vec<bool> = shares.iter().map(|&share| share >= threshold).collect();
    for class in (0..chosen.len()).filter(|&class| shares[class] >= threshold) {
        classes.parents(class).iter().for_each(|&parent| chosen[parent as usize] = false);
    }
    (0..chosen.len()).filter(|&class| chosen[class]).collect()
}

/// The likeliest class, or what a threshold makes of it. Of a set of labels: those with at least a half, which may be
/// none. In a hierarchy: the most specific of those with at least a half, or of the likeliest if none has.
pub fn predicted_classes(shares: &[f64], model: &ModelFile) -> Vec<usize> {
    let classes = model.schema.classes();
    match model.schema.target() {
        Target::Class => vec![decide(shares, model.threshold())],
        Target::Number => vec![0],
        Target::Labels => most_specific(shares, classes, 0.5),
        _ => most_specific(shares, classes, shares[most_likely(shares)].min(0.5)),
    }
}

/// The names of the predicted classes, joined by `@`. It is not for a number.
pub fn predicted(shares: &[f64], model: &ModelFile) -> String {
    predicted_classes(shares, model).into_iter().map(|class| &*model.classes()[class]).join("@")
}

/// The classes that a rule or a leaf names, the likeliest first. With several classes a row, they have at least a half,
/// or less if it takes less to name three.
fn likely(shares: &[f64], model: &ModelFile) -> Vec<usize> {
    let classes = model.schema.classes();
    if !classes.target().has_several_classes() {
        return vec![decide(shares, model.threshold())];
    }
    let telling = (0..shares.len()).filter(|&class| shares[class] > 0.0 && !classes.is_go_root(class));
    let third = telling.map(|class| shares[class]).k_largest_by(3, f64::total_cmp).next_back();
    let chosen = most_specific(shares, classes, third.map_or(0.5, |third| third.min(0.5))).into_iter();
    let chosen = chosen.filter(|&class| third.is_none() || !classes.is_go_root(class));
    chosen.sorted_by(|&a, &b| shares[b].total_cmp(&shares[a])).collect()
}

/// The likely classes or the number, in words.
fn consequent(shares: &[f64], model: &ModelFile) -> String {
    if let Some(scale) = model.scale {
        return format!("{} = {}", model.schema.target_name, phrases::amount(shares[0], scale, &model.schema));
    }
    let (classes, chosen) = (model.schema.classes(), likely(shares, model));
    if chosen.is_empty() {
        return "no label".into();
    }
    phrases::first_few(chosen.iter().map(|&class| format!("{} ({:.2})", classes.describe(class), shares[class])), ", ")
}

/// The leaf of a tree for one class.
pub(crate) fn class_leaf(prediction: &Prediction, class: usize) -> String {
    format!("{:.2}  [{}]", prediction.probability(class), count(prediction.rows(), "rows"))
}

/// The leaf of a tree in a sum: what it adds to each total, the largest amounts first.
pub(crate) fn amounts_leaf(prediction: &Prediction, schema: &Schema) -> String {
    let amount = |&(output, amount): &(usize, f64)| {
        let signed = format!("{}{}", if amount > 0.0 { "+" } else { "" }, five_digits(amount));
        if schema.target().is_number() { signed } else { format!("{signed} for {}", schema.classes().describe(output)) }
    };
    let amounts = prediction.shares().iter().sorted_by(|a, b| b.1.abs().total_cmp(&a.1.abs())).map(amount);
    let amounts = if amounts.len() == 0 { "0".into() } else { phrases::first_few(amounts, ", ") };
    format!("{amounts}  [{}]", count(prediction.rows(), "rows"))
}

/// How well a rule picks the rows of one class.
#[derive(Clone, Copy, Debug)]
pub struct Merit {
    pub class: usize,
    /// The class's share of the rule's rows.
    pub precision: f64,
    /// That, as a multiple of its share of all rows.
    pub lift: f64,
}

/// All training rows: how many, and each class's share of them.
pub(crate) struct Overall<'a> {
    model: &'a ModelFile,
    rows: f64,
    pub shares: Vec<f64>,
}

impl<'a> Overall<'a> {
    pub fn new(all: &Coverage, model: &'a ModelFile) -> Self {
        Self { model, rows: all.rows.into(), shares: all.all_shares(&model.schema) }
    }

    /// From all rules of a list or all leaves of a tree, of which each row has one.
    fn of_parts(parts: &[Prediction], model: &'a ModelFile) -> Self {
        let rows = parts.iter().map(|each| each.weight()).sum::<f64>().max(1.0);
        let mut shares = vec![0.0; model.classes().len()];
        for each in parts {
            each.shares().iter().for_each(|&(class, share)| shares[class] += share * each.weight() / rows);
        }
        Self { model, rows, shares }
    }

    pub fn of_tree(tree: &BranchingTree, model: &'a ModelFile) -> Self {
        Self::of_parts(&Vec::from_iter(tree.leaves().map(|leaf| tree.0[leaf].prediction())), model)
    }

    pub fn of_rules(Rules { rules, overall, .. }: &Rules, model: &'a ModelFile) -> Self {
        match overall {
            Some(all) => Self::new(all, model),
            None => Self::of_parts(&Vec::from_iter(rules.iter().map(|rule| rule.prediction.clone())), model),
        }
    }

    /// The classes that are enriched in the rows of a rule or leaf; none outside a hierarchy. They are named in place
    /// of the likely classes, which are the same general ones in every rule.
    pub fn enriched(&self, prediction: &Prediction) -> Vec<(usize, f64)> {
        let classes = self.model.schema.classes();
        if classes.target() != Target::Hierarchy {
            return Vec::new();
        }
        notable_classes::enriched(prediction.shares(), prediction.rows(), &self.shares, classes)
    }

    /// Each enriched class with its share and its lift, if there are any.
    pub fn enrichment(&self, prediction: &Prediction) -> Option<String> {
        let each = |(class, share): (usize, f64)| {
            let lift = share / self.shares[class];
            format!("{} ({share:.2}, lift {lift:.1})", self.model.schema.classes().describe(class))
        };
        Some(self.enriched(prediction).into_iter().map(each).join(", ")).filter(|words| !words.is_empty())
    }

    /// The classes that a rule or leaf names.
    pub fn named(&self, prediction: &Prediction) -> Vec<usize> {
        let enriched = Vec::from_iter(self.enriched(prediction).into_iter().map(|(class, _)| class));
        if enriched.is_empty() { likely(&prediction.probabilities(&self.model.schema), self.model) } else { enriched }
    }

    pub fn leaf(&self, prediction: &Prediction) -> String {
        let likely = || consequent(&prediction.probabilities(&self.model.schema), self.model);
        format!("{}  [{}]", self.enrichment(prediction).unwrap_or_else(likely), count(prediction.rows(), "rows"))
    }

    /// The merit of a rule or a leaf on the training rows: for the positive class, or else the first that it names.
    pub fn merit(&self, prediction: &Prediction) -> Option<Merit> {
        let class = self.model.schema.positive_class().or_else(|| self.named(prediction).first().copied())?;
        self.merit_for(class, prediction)
    }

    /// `None` for a numeric target, or if there is nothing to divide by.
    pub fn merit_for(&self, class: usize, prediction: &Prediction) -> Option<Merit> {
        let precision = prediction.shares().iter().find(|pair| pair.0 == class).map_or(0.0, |pair| pair.1);
        let is_defined = self.model.scale.is_none() && prediction.rows() > 0 && self.shares[class] > 0.0;
        is_defined.then(|| Merit { class, precision, lift: precision / self.shares[class] })
    }

    /// What a rule predicts, how many of the training rows it has, and its merit there.
    fn conclusion(&self, prediction: &Prediction) -> String {
        let (model, rows) = (self.model, prediction.rows());
        let share = 100.0 * rows as f64 / self.rows;
        if let Some(says) = self.enrichment(prediction) {
            return format!("{says}  [{}, {share:.1}%]", count(rows, "rows"));
        }
        let shares = prediction.probabilities(&model.schema);
        let merit = self.merit(prediction).map(|Merit { class, precision, lift }| {
            let is_named = likely(&shares, model) == [class];
            let whose = if is_named { ",".into() } else { format!("; for {}:", model.classes()[class]) };
            format!("{whose} precision {precision:.2}, lift {lift:.2}")
        });
        format!("{}  [{}, {share:.1}%{}]", consequent(&shares, model), count(rows, "rows"), merit.unwrap_or_default())
    }
}

/// The conclusion of each rule, with its say in a conflict.
pub(crate) fn of_rules(rules: &Rules, model: &ModelFile) -> Vec<String> {
    if let Some(prediction) = rules.constant() {
        return vec![consequent(&prediction.probabilities(&model.schema), model)];
    }
    let say = |rule: usize| match &rules.conflict {
        Conflict::Order => None,
        Conflict::Strength(of) => of.get(rule).map(|strength| format!("  strength {strength:.3}")),
        Conflict::Votes(of) => of.get(rule).map(|votes| format!("  {:.1} votes", votes.iter().sum::<f64>())),
    };
    let (overall, rules) = (Overall::of_rules(rules, model), rules.rules.iter().enumerate());
    rules.map(|(number, rule)| overall.conclusion(&rule.prediction) + &say(number).unwrap_or_default()).collect()
}
