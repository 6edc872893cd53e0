//! The breakdowns of one algorithm's runs on one dataset, added up.

use std::collections::{BTreeMap, BTreeSet};

use eciton_runs::{Breakdown, Findings, Pattern, Said};

use crate::plan::Cell;

/// One class's areas under its precision-recall curves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Areas {
    /// Whose test rows have the class.
    pub runs: u32,
    pub rows: u64,
    pub sum: f64,
}

/// A rule in the runs that have it.
#[derive(Clone, Debug, Default)]
pub struct Recurring {
    /// For each of those runs.
    pub cuts: Vec<Vec<f64>>,
    /// The numbers of its outcomes, by their words.
    pub outcomes: BTreeMap<[String; 2], Vec<f64>>,
}

#[derive(Clone, Debug, Default)]
pub struct Totals {
    /// Those that have a breakdown.
    pub runs: usize,
    /// For a number: the true and the predicted one of some test rows of the first repeat.
    pub points: Vec<[f64; 2]>,
    /// Likewise, of the rows with the largest errors; and the count of that repeat's test rows.
    pub worst: Vec<[f64; 2]>,
    pub rows: usize,
    /// The test rows of each true and predicted class.
    pub confusion: BTreeMap<(u32, u32), u64>,
    pub areas: BTreeMap<u32, Areas>,
    /// For each attribute, the runs that use it and the sum of its percentages.
    pub attributes: BTreeMap<String, (usize, u64)>,
    pub rules: BTreeMap<Pattern, Recurring>,
    /// Of each run that has searched.
    pub findings: Vec<(Cell, Findings)>,
}

impl Totals {
    pub fn add(&mut self, cell: Cell, breakdown: Breakdown) {
        let Breakdown { points, worst, rows, confusion, areas, uses, findings } = breakdown;
        self.findings.extend(findings.map(|own| (cell, own)));
        self.runs += 1;
        if cell.repeat == 0 {
            self.points.extend(points);
            self.worst.extend(worst);
            self.rows += rows;
        }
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
        let (mut seen, mut outcomes) = (BTreeSet::new(), uses.outcomes.into_iter());
        for (pattern, cuts) in uses.rules {
            let outcome = outcomes.next().unwrap_or_default();
            if seen.insert(pattern.clone()) {
                let rule = self.rules.entry(pattern).or_default();
                rule.cuts.push(cuts);
                outcome
                    .into_iter()
                    .for_each(|Said(words, number)| rule.outcomes.entry(words).or_default().push(number));
            }
        }
    }
}
