//! The model of a `rule-committee`.

use std::sync::OnceLock;

use eciton_data::{Dataset, Labels, Schema};
use eciton_learn::description::{Description, Prediction};
use eciton_learn::{Batch, Invalid, Model, Variations, Vary};
use serde::{Deserialize, Serialize};

use super::bags::Bags;
use super::member::{Descent, Member};
use super::stored;
use super::sums::add_times;
use super::tallies::Tallies;

/// A forest. A leaf lists the set of classes of each of its training rows, which takes far less room than a share for
/// each of thousands of classes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Committee {
    members: Vec<Member>,
    /// The sets of classes that leaves list. For a number, there is only the empty set.
    sets: Labels,
    /// With row weights, the weight of a row of each set. Rows then share a set only if they have the same weight.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    weights: Vec<f64>,
    /// For a number, each member's mean in each leaf.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    means: Vec<Vec<f64>>,
    /// For each member, a bit for each training row that it knows of. No file has them.
    #[serde(skip)]
    bags: Vec<Vec<u64>>,
    /// Each member's leaves, counted at the first prediction.
    #[serde(skip)]
    tallies: OnceLock<Vec<Tallies>>,
}

impl Committee {
    /// From trees whose leaves list rows of the dataset. The committee keeps only the classes and the weight of each
    /// row, and not which row it was.
    pub fn of_rows(members: Vec<Member>, dataset: &Dataset, bags: &Bags) -> Self {
        let (rows, is_number) = (dataset.rows(), dataset.schema.target().is_number());
        let weights = dataset.weights.unequal().filter(|_| !is_number);
        let key = |row: usize| (dataset.labels().of(row), weights.map(|weights| weights[row].to_bits()));
        let number = |&row: &u32| dataset.numbers()[row as usize];
        let mut keys = Vec::from_iter((0..rows).map(key));
        keys.sort_unstable();
        keys.dedup();
        let set_of_row = Vec::from_iter((0..rows).map(|row| keys.partition_point(|&own| own < key(row)) as u32));
        let weights = keys.iter().filter_map(|key| key.1.map(f64::from_bits)).collect();
        let mut committee = Self { sets: keys.iter().map(|key| key.0).collect(), weights, ..Self::default() };
        for member in members {
            let (mut bag, mut means) = (vec![0u64; rows.div_ceil(64)], Vec::new());
            committee.members.push(member.relisted(keys.len() as u32, |rows| {
                rows.iter().for_each(|&row| bag[row as usize / 64] |= 1 << (row % 64));
                if is_number {
                    means.push(dataset.weights.select(rows).mean(rows.iter().map(number)));
                }
                rows.iter_mut().for_each(|row| *row = set_of_row[*row as usize]);
            }));
            committee.means.extend(is_number.then_some(means));
            bags.add_known(committee.bags.len() as u32, &mut bag);
            committee.bags.push(bag);
        }
        committee
    }

    /// Adds a leaf's mean or its shares of the classes. A `sign` of -1 takes them off.
    #[inline(always)]
    fn add(&self, member: usize, leaf: u32, sign: f64, sums: &mut [f64]) {
        if let Some(means) = self.means.get(member) {
            sums[0] += sign * means[leaf as usize];
            return;
        }
        let count = || Tallies::of_members(&self.members, &self.sets, &self.weights, sums.len());
        let ((counts, shares), member) = (self.tallies.get_or_init(count)[member].of(leaf), &self.members[member]);
        let is_weighted = !self.weights.is_empty();
        if counts.is_empty() {
            let weight = |set: u32| if is_weighted { self.weights[set as usize] } else { 1.0 };
            let mut total = f64::from(member.size(leaf));
            if is_weighted {
                total = 0.0;
                member.each_row(leaf, |set| total += weight(set));
            }
            let whole = sign / total;
            member.each_row(leaf, |set| {
                let part = whole * weight(set);
                self.sets.of(set as usize).iter().for_each(|&class| sums[class as usize] += part);
            });
        } else if is_weighted {
            counts.iter().zip(shares).for_each(|(&(class, _), share)| sums[class as usize] += sign * share);
        } else {
            let part = sign / f64::from(member.size(leaf));
            counts.iter().for_each(|&(class, rows)| sums[class as usize] = add_times(sums[class as usize], part, rows));
        }
    }

