//! Cuts a nominal attribute into two sets of values: a node's values are ordered by their mean target, and that order
//! is cut as a number would be.

use std::ops::Range;

use eciton_data::bins::MISSING;
use eciton_data::{Dataset, Truth};

/// With up to so many values, every set is one value or all but one.
pub const FEW_VALUES: u32 = 3;
/// A value is rare in a node if it has fewer than `min_rows` rows there. An attribute with more values than this needs
/// twice as many, since some of its values would fit the target by chance.
const MANY_VALUES: usize = 32;
/// A value's mean is drawn towards the node's, as if it had so many more rows with that.
const PRIOR_ROWS: f64 = 10.0;
/// The rounds of the power iteration.
const ROUNDS: usize = 2;

/// One training row, or several that have the same target.
pub trait Entry: Copy {
    fn rows(&self) -> usize;
    fn weight(&self, dataset: &Dataset) -> f64;
    fn labels<'a>(&'a self, dataset: &'a Dataset) -> &'a [u32];
    /// Its number; or of two classes, which it has.
    fn number(&self, dataset: &Dataset) -> f64;
}

impl Entry for u32 {
    fn rows(&self) -> usize {
        1
    }

    fn weight(&self, dataset: &Dataset) -> f64 {
        dataset.weights.of(*self as usize)
    }

    fn labels<'a>(&'a self, dataset: &'a Dataset) -> &'a [u32] {
        dataset.labels().of(*self as usize)
    }

    fn number(&self, dataset: &Dataset) -> f64 {
        match &dataset.truth {
            Truth::Numbers(numbers) => numbers[*self as usize],
            Truth::Classes(labels) => labels.all()[*self as usize].into(),
        }
    }
}

/// A class, and so many rows of it that each weigh 1.
impl Entry for ([u32; 1], u32) {
    fn rows(&self) -> usize {
        self.1 as usize
    }

    fn weight(&self, _: &Dataset) -> f64 {
        self.1.into()
    }

    fn labels<'a>(&'a self, _: &'a Dataset) -> &'a [u32] {
        &self.0
    }

    fn number(&self, _: &Dataset) -> f64 {
        self.0[0].into()
    }
}

/// The rows of one value, or with the code [`MISSING`], those of all rare and missing ones.
struct Group {
    code: u32,
    /// Its places among the entries.
    places: Range<usize>,
    weight: f64,
    /// Its smoothed distance from the node's mean target.
    lean: f64,
}

/// The order of one attribute's values in one node.
pub struct ValueOrder<'a> {
    dataset: &'a Dataset,
    min_rows: usize,
    groups: Vec<Group>,
    /// For each class, what a row of it counts for. All are 0 between uses.
    direction: Vec<f64>,
    /// The classes that the node's rows have.
    classes: Vec<u32>,
}

impl<'a> ValueOrder<'a> {
    pub fn new(dataset: &'a Dataset, min_rows: u32) -> Self {
        let direction = vec![0.0; dataset.schema.outputs()];
        Self { dataset, min_rows: min_rows as usize, groups: Vec::new(), direction, classes: Vec::new() }
    }

    /// From entries by ascending code, gives them by the rank of their value, which takes the place of the code.
    pub fn rank<E: Entry>(&mut self, attribute: usize, sorted: &[(u32, E)]) -> Vec<(u32, E)> {
        let schema = &self.dataset.schema;
        let has_many = schema.attributes[attribute].values.as_ref().is_some_and(|values| values.len() > MANY_VALUES);
        let entries = self.group(sorted, if has_many { 2 * self.min_rows } else { self.min_rows });
        let (dataset, target) = (self.dataset, schema.target());
        if self.groups.len() > 2 {
            if target.is_number() || target.has_one_class() && schema.outputs() == 2 {
                self.lean(&entries, |_, entry| entry.number(dataset));
            } else {
                self.lean_by_classes(&entries);
            }
        }
        self.groups.sort_unstable_by(|a, b| a.lean.total_cmp(&b.lean).then(a.code.cmp(&b.code)));
        let mut ranked = Vec::with_capacity(entries.len());
        for (rank, group) in (0..).zip(&self.groups) {
            ranked.extend(entries[group.places.clone()].iter().map(|&entry| (rank, entry)));
        }
        ranked
    }

