//! Cuts as a person would write them.

use eciton_data::Dataset;
use eciton_data::bins::shortest;
use eciton_learn::description::Condition;

/// Makes each cut of a rule the shortest number with which it fires for the same of these rows.
pub fn shorten(rule: &mut [Condition], dataset: &Dataset, rows: &[u32]) {
    // A cut that moves changes which rows the others decide.
    for _ in 0..rule.len() {
        let before = rule.to_vec();
        for at in (0..rule.len()).filter(|&at| before[at].1.is_cut()) {
            let Condition(attribute, _, cut) = rule[at];
            let decides = |row: &&[f64]| rule.iter().enumerate().all(|(other, each)| other == at || each.holds(row));
            let decided = rows.iter().map(|&row| dataset.row(row as usize)).filter(decides).map(|row| row[attribute]);
            let gap = gap(decided, cut).or_else(|| gap(dataset.cells.column(attribute).iter().copied(), cut));
            rule[at].2 = gap.map_or(cut, |(below, above)| shortest(below, above));
        }
        if rule == before {
            break;
        }
    }
}

/// The nearest cells on either side of a cut.
fn gap(cells: impl Iterator<Item = f64>, cut: f64) -> Option<(f64, f64)> {
    let nearer = |(below, above): (f64, f64), cell: f64| {
        if cell <= cut { (below.max(cell), above) } else { (below, above.min(cell)) }
    };
    Some(cells.fold((f64::NEG_INFINITY, f64::INFINITY), nearer)).filter(|gap| gap.0.is_finite() && gap.1.is_finite())
}

#[cfg(test)]
mod tests {
    use eciton_colony::Seed;
    use eciton_data::synthetic;
    use eciton_learn::description::{Operator, all_hold};

    use super::*;

    #[test]
    fn a_shortened_rule_fires_for_the_same_rows() {
        let (dataset, random) = (synthetic::flat(60, 3, 2, Seed::new(1)), &mut Seed::new(2).stream());
        let (rows, operators) = (Vec::from_iter(0..60), [Operator::AtMost, Operator::Above, Operator::AboveOrMissing]);
        let fired = |rule: &[Condition]| Vec::from_iter((0..60).map(|row| all_hold(rule, dataset.row(row))));
        for _ in 0..300 {
            let mut condition = || Condition(random.below(3), operators[random.below(3)], 0.2 + 0.6 * random.unit());
            let mut rule = [condition(), condition(), condition()];
            let before = fired(&rule);
            shorten(&mut rule, &dataset, &rows);
            assert_eq!(fired(&rule), before);
            assert!(rule.iter().all(|condition| condition.2.to_string().len() <= 5), "{rule:?}");
        }
    }
}
