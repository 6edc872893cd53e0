//! Class counts as a statistic.

use eciton_data::Labels;
use serde::{Deserialize, Serialize};

use super::contingency::{Contingency, Counting};
use super::counts::Counts;
use super::criterion::Criterion;
use super::merged::Merged;
use super::sweep::Sweep;
use crate::statistic::{Cut, Sorted, Spread, Statistic};
use crate::value_sets::ValueOrder;

/// Each row's classes, and how their impurity is measured.
#[derive(Serialize, Deserialize)]
pub struct ClassTarget {
    pub labels: Labels,
    pub criterion: Criterion,
    /// For the variance of one class a row. It makes cuts quicker, and never changes one.
    #[serde(skip)]
    pub(crate) contingency: Option<Contingency>,
}

impl ClassTarget {
    pub fn new(labels: Labels, criterion: Criterion) -> Self {
        Self { labels, criterion, contingency: None }
    }
}

pub struct Workspace<'a> {
    pub(super) target: &'a ClassTarget,
    pub(super) sweep: Sweep<'a>,
    /// A count for each class. All are 0 between uses.
    pub(super) tally: Vec<u32>,
    counting: Counting,
    /// The classes of the node that is being cut, if they were merged.
    pub(super) merged: Option<Merged>,
}

impl Workspace<'_> {
    /// Empties the tally. Only the classes of the superset can occur in it.
    pub(super) fn take(&mut self, rows: u32, superset: Option<&Counts>) -> Counts {
        let (mut classes, mut found) = (vec![(0, 0); superset.map_or(self.tally.len(), |own| own.classes.len())], 0);
        for index in 0..classes.len() {
            let class = superset.map_or(index as u32, |counts| counts.classes[index].0);
            classes[found] = (class, std::mem::take(&mut self.tally[class as usize]));
            found += usize::from(classes[found].1 > 0);
        }
        classes.truncate(found);
        classes.shrink_to_fit();
        Counts { rows, classes }
    }

    /// The best cut of a number, from the counts of each of its codes and of `all` of them.
    pub fn cut_histogram(&mut self, known: &[(u32, Counts)], all: &Counts) -> Option<Cut> {
        let is_entropy = self.target.criterion.is_entropy();
        let cut = if is_entropy { Sweep::cut_histogram::<true> } else { Sweep::cut_histogram::<false> };
        cut(&mut self.sweep, known, all)
    }
}

impl Statistic for Counts {
    type Target = ClassTarget;
    type Workspace<'a> = Workspace<'a>;

    fn workspace(target: &ClassTarget, min_rows: u32) -> Workspace<'_> {
        let (sweep, tally) = (Sweep::new(&target.criterion, min_rows), vec![0; target.criterion.weights.len()]);
        Workspace { target, sweep, tally, counting: Counting::default(), merged: None }
    }

    fn of_rows(space: &mut Workspace<'_>, rows: &[u32], superset: Option<&Self>) -> Self {
        let (size, labels, tally) = (rows.len() as u32, &space.target.labels, &mut space.tally[..]);
        if space.target.contingency.is_some() {
            // Each row has one class.
            rows.iter().for_each(|&row| tally[labels.all()[row as usize] as usize] += 1);
        } else {
            rows.iter().for_each(|&row| labels.of(row as usize).iter().for_each(|&class| tally[class as usize] += 1));
        }
        space.take(size, superset)
    }

    fn rows(&self) -> u32 {
        self.rows
    }

    #[inline]
    fn is_pure(&self) -> bool {
        self.classes.iter().all(|&(_, count)| count == self.rows)
    }

    fn without(&self, subset: &Self) -> Self {
        let mut taken = subset.classes.iter().peekable();
        let mut take = |class: u32| taken.next_if(|entry| entry.0 == class).map_or(0, |entry| entry.1);
        let rest = self.classes.iter().map(|&(class, count)| (class, count - take(class)));
        Self { rows: self.rows - subset.rows, classes: rest.filter(|&(_, count)| count > 0).collect() }
    }

    fn spread(&self, target: &ClassTarget) -> Spread {
        target.criterion.spread(target.criterion.sums(self))
    }

    fn cut(&self, Workspace { target, sweep, merged, .. }: &mut Workspace<'_>, rows: Sorted<'_>) -> Option<Cut> {
        let labels = |row| (target.labels.of(row as usize), 1);
        match merged {
            Some(merged) => sweep.best_cut::<false, _>(&merged.counts, rows, |&row| (merged.of(row), 1)),
            None if target.criterion.is_entropy() => sweep.best_cut::<true, _>(self, rows, |&row| labels(row)),
            None => sweep.best_cut::<false, _>(self, rows, |&row| labels(row)),
        }
    }

    fn cut_unsorted(
        &self,
        space: &mut Workspace<'_>,
        attribute: usize,
        rows: &[u32],
        order: Option<&mut ValueOrder<'_>>,
    ) -> Option<Option<Cut>> {
        let (groups, is_numeric) = space.target.contingency.as_ref()?.count(attribute, rows, &mut space.counting)?;
        let ranked = order.map(|order| order.rank(attribute, groups));
        let groups = Sorted::new(ranked.as_deref().unwrap_or(groups), is_numeric || ranked.is_some());
        Some(groups.and_then(|groups| space.sweep.best_cut::<false, _>(self, groups, |(class, rows)| (class, *rows))))
    }

    fn enter_node(&self, Workspace { target, sweep, merged, .. }: &mut Workspace<'_>, rows: &[u32], attributes: usize) {
        // With fewer labels or attributes, merging takes more time than it saves.
        if target.labels.all().len() > 3 * target.labels.rows() && attributes >= 20 && !target.criterion.is_entropy() {
            let merged = merged.get_or_insert_default();
            merged.set(&target.labels, &target.criterion.weights, rows, self);
            sweep.reweigh(&merged.weights);
        }
    }
}
