//! A row's most useful classes.

use std::collections::BinaryHeap;

use eciton_data::{Classes, Target};
use eciton_runs::ModelFile;

use crate::lineage::Lineage;

/// A class is listed beside one of its descendants only if it is likelier by so much.
const MARGIN: f64 = 0.1;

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
            shares
                .into_iter()
                .enumerate()
                .map(|(class, share)| if classes.is_root(class) { 1.0 } else { share })
                .collect()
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
        let (mut ranked, mut listed) =
            (BinaryHeap::from_iter(probabilities.iter().enumerate().filter_map(rank)), Vec::new());
        while let Some((.., class)) = ranked.pop().filter(|_| listed.len() < count) {
            let own = Lineage::of(class, self.classes);
            // Of two related classes, the ancestor has the lower number.
            let gap = |other: &Lineage| probabilities[class.min(other.class)] - probabilities[class.max(other.class)];
            if !listed.iter().any(|other| gap(other) < MARGIN && own.is_related(other)) {
                listed.push(own);
            }
        }
        let mut listed = Vec::from_iter(listed.into_iter().map(|own| own.class));
        listed.sort_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a]).then(a.cmp(&b)));
        listed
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
