//! Ant-Tree-Miner (Otero, Freitas and Johnson, 2012): each ant builds a tree as C4.5 does, but draws its tests.

mod growth;
mod heuristic;
mod memory;
pub(crate) mod model;
mod node;
mod pruning;
mod settings;
mod solution;

use eciton_colony::{Ant, Seed, Stream};
use eciton_data::{Dataset, Size};
use eciton_learn::description::BranchingTree;

use crate::flat::Flat;
use crate::max_min::{Builder, Colony, GraphSize};
use crate::pheromone::Pheromone;
use crate::quality::Measure;
use growth::{Grower, TreeData};
use heuristic::Surveyor;
use memory::Memory;
use model::Multiway;
use node::all_rows;
pub use settings::TreeBuilder;
use settings::TreePruner;
use solution::{Entrance, Outline};

impl Builder for TreeBuilder {
    type Data = TreeData;
    type Solution = Outline;
    type Model = Multiway;

    fn colony(&self) -> &Colony {
        &self.colony
    }

    fn needs(&self, setting: &str, _: &Size) -> Option<&'static str> {
        (setting == "heuristic" && self.heuristic_formula.is_some()).then_some("`heuristic_formula` to be left out")
    }

    fn seconds(&self, size: &Size) -> f64 {
        2e-6 + 2e-8 * size.rows as f64 * libm::log2(size.rows as f64 + 1.0)
    }

    fn prepare(&self, dataset: &Dataset) -> (TreeData, GraphSize) {
        let flat = Flat::new(dataset, 0, true);
        let (mut surveyor, rows) = (Surveyor::new(&flat, self), all_rows(&flat));
        let heuristic = (0..flat.attributes()).map(|attribute| surveyor.heuristic(attribute, &rows)).collect();
        let graph = GraphSize { vertices: flat.attributes(), decisions: flat.attributes() };
        (TreeData { has_missing: flat.has_missing.contains(&true), flat, heuristic, memory: Memory::default() }, graph)
    }

    fn builder<'a>(
        &'a self,
        data: &'a TreeData,
        _: &'a [Outline],
        pheromone: &'a Pheromone<Entrance>,
    ) -> impl FnMut(&mut Stream) -> Ant<Outline> {
        move |random| {
            let (flat, root) = (&data.flat, Grower::new(self, data, pheromone).tree(Seed::new(random.bits())));
            let errors = match self.quality {
                Measure::Pessimistic => root.errors(TreePruner::Pessimistic),
                // A row with a missing value is predicted by several leaves together.
                Measure::Accuracy if data.has_missing => root.mistakes(flat),
                Measure::Accuracy => root.errors(TreePruner::Accuracy),
            };
            Ant { quality: 1.0 - errors / f64::from(flat.rows()), solution: Outline::of(&root) }
        }
    }

    fn model(&self, data: &TreeData, found: &[Outline]) -> Multiway {
        Multiway { branches: BranchingTree(found[0].branches(&data.flat)) }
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
            let quick = builder.prepare(&dataset).0;
            for ant in 0..60 {
                let plain = TreeData { has_missing: true, ..builder.prepare(&dataset).0 };
                let [quick, plain] = [&quick, &plain]
                    .map(|data| builder.builder(data, &[], &Pheromone::default())(&mut Seed::new(ant).stream()));
                assert_eq!((quick.quality, quick.solution), (plain.quality, plain.solution));
            }
        }
    }
}
