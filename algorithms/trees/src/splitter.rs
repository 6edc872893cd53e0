//! Sums and cuts of sets of rows that are in memory.

use eciton_data::Size;
use eciton_learn::{Term, stop_if_cancelled};

use crate::columns::Columns;
use crate::statistic::{Cut, Sorted, Statistic};
use crate::value_sets::ValueOrder;

/// Estimated seconds to cut one attribute over some of the rows.
pub fn sweep_seconds(size: &Size, rows: usize) -> f64 {
    rows as f64 * (6e-9 + 5e-10 * size.labels as f64 / size.rows.max(1) as f64) + 1e-6
}

pub struct Splitter<'a, S: Statistic> {
    columns: &'a Columns,
    pub(crate) space: S::Workspace<'a>,
    marks: Vec<u64>,
    sorted: Vec<(u32, u32)>,
}

impl<'a, S: Statistic> Splitter<'a, S> {
    /// Each side of a cut gets at least `min_rows`.
    pub fn new(columns: &'a Columns, target: &'a S::Target, min_rows: u32) -> Self {
        Self { columns, space: S::workspace(target, min_rows), marks: Vec::new(), sorted: Vec::new() }
    }

    /// As [`Statistic::of_rows`].
    pub fn sum(&mut self, rows: &[u32], superset: Option<&S>) -> S {
        stop_if_cancelled();
        S::of_rows(&mut self.space, rows, superset)
    }

    /// The best cut of some rows, whose `sums` these are.
    pub fn cut(&mut self, attribute: usize, rows: &[u32], sums: &S) -> Option<Cut> {
        stop_if_cancelled();
        if let Some(found) = sums.cut_unsorted(&mut self.space, attribute, rows, None) {
            return found;
        }
        let column = &self.columns.0[attribute];
        column.sort(rows, &mut self.marks, &mut self.sorted);
        sums.cut(&mut self.space, Sorted::new(&self.sorted, column.is_numeric)?)
    }

    /// The best cut of a nominal attribute's values in the order that `order` finds for them.
    pub(crate) fn cut_values(
        &mut self,
        attribute: usize,
        rows: &[u32],
        sums: &S,
        order: &mut ValueOrder<'_>,
    ) -> Option<Cut> {
        stop_if_cancelled();
        if let Some(found) = sums.cut_unsorted(&mut self.space, attribute, rows, Some(order)) {
            return found;
        }
        self.columns.0[attribute].sort(rows, &mut self.marks, &mut self.sorted);
        sums.cut(&mut self.space, Sorted::new(&order.rank(attribute, &self.sorted), true)?)
    }

    /// The cut of a column of ticks, with the gaps on the right.
    pub(crate) fn cut_ticks(&mut self, attribute: usize, rows: &[u32], sums: &S) -> Option<Cut> {
        let ticked = self.columns.filter(Term::equal(attribute as u32, 0), rows);
        self.sorted.clear();
        // A scan never moves its last entry, so any one row can stand for all the gaps.
        self.sorted.extend(ticked.into_iter().map(|row| (0, row)).chain([(1, rows[0])]));
        sums.cut(&mut self.space, Sorted { known: &self.sorted, missing: &[], is_numeric: true })
    }
}
