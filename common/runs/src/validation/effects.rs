//! Each attribute's effect: the mean prediction when all rows are given one value of it (partial dependence).

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::trial::Trial;
use crate::samples::{columns_for, scattered};

/// The most attributes that are tried, and of those the most that are kept.
const TRIED: usize = 100;
const KEPT: usize = 30;
/// The most cells of a number, and of a nominal attribute.
const NUMBERS: usize = 20;
const VALUES: usize = 12;
/// The fewest and the most rows that are averaged. Between those, there are about so many predictions in all.
const ROWS: (usize, usize) = (20, 1000);
const PREDICTIONS: usize = 400_000;

#[derive(Serialize)]
pub struct Effect {
    pub attribute: String,
    pub output: String,
    /// The value as a person writes it, and as a number if it is one.
    pub value: String,
    pub number: Option<f64>,
    pub prediction: f64,
}

impl Trial<'_> {
    /// The attributes that move the prediction most come first.
    pub(super) fn effects(&self) -> Vec<Effect> {
        let (Self { model, dataset, .. }, schema) = (self, &self.model.schema);
        let mut tried = Vec::from_iter(model.reads.iter().map(|column| column.attribute));
        if let Some(importance) = &model.importance {
            tried.sort_by(|&a, &b| importance.rises[b].total_cmp(&importance.rises[a]));
        }
        tried.truncate(TRIED);
        let cost = tried.len().max(1) * NUMBERS * (1 + schema.outputs().max(schema.attributes.len() / 10) / 10);
        let rows = scattered(dataset.rows(), (PREDICTIONS / cost).clamp(ROWS.0, ROWS.1));
        let (cells, weights) = (dataset.cells_for(&rows, schema), dataset.weights.select(&rows));
        let columns = columns_for(dataset, &Vec::from_iter(0..dataset.rows() as u32), schema, &tried);
        let of_attribute = |(&place, column): (&usize, &Vec<f64>)| {
            let (attribute, mut cells, mut all) = (&schema.attributes[place], cells.clone(), Vec::new());
            let missing = column.iter().copied().find(|cell| cell.is_nan());
            for cell in grid(column, attribute.values.is_none()).into_iter().chain(missing) {
                let value = match &attribute.values {
                    None if cell.is_nan() => "missing".into(),
                    None => attribute.write(cell, |own| own.to_string()),
                    Some(_) if cell.is_nan() => "any other or missing".into(),
                    Some(values) => values[cell as usize].clone(),
                };
                cells.column_mut(place).fill(cell);
                let predictions = model.predict(cells.as_slice().expect("cells are stored row by row"));
                all.extend(self.outputs.iter().map(|&(output, own)| Effect {
                    attribute: attribute.name.clone(),
                    output: self.name(output),
                    value: value.clone(),
                    number: Some(cell).filter(|cell| attribute.values.is_none() && !cell.is_nan()),
                    prediction: weights.mean(predictions.chunks(schema.outputs()).map(|row| row[own])),
                }));
            }
            all
        };
        let mut all: Vec<Vec<Effect>> = tried.par_iter().zip(&columns).map(of_attribute).collect();
        let reach = |effects: &[Effect]| {
            let of_output = |output| {
                effects.iter().skip(output).step_by(self.outputs.len()).map(|own| own.prediction).minmax().into_option()
            };
            (0..self.outputs.len()).filter_map(of_output).map(|(low, high)| high - low).fold(0.0, f64::max)
        };
        all.sort_by(|a, b| reach(b).total_cmp(&reach(a)));
        all.into_iter().take(KEPT).flatten().collect()
    }
}

/// A number's median and its cells at even quantiles, or the commonest values.
fn grid(cells: &[f64], is_numeric: bool) -> Vec<f64> {
    let sorted = Vec::from_iter(cells.iter().copied().filter(|cell| !cell.is_nan()).sorted_unstable_by(f64::total_cmp));
    let runs = Vec::from_iter(sorted.chunk_by(|a, b| a == b));
    if !is_numeric {
        runs.into_iter().sorted_by_key(|run| std::cmp::Reverse(run.len())).take(VALUES).map(|run| run[0]).collect()
    } else if runs.len() <= NUMBERS {
        runs.into_iter().map(|run| run[0]).collect()
    } else {
        // They are of the distinct values, so that one which most rows have does not hide the others.
        let quantiles = (0..NUMBERS).map(|step| runs[(2 * step + 1) * runs.len() / (2 * NUMBERS)][0]);
        quantiles.chain([sorted[sorted.len() / 2]]).sorted_unstable_by(f64::total_cmp).dedup().collect()
    }
}
