//! Ant-Tree-Miner (Otero, Freitas and Johnson, 2012): each ant grows and prunes a tree as C4.5 does, but draws its tests.

mod growth;
mod heuristic;
mod memory;
mod node;
mod pruning;
mod solution;

use eciton_colony::{Ant, Seed, Stream};
use eciton_data::{Dataset, Size};
use eciton_learn::description::BranchingTree;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::colony::{Builder, Colony, Graph};
use super::rule::Measure;
use crate::counting::{Cutting, Flat, ROW, Weight};
use crate::model::{Multiway, Stored};
use crate::pheromone::Pheromone;
use growth::Grower;
use heuristic::{Heuristic, Surveyor};
use memory::Memory;
use node::all_rows;
use pruning::TreePruner;
use solution::{Entrance, Outline};

/// Trees are built by recursion, which this keeps within a thread's stack.
const DEEPEST: u32 = 500;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TreeBuilder {
    #[serde(flatten)]
    pub colony: Colony,
    /// What leads an ant to an attribute, beside the pheromone.
    pub heuristic: Heuristic,
    /// How a number is cut. Each interval is a branch.
    pub cuts: Cutting,
    /// A test has at least two branches with this many rows.
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub min_rows: u32,
    /// The most tests on the way to a leaf.
    #[schemars(range(min = 1, max = DEEPEST))]
    pub max_depth: u32,
    /// By what estimate of errors a subtree is replaced by a leaf, or by its largest branch.
    pub pruner: TreePruner,
    /// What a pruned tree is judged by: its accuracy on the training rows, or C4.5's pessimistic estimate.
    pub quality: Measure,
}

impl Default for TreeBuilder {
    fn default() -> Self {
        Self {
            colony: Colony::default(),
            heuristic: Heuristic::GainRatio,
            cuts: Cutting::Boundary,
            min_rows: 3,
            max_depth: DEEPEST,
            pruner: TreePruner::Pessimistic,
            quality: Measure::Pessimistic,
        }
    }
}

impl TreeBuilder {
    /// Whether a test is worth having, given each branch's weight of each class.
    fn is_enough<'a>(&self, branches: impl Iterator<Item = &'a [Weight]>) -> bool {
        branches.filter(|classes| classes.iter().sum::<Weight>() >= Weight::from(self.min_rows) * ROW).nth(1).is_some()
    }
}

pub struct TreeData {
    flat: Flat,
    has_missing: bool,
    /// Of each attribute, on all rows.
    heuristic: Vec<f64>,
    memory: Memory,
}

impl Builder for TreeBuilder {
    type Data = TreeData;
    type Solution = Outline;
    type Model = Stored<Multiway>;

    fn colony(&self) -> &Colony {
        &self.colony
    }

    fn seconds(size: &Size) -> f64 {
        2e-6 + 2e-8 * size.rows as f64 * libm::log2(size.rows as f64 + 1.0)
    }

    fn prepare(&self, dataset: &Dataset) -> TreeData {
        let flat = Flat::new(dataset, true);
        let (mut surveyor, rows) = (Surveyor::new(&flat, self), all_rows(&flat));
        let heuristic = (0..flat.attributes()).map(|attribute| surveyor.heuristic(attribute, &rows)).collect();
        TreeData { has_missing: flat.has_missing.contains(&true), flat, heuristic, memory: Memory::default() }
    }

    fn graph(data: &TreeData) -> Graph {
        Graph { vertices: data.flat.attributes(), decisions: data.flat.attributes() }
    }

    fn build(&self, data: &TreeData, pheromone: &Pheromone<Entrance>, random: &mut Stream) -> Ant<Outline> {
        let (flat, root) = (&data.flat, Grower::new(self, data, pheromone).tree(Seed::new(random.bits())));
        let errors = match self.quality {
            Measure::Pessimistic => root.errors(TreePruner::Pessimistic),
            // A row with a missing value is predicted by several leaves together.
            Measure::Accuracy if data.has_missing => root.mistakes(flat),
            Measure::Accuracy => root.errors(TreePruner::Accuracy),
        };
        Ant { quality: 1.0 - errors / f64::from(flat.rows()), solution: Outline::of(&root) }
    }

    fn model(&self, data: &TreeData, best: &Outline) -> Stored<Multiway> {
        Stored { rules: Multiway { branches: BranchingTree(best.branches(&data.flat)) } }
    }
}

#[cfg(test)]
mod tests {
    use eciton_data::synthetic;

    use super::*;

    #[test]
    fn neither_the_memory_nor_the_shortcuts_for_whole_rows_change_a_tree() {
        for index in 0..12 {
            let mut dataset = synthetic::flat(100 + 30 * index, 8, 2 + index % 3, Seed::new(index as u64));
            dataset.cells.dense_mut().mapv_inplace(|cell| if cell.is_nan() { 0.0 } else { cell });
            let colony = Colony { beta: 0.0, ..Colony::default() };
            let builder = TreeBuilder { colony, min_rows: 1 + index as u32 % 4, ..TreeBuilder::default() };
            let quick = builder.prepare(&dataset);
            for ant in 0..60 {
                let plain = TreeData { has_missing: true, ..builder.prepare(&dataset) };
                let [quick, plain] = [&quick, &plain]
                    .map(|data| builder.build(data, &Pheromone::default(), &mut Seed::new(ant).stream()));
                assert_eq!((quick.quality, quick.solution), (plain.quality, plain.solution));
            }
        }
    }
}
