//! Cuts a nominal attribute into two sets of values: a node's values are ordered by their mean target, and that order
//! is cut as a number would be.

use std::ops::Range;

use eciton_data::bins::MISSING;
use eciton_data::{Dataset, Truth};

use crate::statistic::{Cut, Sorted};

/// With up to so many values, every set is one value or all but one.
pub const FEW_VALUES: u32 = 3;
/// A value is rare in a node if it has fewer than `min_rows` rows there. An attribute with more values than this needs
/// twice as many, since some of its values would fit the target by chance.
const MANY_VALUES: u32 = 32;
/// A value's mean is drawn towards the node's, as if it had so many more rows with that.
const PRIOR_ROWS: f64 = 10.0;
/// The rounds of the power iteration.
const ROUNDS: usize = 2;

/// The rows of one value, or with the code [`MISSING`], those of all rare and missing ones.
struct Group {
    code: u32,
    /// Its places in [`ValueOrder::rows`].
    places: Range<usize>,
    weight: f64,
    /// Its smoothed distance from the node's mean target.
    lean: f64,
}

/// The order of one attribute's values in one node.
pub struct ValueOrder<'a> {
    dataset: &'a Dataset,
    min_rows: usize,
    rows: Vec<u32>,
    groups: Vec<Group>,
    /// For each class, what a row of it counts for. All are 0 between uses.
    direction: Vec<f64>,
    /// The classes that the rows have.
    classes: Vec<u32>,
    ranked: Vec<(u32, u32)>,
}

impl<'a> ValueOrder<'a> {
    pub fn new(dataset: &'a Dataset, min_rows: u32) -> Self {
        let direction = vec![0.0; dataset.schema.outputs()];

        Self {
            dataset,
            min_rows: min_rows as usize,
            rows: Vec::new(),
            groups: Vec::new(),
            direction,
            classes: Vec::new(),
            ranked: Vec::new(),
        }
    }

    /// From (code, row) by code, gives each row with the rank of its value, of which the attribute has so many. `None`
    /// if there is only one rank.
    pub fn rank(&mut self, sorted: &[(u32, u32)], values: u32) -> Option<Sorted<'_>> {
        self.group(sorted, if values > MANY_VALUES { 2 * self.min_rows } else { self.min_rows });
        if self.groups.len() < 2 {
            return None;
        }
        match &self.dataset.truth {
            _ if self.groups.len() == 2 => {}
            Truth::Numbers(numbers) => self.lean(|_, row| numbers[row]),
            Truth::Classes(_) => self.lean_by_classes(),
        }
        self.groups.sort_unstable_by(|a, b| a.lean.total_cmp(&b.lean).then(a.code.cmp(&b.code)));
        self.ranked.clear();
        for (rank, group) in (0..).zip(&self.groups) {
            self.ranked.extend(self.rows[group.places.clone()].iter().map(|&row| (rank, row)));
        }
        Sorted::new(&self.ranked, true)
    }

    /// The codes on one side of a cut of the ranks, in ascending order. It is the side without the rare and missing
    /// values, or else the lighter one, since a value that a test does not name goes with the missing ones.
    pub fn set(&self, cut: &Cut) -> Vec<u32> {
        let (left, right) = self.groups.split_at(cut.code as usize + 1);
        let rest = self.groups.iter().position(|group| group.code == MISSING);
        let is_left = rest.map_or(cut.left.weight < cut.right.weight, |rank| rank >= left.len());
        let mut codes = Vec::from_iter(if is_left { left } else { right }.iter().map(|group| group.code));
        codes.sort_unstable();
        codes
    }

    fn group(&mut self, sorted: &[(u32, u32)], least: usize) {
        let Self { rows, groups, dataset, .. } = self;
        rows.clear();
        groups.clear();
        let values = sorted.chunk_by(|a, b| a.0 == b.0);

        let is_rare = |same: &&[(u32, u32)]| same.len() < least || same[0].0 == MISSING;
        let mut add = |code, own: &mut dyn Iterator<Item = &(u32, u32)>| {
            let start = rows.len();
            rows.extend(own.map(|entry| entry.1));
            let weight = rows[start..].iter().map(|&row| dataset.weights.of(row as usize)).sum();
            groups.extend((start < rows.len()).then_some(Group { code, places: start..rows.len(), weight, lean: 0.0 }));
        };
        values.clone().filter(|same| !is_rare(same)).for_each(|same| add(same[0].0, &mut same.iter()));
        add(MISSING, &mut values.filter(is_rare).flatten());
    }

    /// Sets each group's lean, by a number for each row that may depend on the direction.
    fn lean(&mut self, number: impl Fn(&[f64], usize) -> f64) {
        let Self { rows, groups, direction, dataset, .. } = self;
        let weighted = |&row: &u32| dataset.weights.of(row as usize) * number(direction, row as usize);
        groups.iter_mut().for_each(|group| group.lean = rows[group.places.clone()].iter().map(weighted).sum());
        let (sum, weight) = groups.iter().fold((0.0, 0.0), |all, group| (all.0 + group.lean, all.1 + group.weight));
        let (mean, prior) = (sum / weight, PRIOR_ROWS * weight / rows.len() as f64);
        groups.iter_mut().for_each(|group| group.lean = (group.lean - mean * group.weight) / (group.weight + prior));
    }

    /// The direction is near the one in which the groups' shares of the classes differ most: their first principal
    /// component (Coppersmith, Hong and Hosking, 1999). Power iteration finds it, from the most evenly divided class.
    fn lean_by_classes(&mut self) {
        let (labels, weights) = (self.dataset.labels(), &self.dataset.weights);
        let along = |direction: &[f64], row: usize| labels.of(row).iter().map(|&class| direction[class as usize]).sum();
        if self.direction.len() == 2 && labels.all().len() == labels.rows() {
            return self.lean(|_, row| f64::from(labels.of(row) == [1]));
        }
        self.classes.clear();
        for row in self.rows.iter().map(|&row| row as usize) {
            for &class in labels.of(row) {
                self.classes.extend((self.direction[class as usize] == 0.0).then_some(class));
                self.direction[class as usize] += weights.of(row);
            }
        }
        let total: f64 = self.groups.iter().map(|group| group.weight).sum();
        let unevenness = |&class: &u32| (2.0 * self.direction[class as usize] - total).abs();
        let Some(first) = self.classes.iter().copied().min_by(|a, b| unevenness(a).total_cmp(&unevenness(b))) else {
            return;
        };
        self.forget_direction();
        self.lean(|_, row| f64::from(labels.of(row).contains(&first)));
        for _ in 0..ROUNDS {
            let mean = self.groups.iter().map(|group| group.weight * group.lean).sum::<f64>() / total;
            for group in &self.groups {
                for row in self.rows[group.places.clone()].iter().map(|&row| row as usize) {
                    let pull = weights.of(row) / total * (group.lean - mean);
                    labels.of(row).iter().for_each(|&class| self.direction[class as usize] += pull);
                }
            }
            self.lean(along);
            self.forget_direction();
        }
    }

    fn forget_direction(&mut self) {
        self.classes.iter().for_each(|&class| self.direction[class as usize] = 0.0);
    }
}
