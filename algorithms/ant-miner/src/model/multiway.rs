//! The model of `ant-tree-miner`.

use eciton_data::Schema;
use eciton_learn::description::{BranchingTree, Form};
use eciton_learn::{Batch, Description, Model};
use serde::{Deserialize, Serialize};

use super::Stored;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Multiway {
    pub branches: BranchingTree,
}

impl Model for Stored<Multiway> {
    const SIZES: &'static [&'static str] = &["leaves"];

    fn sizes(&self) -> Vec<usize> {
        vec![self.rules.branches.0.iter().filter(|node| node.is_leaf()).count()]
    }

    fn predict(&self, batch: Batch<'_>) {
        batch.rows().for_each(|(row, out)| self.rules.branches.predict(row, out));
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        Description::of(Form::Tree(self.rules.branches.clone()))
    }

    fn fits(&self, schema: &Schema) -> bool {
        schema.target().has_one_class() && self.rules.branches.check(schema).is_ok()
    }
}
