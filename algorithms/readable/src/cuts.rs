//! Cuts as a person would write them.

use eciton_data::Dataset;
use eciton_learn::description::Condition;

/// `count` times ten to the power of `exponent`, as that decimal is read.
pub fn decimal(count: f64, exponent: i32) -> f64 {
    // Adding zero turns -0 into 0.
    format!("{count}e{exponent}").parse().unwrap_or(f64::NAN) + 0.0
}

/// The roundest number that is at least `below` and less than `above`. Of several, the nearest to the middle.
pub fn shortest(below: f64, above: f64) -> f64 {
    // This power of ten is wider than the gap, so at most one of its multiples lies there.
    let widest = libm::floor(libm::log10(above - below)).clamp(-330.0, 310.0) as i32 + 1;
    let multiples = |exponent: i32| {
        let nearest = libm::round(below.midpoint(above) / libm::exp10(f64::from(exponent)));
        [nearest, nearest - 1.0].map(|count| decimal(count, exponent))
    };
    (widest - 2..=widest).rev().flat_map(multiples).find(|cut| (below..above).contains(cut)).unwrap_or(below)
}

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
    fn the_shortest_number_is_the_one_that_a_person_would_pick() {
        let cases =
            [(0.1 + 0.2, 0.41, 0.4), (1.7, 1.8, 1.7), (-3.0, 8.0, 0.0), (87.0, 131.0, 100.0), (-0.26, -0.24, -0.25)];
        for (below, above, expected) in cases {
            assert_eq!(shortest(below, above), expected, "{below} to {above}");
        }
    }

    #[test]
    fn the_shortest_number_lies_in_its_gap_at_any_scale() {
        let random = &mut Seed::new(1).stream();
        for _ in 0..5000 {
            let scale = libm::exp10(random.below(616) as f64 - 308.0);
            let below = (random.unit() - 0.5) * scale;
            let above = (below + scale * libm::exp10(-20.0 * random.unit())).max(below.next_up());
            assert!((below..above).contains(&shortest(below, above)), "{below} to {above}");
        }
        assert_eq!(shortest(f64::MIN, f64::MAX), 0.0);
    }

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
