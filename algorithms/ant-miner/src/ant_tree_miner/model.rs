//! The model of `ant-tree-miner`, and of a tree that is made of [parts](crate::parts).

use eciton_data::Schema;
use eciton_learn::description::{BranchingTree, Form};
use eciton_learn::{Batch, Description, Model};
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Multiway {
    pub branches: BranchingTree,
}

impl Model for Multiway {
    const SIZES: &'static [&'static str] = &["leaves"];

    fn sizes(&self) -> Vec<usize> {
        vec![self.branches.0.iter().filter(|node| node.is_leaf()).count()]
    }

    fn predict(&self, batch: Batch<'_>) {
        batch.rows().for_each(|(row, out)| self.branches.predict(row, out));
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        Description::of(Form::Tree(self.branches.clone()))
    }

    fn fits(&self, schema: &Schema) -> bool {
        self.branches.check(schema).is_ok()
    }
}
