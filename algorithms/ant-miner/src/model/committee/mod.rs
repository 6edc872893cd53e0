//! The model of a `rule-committee`.

mod member;
mod row_lists;
mod stored;
mod summary;
mod sums;
mod tallies;

use std::sync::OnceLock;

use eciton_data::{Labels, Schema};
use eciton_learn::description::{Description, Prediction};
use eciton_learn::{Batch, Invalid, Model, Variations, Vary};
use serde::{Deserialize, Serialize};

use super::Stored;
use crate::counting::Counts;
use member::Descent;
pub use member::Member;
use sums::add_times;
use tallies::Tallies;

#[derive(Debug, Serialize, Deserialize)]
pub struct Forest {
    pub committee: Committee,
}

/// A forest. A leaf lists the set of classes of each of its training rows, which takes far less room than a share for
/// each of thousands of classes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "stored::Read")]
pub struct Committee {
    members: Vec<Member>,
    /// The sets that leaves list, each once and in order. For a number, only the empty one.
    sets: Labels,
    /// For a number, each member's mean in each leaf.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    means: Vec<Vec<f64>>,
    /// For each member, a bit for each training row that it learnt from. No file has them.
    #[serde(skip)]
    bags: Vec<Vec<u64>>,
    /// For each member, from the first prediction on.
    #[serde(skip)]
    tallies: OnceLock<Vec<Tallies>>,
}

impl Committee {
    fn new(members: Vec<Member>, sets: Labels, means: Vec<Vec<f64>>) -> Self {
        Self { members, sets, means, bags: Vec::new(), tallies: OnceLock::new() }
    }

    /// Adds to each row's zeros the mean of the leaves that it reaches. Every training row's labels hold their
    /// ancestors, so no class can get more than its parent.
    pub fn predict<'a>(&self, rows: impl Iterator<Item = (&'a [f64], &'a mut [f64])>) {
        let (rows, mut sums): (Vec<&[f64]>, Vec<&mut [f64]>) = rows.unzip();
        let (mut totals, mut descent) = (vec![0.0; rows.len()], Descent::default());
        for (number, member) in self.members.iter().enumerate() {
            let leaves = descent.leaves(rows.iter().map(|_| 0), |row| (member, rows[row]));
            for ((sums, total), &leaf) in sums.iter_mut().zip(&mut totals).zip(leaves) {
                self.add(number, leaf, 1.0, sums);
                self.add_to_total(member, leaf, total);
            }
        }
        for (sums, total) in sums.into_iter().zip(totals) {
            sums.iter_mut().for_each(|share| *share /= total);
        }
    }

    /// Adds a leaf's mean or its shares of the classes, or with a `sign` of -1 takes them off. Each of its rows has an equal part.
    #[inline(always)]
    fn add(&self, member: usize, leaf: u32, sign: f64, sums: &mut [f64]) {
        if let Some(means) = self.means.get(member) {
            sums[0] += sign * means[leaf as usize];
            return;
        }
        let (counts, member) = (self.tallies(sums.len())[member].of(leaf), &self.members[member]);
        let part = sign / f64::from(member.size(leaf));
        for &(class, rows) in counts {
            sums[class as usize] = add_times(sums[class as usize], part, rows);
        }
        if counts.is_empty() {
            member.each_row(leaf, |set| {
                self.sets.of(set as usize).iter().for_each(|&class| sums[class as usize] += part)
            });
        }
    }

    #[inline]
    fn tallies(&self, classes: usize) -> &[Tallies] {
        self.tallies.get_or_init(|| {
            let mut dense = vec![0; classes];
            let has_one_class = (0..self.sets.rows()).all(|set| self.sets.of(set).len() == 1);
            self.members.iter().map(|member| Tallies::new(member, &self.sets, has_one_class, &mut dense)).collect()
        })
    }

    /// Adds the parts of a leaf's rows, which come to 1 but for rounding. A mean is one whole part.
    #[inline(always)]
    fn add_to_total(&self, member: &Member, leaf: u32, total: &mut f64) {
        let parts = if self.means.is_empty() { member.size(leaf) } else { 1 };
        *total = add_times(*total, 1.0 / f64::from(parts), parts);
    }
}

