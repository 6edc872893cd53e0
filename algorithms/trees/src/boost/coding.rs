//! Makes the columns of a dataset, and the codes of its rows.
//!
//! A nominal attribute gives a column of its commonest values, and lookups of the mean truth of each value's
//! rows. A cut of a lookup is a split by a set of values.

use eciton_colony::{Purpose, Seed};
use eciton_data::bins::{Binner, Cuts};
use eciton_data::{Attribute, Dataset, SparseColumn, Weights};
use eciton_learn::description::Lookup;
use eciton_learn::stop_if_cancelled;

use super::column::{Column, code_numbers};
use super::loss::Objective;

use super::table::{Codes, SPARSE};

/// Cuts are found in a sample of at most so many rows, and for a lookup in a smaller one.
const SAMPLE: usize = 50_000;
const LOOKUP_SAMPLE: usize = 2000;
/// A value with fewer rows counts as missing. So a model never names a value that only one row has.
const LEAST_ROWS: u32 = 2;
/// An attribute with more values than the first number gets lookups. So many of its commonest as the second can be
/// tested one by one.
const FEW_VALUES: usize = 8;
const SINGLE_VALUES: usize = 128;
/// The range of the rows of the overall mean that each value's mean is given.
const PRIOR_ROWS: (f64, f64) = (0.05, 10.0);
/// Among so many rows, one's own truth hardly counts.
const MANY_ROWS: f64 = 100.0;
const LOOKUP_BINS: u32 = 64;
/// The most outputs that get lookups.
const OUTPUTS: usize = 4;

/// A nominal attribute that gets lookups.
pub struct Nominal {
    attribute: usize,
    /// Each row's value. Missing and rare ones are all `count`.
    values: Vec<u32>,
    count: usize,
}

fn cuts(numbers: &SparseColumn, rows: usize, weights: &Weights, bins: u32) -> Vec<f64> {
    let bins =
        Binner::new(Cuts::Quantiles(bins), rows, weights).bin(&Attribute::new(String::new(), None), numbers).bins;
    (0..bins.count() - 1).map(|bin| bins.cut(bin)).collect()
}

/// A column that is mostly 0 is binned by its other cells, with one bin for the zeros. So its histogram is no larger than
/// those cells.
fn number_cuts(mut numbers: SparseColumn, rows: usize, weights: &Weights, bins: u32) -> Vec<f64> {
    let listed = numbers.rows.len();
    if listed * SPARSE > rows || listed == 0 {
        return cuts(&numbers, rows, weights, bins);
    }
    let bins = bins.min(4 + listed as u32 / 8);
    numbers.rows = (0..listed as u32).collect();
    cuts(&numbers, listed + listed.div_ceil(bins as usize - 1), Weights::EQUAL, bins)
}

fn coded(column: Column, cells: &SparseColumn, rows: usize) -> (Column, Codes) {
    let (mut usual, mut listed) = ([0], vec![0; cells.cells.len()]);
    column.code([cells.usual].into_iter(), &mut usual);
    column.code(cells.cells.iter().copied(), &mut listed);
    (column, Codes::new(rows, usual[0], &cells.rows, listed))
}

/// The columns that all members share, without those that have one code for all rows.
pub fn shared(dataset: &Dataset, bins: u32, seed: Seed) -> (Vec<(Column, Codes)>, Vec<Nominal>) {
    let (rows, mut columns, mut nominals) = (dataset.rows(), Vec::new(), Vec::new());
    let sample = seed.child(Purpose::Sample, 0).stream().sample(rows, (SAMPLE as f64 / rows as f64).min(1.0));
    let (weights, bins) = (dataset.weights.select(&sample), bins.min(16.max(rows as u32 / 3)));
    for (attribute, own) in dataset.schema.attributes.iter().enumerate() {
        stop_if_cancelled();
        let cells = dataset.cells.listed(attribute, None);
        let Some(names) = &own.values else {
            let cuts = number_cuts(cells.select(&sample, rows), sample.len(), &weights, bins);
            columns.push(coded(Column::Number { attribute, cuts }, &cells, rows));
            continue;
        };
        let (dense, count) = (cells.to_dense(rows), names.len());
        let (mut values, mut sizes) = (
            Vec::from_iter(dense.iter().map(|&cell| if cell.is_nan() { count as u32 } else { cell as u32 })),
            vec![0; count + 1],
        );
        values.iter().for_each(|&value| sizes[value as usize] += 1);
        let mut common = Vec::from_iter((0..count as u32).filter(|&value| sizes[value as usize] >= LEAST_ROWS));
        if common.len() > FEW_VALUES {
            values
                .iter_mut()
                .filter(|value| sizes[**value as usize] < LEAST_ROWS)
                .for_each(|value| *value = count as u32);
            nominals.push(Nominal { attribute, values, count });
        }
        common.sort_by_key(|&value| std::cmp::Reverse(sizes[value as usize]));
        common.truncate(SINGLE_VALUES);
        common.sort_unstable();
        columns.push(coded(Column::Values { attribute, values: common }, &cells, rows));
    }
    columns.retain(|(_, codes)| !codes.is_constant());
    (columns, nominals)
}

