//! The model of a `rule-committee`.

use eciton_data::Labels;
use serde::{Deserialize, Serialize};

use super::{Node, Tree};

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
    pub(super) fn predict(&self, row: &[f64], out: &mut [f64]) {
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

    /// A function of an attribute and a cell, which fills in what these members predict for `row` with that cell. It
    /// visits again only the trees that test the attribute on the row's way.
    pub fn variations<'a>(
        &'a self,
        members: &[u32],
        row: &[f64],
        classes: usize,
    ) -> impl FnMut(usize, f64, &mut [f64]) + use<'a> {
        let (mut row, mut sums, mut total) = (row.to_vec(), vec![0.0; classes], 0.0);
        let mut testers = vec![Vec::new(); row.len()];
        for tree in members.iter().map(|&member| &self.members[member as usize]) {
            let mut tested = Vec::new();
            let (index, leaf) = tree.follow(&row, |condition| tested.push(condition.0));
            self.add(leaf, 1.0, &mut sums, &mut total);
            tested.sort_unstable();
            tested.dedup();
            tested.into_iter().for_each(|attribute| testers[attribute].push((tree, index, leaf)));
        }
        move |attribute, cell, out| {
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
        }
    }

    /// For each of these training rows, the members that did not learn from it.
    pub fn out_of_bag(&self, rows: &[u32]) -> Vec<Vec<u32>> {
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
    use eciton_colony::{Seed, fit};
    use eciton_data::synthetic;

    use crate::{CommitteeLearner, CommitteeSettings, RuleModel};

    #[test]
    fn a_variation_is_the_prediction_for_the_changed_row() {
        let dataset = synthetic::flat(80, 8, 3, Seed::new(1));
        let learner = CommitteeLearner(CommitteeSettings { members: 5, ..Default::default() });
        let model = fit(&learner, &learner.prepare(dataset.clone()), Seed::new(1)).unwrap().model;
        let RuleModel::Committee(committee) = &model else { panic!("it is no committee") };
        let (mut found, mut expected) = ([0.0; 3], [0.0; 3]);
        let mut vary = committee.variations(&[0, 1, 2, 3, 4], dataset.row(0), 3);
        for (attribute, &cell) in (1..80).flat_map(|row| dataset.row(row).iter().enumerate()) {
            let mut row = dataset.row(0).to_vec();
            row[attribute] = cell;
            model.predict(&row, &mut expected);
            vary(attribute, cell, &mut found);
            assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-12));
        }
        // Each member leaves out a fifth of the rows.
        assert_eq!(committee.out_of_bag(&Vec::from_iter(0..80)).concat().len(), 5 * 16);
    }
}