    /// Adds the parts of a leaf's rows, which come to 1 but for rounding. A mean or a weighted leaf is one part.
    #[inline(always)]
    fn add_to_total(&self, member: &Member, leaf: u32, total: &mut f64) {
        let parts = if self.means.is_empty() && self.weights.is_empty() { member.size(leaf) } else { 1 };
        *total = add_times(*total, 1.0 / f64::from(parts), parts);
    }
}

fn lacks(bag: &[u64], row: u32) -> bool {
    bag[row as usize / 64] >> (row % 64) & 1 == 0
}

impl Model for Committee {
    const SIZES: &'static [&'static str] = &["rules", "terms"];

    fn sizes(&self) -> Vec<usize> {
        let sizes = self.members.iter().map(|member| member.to_tree(drop).size());
        sizes.fold([0, 0], |[rules, terms], size| [rules + size.0, terms + size.1]).to_vec()
    }

    /// The mean of the leaves that a row reaches. Every training row's labels hold their ancestors, so no class can get
    /// more than its parent.
    fn predict(&self, batch: Batch<'_>) {
        let (rows, mut sums): (Vec<&[f64]>, Vec<&mut [f64]>) = batch.rows().unzip();
        let (mut totals, mut descent) = (vec![0.0; rows.len()], Descent::default());
        for (number, member) in self.members.iter().enumerate() {
            let leaves = descent.leaves(rows.iter().map(|_| 0), |row| (member, rows[row]));
            for ((sums, total), &leaf) in sums.iter_mut().zip(&mut totals).zip(leaves) {
                self.add(number, leaf, 1.0, sums);
                self.add_to_total(member, leaf, total);
            }
        }
        for (sums, total) in sums.into_iter().zip(totals) {
            // Rounding may take a sum of weighted shares just past 1.
            let most = if self.weights.is_empty() { f64::INFINITY } else { 1.0 };
            sums.iter_mut().for_each(|share| *share = (*share / total).min(most));
        }
    }

    fn describe(&self, schema: &Schema) -> Description<'_> {
        let Self { members, sets, weights, means, .. } = self;
        let classes = schema.class_names().len();
        Description::mean(members.len(), move |number| {
            let member = &members[number];
            let predict = |&leaf: &u32| match (means.get(number), member.size(leaf) as usize) {
                (Some(means), rows) => Prediction::number(means[leaf as usize], rows),
                (None, rows) => {
                    let (listed, mut sums, mut total) = (member.rows(leaf), vec![0.0; classes], 0.0);
                    for set in listed.into_iter().map(|set| set as usize) {
                        let weight = weights.get(set).copied().unwrap_or(1.0);
                        total += weight;
                        sets.of(set).iter().for_each(|&class| sums[class as usize] += weight);
                    }
                    Prediction::new(sums.iter().map(|sum| sum / total), rows).with_weight(total)
                }
            };
            member.to_tree(|leaf| leaf).describe(predict)
        })
    }

    fn fits(&self, schema: &Schema) -> bool {
        let Self { members, sets, weights, means, .. } = self;
        let fits = |member: &Member| {
            member.bound() as usize <= sets.rows() && member.conditions().all(|condition| condition.fits(schema))
        };
        let with_means = members.iter().filter(|_| schema.target().is_number());
        !members.is_empty()
            && (weights.is_empty() || weights.len() == sets.rows() && means.is_empty())
            && weights.iter().all(|weight| (f64::MIN_POSITIVE..1e100).contains(weight))
            && sets.is_sound(schema.class_names().len())
            && means.iter().map(Vec::len).eq(with_means.map(|member| member.leaves() as usize))
            && members.iter().all(fits)
    }

    fn variations(&self) -> Option<&dyn Variations> {
        Some(self)
    }

    fn held_out(&self, training: &[u32], batch: Batch<'_>) -> Vec<bool> {
        let (rows, mut sums): (Vec<&[f64]>, Vec<&mut [f64]>) = batch.rows().unzip();
        let (mut totals, mut descent) = (vec![0.0; rows.len()], Descent::default());
        for (number, (member, bag)) in self.members.iter().zip(&self.bags).enumerate() {
            let unseen = Vec::from_iter((0..rows.len()).filter(|&at| lacks(bag, training[at])));
            let leaves = descent.leaves(unseen.iter().map(|_| 0), |at| (member, rows[unseen[at]]));
            for (&at, &leaf) in unseen.iter().zip(leaves) {
                self.add(number, leaf, 1.0, sums[at]);
                totals[at] += 1.0;
            }
        }
        for (sums, total) in sums.into_iter().zip(&totals) {
            sums.iter_mut().for_each(|share| *share /= f64::max(*total, 1.0));
        }
        totals.into_iter().map(|total| total > 0.0).collect()
    }

    fn to_binary(&self) -> Option<Vec<u8>> {
        Some(stored::encode(&self.members, (&self.sets, &self.means, &self.weights)))
    }

    fn from_binary(bytes: &[u8]) -> Result<Self, Invalid> {
        let (members, (sets, means, weights)) = stored::decode(bytes)?;
        Ok(Self { members, sets, weights, means, ..Self::default() })
    }
}

