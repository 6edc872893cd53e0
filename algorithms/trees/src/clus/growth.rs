//! One of Clus's trees: the choice of its F-test's level, and its growth, which can pause between any two nodes.

use std::collections::BTreeMap;

use eciton_data::Weights;
use eciton_stats::distribution::f_tail;
use eciton_stats::{Scores, by_group, hierarchical};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::classes::{ClassTarget, Counts};
use crate::data::TreeData;
use crate::induction::{Candidate, Grown, Split, assemble, induce};
use crate::moments::{Moments, NumberTarget};
use crate::splitter::sweep_seconds;
use crate::statistic::Statistic;
use crate::tree::Tree;

/// The levels of the F-test that are tried, the strictest first.
const LEVELS: [f64; 6] = [0.001, 0.005, 0.01, 0.05, 0.1, 0.125];

/// How far a tree has come.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Growth {
    /// The level of the F-test. It is `None` until the validation rows have chosen it.
    pub level: Option<f64>,
    /// What was found for each node, in the order of growth.
    pub splits: Vec<Option<Split>>,
    /// The estimated time of all searches so far.
    pub seconds: f64,
}

/// The chance of a gain this large if the split made no difference.
fn p_value(split: &Split) -> f64 {
    let (freedom, left) = (split.weight.saturating_sub(2), (split.impurity - split.gain).max(f64::MIN_POSITIVE));
    if freedom == 0 { 1.0 } else { f_tail(f64::from(freedom) * split.gain / left, freedom) }
}

pub struct Grower<'a> {
    pub data: &'a TreeData,
    pub is_validation: &'a [bool],
    pub min_rows: u32,
    pub growth: Growth,
    /// The growth pauses once it has come to this many seconds.
    pub until: f64,
}

impl Grower<'_> {
    /// `None` if the growth pauses first. The splits that it already holds are not searched for again.
    fn grow<S: Statistic>(&mut self, target: &S::Target, rows: Vec<u32>, level: f64) -> Option<Vec<Grown<S>>> {
        let (size, growth, mut visited) = (self.data.dataset.size(), &mut self.growth, 0);
        let choose = |node: &mut Candidate<'_, '_, S>| {
            if visited == growth.splits.len() && growth.seconds < self.until {
                let best = node.best_split(0..size.attributes, size.attributes);
                growth.splits.push(best.filter(|split| p_value(split) <= level));
                growth.seconds += size.attributes as f64 * sweep_seconds(&size, node.sums.rows() as usize);
            }
            visited += 1;
            growth.splits.get(visited - 1)?.clone()
        };
        let nodes = induce((self.data, target), rows, self.min_rows, false, choose, |_, sums| sums);
        (visited <= growth.splits.len()).then(|| growth.splits.clear()).map(|()| nodes)
    }

    /// The tree of some rows, or `None` if the growth pauses first.
    ///
    /// Unless the level is given, it is the strictest of those whose tree has the best `score` on the validation rows.
    /// A stricter level's tree is the top of a looser one's, so one tree is grown for all six.
    pub fn fit<S: Statistic>(
        &mut self,
        target: &S::Target,
        rows: Vec<u32>,
        score: impl Fn(&Tree<S>, &[u32]) -> f64,
    ) -> Option<Tree<S>> {
        let (validation, learning): (Vec<u32>, Vec<u32>) =
            rows.iter().partition(|&&row| self.is_validation[row as usize]);
        let level = match self.growth.level {
            Some(level) => level,
            None if learning.is_empty() || validation.is_empty() => LEVELS[0],
            None => {
                let nodes = self.grow(target, learning, LEVELS[LEVELS.len() - 1])?;
                let tree = |level: f64| assemble(&nodes, &self.data.bins, |split| p_value(split) <= level);
                let scores = LEVELS.into_iter().map(|level| (level, score(&tree(level), &validation)));
                scores.reduce(|best, next| if next.1 > best.1 { next } else { best })?.0
            }
        };
        self.growth.level = Some(level);
        Some(assemble(&self.grow(target, rows, level)?, &self.data.bins, |_| true))
    }

    /// [`Self::fit`] by the pooled area under the precision-recall curve of the `scored` classes.
    pub fn fit_classes(&mut self, target: &ClassTarget, rows: Vec<u32>, scored: &[bool]) -> Option<Tree<Counts>> {
        // Without a class among the validation rows there is no curve, and no tree need be grown for it.
        if !rows.iter().any(|&row| self.is_validation[row as usize] && !target.labels.of(row as usize).is_empty()) {
            self.growth.level.get_or_insert(LEVELS[0]);
        }
        let dataset = &self.data.dataset;
        self.fit(target, rows, |tree: &Tree<Counts>, rows| {
            let (mut leaves, mut shares) = (BTreeMap::new(), Vec::new());
            let group = |&row: &u32| {
                let ((node, counts), start) = (tree.leaf(dataset.row(row as usize)), shares.len());
                *leaves.entry(node).or_insert_with(|| {
                    shares.resize(start + scored.len(), 0.0);
                    counts.shares(&mut shares[start..]);
                    (start / scored.len()) as u32
                })
            };
            let group_of_row = rows.iter().map(group).collect();
            let groups =
                Array2::from_shape_vec((leaves.len(), scored.len()), shares).expect("each leaf has all classes");
            let (scores, labels) = (Scores { groups, group_of_row }, target.labels.select(rows));
            hierarchical::score(&scores, &by_group(&scores, &labels, Weights::EQUAL), scored).auprc
        })
    }

    /// [`Self::fit`] by the squared error.
    pub fn fit_number(&mut self, target: &NumberTarget, rows: Vec<u32>) -> Option<Tree<Moments>> {
        let dataset = &self.data.dataset;
        self.fit(target, rows, |tree: &Tree<Moments>, rows| {
            let miss = |row: usize| tree.leaf(dataset.row(row)).1.mean() - target.steps[row] as f64;
            -rows.iter().map(|&row| miss(row as usize)).map(|miss| miss * miss).sum::<f64>()
        })
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;
    use eciton_data::synthetic;

    use super::*;
    use crate::data::AnyTarget;

    #[test]
    fn a_tree_that_is_grown_in_stretches_is_the_same() {
        let data = TreeData::new(synthetic::hierarchical(600, 5, Seed::new(1)), 0, 0.75);
        let AnyTarget::Classes(target) = &data.target else { panic!("the rows have classes") };
        let is_validation = &Vec::from_iter((0..600).map(|row| row >= 400));
        let [(whole, one), (stretched, many)] = [f64::INFINITY, 1e-9].map(|seconds| {
            let mut grower = Grower { data: &data, is_validation, min_rows: 5, growth: Growth::default(), until: 0.0 };
            let mut go_on = || {
                grower.until = grower.growth.seconds + seconds;
                grower.fit_classes(target, (0..600).collect(), &[true; 39])
            };
            (1..).find_map(|stretches| Some((go_on()?, stretches))).unwrap()
        });
        assert!(whole == stretched && one == 1 && many > 20);
    }
}
