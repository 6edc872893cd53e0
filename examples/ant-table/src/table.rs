//! The model: a decision table, which is a tree with the same test all across a level.

use eciton::learn::*;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Table {
    tests: Vec<Condition>,
    /// For each line of the table, its training rows by class.
    counts: Vec<Vec<f64>>,
}

/// Each line counts one more row, spread over all classes, so that no probability is 0.
fn shares(counts: &[f64]) -> impl Iterator<Item = f64> {
    let rows: f64 = counts.iter().sum();
    counts.iter().map(move |count| (count + 1.0 / counts.len() as f64) / (rows + 1.0))
}

impl Table {
    pub fn count((rows, tests): &(TrainingSet, Vec<Condition>), chosen: &[usize]) -> Self {
        let counts = vec![vec![0.0; rows.schema().class_names().len()]; 1 << chosen.len()];
        let mut table = Self { tests: chosen.iter().map(|&test| tests[test]).collect(), counts };
        for row in 0..rows.rows() {
            let line = table.line(rows.row(row));
            table.counts[line][rows.labels(row)[0] as usize] += 1.0;
        }
        table
    }

    fn line(&self, row: &[f64]) -> usize {
        self.tests.iter().fold(0, |line, test| 2 * line + usize::from(test.test(row) != Some(true)))
    }

    /// The sum of the probabilities that the training rows get for their own classes.
    pub fn hits(&self) -> f64 {
        self.counts.iter().flat_map(|line| shares(line).zip(line).map(|(share, rows)| share * rows)).sum()
    }
}

impl Model for Table {
    const SIZES: &'static [&'static str] = &["lines"];

    fn sizes(&self) -> Vec<usize> {
        vec![self.counts.iter().filter(|line| line.iter().any(|&rows| rows > 0.0)).count()]
    }

    fn predict(&self, batch: Batch<'_>) {
        for (row, out) in batch.rows() {
            out.iter_mut().zip(shares(&self.counts[self.line(row)])).for_each(|(out, share)| *out = share);
        }
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        let split = |node: usize| Node::split(self.tests[node.ilog2() as usize], false, 2 * node - 1, 2 * node);
        let leaf = |line: &Vec<f64>| Node::leaf(Prediction::new(shares(line), line.iter().sum::<f64>() as usize));
        Description::tree((1..self.counts.len()).map(split).chain(self.counts.iter().map(leaf)))
    }
}
