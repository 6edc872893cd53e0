//! Leads: columns that could be constructed, and that would tell something of a model's errors on its test rows.
//!
//! A column parts the rows into cells: a crossing by its values, and a number by its quantiles. It is a lead if rows of one
//! cell err in the same way. Trying one so costs a pass over the rows, where training with it would cost an evaluation.

use std::collections::BTreeMap;

use eciton_colony::{Seed, Stream};
use eciton_data::columns::{CROSSED, Column, Operation};
use eciton_data::{Dataset, Scale, Unit};

use serde::{Deserialize, Serialize};

use crate::cancel::stop_if_cancelled;

/// The most test rows, outputs, and attributes of each type that are looked at. Of more, a sample is.
const ROWS: usize = 8000;
const OUTPUTS: usize = 4;
const ATTRIBUTES: usize = 128;
/// The most columns of each type that are tried, and the most of their cells in all.
const TRIED: usize = 8192;
const TRIED_CELLS: usize = 8_000_000;
/// A number is cut at so many of its quantiles, each from so many rows of a sample.
const CUTS: usize = 15;
const ROWS_A_CUT: usize = 6;
/// An error of a number counts as at most so many deviations of the errors.
const LARGEST_ERROR: f64 = 3.0;
/// A run reports its strongest so many, of those above this strength.
const REPORTED: (usize, f64) = (64, 1.5);
/// Over all its folds, an ant keeps so many.
const KEPT: usize = 32;

/// `study.db` holds it as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lead {
    pub column: Column,
    /// In standard deviations of what chance would give.
    pub strength: f64,
}

impl Lead {
    fn strongest(all: impl Iterator<Item = (Column, f64)>, (most, least): (usize, f64)) -> Vec<Self> {
        let lead = |(column, strength): (Column, f64)| Self { column, strength: (100.0 * strength).round() / 100.0 };
        let mut leads = Vec::from_iter(all.filter(|own| own.1 > least).map(lead));
        leads.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        leads.truncate(most);
        leads
    }

    /// Those of one ant above a `least` strength, from those of each of its folds.
    pub fn pooled(folds: &[&[Self]], least: f64) -> Vec<Self> {
        let mut sums = BTreeMap::<&Column, f64>::new();
        folds.iter().copied().flatten().for_each(|lead| *sums.entry(&lead.column).or_default() += lead.strength);
        Self::strongest(
            sums.into_iter().map(|(column, sum)| (column.clone(), sum / (folds.len() as f64).sqrt())),
            (KEPT, least),
        )
    }
}

/// The errors of some rows in some outputs, weighted, and less their means.
struct Errors {
    rows: Vec<[f64; OUTPUTS]>,
    outputs: usize,
    /// Each row's sum of squares, and of all those the sum and the sum of squares.
    squares: Vec<f64>,
    totals: [f64; 2],
}

/// A number, or a few of the classes: those with rows nearest to half of all. Of just two that exclude each other, one says it all.
pub fn telling_outputs(dataset: &Dataset) -> Vec<usize> {
    let outputs = dataset.schema.outputs();
    let (counts, mut all) = (dataset.labels().counts(outputs), Vec::from_iter(0..outputs));
    all.sort_by_key(|&class| (2 * counts[class] as usize).abs_diff(dataset.rows()));
    all.truncate(if dataset.schema.has_one_total() { 1 } else { OUTPUTS });
    all
}

impl Errors {
    /// Of some `places` among the test rows.
    fn new(dataset: &Dataset, test: &[u32], places: &[u32], errors: &[Vec<f64>]) -> Self {
        let (outputs, mut rows) = (errors.len().min(OUTPUTS), vec![[0.0; OUTPUTS]; places.len()]);
        let weights = dataset.weights.select(&Vec::from_iter(places.iter().map(|&place| test[place as usize])));
        for (at, all) in errors[..outputs].iter().enumerate() {
            let mut errors = Vec::from_iter(places.iter().map(|&place| all[place as usize]));
            if dataset.schema.target().is_number() {
                let scale = Scale::of(&errors, &weights);
                errors
                    .iter_mut()
                    .for_each(|own| *own = ((*own - scale.mean) / scale.unit()).clamp(-LARGEST_ERROR, LARGEST_ERROR));
            }
            let mean = weights.mean(errors.iter().copied());
            (0..rows.len()).for_each(|row| rows[row][at] = weights.of(row) * (errors[row] - mean));
        }
        let squares = Vec::from_iter(rows.iter().map(squared));
        let totals = [squares.iter().sum(), squares.iter().map(|own| own * own).sum()];
        Self { rows, outputs, squares, totals }
    }

    /// The sum, over all pairs of rows that share one of so many cells, of the product of their errors, over its deviation
    /// if errors were independent.
    fn strength(&self, count: usize, cells: impl Iterator<Item = usize>) -> f64 {
        let mut sums = vec![([0.0; OUTPUTS], 0.0); count];
        for ((cell, errors), square) in cells.zip(&self.rows).zip(&self.squares) {
            let (sum, squares) = &mut sums[cell];
            sum.iter_mut().zip(errors).for_each(|(sum, error)| *sum += error);
            *squares += square;
        }
        let products = sums.iter().map(|(sum, _)| squared(sum)).sum::<f64>() - self.totals[0];
        let variance = sums.iter().map(|(_, squares)| squares * squares).sum::<f64>() - self.totals[1];
        if variance > 1e-9 * self.totals[1] { products / (2.0 * variance / self.outputs as f64).sqrt() } else { 0.0 }
    }