impl Model for Stored<Forest> {
    const SIZES: &'static [&'static str] = &["rules", "terms"];

    fn sizes(&self) -> Vec<usize> {
        let sizes = self.rules.committee.members.iter().map(|member| member.to_tree(drop).size());
        sizes.fold([0, 0], |[rules, terms], size| [rules + size.0, terms + size.1]).to_vec()
    }

    fn predict(&self, batch: Batch<'_>) {
        self.rules.committee.predict(batch.rows());
    }

    fn describe(&self, schema: &Schema) -> Description<'_> {
        let Committee { members, sets, means, .. } = &self.rules.committee;
        let classes = schema.class_names().len();
        Description::mean(members.len(), move |number| {
            let member = &members[number];
            let predict = |&leaf: &u32| match (means.get(number), member.size(leaf) as usize) {
                (Some(means), rows) => Prediction::number(means[leaf as usize], rows),
                (None, rows) => Counts::from_dense(rows, sets.select(&member.rows(leaf)).counts(classes)).prediction(),
            };
            Description::tree(member.to_tree(|leaf| leaf).describe(predict))
        })
    }

    fn fits(&self, schema: &Schema) -> bool {
        let Committee { members, sets, means, .. } = &self.rules.committee;
        let fits = |member: &Member| {
            member.bound() as usize <= sets.rows() && member.conditions().all(|condition| condition.fits(schema))
        };
        let with_means = members.iter().filter(|_| schema.target().is_number());
        !members.is_empty()
            && sets.is_sound(schema.class_names().len())
            && means.iter().map(Vec::len).eq(with_means.map(|member| member.leaves() as usize))
            && members.iter().all(fits)
    }

    fn variations(&self) -> Option<&dyn Variations> {
        Some(&self.rules.committee)
    }

    fn to_binary(&self) -> Option<Vec<u8>> {
        Some(self.rules.committee.to_binary())
    }

    fn from_binary(bytes: &[u8]) -> Result<Self, Invalid> {
        Committee::from_binary(bytes).map(|committee| Self { rules: Forest { committee } })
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
        // For each attribute: the member, its first node that tests it, and its leaf.
        let (mut testers, mut tested) = (vec![Vec::<(usize, u32, u32)>::new(); row.len()], Vec::new());
        // Going down all trees at once brings the nodes into the cache sooner than one after another would.
        let mut descent = Descent::default();
        descent.leaves(members.iter().map(|_| 0), |at| (&self.members[members[at] as usize], &row));
        for member in members.into_iter().map(|member| member as usize) {
            let leaf = self.members[member].follow(&row, |node, attribute| tested.push((node, attribute)));
            self.add(member, leaf, 1.0, &mut sums);
            self.add_to_total(&self.members[member], leaf, &mut total);
            for (node, attribute) in tested.drain(..) {
                if testers[attribute].last().is_none_or(|last| last.0 != member) {
                    testers[attribute].push((member, node, leaf));
                }
            }
        }
        Box::new(move |attribute, cell, out| {
            let (own, testers) = (std::mem::replace(&mut row[attribute], cell), &testers[attribute]);
            out.copy_from_slice(&sums);
            let leaves =
                descent.leaves(testers.iter().map(|tester| tester.1), |at| (&self.members[testers[at].0], &row));
            for (&(member, _, old), &new) in testers.iter().zip(leaves).filter(|(tester, new)| tester.2 != **new) {
                self.add(member, old, -1.0, out);
                self.add(member, new, 1.0, out);
            }
            row[attribute] = own;
            out.iter_mut().for_each(|share| *share /= total);
        })
    }

    fn out_of_bag(&self, row: u32) -> Option<Vec<u32>> {
        let lacks = |bag: &[u64]| bag[row as usize / 64] >> (row % 64) & 1 == 0;
        let voters = Vec::from_iter((0..).zip(&self.bags).filter(|(_, bag)| lacks(bag)).map(|(member, _)| member));
        (!voters.is_empty()).then_some(voters)
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;
    use eciton_data::{Dataset, synthetic};
    use eciton_learn::fit;

    use super::*;
    use crate::trees::{CommitteeLearner, CommitteeSettings};

    fn committees() -> impl Iterator<Item = (Dataset, Committee)> {
        let datasets = [synthetic::flat(900, 8, 3, Seed::new(1)), synthetic::hierarchical(900, 5, Seed::new(1))];
        datasets.into_iter().flat_map(|dataset| [(dataset.clone(), 1), (dataset, 50)]).map(|(dataset, min_rows)| {
            let learner = CommitteeLearner(CommitteeSettings { members: 6, min_rows, ..Default::default() });
            let committee = fit(&learner, &dataset, Seed::new(1), None).unwrap().model.rules.committee;
            (dataset, committee)
        })
    }

    #[test]
    fn a_batch_has_the_bits_of_a_plain_sum_over_each_leafs_rows() {
        for (dataset, committee) in committees() {
            let classes = dataset.size().classes;
            let mut found = vec![0.0; 900 * classes];
            committee.predict((0..900).map(|row| dataset.row(row)).zip(found.chunks_mut(classes)));
            let trees = Vec::from_iter(committee.members.iter().map(|member| member.to_tree(|leaf| member.rows(leaf))));
            for (row, found) in found.chunks(classes).enumerate() {
                let (mut sums, mut total) = (vec![0.0; classes], 0.0);
                for leaf in trees.iter().map(|tree| tree.leaf(dataset.row(row)).1) {
                    for labels in leaf.iter().map(|&set| committee.sets.of(set as usize)) {
                        total += 1.0 / leaf.len() as f64;
                        labels.iter().for_each(|&class| sums[class as usize] += 1.0 / leaf.len() as f64);
                    }
                }
                assert_eq!(found, Vec::from_iter(sums.iter().map(|sum| sum / total)));
            }
        }
    }

    #[test]
    fn both_forms_hold_all_of_it_and_damage_to_the_binary_one_never_panics() {
        let random = &mut Seed::new(1).stream();
        for (dataset, committee) in committees() {
            let (json, binary) = (serde_json::to_string(&committee).unwrap(), committee.to_binary());
            assert_eq!(serde_json::to_string(&Committee::from_binary(&binary).unwrap()).unwrap(), json);
            assert_eq!(serde_json::from_str::<Committee>(&json).unwrap().to_binary(), binary);
            for _ in 0..300 {
                let mut damaged = binary.clone();
                damaged[random.below(binary.len())] = random.bits() as u8;
                if let Some(model) =
                    Stored::<Forest>::from_binary(&damaged).ok().filter(|read| read.fits(&dataset.schema))
                {
                    let mut shares = vec![0.0; dataset.size().classes];
                    model.rules.committee.predict([(dataset.row(0), &mut shares[..])].into_iter());
                }
            }
        }
    }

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
            expected.fill(0.0);
            committee.predict([(&row[..], &mut expected[..])].into_iter());
            vary(attribute, cell, &mut found);
            assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-12));
        }
        // Each member leaves out a fifth of the rows.
        assert_eq!((0..80).flat_map(|row| committee.out_of_bag(row)).flatten().count(), 5 * 16);
    }
}
