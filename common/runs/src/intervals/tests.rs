//! Intervals on rows whose errors are known.

use eciton_colony::Seed;
use eciton_data::{Attribute, Cells, Dataset, Schema, Truth};
use ndarray::Array2;

use super::*;

/// The first attribute is the right prediction. The error is skewed, and `wider` times as large where the second is
/// above a half. The third is noise.
fn rows(count: usize, seed: u64, wider: f64) -> Dataset {
    let random = &mut Seed::new(seed).stream();
    let cells = Array2::from_shape_fn((count, 3), |_| random.unit());
    let error = |row: usize| (-random.unit().ln() - 1.0) * if cells[[row, 1]] > 0.5 { wider } else { 1.0 };
    let numbers = (0..count).map(error).zip(cells.column(0)).map(|(error, own)| own + error).collect();
    let attributes = ["a", "b", "c"].map(|name| Attribute::new(name.into(), None)).to_vec();
    Dataset::new(Schema::new(attributes, "y".into(), None), Cells::Dense(cells), Truth::Numbers(numbers))
}

fn interval(dataset: &Dataset, read: &[usize], level: f64) -> Result<Interval, Invalid> {
    let (all, scale) = (Vec::from_iter(0..dataset.rows() as u32), dataset.scale().unwrap());
    let held_out = HeldOut { rows: all.clone(), outputs: dataset.cells.column(0) };
    Intervals::fit(&held_out, &dataset.schema, read, scale, dataset, &all).unwrap().at(level, scale)
}

/// The share of those rows that `counts` which their intervals cover.
fn coverage(interval: &Interval, dataset: &Dataset, counts: impl Fn(&[f64]) -> bool) -> f64 {
    let covers = |row: usize| {
        let (cells, number) = (dataset.row(row), dataset.numbers()[row]);
        let [lower, upper] = interval.around(cells, cells[0]);
        assert!(lower <= cells[0] && cells[0] <= upper);
        f64::from((lower..=upper).contains(&number))
    };
    let covered = Vec::from_iter((0..dataset.rows()).filter(|&row| counts(dataset.row(row))).map(covers));
    eciton_data::mean(covered.into_iter())
}

#[test]
fn any_level_holds_on_both_sides_of_an_attribute_that_the_error_depends_on() {
    let (training, later) = (rows(4000, 1, 6.0), rows(6000, 2, 6.0));
    for (level, slack) in [(0.5, 0.04), (0.77, 0.04), (0.9, 0.025), (0.99, 0.01)] {
        let interval = interval(&training, &[0, 1, 2], level).unwrap();
        for is_wide in [false, true] {
            let found = coverage(&interval, &later, |row| (row[1] > 0.5) == is_wide);
            assert!((found - level).abs() < slack, "{found} at {level}");
        }
    }
    let unread = interval(&training, &[0, 2], 0.9).unwrap();
    assert_eq!(unread.around(&[0.5, 0.1, 0.5], 0.5), unread.around(&[0.5, 0.9, 0.5], 0.5));
    assert!(coverage(&unread, &later, |row| row[1] > 0.5) < 0.83);
}

#[test]
fn rows_count_by_their_weights() {
    let (training, later) = (rows(4000, 1, 6.0), rows(6000, 2, 6.0));
    let weights = training.cells.column(1).into_iter().map(|cell| if cell > 0.5 { 100.0 } else { 1.0 }).collect();
    let interval = interval(&training.with_weights(weights).unwrap(), &[0], 0.9).unwrap();
    assert!((coverage(&interval, &later, |row| row[1] > 0.5) - 0.9).abs() < 0.025);
}

#[test]
fn few_rows_keep_the_level_on_average_or_refuse_it() {
    let later = rows(200, 0, 1.0);
    let found =
        (1..200).map(|seed| coverage(&interval(&rows(19, seed, 1.0), &[0, 1, 2], 0.9).unwrap(), &later, |_| true));
    assert!((eciton_data::mean(Vec::from_iter(found).into_iter()) - 0.9).abs() < 0.025);
    let refusal = interval(&rows(18, 1, 1.0), &[0], 0.9).err().unwrap().0;
    assert!(refusal.contains("needs 19 held-out") && refusal.ends_with("allow up to 0.85"), "{refusal}");
}
