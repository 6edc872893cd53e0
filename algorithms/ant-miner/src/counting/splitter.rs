//! Counts and cuts of sets of rows that are in memory.

use eciton_data::Labels;
use eciton_learn::stop_if_cancelled;

use super::cells::{Cells, Counting, Group};
use super::columns::MISSING;
use super::merged::Merged;
use super::moments::best_cut;
use super::sweep::{Sweep, between};
use super::{Columns, Counts, Criterion, Cut, Moments, Term};

/// Room for counting the labels of rows, or the numbers to add up.
pub(super) struct Tally<'a> {
    classes: Vec<u32>,
    /// Each row's number in steps; empty for classes.
    steps: &'a [i64],
}

impl<'a> Tally<'a> {
    pub fn new(classes: usize, steps: &'a [i64]) -> Self {
        Self { classes: vec![0; classes], steps }
    }

    /// `within` is a superset's counts, which name the only classes that can occur.
    pub fn count(
        &mut self,
        labels: &Labels,
        rows: impl ExactSizeIterator<Item = u32>,
        within: Option<&Counts>,
    ) -> Counts {
        let size = rows.len() as u32;
        if !self.steps.is_empty() {
            return Counts { rows: size, classes: Vec::new(), moments: Moments::of_rows(self.steps, rows) };
        }
        rows.for_each(|row| labels.of(row as usize).iter().for_each(|&class| self.classes[class as usize] += 1));
        self.take(size, within)
    }

    fn take(&mut self, size: u32, within: Option<&Counts>) -> Counts {
        let (mut classes, mut found) =
            (vec![(0, 0); within.map_or(self.classes.len(), |counts| counts.classes.len())], 0);
        for index in 0..classes.len() {
            let class = within.map_or(index as u32, |counts| counts.classes[index].0);
            classes[found] = (class, std::mem::take(&mut self.classes[class as usize]));
            found += usize::from(classes[found].1 > 0);
        }
        classes.truncate(found);
        classes.shrink_to_fit();
        Counts::of_classes(size, classes)
    }
}

pub struct Splitter<'a> {
    pub columns: &'a Columns,
    labels: &'a Labels,
    pub criterion: &'a Criterion,
    sweep: Sweep<'a>,
    tally: Tally<'a>,
    marks: Vec<u64>,
    sorted: Vec<(u32, u32)>,
    cells: Option<&'a Cells>,
    counting: Counting,
    /// Of the rows that are being cut, if they were [merged](Self::merge_classes).
    merged: Option<Merged>,
}

impl<'a> Splitter<'a> {
    /// Each side of a cut gets at least `min_rows`.
    pub fn new(columns: &'a Columns, labels: &'a Labels, criterion: &'a Criterion, min_rows: u32) -> Self {
        let (sweep, tally) = (Sweep::new(criterion, min_rows), Tally::new(criterion.weights.len(), &[]));
        Self {
            columns,
            labels,
            criterion,
            sweep,
            tally,
            marks: Vec::new(),
            sorted: Vec::new(),
            cells: None,
            counting: Counting::default(),
            merged: None,
        }
    }

    /// A numeric target needs its [steps](Criterion::steps).
    pub fn with_steps(mut self, steps: &'a [i64]) -> Self {
        self.tally.steps = steps;
        self
    }

    /// Cells of the same columns and labels make a cut by the variance quicker, and change nothing else.
    pub fn with_cells(self, cells: Option<&'a Cells>) -> Self {
        Self { cells: cells.filter(|_| !self.criterion.is_entropy()), ..self }
    }

    /// Makes cuts of these rows by the variance quicker, where they have several classes each. Once it has been called,
    /// it must be for each set of rows that is cut.
    pub fn merge_classes(&mut self, rows: &[u32], counts: &Counts) {
        let merged = self.merged.get_or_insert_default();
        merged.set(self.labels, &self.criterion.weights, rows, counts);
        self.sweep.reweigh(&merged.weights);
    }

    pub fn count(&mut self, rows: &[u32], within: Option<&Counts>) -> Counts {
        stop_if_cancelled();
        if self.cells.is_none() {
            return self.tally.count(self.labels, rows.iter().copied(), within);
        }
        // There are cells only for one class a row.
        rows.iter().for_each(|&row| self.tally.classes[self.labels.all()[row as usize] as usize] += 1);
        self.tally.take(rows.len() as u32, within)
    }

