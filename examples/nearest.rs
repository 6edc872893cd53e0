//! Eciton with the kind `nearest`: five nearest neighbours, which suffer from every column that tells nothing.
//! `benches/searching.py` lets ants select its columns.

use eciton::learn::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const NEIGHBOURS: usize = 5;

fn main() -> std::process::ExitCode {
    eciton::main(eciton::Registry::new().with(Kind::new("nearest", "The vote of the nearest rows.", Nearest {})))
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Nearest {}

/// The training rows are the model.
#[derive(Clone, Serialize, Deserialize)]
struct Rows {
    /// For a number, its mean and its deviation. Two nominal values that differ are as far apart as two numbers are on average.
    scales: Vec<Option<(f64, f64)>>,
    rows: Vec<(Vec<f64>, u32)>,
}

impl Rows {
    /// A missing number is the mean, and a missing value is one more value.
    fn scaled(&self, row: &[f64]) -> Vec<f64> {
        let cell = |(&cell, scale): (&f64, &Option<(f64, f64)>)| match scale {
            Some((mean, deviation)) if !cell.is_nan() => (cell - mean) / deviation,
            Some(_) => 0.0,
            None => (cell + 1.0).max(0.0),
        };
        row.iter().zip(&self.scales).map(cell).collect()
    }

    fn distance(&self, one: &[f64], other: &[f64]) -> f64 {
        let square = |((a, b), scale): ((&f64, &f64), &Option<_>)| match scale {
            Some(_) => (a - b) * (a - b),
            None => 2.0 * f64::from(a != b),
        };
        one.iter().zip(other).zip(&self.scales).map(square).sum()
    }
}

impl Learner for Nearest {
    type Data = Rows;
    type State = ();
    type Answer = ();
    type Model = Rows;

    fn prepare(&self, training: TrainingSet) -> Result<Rows, Invalid> {
        let scale = |attribute: usize| {
            let known = Vec::from_iter(training.cells().column(attribute).iter().copied().filter(|own| !own.is_nan()));
            let mean = known.iter().sum::<f64>() / known.len().max(1) as f64;
            let variance = known.iter().map(|own| (own - mean) * (own - mean)).sum::<f64>() / known.len().max(1) as f64;
            (mean, if variance > 0.0 { variance.sqrt() } else { 1.0 })
        };
        let attributes = training.schema().attributes.iter().enumerate();
        let mut all = Rows {
            scales: attributes.map(|(at, own)| own.values.is_none().then(|| scale(at))).collect(),
            rows: Vec::new(),
        };
        all.rows = (0..training.rows()).map(|row| (all.scaled(training.row(row)), training.labels(row)[0])).collect();
        Ok(all)
    }

    fn start(&self, _: &Rows, _: Seed) {}

    fn phase(&self, (): &()) -> Option<Phase> {
        None
    }

    fn task(&self, _: &Rows, (): &(), _: u32) -> Result<(), Invalid> {
        Ok(())
    }

    fn merge(&self, (): &mut (), _: Vec<()>) -> Result<(), Invalid> {
        Ok(())
    }

    fn finish(&self, rows: &Rows, (): ()) -> Result<Fitted<Rows>, Invalid> {
        Ok(Fitted::new(rows.clone()))
    }
}

impl Model for Rows {
    const SIZES: &'static [&'static str] = &["columns"];

    fn sizes(&self) -> Vec<usize> {
        vec![self.scales.len()]
    }

    fn predict(&self, batch: Batch<'_>) {
        let count = NEIGHBOURS.min(self.rows.len());
        for (row, shares) in batch.rows() {
            let row = self.scaled(row);
            let mut all = Vec::from_iter(self.rows.iter().map(|(other, _)| self.distance(&row, other)).zip(0..));
            all.select_nth_unstable_by(count - 1, |a, b| a.0.total_cmp(&b.0).then(usize::cmp(&a.1, &b.1)));
            all[..count].iter().for_each(|&(_, other)| shares[self.rows[other].1 as usize] += 1.0 / count as f64);
        }
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        Description::text(format!("The vote of the nearest {NEIGHBOURS} of {} rows.", self.rows.len()))
    }
}
