//! The model of a `rule-committee`.

use std::sync::OnceLock;

use eciton_data::{Labels, Schema};
use eciton_learn::description::{Description, Prediction};
use eciton_learn::{Batch, Invalid, Model, Variations, map_with_spare_threads};
use serde::{Deserialize, Serialize};

use super::descent::Sieve;
use super::member::Member;
use super::sets::{Grown, Sets};
use super::stored;
use super::sums::add_times;
use super::tallies::Tallies;

/// A forest. A leaf lists the set of classes of each of its training rows, which takes far less room than a share for
/// each of thousands of classes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Committee {
    pub(super) members: Vec<Member>,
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
    pub(super) bags: Vec<Vec<u64>>,
    /// Each member's leaves, counted at the first prediction.
    #[serde(skip)]
    tallies: OnceLock<Vec<Tallies>>,
}

impl Committee {
    pub fn new(grown: Vec<Grown>, sets: &Sets) -> Self {
        let mut committee = Self { sets: sets.labels.clone(), weights: sets.weights.clone(), ..Self::default() };
        for Grown { member, means, bag } in grown {
            committee.members.push(member);
            committee.means.extend(Some(means).filter(|means| !means.is_empty()));
            committee.bags.push(bag);
        }
        committee
    }

    /// Adds a leaf's mean, or its shares of the classes, to the sums of some rows, which are so wide. A `sign` of -1 takes
    /// them off.
    #[inline(always)]
    pub(super) fn add(&self, member: usize, leaf: u32, sign: f64, rows: &[u32], width: usize, sums: &mut [f64]) {
        let mut add = |output: u32, part: f64, times: u32| {
            for sum in rows.iter().map(|&row| row as usize * width + output as usize) {
                sums[sum] = add_times(sums[sum], part, times);
            }
        };
        if let Some(means) = self.means.get(member) {
            return add(0, sign * means[leaf as usize], 1);
        }
        let count = || Tallies::of_members(&self.members, &self.sets, &self.weights, width);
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
                self.sets.of(set as usize).iter().for_each(|&class| add(class, whole * weight(set), 1))
            });
        } else if is_weighted {
            counts.iter().zip(shares).for_each(|(&(class, _), share)| add(class, sign * share, 1));
        } else {
            let part = sign / f64::from(member.size(leaf));
            counts.iter().for_each(|&(class, rows)| add(class, part, rows));
        }
    }

    /// Adds the parts of a leaf's training rows, which come to 1 but for rounding. A mean or a weighted leaf is one part.
    #[inline(always)]
    pub(super) fn add_to_totals(&self, member: &Member, leaf: u32, rows: &[u32], totals: &mut [f64]) {
        let parts = if self.means.is_empty() && self.weights.is_empty() { member.size(leaf) } else { 1 };
        let part = 1.0 / f64::from(parts);
        rows.iter().for_each(|&row| totals[row as usize] = add_times(totals[row as usize], part, parts));
    }
}

pub(super) fn lacks(bag: &[u64], row: u32) -> bool {
    bag[row as usize / 64] >> (row % 64) & 1 == 0
}

impl Model for Committee {
    const SIZES: &'static [&'static str] = &["rules", "terms"];

    fn sizes(&self) -> Vec<usize> {
        let sizes = map_with_spare_threads(&self.members, |member| member.to_tree(drop).size());
        sizes.iter().fold([0, 0], |[rules, terms], size| [rules + size.0, terms + size.1]).to_vec()
    }

    /// The mean of the leaves that a row reaches. Every training row's labels hold their ancestors, so no class can get
    /// more than its parent.
    fn predict(&self, batch: Batch<'_>) {
        let (width, outputs, (cells, out)) =
            (batch.schema().attributes.len(), batch.schema().outputs(), batch.slices());
        let (mut sieve, mut totals) = (Sieve::new(cells, width), vec![0.0; cells.len() / width]);
        for (number, member) in self.members.iter().enumerate() {
            sieve.sift(member, 0..totals.len() as u32, |leaf, rows| {
                self.add(number, leaf, 1.0, rows, outputs, out);
                self.add_to_totals(member, leaf, rows, &mut totals);
            });
        }
        for (sums, total) in out.chunks_exact_mut(outputs).zip(totals) {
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
        let (width, outputs, (cells, out)) =
            (batch.schema().attributes.len(), batch.schema().outputs(), batch.slices());
        let (mut sieve, mut totals) = (Sieve::new(cells, width), vec![0.0; training.len()]);
        for (number, (member, bag)) in self.members.iter().zip(&self.bags).enumerate() {
            let unseen = (0..).zip(training).filter(|&(_, &row)| lacks(bag, row)).map(|(place, _)| place);
            sieve.sift(member, unseen, |leaf, rows| {
                self.add(number, leaf, 1.0, rows, outputs, out);
                rows.iter().for_each(|&row| totals[row as usize] += 1.0);
            });
        }
        for (sums, total) in out.chunks_exact_mut(outputs).zip(&totals) {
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
