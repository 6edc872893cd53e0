//! One of Clus's trees: the choice of its F-test's level, and its growth, which can pause between any two nodes.

use std::collections::BTreeMap;

use eciton_data::Labels;
use eciton_stats::distribution::f_tail;
use eciton_stats::{Scores, hierarchical};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::grow::{Grown, Spent, Split, assemble, grow, pays_to_merge};
use super::{TreeData, TreeSettings};
use crate::counting::{Cells, Counts, Criterion, Splitter};
use crate::covering::sweep_seconds;
use crate::model::Tree;

/// The levels of the F-test that are tried, the strictest first.
const LEVELS: [f64; 6] = [0.001, 0.005, 0.01, 0.05, 0.1, 0.125];

/// How far a tree has come.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Growth {
    /// `None` while the tree that chooses it is grown.
    level: Option<f64>,
    /// What was found for each node, in the order of growth.
    splits: Vec<Option<Split>>,
    /// Estimated, of all searches so far.
    pub seconds: f64,
}

/// The chance of a gain this large if the split made no difference.
fn p_value(split: &Split) -> f64 {
    let (freedom, left) = (split.rows.saturating_sub(2), (split.impurity - split.gain).max(f64::MIN_POSITIVE));
    if freedom == 0 { 1.0 } else { f_tail(f64::from(freedom) * split.gain / left, freedom) }
}

/// One tree's labels, and which of their classes count in its tuning.
pub(super) struct Grower<'a> {
    pub data: &'a TreeData,
    pub labels: &'a Labels,
    pub cells: Option<&'a Cells>,
    pub criterion: &'a Criterion,
    pub scored: Vec<bool>,
}

impl Grower<'_> {
    /// `None` if the growth has come to `until` seconds first. What it holds is not searched for again.
    fn grow(
        &self,
        rows: Vec<u32>,
        min_rows: u32,
        level: f64,
        growth: &mut Growth,
        until: f64,
    ) -> Option<Vec<Grown<Counts>>> {
        let (size, mut node) = (self.data.dataset.size(), 0);
        let is_merging = pays_to_merge(self.labels, size.attributes);
        let choose = |splitter: &mut Splitter<'_>, rows: &[u32], counts: &Counts, spent: &mut Spent| {
            if node == growth.splits.len() && growth.seconds < until {
                if is_merging {
                    splitter.merge_classes(rows, counts);
                }
                let splits = (0..self.data.columns.len())
                    .filter_map(|attribute| Split::best(splitter, &self.data.cuts, attribute, spent, rows, counts));
                growth.splits.push(splits.reduce(Split::better).filter(|split| p_value(split) <= level));
                growth.seconds += size.attributes as f64 * sweep_seconds(&size, rows.len());
            }
            node += 1;
            *growth.splits.get(node - 1)?
        };
        let splitter = &mut Splitter::new(&self.data.columns, self.labels, self.criterion, min_rows)
            .with_cells(self.cells)
            .with_steps(&self.data.steps);
        let nodes = grow(splitter, rows, min_rows, choose, |_, counts| counts);
        (node <= growth.splits.len()).then(|| {
            growth.splits.clear();
            nodes
        })
    }

    /// The level with the best score on the validation rows; of equals, the strictest. A stricter level's tree
    /// is the top of a looser one's, so one tree is grown for all six.
    fn tune(&self, rows: &[u32], min_rows: u32, growth: &mut Growth, until: f64) -> Option<f64> {
        let (validation, learning): (Vec<u32>, Vec<u32>) =
            rows.iter().partition(|&&row| self.data.is_validation[row as usize]);
        let says_nothing = |&row: &u32| self.labels.of(row as usize).is_empty() && self.data.steps.is_empty();
        if learning.is_empty() || validation.iter().all(says_nothing) {
            return Some(LEVELS[0]);
        }
        let nodes = self.grow(learning, min_rows, LEVELS[LEVELS.len() - 1], growth, until)?;
        let scores = LEVELS.map(|level| {
            let tree = assemble(&nodes, &self.data.cuts, |split| p_value(split) <= level);
            (
                level,
                if self.data.steps.is_empty() {
                    self.area(&tree, &validation)
                } else {
                    -self.error(&tree, &validation)
                },
            )
        });
        scores.into_iter().reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(level, _)| level)
    }

    /// The squared error of a number, in steps.
    fn error(&self, tree: &Tree<Counts>, rows: &[u32]) -> f64 {
        let miss = |row: usize| tree.leaf(self.data.dataset.row(row)).1.mean() - self.data.steps[row] as f64;
        rows.iter().map(|&row| miss(row as usize)).map(|miss| miss * miss).sum()
    }

    /// The pooled area under the precision-recall curve.
    fn area(&self, tree: &Tree<Counts>, rows: &[u32]) -> f64 {
        let (mut leaves, mut shares) = (BTreeMap::new(), Vec::new());
        let mut group = |&row: &u32| {
            let ((node, counts), start) = (tree.leaf(self.data.dataset.row(row as usize)), shares.len());
            *leaves.entry(node).or_insert_with(|| {
                shares.resize(start + self.scored.len(), 0.0);
                counts.shares(&mut shares[start..]);
                (start / self.scored.len()) as u32
            })
        };
        let group_of_row = rows.iter().map(&mut group).collect();
        let groups =
            Array2::from_shape_vec((leaves.len(), self.scored.len()), shares).expect("each leaf has all classes");
        let (scores, labels) = (Scores { groups, group_of_row }, self.labels.select(rows));
        hierarchical::score(
            &scores,
            &eciton_stats::by_group(&scores, &labels, eciton_data::Weights::EQUAL),
            &self.scored,
        )
        .auprc
    }

    /// Goes on for about so many estimated seconds. `None` if the tree is not finished by then.
    pub fn fit(
        &self,
        rows: Vec<u32>,
        settings: &TreeSettings,
        growth: &mut Growth,
        seconds: f64,
    ) -> Option<Tree<Counts>> {
        let until = growth.seconds + seconds;
        let given = growth.level.or(Some(settings.f_test).filter(|&level| level > 0.0));
        let level = given.or_else(|| self.tune(&rows, settings.min_rows, growth, until))?;
        growth.level = Some(level);
        Some(assemble(&self.grow(rows, settings.min_rows, level, growth, until)?, &self.data.cuts, |_| true))
    }
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;
    use eciton_data::synthetic;

    use super::*;

    #[test]
    fn a_tree_that_is_grown_in_stretches_is_the_same() {
        let data = TreeData::new(synthetic::hierarchical(600, 5, Seed::new(1)), 0, 0.75, &Vec::from_iter(400..600));
        let (labels, criterion) = (data.dataset.labels(), &data.criterion);
        let grower = Grower { data: &data, labels, cells: None, criterion, scored: vec![true; 39] };
        let [(whole, one), (stretched, many)] = [f64::INFINITY, 1e-9].map(|seconds| {
            let mut growth = Growth::default();
            let mut go_on = || grower.fit((0..600).collect(), &TreeSettings::default(), &mut growth, seconds);
            (1..).find_map(|stretches| Some((go_on()?, stretches))).unwrap()
        });
        assert!(whole == stretched && one == 1 && many > 20);
    }
}
