//! The predictive clustering trees of Vens, Struyf, Schietgat, Dzeroski and Blockeel (2008).

use eciton_colony::Seed;
use eciton_data::{Classes, Labels, Size, folds};
use eciton_learn::{Estimate, Fitted, Invalid, Learner, Phase, TrainingSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::TreeData;
use super::grower::{Grower, Growth};
use crate::counting::{Counts, Criterion, Impurity, class_weight_needs};
use crate::covering::sweep_seconds;
use crate::model::{ClassTree, Stored, Tree, Trees};

/// A lone tree is grown for about so many estimated seconds at a time, so that it can be saved.
const STRETCH_SECONDS: f64 = 10.0;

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

#[derive(Serialize, Deserialize)]
pub enum State {
    /// The seconds are estimated, for all trees. Only a lone tree is grown in stretches, and has a `growth` so far.
    Growing {
        trees: u32,
        seconds: f64,
        growth: Growth,
    },
    Grown(Vec<Tree<Counts>>),
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Grown(Tree<Counts>),
    Paused(Growth),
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

    fn fit(&self, data: &TreeData, (class, parent): (u32, Option<u32>), mut growth: Growth) -> Answer {
        let (labels, schema, all) = (data.dataset.labels(), &data.dataset.schema, 0..data.dataset.rows() as u32);
        let tree = if self.layout == Layout::AllClasses {
            let scored = (0..schema.classes().names.len()).map(|class| !schema.classes().is_go_root(class)).collect();
            let grower = Grower { data, labels, cells: data.cells.as_ref(), criterion: &data.criterion, scored };
            grower.fit(all.collect(), &self.settings, &mut growth, STRETCH_SECONDS)
        } else {
            let has = |row: u32, class: u32| labels.of(row as usize).binary_search(&class).is_ok();
            let own: Labels = all.clone().map(|row| &[0][..usize::from(has(row, class))]).collect();
            let criterion = Criterion::with_weights(Impurity::Variance, &[1.0], own.rows(), own.rows());
            let rows = all.filter(|&row| parent.is_none_or(|parent| has(row, parent))).collect();
            let grower = Grower { data, labels: &own, cells: None, criterion: &criterion, scored: vec![true] };
            grower.fit(rows, &self.settings, &mut growth, f64::INFINITY)
        };
        tree.map_or(Answer::Paused(growth), Answer::Grown)
    }
}

impl Learner for TreeLearner {
    type Data = ClusData;
    type State = State;
    type Answer = Answer;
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
        let subjects = self.subjects(dataset.schema.classes());
        Ok(ClusData {
            rows: TreeData::new(dataset, self.settings.bins, self.settings.class_weight, &validation),
            subjects,
        })
    }

    fn start(&self, data: &ClusData, _: Seed) -> State {
        let (trees, seconds) = (data.subjects.len() as u32, self.seconds(&data.rows.dataset.size()));
        State::Growing { trees, seconds, growth: Growth::default() }
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        let &State::Growing { trees, seconds, ref growth } = state else { return None };
        let left = (seconds - growth.seconds).max(seconds / 10.0);
        Some(Phase::new(trees).with_seconds(if trees == 1 { left.min(STRETCH_SECONDS) } else { left }, left))
    }

    fn task(&self, data: &ClusData, state: &State, task: u32) -> Result<Answer, Invalid> {
        let State::Growing { growth, .. } = state else { return Err(Invalid("all trees are grown".into())) };
        Ok(self.fit(&data.rows, data.subjects[task as usize], growth.clone()))
    }

    fn merge(&self, state: &mut State, answers: Vec<Answer>) -> Result<(), Invalid> {
        let mut trees = Vec::new();
        for answer in answers {
            match (answer, &mut *state) {
                (Answer::Grown(tree), _) => trees.push(tree),
                (Answer::Paused(further), State::Growing { trees: 1, growth, .. }) => *growth = further,
                _ => return Err(Invalid("a tree is unfinished".into())),
            }
        }
        if !trees.is_empty() {
            *state = State::Grown(trees);
        }
        Ok(())
    }

    fn finish(&self, data: &ClusData, state: State) -> Result<Fitted<Self::Model>, Invalid> {
        let State::Grown(mut grown) = state else { return Err(Invalid("the trees are not grown yet".into())) };
        let trees = match grown.pop_if(|_| self.layout == Layout::AllClasses) {
            Some(tree) if data.rows.criterion.number.is_some() => Trees::of_means(tree, &data.rows.dataset),
            Some(tree) => Trees::Tree(tree),
            None => {
                let trees = data.subjects.iter().zip(grown);
                Trees::ByClass(trees.map(|(&(class, parent), tree)| ClassTree { class, parent, tree }).collect())
            }
        };
        Ok(Fitted::new(Stored { rules: trees }))
    }
}
