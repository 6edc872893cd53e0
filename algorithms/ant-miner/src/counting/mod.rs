//! Rows as integers, and counts of them. Floats appear only where two finished sums are compared, so a sweep over
//! rows and a merge of shards' counts agree exactly.

mod cells;
mod columns;
mod counter;
mod criterion;
mod flat;
mod intervals;
mod merged;
mod moments;
mod shard;
mod splitter;
mod sweep;
mod table;
#[cfg(test)]
mod tests;
mod ticks;

use serde::{Deserialize, Serialize};

pub(crate) use cells::Cells;
pub(crate) use columns::{Columns, Cuts, MISSING, Term};
pub(crate) use counter::{Child, Counter, Request, Rows, Side, Vertex};
pub(crate) use criterion::{Criterion, Impurity, Spread, class_weight_needs};
pub(crate) use flat::{Flat, ROW, Weight, Weights, in_rows};
pub(crate) use intervals::{Cutter, Cutting, Interval};
pub(crate) use moments::{FixedPoint, Moments};
pub(crate) use shard::open_shard;
pub(crate) use splitter::Splitter;
pub(crate) use sweep::Cut;
pub(crate) use table::{Part, Scope, Table};

/// How many rows a set has, and how many of them are in each class; or for a numeric target, their moments.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub rows: u32,
    /// (class, rows), by class, without zeros.
    pub classes: Vec<(u32, u32)>,
    /// They mean nothing without the run's [`FixedPoint`], so no model or state holds them. A shard sends them apart.
    #[serde(skip)]
    pub moments: Moments,
}

impl Counts {
    pub fn from_dense(rows: usize, dense: Vec<u32>) -> Self {
        Self::of_classes(rows as u32, (0..).zip(dense).filter(|&(_, count)| count > 0).collect())
    }

    pub(crate) fn of_classes(rows: u32, classes: Vec<(u32, u32)>) -> Self {
        Self { rows, classes, moments: Moments::default() }
    }

    /// Whether all its rows have the same classes, or the same number.
    #[inline]
    pub(crate) fn is_pure(&self) -> bool {
        self.classes.iter().all(|&(_, count)| count == self.rows) && self.moments.scatter(self.rows) == 0
    }

    /// Of a number, in steps.
    pub(crate) fn mean(&self) -> f64 {
        self.moments.mean(self.rows)
    }

    pub(crate) fn dense(&self, classes: usize) -> Vec<u32> {
        let mut dense = vec![0; classes];
        self.classes.iter().for_each(|&(class, count)| dense[class as usize] = count);
        dense
    }

    /// The counts of the rows that are in this set and not in its subset `part`.
    pub(crate) fn without(&self, part: &Self) -> Self {
        let mut taken = part.classes.iter().peekable();
        let rest = self
            .classes
            .iter()
            .map(|&(class, count)| (class, count - taken.next_if(|entry| entry.0 == class).map_or(0, |entry| entry.1)));
        let classes = rest.filter(|&(_, count)| count > 0).collect();
        Self { rows: self.rows - part.rows, classes, moments: self.moments - part.moments }
    }

    pub(crate) fn sum<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        for part in parts {
            (sum.rows, sum.moments) = (sum.rows + part.rows, sum.moments + part.moments);
            sum.classes.extend_from_slice(&part.classes);
        }
        sum.classes.sort_by_key(|entry| entry.0);
        sum.classes.dedup_by(|next, first| (next.0 == first.0).then(|| first.1 += next.1).is_some());
        sum
    }

    /// Checks counts that came from a file or a peer.
    pub(crate) fn is_sound(&self, classes: usize) -> bool {
        self.moments.is_sound(self.rows)
            && self.classes.is_sorted_by(|a, b| a.0 < b.0)
            && self.classes.iter().all(|&(class, count)| (class as usize) < classes && count <= self.rows)
    }
}