    /// The codes on one side of a cut after this rank, in ascending order. It is the side without the rare and missing
    /// values, or else the lighter one, since a value that a test does not name goes with the missing ones.
    pub fn set(&self, rank: u32, is_left_lighter: bool) -> Vec<u32> {
        let (left, right) = self.groups.split_at(rank as usize + 1);
        let rest = self.groups.iter().position(|group| group.code == MISSING);
        let is_left = rest.map_or(is_left_lighter, |rank| rank >= left.len());
        let mut codes = Vec::from_iter(if is_left { left } else { right }.iter().map(|group| group.code));
        codes.sort_unstable();
        codes
    }

    /// Returns the entries by group. A value with fewer rows than `least` is rare.
    fn group<E: Entry>(&mut self, sorted: &[(u32, E)], least: usize) -> Vec<E> {
        let (mut entries, mut rest) = (Vec::with_capacity(sorted.len()), Vec::new());
        self.groups.clear();
        let mut close = |code: u32, entries: &[E]| {
            let places = self.groups.last().map_or(0, |last| last.places.end)..entries.len();
            let weight = entries[places.clone()].iter().map(|entry| entry.weight(self.dataset)).sum();
            self.groups.extend((!places.is_empty()).then_some(Group { code, places, weight, lean: 0.0 }));
        };
        for same in sorted.chunk_by(|a, b| a.0 == b.0) {
            let (code, own) = (same[0].0, same.iter().map(|entry| entry.1));
            if code == MISSING || own.clone().map(|entry| entry.rows()).sum::<usize>() < least {
                rest.extend(own);
            } else {
                entries.extend(own);
                close(code, &entries);
            }
        }
        entries.append(&mut rest);
        close(MISSING, &entries);
        entries
    }

    /// Sets each group's lean, by a number for each entry that may depend on the direction.
    fn lean<E: Entry>(&mut self, entries: &[E], number: impl Fn(&[f64], &E) -> f64) {
        let Self { groups, direction, dataset, .. } = self;
        let weighted = |entry: &E| entry.weight(dataset) * number(direction, entry);
        groups.iter_mut().for_each(|group| group.lean = entries[group.places.clone()].iter().map(weighted).sum());
        let (sum, weight) = groups.iter().fold((0.0, 0.0), |all, group| (all.0 + group.lean, all.1 + group.weight));
        let (mean, prior) = (sum / weight, PRIOR_ROWS * weight / entries.iter().map(E::rows).sum::<usize>() as f64);
        groups.iter_mut().for_each(|group| group.lean = (group.lean - mean * group.weight) / (group.weight + prior));
    }

    /// The direction is near the one in which the groups' shares of the classes differ most: their first principal
    /// component. Power iteration finds it, from the class that divides the rows most evenly.
    fn lean_by_classes<E: Entry>(&mut self, entries: &[E]) {
        let (dataset, total) = (self.dataset, self.groups.iter().map(|group| group.weight).sum::<f64>());
        self.classes.clear();
        for entry in entries {
            for &class in entry.labels(dataset) {
                self.classes.extend((self.direction[class as usize] == 0.0).then_some(class));
                self.direction[class as usize] += entry.weight(dataset);
            }
        }
        let unevenness = |&class: &u32| (2.0 * self.direction[class as usize] - total).abs();
        let first = self.classes.iter().copied().min_by(|a, b| unevenness(a).total_cmp(&unevenness(b)).then(a.cmp(b)));
        self.forget_direction();
        self.lean(entries, |_, entry| first.is_some_and(|first| entry.labels(dataset).contains(&first)).into());
        for _ in 0..ROUNDS {
            let mean = self.groups.iter().map(|group| group.weight * group.lean).sum::<f64>() / total;
            for group in &self.groups {
                for entry in &entries[group.places.clone()] {
                    let pull = entry.weight(dataset) / total * (group.lean - mean);
                    entry.labels(dataset).iter().for_each(|&class| self.direction[class as usize] += pull);
                }
            }
            self.lean(entries, |direction, entry| {
                entry.labels(dataset).iter().map(|&class| direction[class as usize]).sum()
            });
            self.forget_direction();
        }
    }

    fn forget_direction(&mut self) {
        self.classes.iter().for_each(|&class| self.direction[class as usize] = 0.0);
    }
}