fn lookup_cuts(numbers: &[f32]) -> Vec<f64> {
    let mut sample = SparseColumn::default();
    numbers.iter().enumerate().for_each(|(row, &number)| sample.push(row, number.into()));
    cuts(&sample, numbers.len(), Weights::EQUAL, LOOKUP_BINS)
}

/// The variance within values over that between them, by a one-way analysis of variance: the less a column's values
/// differ, the more their means are shrunk. Each value has the sum of its truths and its weight, and so have all.
fn prior_rows(values: &[[f64; 2]], [sum, total]: [f64; 2], squares: f64) -> f64 {
    let known = || values.iter().filter(|own| own[1] > 0.0);
    let (count, explained) = (known().count() as f64, known().map(|[sum, total]| sum * sum / total).sum::<f64>());
    let within = (squares - explained) / (total - count).max(1.0);
    let between = (explained - sum * sum / total - (count - 1.0) * within) / total;
    if between > 0.0 { (within / between).clamp(PRIOR_ROWS.0, PRIOR_ROWS.1) } else { PRIOR_ROWS.1 }
}

/// One member's lookups of mean truths, from the rows that it learns from.
///
/// A row's own truth must not reach its code, or trees would trust the means of rare values. So the rows come in a
/// random order, and each is coded by the mean of those before it (Prokhorenkova and others, 2018). A row that is
/// held out, or has a common value, is coded by the mean of all, as a new one will be.
pub fn means(nominals: &[Nominal], objective: &Objective, learning: &[u32], seed: Seed) -> Vec<(Column, Codes)> {
    let (mut order, mut columns) = (learning.to_vec(), Vec::new());

    seed.stream().shuffle(&mut order);
    for output in objective.most_even_outputs().into_iter().take(OUTPUTS).filter(|_| !nominals.is_empty()) {
        let truths = objective.truths(output);
        let add = |[sum, total]: [f64; 2], &row: &u32| {
            let weight = f64::from(objective.weight(row));
            [sum + weight * f64::from(truths[row as usize]), total + weight]
        };
        let [sum, total] = learning.iter().fold([0.0, 1e-30], add);
        let squares = learning
            .iter()
            .map(|&row| f64::from(objective.weight(row)) * f64::from(truths[row as usize]).powi(2))
            .sum();

        for &Nominal { attribute, ref values, count } in nominals {
            stop_if_cancelled();
            let mut plain = vec![[0.0; 2]; count + 1];
            learning.iter().for_each(|row| {
                plain[values[*row as usize] as usize] = add(plain[values[*row as usize] as usize], row)
            });
            let prior_rows = prior_rows(&plain, [sum, total], squares);
            let (mut sums, mean) =
                (vec![[prior_rows * sum / total, prior_rows]; count + 1], |[sum, total]: [f64; 2]| {
                    (sum / total) as f32
                });
            let before = Vec::from_iter(order.iter().map(|row| {
                let own = &mut sums[values[*row as usize] as usize];
                mean(std::mem::replace(own, add(*own, row)))
            }));
            let mut numbers = Vec::from_iter(sums.iter().map(|&own| mean(own)));
            let mut of_rows = Vec::from_iter(values.iter().map(|&value| numbers[value as usize]));

            order
                .iter()
                .zip(&before)
                .filter(|(row, _)| sums[values[**row as usize] as usize][1] < MANY_ROWS)
                .for_each(|(&row, &mean)| of_rows[row as usize] = mean);

            let (cuts, mut codes) = (
                lookup_cuts(&Vec::from_iter(order.iter().take(LOOKUP_SAMPLE).map(|&row| of_rows[row as usize]))),
                vec![0; values.len()],
            );
            code_numbers(&cuts, of_rows.into_iter().map(f64::from), &mut codes);
            // A value that no row is coded by is rare, and so counts as missing.
            let (otherwise, mut occurs) = (numbers.pop().expect("missing values come last"), vec![false; count + 1]);
            values.iter().for_each(|&value| occurs[value as usize] = true);
            numbers.iter_mut().zip(occurs).filter(|own| !own.1).for_each(|(number, _)| *number = otherwise);
            let lookup = Lookup { attribute, numbers, otherwise };
            columns.push((Column::Lookup { lookup, output, cuts }, Codes::Dense(codes)));
        }
    }
    columns
}
