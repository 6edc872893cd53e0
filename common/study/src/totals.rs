//! The breakdowns of one algorithm's runs on one dataset, added up.

use std::collections::{BTreeMap, BTreeSet};

use eciton_runs::{Breakdown, Findings, Pattern};

use crate::plan::Cell;

/// One class's areas under its precision-recall curves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Areas {
    /// Whose test rows have the class.
    pub runs: u32,
    pub rows: u64,
    pub sum: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Totals {
    /// Those that have a breakdown.
    pub runs: usize,
    /// For a number: the true and the predicted one of some test rows of the first repeat.
    pub points: Vec<[f64; 2]>,
    /// The test rows of each true and predicted class.
    pub confusion: BTreeMap<(u32, u32), u64>,
    pub areas: BTreeMap<u32, Areas>,
    /// For each attribute, the runs that use it and the sum of its percentages.
    pub attributes: BTreeMap<String, (usize, u64)>,
    /// For each rule, its cuts in each run that has it.
    pub rules: BTreeMap<Pattern, Vec<Vec<f64>>>,
    /// Of each run that has searched.
    pub findings: Vec<(Cell, Findings)>,
}

impl Totals {
    pub fn add(&mut self, cell: Cell, breakdown: Breakdown) {
        let Breakdown { points, confusion, areas, uses, findings } = breakdown;
        self.findings.extend(findings.map(|own| (cell, own)));
        self.runs += 1;
        self.points.extend(points.into_iter().filter(|_| cell.repeat == 0));
        for [truth, guess, rows] in confusion {
            *self.confusion.entry((truth, guess)).or_default() += u64::from(rows);
        }
        for own in areas {
            let Areas { runs, rows, sum } = self.areas.entry(own.class).or_default();
            (*runs, *rows, *sum) = (*runs + 1, *rows + u64::from(own.rows), *sum + f64::from(own.area));
        }
        for (name, percentage) in uses.attributes {
            let (runs, sum) = self.attributes.entry(name).or_default();
            (*runs, *sum) = (*runs + 1, *sum + u64::from(percentage));
        }
        // A list may have one pattern twice, with other cuts. The run still counts once.
        let mut seen = BTreeSet::new();
        for (pattern, cuts) in uses.rules.into_iter().filter(|(pattern, _)| seen.insert(pattern.clone())) {
            self.rules.entry(pattern).or_default().push(cuts);
        }
    }
}
