//! The few classes that are worth naming among many: a row's most useful ones, and those that set a rule's rows apart.

use std::collections::BinaryHeap;

use eciton_data::{Classes, Target};
use eciton_runs::ModelFile;
use itertools::Itertools;

/// A class is listed beside one of its descendants only if it is likelier by so much.
const MARGIN: f64 = 0.1;
/// So many enriched classes are named.
const ENRICHED: usize = 4;

/// Picks a row's most useful classes.
pub struct Top<'a> {
    classes: &'a Classes,
    /// In a hierarchy, each class's share of the training rows, or 1 for a root.
    usual: Option<Vec<f64>>,
}

/// For a model file that lacks the counts of its training rows: each level is taken to halve them.
fn halved(classes: &Classes) -> Vec<f64> {
    let mut shares: Vec<f64> = Vec::new();
    for class in 0..classes.names.len() {
        shares.push(classes.parents(class).iter().map(|&parent| shares[parent as usize]).fold(1.0, f64::min) / 2.0);
    }
    shares
}

impl<'a> Top<'a> {
    pub fn new(model: &'a ModelFile) -> Self {
        let classes = model.schema.classes();
        let usual = (classes.target() == Target::Hierarchy).then(|| {
            let shares = model.class_rows.as_ref().map_or_else(|| halved(classes), |counted| counted.shares());
            (0..shares.len()).map(|class| if classes.is_root(class) { 1.0 } else { shares[class] }).collect()
        });
        Self { classes, usual }
    }

    /// Whether a class is likelier for this row than usual, and how much it says: `p log(p / usual)` if it is, and
    /// otherwise `p (1 - usual)`. Outside a hierarchy it is `p`.
    fn usefulness(&self, class: usize, probability: f64) -> (bool, f64) {
        match self.usual.as_ref().map(|all| all[class]) {
            Some(usual) if probability > usual && usual > 0.0 => (true, probability * libm::log(probability / usual)),
            usual => (false, probability * (1.0 - usual.unwrap_or(0.0))),
        }
    }

    /// Up to `count` of the most useful classes, listed with the likeliest first.
    pub fn of(&self, probabilities: &[f64], count: usize) -> Vec<usize> {
        // The bits of a positive number rise with it. Of equals, the deeper class comes first.
        let rank = |(class, &probability): (usize, &f64)| {
            let (is_raised, says) = self.usefulness(class, probability);
            (says > 0.0).then_some((is_raised, says.to_bits(), class))
        };
        let mut ranked = BinaryHeap::from_iter(probabilities.iter().enumerate().filter_map(rank));
        let mut listed = Vec::new();
        while let Some((.., class)) = ranked.pop().filter(|_| listed.len() < count) {
            let own = Lineage::of(class, self.classes);
            // Of two related classes, the ancestor has the lower number.
            let gap = |other: &Lineage| probabilities[class.min(other.class)] - probabilities[class.max(other.class)];
            if !listed.iter().any(|other| gap(other) < MARGIN && own.is_related(other)) {
                listed.push(own);
            }
        }
        let listed = listed.into_iter().map(|own| own.class);
        listed.sorted_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a]).then(a.cmp(&b))).collect()
    }
}

/// How far a share lies above the overall one: the log-likelihood ratio of the G-test, for each row.
fn surprise(share: f64, overall: f64) -> f64 {
    let term = |own: f64, usual: f64| if own > 0.0 { own * libm::log(own / usual) } else { 0.0 };
    if share > overall && overall > 0.0 { term(share, overall) + term(1.0 - share, 1.0 - overall) } else { 0.0 }
}

/// The classes that are most enriched in some rows, each with its share. None is above or below another.
/// Each class is judged with one row less, so that a rare one cannot lead by the luck of a single row.
pub(crate) fn enriched(shares: &[(usize, f64)], rows: usize, overall: &[f64], classes: &Classes) -> Vec<(usize, f64)> {
    let judged = |&(class, share): &(usize, f64)| (surprise(share - 1.0 / rows as f64, overall[class]), class, share);
    let raised = shares.iter().map(judged).filter(|&(own, class, _)| own > 0.0 && !classes.is_root(class));
    let mut named: Vec<(Lineage, f64)> = Vec::new();
    // Of equals, the deeper class says more.
    for (_, class, share) in raised.sorted_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1))) {
        let own = Lineage::of(class, classes);
        if !named.iter().any(|(other, _)| own.is_related(other)) {
            named.push((own, share));
        }
        if named.len() == ENRICHED {
            break;
        }
    }
    named.into_iter().map(|(own, share)| (own.class, share)).collect()
}

/// A class with its ancestors.
struct Lineage {
    class: usize,
    all: Vec<u32>,
}

impl Lineage {
    fn of(class: usize, classes: &Classes) -> Self {
        let (mut all, mut next) = (vec![class as u32], 0);
        while let Some(&own) = all.get(next) {
            for parent in classes.parents(own as usize) {
                all.extend((!all.contains(parent)).then_some(parent));
            }
            next += 1;
        }
        Self { class, all }
    }

    /// Whether either is an ancestor of the other.
    fn is_related(&self, other: &Self) -> bool {
        self.all.contains(&(other.class as u32)) || other.all.contains(&(self.class as u32))
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;
    use eciton_data::synthetic::hierarchical;

    use super::*;

    #[test]
    fn an_ancestor_is_listed_only_if_it_is_clearly_likelier() {
        // The class 12 lies below 3, which lies below 0.
        let classes = &hierarchical(1, 1, Seed::new(1)).schema.classes().clone();
        let (top, mut probabilities) = (Top { classes, usual: Some(halved(classes)) }, [0.0; 39]);
        for (class, probability) in [(0, 0.9), (3, 0.55), (12, 0.5), (1, 0.4)] {
            probabilities[class] = probability;
        }
        assert_eq!([1, 2, 9].map(|count| top.of(&probabilities, count)), [vec![12], vec![0, 12], vec![0, 12, 1]]);
    }
}