    fn of_numbers(&self, numbers: &[f64]) -> f64 {
        let step = numbers.len().div_ceil((CUTS + 1) * ROWS_A_CUT);
        let mut sample = Vec::from_iter(numbers.iter().copied().step_by(step).filter(|own| !own.is_nan()));
        sample.sort_unstable_by(f64::total_cmp);
        let cut = |cut: usize| sample.get((cut + 1) * sample.len() / (CUTS + 1)).copied().unwrap_or_default();
        let cuts: [f64; CUTS] = std::array::from_fn(cut);
        let cell =
            |&own: &f64| if own.is_nan() { CUTS + 1 } else { cuts.iter().map(|&cut| usize::from(own > cut)).sum() };
        self.strength(CUTS + 2, numbers.iter().map(cell))
    }

    /// Where the combinations are far more than the rows, a few share a cell.
    fn of_values(&self, columns: &[(&[f64], usize)]) -> f64 {
        let count = columns.iter().fold(1, |count, (_, values)| (count * (values + 1)).min(4 * self.rows.len() + 1));
        let add = |row: usize, cell: usize, &(own, values): &(&[f64], usize)| {
            (cell * (values + 1) + if own[row].is_nan() { values } else { own[row] as usize }) % count
        };
        self.strength(count, (0..self.rows.len()).map(|row| columns.iter().fold(0, |cell, own| add(row, cell, own))))
    }
}

fn squared(errors: &[f64; OUTPUTS]) -> f64 {
    errors.iter().map(|error| error * error).sum()
}

fn at_most<T: Clone>(all: Vec<T>, most: usize, random: &mut Stream) -> Vec<T> {
    if all.len() <= most {
        return all;
    }
    random.sample(all.len(), most as f64 / all.len() as f64).into_iter().map(|at| all[at as usize].clone()).collect()
}

fn pairs(attributes: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    (0..attributes.len())
        .flat_map(move |second| attributes[..second].iter().map(move |&first| (first, attributes[second])))
}

/// Of a model with these `errors` by output and row of `test`, and that has the `constructed` columns already. Its
/// crossings can grow by one attribute. Folds with one seed try the same columns, so that their leads can be pooled.
pub fn find_leads(
    dataset: &Dataset,
    test: &[u32],
    errors: &[Vec<f64>],
    constructed: &[Column],
    is_wanted: &dyn Fn(&Column) -> bool,
    seed: Seed,
) -> Vec<Lead> {
    let (random, attributes) = (&mut seed.stream(), &dataset.schema.attributes);
    let (nominal, numeric): (Vec<_>, Vec<_>) = (0..attributes.len()).partition(|&at| attributes[at].values.is_some());
    let [nominal, numeric] = [nominal, numeric].map(|all| at_most(all, ATTRIBUTES, random));
    let arithmetic = pairs(&numeric).flat_map(|(a, b)| Operation::ALL.map(|own| Column::Arithmetic(own, a, b)));
    // A date counts from 1970, which only a difference takes away.
    let is_date = |at: &usize| matches!(attributes[*at].unit, Some(Unit::Date { .. }));
    let arithmetic = arithmetic.filter(is_wanted).filter(|own| {
        matches!(own, Column::Arithmetic(Operation::Difference, ..)) || !own.sources().iter().any(is_date)
    });
    let mut crossed = Vec::from_iter(pairs(&nominal).map(|(first, second)| vec![first, second]));
    for column in constructed {
        let Column::Crossing(own, _) = column else { continue };
        let others = nominal.iter().filter(|other| own.len() < CROSSED && !own.contains(other));
        crossed.extend(others.map(|&other| own.iter().copied().chain([other]).collect()));
    }
    crossed.iter_mut().for_each(|own| own.sort_unstable());
    crossed.sort_unstable();
    crossed.dedup();
    crossed.retain(|own| is_wanted(&Column::Crossing(own.clone(), Vec::new())));
    // By all rows, which every fold has alike.
    let most = TRIED.min(TRIED_CELLS / (dataset.rows() / 5).clamp(1, ROWS));
    let crossings = at_most(crossed, most / 4, random).into_iter().map(|own| Column::Crossing(own, Vec::new()));
    let tried = Vec::from_iter(crossings.chain(at_most(arithmetic.collect(), most, random)));

    let places = at_most((0..test.len() as u32).collect(), ROWS, random);
    let errors = Errors::new(dataset, test, &places, errors);
    let rows = dataset.cells.select(&Vec::from_iter(places.iter().map(|&place| test[place as usize])));
    let mut cells = BTreeMap::new();
    tried.iter().flat_map(Column::sources).for_each(|at| _ = cells.entry(at).or_insert_with(|| rows.column(at)));
    let strength = |column: &Column| {
        stop_if_cancelled();
        if let &Column::Arithmetic(operation, left, right) = column {
            let numbers = cells[&left].iter().zip(&cells[&right]).map(|(&left, &right)| operation.of(left, right));
            return errors.of_numbers(&Vec::from_iter(numbers));
        }
        let with_values = |at: usize| (&cells[&at][..], attributes[at].values.as_ref().map_or(0, Vec::len));
        errors.of_values(&Vec::from_iter(column.sources().into_iter().map(with_values)))
    };
    let new = tried.iter().filter(|column| !constructed.contains(column));
    Lead::strongest(new.map(|column| (column.clone(), strength(column))), REPORTED)
}
