//! The predictive clustering trees of Vens, Struyf, Schietgat, Dzeroski and Blockeel (2008).

use std::collections::BTreeMap;

use eciton_colony::{Invalid, Seed};
use eciton_data::{Classes, Dataset, Labels, Size, folds};
use eciton_learn::{Estimate, Fitted, Learner, Phase, TrainingSet};
use eciton_stats::distribution::f_tail;
use eciton_stats::{Scores, hierarchical};
use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::grow::{Grown, Split, assemble, grow};
use super::{Parts, TreeData};
use crate::counting::{Cells, Counts, Criterion, Impurity, Splitter, class_weight_needs};
use crate::covering::sweep_seconds;
use crate::model::{ClassTree, Stored, Tree, Trees};

/// The levels of the F-test that are tried, the strictest first.
const LEVELS: [f64; 6] = [0.001, 0.005, 0.01, 0.05, 0.1, 0.125];

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TreeSettings {
    /// The fewest rows of a leaf.
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub min_rows: u32,
    /// The level of the F-test that a split must pass. 0 picks it from 0.001, 0.005, 0.01, 0.05, 0.1 and 0.125, on
    /// validation rows.
    #[schemars(range(min = 0, max = 1))]
    pub f_test: f64,
    /// The share of the training rows that picks the level, where the dataset has no `valid` file.
    #[schemars(range(min = 0.01, max = 0.9))]
    pub validation: f64,
    /// A class of a hierarchy weighs this times the mean of its parents.
    #[schemars(range(min = 0.01, max = 1))]
    pub class_weight: f64,
    /// Numbers are cut at no more than this many quantiles of the training rows. 0 cuts at every midpoint.
    #[schemars(range(min = 0, max = 65_536))]
    pub bins: u32,
}

impl Default for TreeSettings {
    fn default() -> Self {
        Self { min_rows: 5, f_test: 0.0, validation: 1.0 / 3.0, class_weight: 0.75, bins: 0 }
    }
}

/// What there is a tree for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Layout {
    AllClasses,
    EachClass,
    EachEdge,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct TreeLearner {
    #[serde(flatten)]
    pub settings: TreeSettings,
    pub layout: Layout,
}

pub struct ClusData {
    rows: TreeData,
    /// Each tree's class, and the parent whose rows it learns from.
    subjects: Vec<(u32, Option<u32>)>,
}

/// The chance of a gain this large if the split made no difference.
fn p_value(split: &Split) -> f64 {
    let (freedom, left) = (split.rows.saturating_sub(2), (split.impurity - split.gain).max(f64::MIN_POSITIVE));
    if freedom == 0 { 1.0 } else { f_tail(f64::from(freedom) * split.gain / left, freedom) }
}

/// One tree's labels, and which of their classes count in its tuning.
struct Grower<'a> {
    data: &'a TreeData,
    labels: &'a Labels,
    cells: Option<&'a Cells>,
    criterion: &'a Criterion,
    scored: Vec<bool>,
}

impl Grower<'_> {
    fn grow(&self, rows: Vec<u32>, min_rows: u32, level: f64) -> Vec<Grown<Counts>> {
        let choose = |splitter: &mut Splitter<'_>, rows: &[u32], counts: &Counts| {
            let splits = (0..self.data.columns.len())
                .filter_map(|attribute| Split::best(splitter, &self.data.cuts, attribute, rows, counts));
            splits.reduce(Split::better).filter(|split| p_value(split) <= level)
        };
        grow(
            &mut Splitter::new(&self.data.columns, self.labels, self.criterion, min_rows).with_cells(self.cells),
            rows,
            min_rows,
            choose,
            |_, counts| counts,
        )
    }

    /// The level with the best pooled area on the validation rows; of equals, the strictest. A stricter level's tree
    /// is the top of a looser one's, so one tree is grown for all six.
    fn tune(&self, rows: &[u32], min_rows: u32) -> f64 {
        let (validation, learning): (Vec<u32>, Vec<u32>) =
            rows.iter().partition(|&&row| self.data.is_validation[row as usize]);
        if learning.is_empty() || validation.iter().all(|&row| self.labels.of(row as usize).is_empty()) {
            return LEVELS[0];
        }
        let nodes = self.grow(learning, min_rows, LEVELS[LEVELS.len() - 1]);
        let areas = LEVELS.map(|level| {
            (level, self.area(&assemble(&nodes, &self.data.cuts, |split| p_value(split) <= level), &validation))
        });
        areas
            .into_iter()
            .reduce(|best, next| if next.1 > best.1 { next } else { best })
            .map_or(LEVELS[0], |(level, _)| level)
    }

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
        hierarchical::score(
            &Scores { groups, group_of_row },
            rows.iter().map(|&row| self.labels.of(row as usize)),
            &self.scored,
        )
        .auprc
    }

    fn fit(&self, rows: Vec<u32>, settings: &TreeSettings) -> Tree<Counts> {
        let level = if settings.f_test > 0.0 { settings.f_test } else { self.tune(&rows, settings.min_rows) };
        assemble(&self.grow(rows, settings.min_rows, level), &self.data.cuts, |_| true)
    }
}

