//! What a model, a rule or a leaf predicts, in words.

use eciton_data::{Classes, Target};
use eciton_learn::description::{BranchingTree, Conflict, Prediction, Rules};
use eciton_runs::ModelFile;
use eciton_stats::{decide, most_likely};

use super::{enrichment, phrases};

const CLASSES_SHOWN: usize = 5;

/// Of the classes with at least this probability, those with no such child.
fn most_specific(shares: &[f64], classes: &Classes, threshold: f64) -> Vec<usize> {
    let mut chosen: Vec<bool> = shares.iter().map(|&share| share >= threshold).collect();
    for class in (0..chosen.len()).filter(|&class| shares[class] >= threshold) {
        classes.parents(class).iter().for_each(|&parent| chosen[parent as usize] = false);
    }
    (0..chosen.len()).filter(|&class| chosen[class]).collect()
}

/// The likeliest class, or what a threshold makes of it. In a hierarchy: the most specific of those with at least a half, or of the likeliest if none
/// has. Of a set of labels: those with at least a half, which may be none.
pub fn predicted_classes(shares: &[f64], model: &ModelFile) -> Vec<usize> {
    let classes = model.schema.classes();
    match model.schema.target() {
        Target::Class => vec![decide(shares, model.threshold())],
        Target::Number => vec![0],
        Target::Labels => most_specific(shares, classes, 0.5),
        _ => most_specific(shares, classes, shares[most_likely(shares)].min(0.5)),
    }
}

/// Their names, joined by `@`. It is not for a number.
pub fn predicted(shares: &[f64], model: &ModelFile) -> String {
    predicted_classes(shares, model).into_iter().map(|class| &*model.classes()[class]).collect::<Vec<_>>().join("@")
}

/// With several classes a row, "likely" is a half, or less if it takes less to name three.
fn likely(shares: &[f64], model: &ModelFile) -> Vec<usize> {
    let (classes, mut chosen) = (model.schema.classes(), vec![decide(shares, model.threshold())]);
    if classes.target().has_several_classes() {
        let mut ranked: Vec<f64> = (0..shares.len())
            .filter(|&class| shares[class] > 0.0 && !classes.is_go_root(class))
            .map(|class| shares[class])
            .collect();
        ranked.sort_by(|a, b| b.total_cmp(a));
        chosen = most_specific(shares, classes, ranked.get(2).or(ranked.last()).map_or(0.5, |third| third.min(0.5)));
        chosen.retain(|&class| ranked.is_empty() || !classes.is_go_root(class));
        chosen.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
    }
    chosen
}

/// The likely classes or the number, in words.
pub(crate) fn consequent(shares: &[f64], model: &ModelFile) -> String {
    if let Some(scale) = model.scale {
        return format!("{} = {}", model.schema.target_name, phrases::amount(shares[0], scale));
    }
    let (classes, chosen) = (model.schema.classes(), likely(shares, model));
    if chosen.is_empty() {
        return "no label".into();
    }
    let named =
        chosen.iter().take(CLASSES_SHOWN).map(|&class| format!("{} ({:.2})", classes.describe(class), shares[class]));
    named
        .chain(chosen.get(CLASSES_SHOWN).map(|_| format!("and {} more", chosen.len() - CLASSES_SHOWN)))
        .collect::<Vec<_>>()
        .join(", ")
}

