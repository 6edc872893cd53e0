//! The model of a `rule-committee`.

use eciton_data::{Labels, Schema};
use eciton_learn::{Batch, Description, Model, Variations, Vary};
use serde::{Deserialize, Serialize};

use super::Stored;
use super::tree::{Node, Tree};
use crate::counting::Counts;

#[derive(Debug, Serialize, Deserialize)]
pub struct Forest {
    pub committee: Committee,
}

/// A forest. A leaf lists its training rows, which takes far less room than a share for each of thousands of classes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Committee {
    pub members: Vec<Tree<Vec<u32>>>,
    /// Of the training rows.
    pub labels: Labels,
    /// Each attribute's share of the variance that all terms take away. It favours attributes with many values, so
    /// nothing shows it; it stays as a part of the model file.
    pub importance: Vec<f64>,
}

impl Committee {
    /// The mean of the leaves that a row reaches. Every row's labels hold their ancestors, so no class can get more
    /// than its parent.
    pub fn predict(&self, row: &[f64], out: &mut [f64]) {
        out.fill(0.0);
        let mut total = 0.0;
        self.members.iter().for_each(|member| self.add(member.leaf(row).1, 1.0, out, &mut total));
        out.iter_mut().for_each(|share| *share /= total);
    }

    /// Adds a leaf's shares of the classes, `times` over.
    fn add(&self, leaf: &[u32], times: f64, sums: &mut [f64], total: &mut f64) {
        let weight = times / leaf.len() as f64;
        for &row in leaf {
            *total += weight;
            self.labels.of(row as usize).iter().for_each(|&class| sums[class as usize] += weight);
        }
    }
}

impl Model for Stored<Forest> {
    const SIZES: &'static [&'static str] = &["rules", "terms"];

    fn sizes(&self) -> Vec<usize> {
        let sizes = self.rules.committee.members.iter().map(Tree::size);
        sizes.fold([0, 0], |[rules, terms], size| [rules + size.0, terms + size.1]).to_vec()
    }

    fn predict(&self, batch: Batch<'_>) {
        batch.rows().for_each(|(row, out)| self.rules.committee.predict(row, out));
    }

    fn describe(&self, schema: &Schema) -> Description<'_> {
        let (Committee { members, labels, .. }, classes) = (&self.rules.committee, schema.class_names().len());
        let predict =
            move |rows: &Vec<u32>| Counts::from_dense(rows.len(), labels.select(rows).counts(classes)).prediction();
        Description::mean(members.len(), move |member| Description::tree(members[member].describe(predict)))
    }

    fn fits(&self, schema: &Schema) -> bool {
        let Committee { members, labels, importance } = &self.rules.committee;
        let is_leaf = |rows: &Vec<u32>| !rows.is_empty() && rows.iter().all(|&row| (row as usize) < labels.rows());
        !members.is_empty()
            && labels.is_sound(schema.class_names().len())
            && importance.len() == schema.attributes.len()
            && members.iter().all(|member| member.fits(schema, is_leaf))
    }

    fn variations(&self) -> Option<&dyn Variations> {
        Some(&self.rules.committee)
    }
}

impl Variations for Committee {
    fn steps(&self, schema: &Schema) -> usize {
        2000 * self.members.len() / schema.attributes.len() + 3 * schema.class_names().len()
    }

    /// Only the trees that test the changed attribute on the row's way are visited again.
    fn of_row(&self, row: &[f64], schema: &Schema, voters: Option<&[u32]>) -> Vary<'_> {
        let members = voters.map_or_else(|| Vec::from_iter(0..self.members.len() as u32), <[u32]>::to_vec);
        let (mut row, mut sums, mut total) = (row.to_vec(), vec![0.0; schema.class_names().len()], 0.0);
        let mut testers = vec![Vec::new(); row.len()];
        for tree in members.iter().map(|&member| &self.members[member as usize]) {
            let mut tested = Vec::new();
            let (index, leaf) = tree.follow(&row, |condition| tested.push(condition.0));
            self.add(leaf, 1.0, &mut sums, &mut total);
            tested.sort_unstable();
            tested.dedup();
            tested.into_iter().for_each(|attribute| testers[attribute].push((tree, index, leaf)));
        }
        Box::new(move |attribute, cell, out| {
            let own = std::mem::replace(&mut row[attribute], cell);
            out.copy_from_slice(&sums);
            for &(tree, index, old) in &testers[attribute] {
                let (reached, new) = tree.leaf(&row);
                if reached != index {
                    self.add(old, -1.0, out, &mut 0.0);
                    self.add(new, 1.0, out, &mut 0.0);
                }
            }
            row[attribute] = own;
            out.iter_mut().for_each(|share| *share /= total);
        })
    }

    fn out_of_bag(&self, rows: &[u32]) -> Vec<Vec<u32>> {
        let (mut voters, mut last_learner) = (vec![Vec::new(); rows.len()], vec![None; self.labels.rows()]);
        for (number, member) in (0..).zip(&self.members) {
            for node in &member.0 {
                if let Node::Leaf(learnt) = node {
                    learnt.iter().for_each(|&row| last_learner[row as usize] = Some(number));
                }
            }
            for (voters, &row) in voters.iter_mut().zip(rows) {
                voters.extend(Some(number).filter(|&number| last_learner[row as usize] != Some(number)));
            }
        }
        voters
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;
    use eciton_data::synthetic;
    use eciton_learn::fit;

    use super::*;
    use crate::trees::{CommitteeLearner, CommitteeSettings};

    #[test]
    fn a_variation_is_the_prediction_for_the_changed_row() {
        let dataset = synthetic::flat(80, 8, 3, Seed::new(1));
        let learner = CommitteeLearner(CommitteeSettings { members: 5, ..Default::default() });
        let committee = fit(&learner, &dataset, Seed::new(1), None).unwrap().model.rules.committee;
        let (mut found, mut expected) = ([0.0; 3], [0.0; 3]);
        let mut vary = committee.of_row(dataset.row(0), &dataset.schema, None);
        for (attribute, &cell) in (1..80).flat_map(|row| dataset.row(row).iter().enumerate()) {
            let mut row = dataset.row(0).to_vec();
            row[attribute] = cell;
            committee.predict(&row, &mut expected);
            vary(attribute, cell, &mut found);
            assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-12));
        }
        // Each member leaves out a fifth of the rows.
        assert_eq!(committee.out_of_bag(&Vec::from_iter(0..80)).concat().len(), 5 * 16);
    }
}