impl Variations for Committee {
    fn steps(&self, schema: &Schema) -> usize {
        2000 * self.members.len() / schema.attributes.len() + 3 * schema.outputs()
    }

    /// Only the trees that test the changed attribute on the row's way are visited again.
    fn of_row(&self, row: &[f64], schema: &Schema, voters: Option<&[u32]>) -> Vary<'_> {
        let members = voters.map_or_else(|| Vec::from_iter(0..self.members.len() as u32), <[u32]>::to_vec);
        let (mut row, mut sums, mut total) = (row.to_vec(), vec![0.0; schema.outputs()], 0.0);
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
        let voters = Vec::from_iter((0..).zip(&self.bags).filter(|(_, bag)| lacks(bag, row)).map(|(member, _)| member));
        (!voters.is_empty()).then_some(voters)
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;
    use eciton_data::{Dataset, synthetic};
    use eciton_learn::fit;

    use super::*;
    use crate::forest::CommitteeLearner;

    fn committees() -> impl Iterator<Item = (Dataset, Committee)> {
        let hierarchical = synthetic::hierarchical(900, 5, Seed::new(1));
        let weighted =
            hierarchical.clone().with_weights((0..900).map(|row| 1.0 + f64::from(row % 5)).collect()).unwrap();
        let datasets = [synthetic::flat(900, 8, 3, Seed::new(1)), hierarchical, weighted];
        datasets.into_iter().flat_map(|dataset| [(dataset.clone(), 1), (dataset, 50)]).map(|(dataset, min_rows)| {
            let learner = CommitteeLearner { members: 6, min_rows, ..Default::default() };
            let committee = fit(&learner, &dataset, Seed::new(1), None).unwrap().model;
            (dataset, committee)
        })
    }

    #[test]
    fn a_batch_has_the_bits_of_a_plain_sum_over_each_leafs_rows() {
        for (dataset, committee) in committees().filter(|own| own.1.weights.is_empty()) {
            let classes = dataset.size().classes;
            let mut found = vec![0.0; 900 * classes];
            committee.predict(Batch::new(&dataset.schema, dataset.cells.dense().as_slice().unwrap(), &mut found));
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
        for (dataset, model) in committees() {
            let (json, binary) = (serde_json::to_string(&model).unwrap(), model.to_binary().unwrap());
            assert_eq!(serde_json::to_string(&Committee::from_binary(&binary).unwrap()).unwrap(), json);
            assert_eq!(serde_json::from_str::<Committee>(&json).unwrap().to_binary().unwrap(), binary);
            for _ in 0..300 {
                let mut damaged = binary.clone();
                damaged[random.below(binary.len())] = random.bits() as u8;
                if let Some(model) = Committee::from_binary(&damaged).ok().filter(|read| read.fits(&dataset.schema)) {
                    let mut shares = vec![0.0; dataset.size().classes];
                    model.predict(Batch::new(&dataset.schema, dataset.row(0), &mut shares));
                }
            }
        }
    }

    #[test]
    fn a_variation_is_the_prediction_for_the_changed_row() {
        let dataset = synthetic::flat(80, 8, 3, Seed::new(1));
        let learner = CommitteeLearner { members: 5, ..Default::default() };
        let committee = fit(&learner, &dataset, Seed::new(1), None).unwrap().model;
        let (mut found, mut expected) = ([0.0; 3], [0.0; 3]);
        let mut vary = committee.of_row(dataset.row(0), &dataset.schema, None);
        for (attribute, &cell) in (1..80).flat_map(|row| dataset.row(row).iter().enumerate()) {
            let mut row = dataset.row(0).to_vec();
            row[attribute] = cell;
            expected.fill(0.0);
            committee.predict(Batch::new(&dataset.schema, &row, &mut expected));
            vary(attribute, cell, &mut found);
            assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-12));
        }
        // Each member leaves out a fifth of the rows.
        assert_eq!((0..80).flat_map(|row| committee.out_of_bag(row)).flatten().count(), 5 * 16);
    }
}
