//! The training rows as boosting reads them, and how they are dealt to its members.

use std::ops::Range;
use std::sync::Arc;

use eciton_colony::{Purpose, Seed};

use eciton_data::{Dataset, Schema, Size, folds};
use eciton_learn::{Invalid, Shards, Vectors};
use serde::{Deserialize, Serialize};

use super::coding::{self, Nominal};
use super::column::Column;
use super::loss::Objective;

use super::settings::BoostSettings;
use super::slice::learning_rows;
use super::table::Table;

pub struct Rows {
    pub size: Size,
    pub seed: Seed,
    pub vectors: Vectors,
    pub objective: Arc<Objective>,
    /// The columns that all members share, and for each the way in which it is monotone: 1, -1 or 0.
    pub table: Arc<Table>,
    pub directions: Vec<f32>,
    pub nominals: Vec<Nominal>,
    /// For each member, the rows that it holds out, in ascending order.
    pub held_out: Vec<Vec<u32>>,
    /// Whether the first member only judges the others, and is no part of the model.
    pub has_judge: bool,
    /// If the rows are on shards: those, and how each member starts. No table here then has rows.
    pub sharded: Option<(Shards, Vec<Start>)>,
}

/// What a member has before its first tree.
#[derive(Serialize, Deserialize)]
pub struct Start {
    /// Its own columns, which follow the shared ones.
    pub table: Table,
    pub base: Vec<f32>,
}

impl Start {
    pub fn select(&self, rows: &Range<u32>) -> Self {
        Self { table: self.table.select(rows), base: self.base.clone() }
    }
}

/// For each attribute, 1 if the one total must rise with it, and -1 if it must fall.
pub fn directions(settings: &BoostSettings, schema: &Schema) -> Result<Vec<f32>, Invalid> {
    let mut all = vec![0.0; schema.attributes.len()];
    for (attribute, sign) in eciton_learn::monotone::signs(&settings.monotone.clone().unwrap_or_default(), schema)? {
        all[attribute] = sign as f32;
    }
    Ok(all)
}

/// Each member holds out another fold. Where time or a file says which rows to validate on, all members
/// learn from all rows, and one more comes first and holds out those.
fn held_out(settings: &BoostSettings, dataset: &Dataset, seed: Seed) -> (Vec<Vec<u32>>, bool) {
    let (members, partition) = (settings.members(&dataset.size()), &dataset.partition);
    let mut all = vec![Vec::new(); members as usize];
    let has_judge = settings.validation > 0.0 && (partition.times.is_some() || partition.valid_from.is_some());
    if has_judge {
        all.insert(0, folds::validation(dataset, settings.validation, seed).1);
    } else if settings.validation > 0.0 {
        let count = (1.0 / settings.validation).round().min(1000.0) as usize;
        for (shuffle, some) in (0..).zip(all.chunks_mut(count)) {
            for (row, fold) in
                (0..).zip(folds::tested_in(dataset, count as u32, seed.child(Purpose::Validation, shuffle)))
            {
                fold.and_then(|fold| some.get_mut(fold as usize)).into_iter().for_each(|own| own.push(row));
            }
        }
    }
    all.iter_mut().filter(|own| own.len() == dataset.rows()).for_each(Vec::clear);
    (all, has_judge)
}

impl Rows {
    pub fn new(settings: &BoostSettings, dataset: &Dataset, seed: Seed, is_for_shards: bool) -> Result<Self, Invalid> {
        let objective = Objective::new(dataset, settings.loss, settings.quantile, settings.power)?;
        let (of_attributes, (columns, nominals)) =
            (directions(settings, &dataset.schema)?, coding::shared(dataset, settings.bins, seed));
        let (size, table) = (dataset.size(), Table::new(columns, dataset.rows()));
        let directions = table.columns.iter().map(|column: &Column| of_attributes[column.attribute()]).collect();
        let (vectors, (held_out, has_judge)) = (Vectors::from_environment()?, held_out(settings, dataset, seed));
        let (objective, table) =
            (objective.into(), if is_for_shards { table } else { table.indexed(size.rows) }.into());
        Ok(Self { size, seed, vectors, objective, table, directions, nominals, held_out, has_judge, sharded: None })
    }

    pub fn seed_of(&self, member: usize) -> Seed {
        self.seed.child(Purpose::Member, member as u32)
    }

    pub fn start(&self, member: usize) -> Start {
        let learning = learning_rows(self.size.rows, &self.held_out[member]);
        let columns = coding::means(&self.nominals, &self.objective, &learning, self.seed_of(member));
        Start { table: Table::new(columns, self.size.rows), base: self.objective.base(&learning) }
    }
}
