//! A rule miner's rows, all of them or one shard, and which of them a list has yet to cover.

use std::sync::{Arc, Mutex, PoisonError};

use eciton_data::Dataset;
use eciton_data::bins::Bins;
use eciton_learn::Term;
use eciton_trees::{Column, Columns};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::consequent::Consequent;

/// The sets of rows that are remembered hold at most this many times the table's rows.
const REMEMBERED: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    Learning,
    Validation,
    All,
}

/// The rows of a part that none of some rules covers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    pub part: Part,
    pub rules: Vec<Vec<Term>>,
}

/// Sets of rows that were found before. It saves time, and never changes an answer.
#[derive(Debug, Default)]
struct Memory {
    rules: Vec<Vec<Term>>,
    uncovered: Option<Arc<Vec<u32>>>,
    paths: FxHashMap<Vec<Term>, Arc<Vec<u32>>>,
    held: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Table<S: Consequent> {
    pub(crate) columns: Columns,
    pub(super) target: S::Target,
    is_validation: Vec<bool>,
    /// One for each part.
    #[serde(skip)]
    memories: [Mutex<Memory>; 3],
}

impl<S: Consequent> Table<S> {
    pub fn new(columns: Columns, target: S::Target, is_validation: Vec<bool>) -> Self {
        Self { columns, target, is_validation, memories: Default::default() }
    }

    /// Deals the rows out to `count` tables of consecutive rows, and makes one at a time.
    pub fn deal(
        dataset: &Dataset,
        target: &S::Target,
        bins: &[Bins],
        is_validation: &[bool],
        count: usize,
        mut take: impl FnMut(Self),
    ) {
        let empty = || Vec::from_iter(bins.iter().map(Column::empty));
        let (mut columns, mut dealt, mut rows) = (empty(), 0, 0..0);
        dataset.cells.each_block(|block| {
            for cells in block.rows() {
                columns.iter_mut().zip(bins).zip(cells).for_each(|((own, bins), &cell)| own.codes.push(bins.of(cell)));
                rows.end += 1;
                if rows.end == (dealt + 1) * dataset.rows() / count.min(dataset.rows()) {
                    let own = S::select(target, &Vec::from_iter(rows.start as u32..rows.end as u32));
                    let full = Columns(std::mem::replace(&mut columns, empty()));
                    take(Self::new(full, own, is_validation[rows.clone()].to_vec()));
                    (dealt, rows.start) = (dealt + 1, rows.end);
                }
            }
        });
    }

    pub(super) fn is_sound(&self) -> bool {
        let rows = self.is_validation.len();
        S::is_target(&self.target, rows) && self.columns.0.iter().all(|column| column.codes.len() == rows)
    }

    /// The rows of a scope for which all terms of a path hold, in ascending order.
    pub(super) fn rows(&self, scope: &Scope, path: &[Term]) -> Arc<Vec<u32>> {
        eciton_learn::stop_if_cancelled();
        let memory = || self.memories[scope.part as usize].lock().unwrap_or_else(PoisonError::into_inner);
        let (mut rows, known) = {
            let mut memory = memory();
            let uncovered = self.enter(&mut memory, scope);
            let remembered =
                (1..=path.len()).rev().find_map(|length| Some((memory.paths.get(&path[..length])?.clone(), length)));
            remembered.unwrap_or((uncovered, 0))
        };
        for length in known + 1..=path.len() {
            rows = self.columns.filter(path[length - 1], &rows).into();
            let mut memory = memory();
            if memory.held > (REMEMBERED * self.is_validation.len()).max(1 << 20) {
                (memory.paths, memory.held) = Default::default();
            }
            if memory.rules == scope.rules {
                memory.held += rows.len() + 32;
                memory.paths.insert(path[..length].to_vec(), rows.clone());
            }
        }
        rows
    }

    /// The rows of a scope. If its rules extend those in memory, only the new rules are applied.
    fn enter(&self, memory: &mut Memory, scope: &Scope) -> Arc<Vec<u32>> {
        let (mut rows, applied): (Vec<u32>, _) = match &memory.uncovered {
            Some(rows) if memory.rules == scope.rules => return rows.clone(),
            Some(rows) if scope.rules.starts_with(&memory.rules) => (rows.to_vec(), memory.rules.len()),
            _ => {
                let is_in = |&row: &u32| {
                    scope.part == Part::All || self.is_validation[row as usize] == (scope.part == Part::Validation)
                };
                ((0..self.is_validation.len() as u32).filter(is_in).collect(), 0)
            }
        };
        for rule in &scope.rules[applied..] {
            rows.retain(|&row| !rule.iter().all(|&term| self.columns.test(term, row) == Some(true)));
        }
        let rows = Arc::new(rows);
        *memory = Memory { rules: scope.rules.clone(), uncovered: Some(rows.clone()), ..Memory::default() };
        rows
    }
}