impl TreeLearner {
    /// Estimated seconds for a whole run.
    fn seconds(&self, size: &Size) -> f64 {
        let levels = match self.layout {
            Layout::AllClasses => 16.0,
            Layout::EachClass => 2.0 * size.classes as f64,
            Layout::EachEdge => 0.2 * size.classes as f64,
        };
        levels * size.attributes as f64 * sweep_seconds(size, size.rows)
    }

    fn subjects(&self, classes: &Classes) -> Vec<(u32, Option<u32>)> {
        let edges = |class: usize| {
            let parents = if self.layout == Layout::EachEdge { classes.parents(class) } else { &[] };
            parents
                .iter()
                .copied()
                .map(Some)
                .chain(parents.is_empty().then_some(None))
                .map(move |parent| (class as u32, parent))
        };
        (0..if self.layout == Layout::AllClasses { 1 } else { classes.names.len() }).flat_map(edges).collect()
    }

    fn fit(&self, data: &TreeData, (class, parent): (u32, Option<u32>)) -> Tree<Counts> {
        let (Dataset { labels, schema, .. }, all) = (&data.dataset, 0..data.dataset.rows() as u32);
        if self.layout == Layout::AllClasses {
            let scored = (0..schema.classes.names.len()).map(|class| !schema.classes.is_go_root(class)).collect();
            return Grower { data, labels, cells: data.cells.as_ref(), criterion: &data.criterion, scored }
                .fit(all.collect(), &self.settings);
        }
        let has = |row: u32, class: u32| labels.of(row as usize).binary_search(&class).is_ok();
        let own: Labels = all.clone().map(|row| &[0][..usize::from(has(row, class))]).collect();
        let criterion = Criterion::with_weights(Impurity::Variance, &[1.0], own.rows(), own.rows());
        let rows = all.filter(|&row| parent.is_none_or(|parent| has(row, parent))).collect();
        Grower { data, labels: &own, cells: None, criterion: &criterion, scored: vec![true] }.fit(rows, &self.settings)
    }
}

impl Learner for TreeLearner {
    type Data = ClusData;
    type State = Parts<Tree<Counts>>;
    type Answer = Tree<Counts>;
    type Model = Stored<Trees>;

    fn needs(&self, setting: &str, size: &Size) -> Option<&'static str> {
        match setting {
            "class_weight" => class_weight_needs(size),
            "validation" if self.settings.f_test > 0.0 => Some("`f_test` to be 0"),
            _ => None,
        }
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        Ok(Estimate::new(self.seconds(size)))
    }

    fn prepare(&self, training: TrainingSet) -> Result<ClusData, Invalid> {
        let (seed, dataset) = (training.seed(), training.into_dataset());
        let (_, validation) = folds::validation(&dataset, self.settings.validation, seed);
        let subjects = self.subjects(&dataset.schema.classes);
        Ok(ClusData {
            rows: TreeData::new(dataset, self.settings.bins, self.settings.class_weight, &validation),
            subjects,
        })
    }

    fn start(&self, data: &ClusData, seed: Seed) -> Self::State {
        Parts::new(seed, data.subjects.len(), self.seconds(&data.rows.dataset.size()))
    }

    fn phase(&self, state: &Self::State) -> Option<Phase> {
        state.phase()
    }

    fn task(&self, data: &ClusData, state: &Self::State, task: u32) -> Result<Tree<Counts>, Invalid> {
        Ok(self.fit(&data.rows, data.subjects[state.done.len() + task as usize]))
    }

    fn merge(&self, state: &mut Self::State, trees: Vec<Tree<Counts>>) -> Result<(), Invalid> {
        state.merge(trees)
    }

    fn finish(&self, data: &ClusData, mut state: Self::State) -> Result<Fitted<Self::Model>, Invalid> {
        let trees = match state.done.pop_if(|_| self.layout == Layout::AllClasses) {
            Some(tree) => Trees::Tree(tree),
            None => {
                let trees = data.subjects.iter().zip(state.done);
                Trees::ClassTrees(trees.map(|(&(class, parent), tree)| ClassTree { class, parent, tree }).collect())
            }
        };
        Ok(Fitted::new(Stored { rules: trees }))
    }
}
