//! Turns the terms that a search has found into conditions that read well.

use eciton_data::bins::shortest;
use eciton_data::{Cells, Dataset};
use eciton_learn::description::{Condition, Operator};

use crate::terms::{TermId, Terms};

/// Computes something for each of some rows, in any layout of cells. `of_row` may read only these attributes.
pub fn map_rows<T>(dataset: &Dataset, attributes: &[usize], rows: &[u32], of_row: impl Fn(&[f64]) -> T) -> Vec<T> {
    if let Cells::Dense(_) = dataset.cells {
        return rows.iter().map(|&row| of_row(dataset.row(row as usize))).collect();
    }
    let columns = Vec::from_iter(attributes.iter().map(|&attribute| (attribute, dataset.cells.column(attribute))));
    let mut cells = vec![f64::NAN; dataset.schema.attributes.len()];
    let filled = |&row: &u32| {
        columns.iter().for_each(|(attribute, column)| cells[*attribute] = column[row as usize]);
        of_row(&cells)
    };
    rows.iter().map(filled).collect()
}

/// A rule as it is stored, with its cuts shortened on the rows that reach it. With `may_turn`, a rule of one term may
/// become its opposite.
pub fn conditions(terms: &Terms, rule: &[TermId], may_turn: bool, dataset: &Dataset, rows: &[u32]) -> Vec<Condition> {
    // The plainer side of a test names a value, or else has fewer rows.
    let clumsiness = |term: TermId| {
        let condition = terms.condition(term);
        let holds = map_rows(dataset, &[condition.0], rows, |row| condition.holds(row));
        (condition.1 == Operator::NotEqual, holds.into_iter().filter(|&holds| holds).count(), term)
    };
    let mut conditions = match *rule {
        [term] if may_turn => vec![terms.condition(clumsiness(term).min(clumsiness(term.opposite())).2)],
        _ => rule.iter().map(|&term| terms.condition(term)).collect(),
    };
    // Two terms may be worded alike, as "is known".
    conditions.dedup();
    shorten(&mut conditions, dataset, rows);
    conditions
}

/// Makes each cut of a rule the shortest number with which it fires for the same of these rows.
fn shorten(rule: &mut [Condition], dataset: &Dataset, rows: &[u32]) {
    let attributes = Vec::from_iter(rule.iter().map(|condition| condition.0));
    // A cut that moves changes which rows the others decide.
    for _ in 0..rule.len() {
        let before = rule.to_vec();
        for at in (0..rule.len()).filter(|&at| before[at].1.is_cut()) {
            let Condition(attribute, _, cut) = rule[at];
            let decides = |row: &[f64]| rule.iter().enumerate().all(|(other, each)| other == at || each.holds(row));
            let decided = map_rows(dataset, &attributes, rows, |row| decides(row).then_some(row[attribute]));
            let gap = gap(decided.into_iter().flatten(), cut)
                .or_else(|| gap(dataset.cells.column(attribute).into_iter(), cut));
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