    /// The best cut of some rows, whose `counts` these are. Those without a value are on neither side.
    pub fn cut(&mut self, attribute: usize, is_numeric: bool, rows: &[u32], counts: &Counts) -> Option<Cut> {
        stop_if_cancelled();
        if let Some(groups) = self.cells.and_then(|cells| cells.count(attribute, rows, &mut self.counting)) {
            return cut_groups(&mut self.sweep, groups, is_numeric, counts);
        }
        self.columns.0[attribute].sort(rows, &mut self.marks, &mut self.sorted);
        let (known, missing) = self.sorted.split_at(self.sorted.partition_point(|&(code, _)| code != MISSING));
        if known.first()?.0 == known.last()?.0 {
            return None;
        }
        if let steps @ [_, ..] = self.tally.steps {
            let all = counts.moments - Moments::of_rows(steps, missing.iter().map(|&(_, row)| row));
            let groups = known.iter().map(|&(code, row)| (code, 1, Moments::of_row(steps[row as usize])));
            return best_cut(groups, (known.len() as u32, all), is_numeric, self.sweep.min_rows);
        }
        let (sweep, labels) = (&mut self.sweep, |row: u32| self.labels.of(row as usize));
        match &self.merged {
            Some(merged) => {
                cut_rows::<false>(sweep, |row| merged.of(row), &merged.counts, [known, missing], is_numeric)
            }
            None if self.criterion.is_entropy() => {
                cut_rows::<true>(sweep, labels, counts, [known, missing], is_numeric)
            }
            None => cut_rows::<false>(sweep, labels, counts, [known, missing], is_numeric),
        }
    }

    /// The cut of a column of ticks, with the gaps on the right.
    pub fn cut_ticks(&mut self, attribute: usize, rows: &[u32], counts: &Counts) -> Option<Cut> {
        let ticked = self.columns.filter(Term::equal(attribute as u32, 0), rows);
        let counts = self.merged.as_ref().map_or(counts, |merged| &merged.counts);
        let ticked = match &self.merged {
            Some(merged) => self.tally.count(&merged.labels, ticked.iter().map(|&row| merged.place(row)), Some(counts)),
            None => self.tally.count(self.labels, ticked.into_iter(), Some(counts)),
        };
        self.sweep.over_histogram(&[(0, ticked.clone()), (1, counts.without(&ticked))])
    }
}

fn cut_groups(sweep: &mut Sweep<'_>, groups: &[Group], is_numeric: bool, counts: &Counts) -> Option<Cut> {
    let missing = groups.iter().rev().take_while(|group| group.code == MISSING).count();
    let (known, missing) = groups.split_at(groups.len() - missing);
    if known.first()?.code == known.last()?.code {
        return None;
    }
    sweep.start(counts);
    missing.iter().for_each(|group| (0..group.rows).for_each(|_| sweep.discard(&[group.class])));
    if is_numeric {
        for pair in known.windows(2) {
            sweep.move_class(pair[0].class, pair[0].rows as i32);
            if pair[0].code != pair[1].code {
                sweep.offer::<false>(between(pair[0].code, pair[1].code));
            }
        }
    } else {
        for same in known.chunk_by(|a, b| a.code == b.code) {
            same.iter().for_each(|group| sweep.move_class(group.class, group.rows as i32));
            sweep.offer::<false>(same[0].code);
            same.iter().for_each(|group| sweep.move_class(group.class, -(group.rows as i32)));
        }
    }
    sweep.best()
}

/// The rows come as (code, row): those with a value by their codes, and the others.
#[inline(never)]
fn cut_rows<'a, const ENTROPY: bool>(
    sweep: &mut Sweep<'_>,
    labels: impl Fn(u32) -> &'a [u32],
    counts: &Counts,
    [known, missing]: [&[(u32, u32)]; 2],
    is_numeric: bool,
) -> Option<Cut> {
    sweep.start(counts);
    missing.iter().for_each(|&(_, row)| sweep.discard(labels(row)));
    if is_numeric {
        let mut own = labels(known[0].1);
        for pair in known.windows(2) {
            // The next row's labels are looked up while this one's are moved.
            let ((code, _), (next, next_row)) = (pair[0], pair[1]);
            sweep.move_row::<ENTROPY>(std::mem::replace(&mut own, labels(next_row)), 1);
            if code != next {
                sweep.offer::<ENTROPY>(between(code, next));
            }
        }
    } else {
        // Each value against all the others.
        for same in known.chunk_by(|a, b| a.0 == b.0) {
            same.iter().for_each(|&(_, row)| sweep.move_row::<ENTROPY>(labels(row), 1));
            sweep.offer::<ENTROPY>(same[0].0);
            same.iter().for_each(|&(_, row)| sweep.move_row::<ENTROPY>(labels(row), -1));
        }
    }
    sweep.best()
}
