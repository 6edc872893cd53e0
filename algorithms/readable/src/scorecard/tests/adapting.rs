//! What a card takes from its data: sets, constructed columns, and how much to shrink.

use eciton_data::columns::{Column, Operation};
use eciton_data::{Attribute, Cells, Truth};
use eciton_learn::description::Operator;

use super::*;
use crate::rule_list::ListLearner;

/// Each attribute has so many values, or with 0 is a number. `log_odds` gives those of the second class.
fn generated(rows: usize, values: &[usize], seed: u64, log_odds: impl Fn(&[f64]) -> f64) -> Dataset {
    let (mut dataset, random) = (synthetic::flat(rows, values.len(), 2, Seed::new(1)), &mut Seed::new(seed).stream());
    let names = |count: usize| (count > 0).then(|| (0..count).map(|value| format!("v{value:04}")).collect());
    dataset.schema.attributes =
        values.iter().enumerate().map(|(at, &count)| Attribute::new(format!("a{at}"), names(count))).collect();
    let cell = |(_, at): (usize, usize)| {
        if values[at] > 0 { random.below(values[at]) as f64 } else { libm::exp(random.normal()) }
    };
    dataset.cells = Cells::Dense(ndarray::Array2::from_shape_fn((rows, values.len()), cell));
    let class = |row| [u32::from(random.unit() * (1.0 + libm::exp(-log_odds(dataset.row(row)))) < 1.0)];
    dataset.truth = Truth::Classes((0..rows).map(class).collect());
    dataset
}

#[test]
fn values_that_go_together_become_one_set_and_noise_does_not() {
    let dataset = generated(3000, &[30, 600], 1, |row| if row[0] % 5.0 == 0.0 { 2.0 } else { -2.0 });
    let wanted =
        Vec::from_iter((0..6).map(|own| eciton_learn::description::Condition(0, Operator::OneOf, f64::from(5 * own))));
    let found = fit(&CardLearner { ridge: Some(0.1), ..quick() }, &dataset, Seed::new(1), None).unwrap().model;
    assert_eq!((found.0.lines[0].factor.conditions(), found.sizes()), (Some(&wanted[..]), vec![1, 6]));
    let list = fit(&ListLearner::default(), &dataset, Seed::new(1), None).unwrap().model;
    assert!(list.rules[0].conditions.starts_with(&wanted) && list.sizes() <= vec![2, 7], "{list:?}");
    let mut learner = quick();
    learner.shape.max_values = 3;
    assert!(card(&learner, &dataset).lines.iter().all(|line| line.factor.size() <= 3 * line.factor.attributes().len()));
}

#[test]
fn a_ratio_that_decides_becomes_a_column() {
    let dataset = generated(1500, &[0; 6], 1, |row| if row[1] / row[4] > 1.5 { 3.0 } else { -3.0 });
    let found = fit(&CardLearner::default(), &dataset, Seed::new(1), None).unwrap();
    assert_eq!(found.columns.unwrap().0[6..], [Column::Arithmetic(Operation::Ratio, 1, 4)]);
    let of_ratio = found.model.0.lines.iter().filter(|line| line.factor.reads() == [6]);
    assert!(of_ratio.map(|line| line.points[1]).sum::<f64>() > 5.0, "{:?}", found.model);
}

#[test]
fn many_weak_effects_get_more_shrinking_and_a_lower_loss_than_a_fixed_ridge_gives() {
    let weak = |row: &[f64]| 0.5 * (row.iter().sum::<f64>() - 10.0);
    let (dataset, later) = (generated(600, &[2; 20], 1, weak), generated(5000, &[2; 20], 2, weak));
    let [found, fixed] = [None, Some(0.4)].map(|ridge| card(&CardLearner { ridge, ..quick() }, &dataset));
    assert!(found.ridge > Some(2.0) && log_loss(&found, &later) < 0.98 * log_loss(&fixed, &later));
    let exact = generated(600, &[2; 20], 1, |row| 100.0 * (row[0] * row[1] - 0.5));
    assert!(card(&quick(), &exact).ridge < Some(0.4));
}

#[test]
fn more_evaluations_go_on_from_fewer() {
    let dataset = synthetic::flat(600, 6, 4, Seed::new(1));
    let trace = |evaluations| {
        let mut learner = quick();
        learner.colony.evaluations = Some(evaluations);
        fit(&learner, &dataset, Seed::new(1), None).unwrap().trace
    };
    let (short, long) = (trace(3), trace(40));
    assert!(short.len() == 2 && long.len() == 20 && long.starts_with(&short) && long[19].best > short[1].best);
}
