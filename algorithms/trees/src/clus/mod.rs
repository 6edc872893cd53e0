//! The predictive clustering trees of Vens, Struyf, Schietgat, Dzeroski and Blockeel (2008).

mod growth;
mod model;

use eciton_colony::Seed;
use eciton_data::{Classes, Size, folds};
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Phase, TrainingSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::classes::{ClassTarget, Criterion, Impurity, level_weight_needs};
use crate::data::{AnyTarget, TreeData};
use crate::splitter::sweep_seconds;
use growth::{Grower, Growth};
use model::{ClassTree, Trees};

/// A lone tree is grown for about so many estimated seconds at a time, so that it can be saved.
const STRETCH_SECONDS: f64 = 10.0;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ClusLearner {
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
    /// In a hierarchy, the weight of a class is this times the mean weight of its parents.
    #[schemars(range(min = 0.01, max = 1))]
    pub level_weight: f64,
    /// Numbers are cut at no more than this many quantiles of the training rows. 0 cuts at every midpoint.
    #[schemars(range(min = 0, max = 65_536))]
    pub bins: u32,
    /// The kind fixes this, so it is no setting.
    pub layout: Layout,
}

/// What there is a tree for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Layout {
    AllClasses,
    EachClass,
    EachEdge,
}

pub struct ClusData {
    data: TreeData,
    is_validation: Vec<bool>,
    /// Each tree's class, and the parent whose rows it learns from.
    subjects: Vec<(u32, Option<u32>)>,
}

/// `seconds` is the estimate for all trees. `growth` changes only for a lone tree, which is grown in stretches.
#[derive(Serialize, Deserialize)]
pub enum State {
    Growing { trees: u32, seconds: f64, growth: Growth },
    Grown(Trees),
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Grown(Trees),
    Paused(Growth),
}

impl ClusLearner {
    pub fn new(layout: Layout) -> Self {
        Self { min_rows: 5, f_test: 0.0, validation: 1.0 / 3.0, level_weight: 0.75, bins: 0, layout }
    }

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
            let root = parents.is_empty().then_some(None);
            parents.iter().copied().map(Some).chain(root).map(move |parent| (class as u32, parent))
        };
        (0..if self.layout == Layout::AllClasses { 1 } else { classes.names.len() }).flat_map(edges).collect()
    }

    /// Grows one tree further. A lone tree pauses after a stretch.
    fn fit(&self, data: &ClusData, task: usize, growth: Growth) -> Result<Answer, Invalid> {
        let ClusData { data, is_validation, subjects } = data;
        let until = if self.layout == Layout::AllClasses { growth.seconds + STRETCH_SECONDS } else { f64::INFINITY };
        let mut grower = Grower { data, is_validation, min_rows: self.min_rows, growth, until };
        let (classes, all) = (data.dataset.schema.classes(), 0..data.dataset.rows() as u32);
        let trees = match &data.target {
            AnyTarget::WeightedClasses(_) => return Err(Invalid("Clus's trees take no row weights".into())),
            AnyTarget::Number(target) => {
                grower.fit_number(target, all.collect()).map(|tree| Trees::of_means(tree, &data.dataset))
            }
            AnyTarget::Classes(target) if self.layout == Layout::AllClasses => {
                let scored = Vec::from_iter((0..classes.names.len()).map(|class| !classes.is_go_root(class)));
                grower.fit_classes(target, all.collect(), &scored).map(Trees::Tree)
            }
            AnyTarget::Classes(ClassTarget { labels, .. }) => {
                let (class, parent) = subjects[task];
                let has = |row: u32, class: u32| labels.of(row as usize).binary_search(&class).is_ok();
                let criterion = Criterion::with_weights(Impurity::Variance, &[1.0], all.len(), all.len());
                let own = all.clone().map(|row| &[0][..usize::from(has(row, class))]).collect();
                let rows = all.filter(|&row| parent.is_none_or(|parent| has(row, parent))).collect();
                let tree = grower.fit_classes(&ClassTarget::new(own, criterion), rows, &[true]);
                tree.map(|tree| Trees::ByClass(vec![ClassTree { class, parent, tree }]))
            }
        };
        Ok(trees.map_or(Answer::Paused(grower.growth), Answer::Grown))
    }
}

impl Learner for ClusLearner {
    type Data = ClusData;
    type State = State;
    type Answer = Answer;
    type Model = Trees;

    fn needs(&self, setting: &str, size: &Size) -> Option<&'static str> {
        match setting {
            "level_weight" => level_weight_needs(size),
            "validation" if self.f_test > 0.0 => Some("`f_test` to be 0"),
            _ => None,
        }
    }

    fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        Ok(Estimate::new(self.seconds(size)))
    }

    fn prepare(&self, training: TrainingSet) -> Result<ClusData, Invalid> {
        let (seed, dataset) = (training.seed(), training.into_dataset());
        let mut is_validation = vec![false; dataset.rows()];
        let (_, validation) = folds::validation(&dataset, self.validation, seed);
        validation.iter().for_each(|&row| is_validation[row as usize] = true);
        let subjects = self.subjects(dataset.schema.classes());
        let data = TreeData::new(dataset, self.bins, self.level_weight);
        Ok(ClusData { data, is_validation, subjects })
    }

    fn start(&self, data: &ClusData, _: Seed) -> State {
        let (trees, seconds) = (data.subjects.len() as u32, self.seconds(&data.data.dataset.size()));
        let level = Some(self.f_test).filter(|&level| level > 0.0);
        State::Growing { trees, seconds, growth: Growth { level, ..Growth::default() } }
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        let &State::Growing { trees, seconds, ref growth } = state else { return None };
        let left = (seconds - growth.seconds).max(seconds / 10.0);
        Some(Phase::new(trees).with_seconds(if trees == 1 { left.min(STRETCH_SECONDS) } else { left }, left))
    }

    fn task(&self, data: &ClusData, state: &State, task: u32) -> Result<Answer, Invalid> {
        let State::Growing { growth, .. } = state else { return Err(Invalid("all trees are grown".into())) };
        self.fit(data, task as usize, growth.clone())
    }

    fn merge(&self, state: &mut State, answers: Vec<Answer>) -> Result<(), Invalid> {
        for answer in answers {
            match (answer, &mut *state) {
                (Answer::Grown(trees), State::Growing { .. }) => *state = State::Grown(trees),
                (Answer::Grown(Trees::ByClass(more)), State::Grown(Trees::ByClass(trees))) => trees.extend(more),
                (Answer::Paused(further), State::Growing { trees: 1, growth, .. }) => *growth = further,
                _ => return Err(Invalid("a tree is unfinished".into())),
            }
        }
        Ok(())
    }

    fn finish(&self, _: &ClusData, state: State) -> Result<Fitted<Self::Model>, Invalid> {
        let State::Grown(trees) = state else { return Err(Invalid("the trees are not grown yet".into())) };
        Ok(Fitted::new(trees))
    }
}