/// The leaf of a tree for one class.
pub(crate) fn class_leaf(prediction: &Prediction, class: usize) -> String {
    format!("{:.2}  [{} rows]", prediction.probability(class), prediction.rows())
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

impl Merit {
    /// `None` if there is nothing to divide by.
    pub(super) fn new(class: usize, rows: usize, precision: f64, overall: f64) -> Option<Self> {
        (rows > 0 && overall > 0.0).then_some(Self { class, precision, lift: precision / overall })
    }
}

/// All training rows: how many, and each class's share of them.
pub(crate) struct Overall {
    pub rows: f64,
    pub shares: Vec<f64>,
}

impl Overall {
    /// From all rules of a list or all leaves of a tree, of which each row has one.
    fn of_parts(parts: &[Prediction], model: &ModelFile) -> Self {
        let rows = parts.iter().map(|each| each.weight()).sum::<f64>().max(1.0);
        let mut shares = vec![0.0; model.classes().len()];
        for each in parts {
            each.shares().iter().for_each(|&(class, share)| shares[class] += share * each.weight() / rows);
        }
        Self { rows, shares }
    }

    pub fn of_tree(tree: &BranchingTree, model: &ModelFile) -> Self {
        Self::of_parts(&Vec::from_iter(tree.leaves().map(|leaf| tree.0[leaf].prediction())), model)
    }

    pub fn of_rules(Rules { rules, overall, .. }: &Rules, model: &ModelFile) -> Self {
        match overall {
            Some(all) => Self { rows: all.rows.into(), shares: all.all_shares(&model.schema) },
            None => Self::of_parts(&Vec::from_iter(rules.iter().map(|rule| rule.prediction.clone())), model),
        }
    }

    /// In a hierarchy the likely classes are the same general ones in every rule, so it names these if it has any.
    fn enriched(&self, prediction: &Prediction, model: &ModelFile) -> Option<Vec<(usize, f64)>> {
        let classes = Some(model.schema.classes()).filter(|classes| classes.target() == Target::Hierarchy)?;
        Some(enrichment::enriched(prediction.shares(), prediction.rows(), &self.shares, classes))
            .filter(|own| !own.is_empty())
    }

    /// The classes that a rule or leaf names.
    pub fn named(&self, prediction: &Prediction, model: &ModelFile) -> Vec<usize> {
        match self.enriched(prediction, model) {
            Some(enriched) => enriched.into_iter().map(|(class, _)| class).collect(),
            None => likely(&prediction.probabilities(&model.schema), model),
        }
    }

    pub fn leaf(&self, prediction: &Prediction, model: &ModelFile) -> String {
        let says = match self.enriched(prediction, model) {
            Some(enriched) => enrichment::phrase(&enriched, &self.shares, model.schema.classes()),
            None => consequent(&prediction.probabilities(&model.schema), model),
        };
        format!("{says}  [{} rows]", prediction.rows())
    }

    /// Of a rule or a leaf on the training rows: for the positive class, or else the first that it names. A number
    /// has none.
    pub fn merit(&self, prediction: &Prediction, model: &ModelFile) -> Option<Merit> {
        if model.scale.is_some() {
            return None;
        }
        let class = model.schema.positive_class().or_else(|| self.named(prediction, model).first().copied())?;
        let precision = prediction.shares().iter().find(|pair| pair.0 == class).map_or(0.0, |pair| pair.1);
        Merit::new(class, prediction.rows(), precision, self.shares[class])
    }

    /// What a rule predicts, how many of the training rows it has, and its merit there.
    pub fn conclusion(&self, prediction: &Prediction, model: &ModelFile) -> String {
        let rows = prediction.rows();
        let share = 100.0 * rows as f64 / self.rows;
        if let Some(enriched) = self.enriched(prediction, model) {
            let says = enrichment::phrase(&enriched, &self.shares, model.schema.classes());
            return format!("{says}  [{rows} rows, {share:.1}%]");
        }
        let shares = prediction.probabilities(&model.schema);
        let merit = self.merit(prediction, model).map(|Merit { class, precision, lift }| {
            let whose = if likely(&shares, model) == [class] {
                ",".into()
            } else {
                format!("; for {}:", model.classes()[class])
            };
            format!("{whose} precision {precision:.2}, lift {lift:.2}")
        });
        format!("{}  [{rows} rows, {share:.1}%{}]", consequent(&shares, model), merit.unwrap_or_default())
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
    rules.map(|(number, rule)| overall.conclusion(&rule.prediction, model) + &say(number).unwrap_or_default()).collect()
}
