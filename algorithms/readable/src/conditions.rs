//! Turns the terms that a search has found into conditions that read well.

use eciton_data::bins::shortest;

use eciton_learn::description::{Condition, Operator};

use crate::extended::Extended;
use crate::terms::{TermId, Terms};

/// A rule as it is stored, with its cuts shortened on the rows that reach it. With `may_turn`, a rule of one term may
/// become its opposite.
pub fn conditions(terms: &Terms, rule: &[TermId], may_turn: bool, all: &Extended, rows: &[u32]) -> Vec<Condition> {
    // The plainer side of a test names a value, or else has fewer rows.
    let clumsiness = |term: TermId| {
        let condition = terms.condition(term);
        let fires = all.fires(&[condition]);
        let is_named = all.with_sets(&[condition]).is_some_and(|own| own.iter().all(|own| own.1 != Operator::NotEqual));
        (!is_named, rows.iter().filter(|&&row| fires[row as usize]).count(), term)
    };
    let mut conditions = match *rule {
        [term] if may_turn => vec![terms.condition(clumsiness(term).min(clumsiness(term.opposite())).2)],
        _ => rule.iter().map(|&term| terms.condition(term)).collect(),
    };
    // Two terms may be worded alike, as "is known".
    conditions.dedup();
    shorten(&mut conditions, all, rows);
    conditions
}

/// Makes each cut of a rule the shortest number with which it fires for the same of these rows.
fn shorten(rule: &mut [Condition], all: &Extended, rows: &[u32]) {
    // A cut that moves changes which rows the others decide.
    for _ in 0..rule.len() {
        let before = rule.to_vec();
        for at in (0..rule.len()).filter(|&at| before[at].1.is_cut() && all.ranking(before[at].0).is_none()) {
            let Condition(column, _, cut) = rule[at];
            let (cells, decides) = (all.cells(column), all.fires(&[&rule[..at], &rule[at + 1..]].concat()));
            let decided = rows.iter().filter(|&&row| decides[row as usize]).map(|&row| cells[row as usize]);
            let gap = gap(decided, cut).or_else(|| gap(cells.iter().copied(), cut));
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
    use eciton_learn::description::all_hold;

    use super::*;

    #[test]
    fn a_shortened_rule_fires_for_the_same_rows() {
        let (dataset, random) = (synthetic::flat(60, 3, 2, Seed::new(1)), &mut Seed::new(2).stream());
        let (rows, operators) = (Vec::from_iter(0..60), [Operator::AtMost, Operator::Above, Operator::AboveOrMissing]);
        let fired = |rule: &[Condition]| Vec::from_iter((0..60).map(|row| all_hold(rule, dataset.row(row))));
        let all = Extended { dataset: dataset.clone(), rankings: Vec::new(), constructed: Vec::new() };
        for _ in 0..300 {
            let mut condition = || Condition(random.below(3), operators[random.below(3)], 0.2 + 0.6 * random.unit());
            let mut rule = [condition(), condition(), condition()];
            let before = fired(&rule);
            shorten(&mut rule, &all, &rows);
            assert_eq!(fired(&rule), before);
            assert!(rule.iter().all(|condition| condition.2.to_string().len() <= 5), "{rule:?}");
        }
    }
}
