//! How common each class of a hierarchy is, and so how much it says to name it.

use serde::{Deserialize, Serialize};

use crate::{Classes, Labels};

/// Counts of some training rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClassRows {
    rows: u32,
    /// For each class: the rows that have it, and those that have all its parents.
    own: Vec<u32>,
    with_parents: Vec<u32>,
}

impl ClassRows {
    pub fn new(classes: &Classes, labels: &Labels) -> Self {
        let (rows, own) = (labels.rows() as u32, labels.counts(classes.names.len()));
        let rarest = |class| classes.parents(class).iter().copied().min_by_key(|&parent| own[parent as usize]);
        let mut with_parents =
            Vec::from_iter((0..own.len()).map(|class| rarest(class).map_or(rows, |up| own[up as usize])));
        // A class with several parents is looked at only in the rows of the rarest.
        let mut watched = vec![Vec::new(); own.len()];
        for class in (0..own.len()).filter(|&class| classes.parents(class).len() > 1) {
            rarest(class).into_iter().for_each(|parent| watched[parent as usize].push(class));
        }
        for row in (0..labels.rows()).map(|row| labels.of(row)) {
            for &class in row.iter().flat_map(|&parent| &watched[parent as usize]) {
                let lacks = classes.parents(class).iter().any(|parent| row.binary_search(parent).is_err());
                with_parents[class] -= u32::from(lacks);
            }
        }
        Self { rows, own, with_parents }
    }

    /// Each class's share of the rows.
    pub fn shares(&self) -> Vec<f64> {
        self.own.iter().map(|&own| f64::from(own) / f64::from(self.rows.max(1))).collect()
    }

    /// The bits that it takes to learn that a row has a class, once its parents are known: the information accretion
    /// of Clark and Radivojac (2013). A class that no row has gets none. Nor does a root of the Gene Ontology, as each
    /// aspect stands by itself.
    pub fn accretion(&self, classes: &Classes, class: usize) -> f64 {
        let (own, all) = (self.own[class], self.with_parents[class]);
        if (1..all).contains(&own) && !classes.is_go_root(class) {
            libm::log2(f64::from(all) / f64::from(own))
        } else {
            0.0
        }
    }

    pub fn is_sound(&self, classes: usize) -> bool {
        [&self.own, &self.with_parents].iter().all(|counts| counts.len() == classes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hierarchy_builder::Declared;

    #[test]
    fn a_class_is_judged_among_the_rows_that_have_all_its_parents() {
        let mut declared = Declared::default();
        [("a", "c"), ("b", "c"), ("a", "d")].iter().for_each(|(parent, child)| declared.edge(parent, child).unwrap());
        let classes = declared.build().unwrap();
        let labels = Labels::from_iter([&[0, 1, 2][..], &[0, 1], &[0], &[0], &[1], &[1], &[1], &[1]]);
        let counted = ClassRows::new(&classes, &labels);
        assert_eq!([0, 2, 3].map(|class| counted.accretion(&classes, class)), [1.0, 1.0, 0.0]);
        assert_eq!(counted.shares()[2], 0.125);
    }
}
