//! A member after some of its trees, whether its rows are here or on shards.

use std::sync::Arc;

use eciton_colony::Seed;
use eciton_learn::Invalid;

use super::data::Rows;
use super::histogram::Bin;
use super::shard::Asker;
use super::slice::Slice;
use super::steps::{Step, Tally};
use super::table::Table;
use super::tree::Tree;

enum Place {
    Here(Box<Slice>),
    Sharded(Asker),
}

pub struct Member {
    pub seed: Seed,
    /// The shared columns, and its own. With shards, neither has rows.
    pub tables: [Arc<Table>; 2],
    pub base: Vec<f32>,
    /// How many trees the totals hold.
    pub trees: usize,
    place: Place,
}

impl Member {
    pub fn new(rows: &Rows, number: usize) -> Self {
        let (tables, base, place);
        if let Some((shards, starts)) = &rows.sharded {
            let start = starts[number].select(&(0..0));
            (tables, base) = ([rows.table.clone(), start.table.into()], start.base);
            place = Place::Sharded(Asker::new(shards.clone(), number));
        } else {
            let (start, held_out) = (rows.start(number), rows.held_out[number].clone());
            (tables, base) = ([rows.table.clone(), start.table.indexed(rows.size.rows).into()], start.base);
            place = Place::Here(Slice::new(rows.vectors, 0, tables.clone(), rows.objective.clone(), held_out).into());
        }
        let mut member = Self { seed: rows.seed_of(number), tables, base, trees: 0, place };
        member.restart();
        member
    }

    fn restart(&mut self) {
        self.trees = 0;
        match &mut self.place {
            Place::Here(slice) => slice.restart(&self.base),
            Place::Sharded(asker) => asker.restart(),
        }
    }

    /// Makes the totals hold these trees, whose first are those that they may hold already.
    pub fn go_to(&mut self, trees: &[Tree]) {
        if self.trees > trees.len() {
            self.restart();
        }
        trees[self.trees..].iter().for_each(|tree| self.add(tree));
    }

    pub fn add(&mut self, tree: &Tree) {
        self.trees += 1;
        match &mut self.place {
            Place::Here(slice) => slice.add(tree),
            Place::Sharded(asker) => asker.add(tree),
        }
    }

    pub fn take(&mut self, step: Step) -> Result<Tally, Invalid> {
        self.take_into(step, Vec::new())
    }

    /// `bins` is room for a histogram.
    pub fn take_into(&mut self, step: Step, bins: Vec<Bin>) -> Result<Tally, Invalid> {
        match &mut self.place {
            Place::Here(slice) => Ok(slice.take(&step, bins)),
            Place::Sharded(asker) => asker.take(step),
        }
    }

    /// Frees the memory that only a growing tree needs.
    pub fn rest(&mut self) {
        if let Place::Here(slice) = &mut self.place {
            slice.rest();
        }
    }
}
