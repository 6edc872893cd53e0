//! The ranges into which the rules of a card part an attribute. Within one, no rule tells two cells apart.

use super::card::Factor;
use super::condition::{Condition, Operator, tests_of};

/// A cell that stands for the values which no rule names.
const UNNAMED: f64 = -1.0;

/// A cell that lies in a range.
pub fn cell_in(range: &[Condition]) -> f64 {
    match range[0] {
        Condition(_, Operator::Missing, _) => f64::NAN,
        Condition(_, Operator::NotEqual | Operator::Known, _) => UNNAMED,
        Condition(_, Operator::Above, cut) => cut.next_up(),
        Condition(_, _, cell) => cell,
    }
}

/// Together they hold every cell. Those of a number ascend, and missing cells come last if they have their own.
pub fn ranges(attribute: usize, factors: &[&Factor]) -> Vec<Vec<Condition>> {
    let tests = factors.iter().filter_map(|factor| factor.conditions()).flat_map(tests_of);
    let tests = Vec::from_iter(tests.filter(|test| test[0].0 == attribute));
    let is_of_gaps = |own: &Condition| matches!(own.1, Operator::Missing | Operator::Known);
    let mut named = Vec::from_iter(tests.concat().into_iter().filter(|own| !is_of_gaps(own)).map(|own| own.2));
    named.sort_unstable_by(f64::total_cmp);
    named.dedup();
    let on = |operator, value| Condition(attribute, operator, value);
    let [missing, known] = [Operator::Missing, Operator::Known].map(|operator| vec![on(operator, 0.0)]);
    if named.is_empty() {
        return vec![known, missing];
    } else if tests.iter().any(|test| test[0].1.is_cut()) {
        let lows = [None].into_iter().chain(named.iter().map(|&cut| Some(on(Operator::Above, cut))));
        let highs = named.iter().map(|&cut| Some(on(Operator::AtMost, cut))).chain([None]);
        return lows.zip(highs).map(|(low, high)| high.into_iter().chain(low).collect()).chain([missing]).collect();
    }
    let passed = |cell: f64| {
        let passes = |test: &&[Condition]| test.iter().any(|own| Condition(0, own.1, own.2).holds(&[cell]));
        Vec::from_iter(tests.iter().map(passes))
    };
    let mut by_tests = Vec::from_iter(named.iter().map(|&value| (passed(value), value)));
    by_tests.sort_by(|a, b| a.0.cmp(&b.0));
    let sets =
        by_tests.chunk_by(|a, b| a.0 == b.0).map(|same| same.iter().map(|own| on(Operator::OneOf, own.1)).collect());
    let others = Vec::from_iter(named.iter().map(|&value| on(Operator::NotEqual, value)));
    let rest = if tests.iter().any(|test| is_of_gaps(&test[0])) {
        vec![[others, known].concat(), missing]
    } else {
        vec![others]
    };
    sets.chain(rest).collect()
}
