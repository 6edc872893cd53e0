//! Subtotals that no word marks, such as `Europe` among its countries.
//!
//! A row of ordinary data may be the sum of its neighbours by chance. So rows count as subtotals only if their groups
//! make up nearly the whole table, and if their numbers have too many digits for chance.

use std::collections::{BTreeMap, BTreeSet};

use eciton_data::DataError;

use super::tallies::{Amounts, Tallies, Tally, amounts, written};
use crate::table::{Record, Records, Row};

/// The first rows are judged by so many of their columns. A file with more cells than this is not searched.
const COLUMNS: usize = 16;
const CELLS: usize = 2_000_000;
/// The most rows or smaller groups that a group has.
const MEMBERS: usize = 500;
/// Evidence is in bits: an agreement with `n` of them comes by chance once in `2^n` times. So many make one sum sure,
/// and so many the sums of a file.
const SURE: f64 = 12.0;
const PROOF: f64 = 30.0;
/// What a sum's evidence loses, as groups of several sizes were tried for it.
const TRIES: f64 = 2.0;

struct Line {
    number: u64,
    cells: Vec<Amounts>,
}

/// A row that is in no group yet.
struct Loose<'a> {
    line: &'a Line,
    /// If it is a sum, the evidence for that.
    evidence: Option<f64>,
}

/// What one reading of the rows has found, from the top or from the bottom.
#[derive(Default)]
struct Reading {
    sums: BTreeSet<u64>,
    /// The evidence of each sum of rows of data, by its numbers. A pattern that only repeats adds none.
    evidence: BTreeMap<Vec<Option<u64>>, f64>,
    /// The share of the rows that are in a group, or are sums.
    grouped: f64,
}

impl Reading {
    /// Each row that is the sum of the loose rows just before it takes their place, so groups may lie within others.
    fn of<'a>(lines: impl ExactSizeIterator<Item = &'a Line>) -> Self {
        let (mut reading, mut loose, rows) = (Self::default(), Vec::<Loose<'_>>::new(), lines.len());
        let mut groups = Tallies::default();
        for line in lines {
            let evidence = members(line, &loose).map(|count| {
                let members = loose.split_off(loose.len() - count);
                let evidence = if count > 1 { evidence(line, &members) } else { 0.0 };
                if members.iter().all(|member| member.evidence.is_none()) {
                    groups.add(&line.cells);
                    let numbers = line.cells.as_flattened().iter().map(|own| own.map(f64::to_bits));
                    reading.evidence.insert(numbers.collect(), evidence);
                }
                reading.sums.insert(line.number);
                evidence
            });
            loose.push(Loose { line, evidence });
        }
        // The sum of all groups may stand on the other side of its rows than theirs do.

        for own in loose.iter_mut().filter(|own| own.evidence.is_none() && is_sum_of(&groups, &own.line.cells)) {
            own.evidence = Some(SURE);
            reading.sums.insert(own.line.number);
        }
        // A sum by chance within a group keeps that group's own sum from being found, so rows of data follow it.
        for pair in loose.windows(2) {
            if pair[0].evidence.is_some_and(|bits| bits < SURE) && pair[1].evidence.is_none() {
                reading.sums.remove(&pair[0].line.number);
            }
        }
        reading.grouped = 1.0 - loose.iter().filter(|own| own.evidence.is_none()).count() as f64 / rows as f64;
        reading
    }

    /// With sums under their rows, and with sums over them.
    fn both(lines: &[Line]) -> [Self; 2] {
        [Self::of(lines.iter()), Self::of(lines.iter().rev())]
    }

    fn bits(&self) -> f64 {
        self.evidence.values().sum()
    }
}

/// At least half of a row's numbers must be sums, and the others lie among those of its rows, as a year or a rate does.
fn is_sum_of(tallies: &Tallies, row: &[Amounts]) -> bool {
    let is_likely = |own: f64, tally: &Tally| tally.is_sum(own) || (tally.least..=tally.most).contains(&own);
    tallies.sums(row, 2) >= 0.5 && tallies.share(row, is_likely) == 1.0
}

/// How many of the last loose rows this one is the sum of. It must have a cell that is no number, for its name.
fn members(line: &Line, loose: &[Loose<'_>]) -> Option<usize> {
    let (row, mut tallies) = (&line.cells, Tallies::default());
    if !row.contains(&[None; 2]) || row.iter().all(|cell| *cell == [None; 2]) {
        return None;
    }
    for member in loose.iter().rev().take(MEMBERS) {
        tallies.add(&member.line.cells);
        if is_sum_of(&tallies, row) {
            return Some(tallies.rows);
        }
        // More rows would only take most sums further off.
        if tallies.share(row, |own, tally| tally.least < 0.0 || tally.sum <= own) < 0.5 {
            break;
        }
    }
    // The sum of a group of one row repeats that row. Only the sum of all rows may stand loose before the two.
    match loose {
        [_, .., before, _] if before.evidence.is_none() => None,
        [.., last] => (last.evidence.is_none() && last.line.cells == *row).then_some(1),
        [] => None,
    }
}

/// For each column with a sum: how many steps its size has, where a step is what all its numbers are multiples of, or
/// what the sum is off by. So zeros, flags and small counts give none.
fn evidence(line: &Line, members: &[Loose<'_>]) -> f64 {
    let of_column = |column: usize, mark: usize| {
        let own = line.cells[column][mark]?;
        let numbers = Vec::from_iter(members.iter().filter_map(|member| member.line.cells.get(column)?[mark]));
        let (sum, largest) = numbers.iter().fold((0.0, 0.0), |(sum, most), own| (sum + own, own.abs().max(most)));
        let step = numbers.iter().fold(0.0, |step, &number| common_step(step, number.abs(), largest * 1e-9));
        let steps = (own - largest.copysign(own)).abs().min(own.abs()) / step.max(2.0 * (own - sum).abs());
        Some(steps).filter(|steps| *steps > 1.0 && steps.is_finite())
    };
    // Columns that are copies or multiples of one another have as many steps, and count once.
    let columns = (0..line.cells.len()).filter_map(|column| of_column(column, 0).or_else(|| of_column(column, 1)));
    let steps = BTreeSet::from_iter(columns.map(|steps| steps.round() as u64));
    (steps.into_iter().map(|steps| f64::from(steps.ilog2())).sum::<f64>() - TRIES).max(0.0)
}

/// The greatest common divisor, by Euclid's algorithm. A rest under `noise` counts as none.
fn common_step(one: f64, other: f64, noise: f64) -> f64 {
    if other <= noise { one } else { common_step(other, (one % other).min(other - one % other), noise) }
}

/// The lines of a file's subtotals. It is searched only if its first rows show some.
pub(super) fn find<R: Records>(first_rows: &[Row], start: impl Fn() -> Result<R, DataError>) -> BTreeSet<u64> {
    let line = |row: &Row| Line {
        number: row.line,
        cells: row.cells.iter().take(COLUMNS).map(|cell| written(cell)).collect(),
    };
    let first = Reading::both(&Vec::from_iter(first_rows.iter().map(line)));
    let is_promising = first.iter().any(|own| own.grouped >= 0.3 && own.bits() >= SURE / 2.0);
    let Some(lines) = is_promising.then(|| all_lines(start().ok()?)).flatten() else { return BTreeSet::new() };
    let is_proved = |own: &Reading| own.grouped >= 0.8 && own.evidence.len() >= 2 && own.bits() >= PROOF;
    let proved = Reading::both(&lines).into_iter().filter(is_proved);
    proved.max_by(|a, b| a.bits().total_cmp(&b.bits())).map(|own| own.sums).unwrap_or_default()
}

/// `None` if they are too many, or for a fault, which is reported when its row is read as data.
fn all_lines(mut records: impl Records) -> Option<Vec<Line>> {
    let (mut lines, mut record) = (Vec::new(), Record::default());
    while records.read(&mut record).ok()? {
        lines.push(Line { number: record.line, cells: amounts(&record) });
        if lines.len() * record.spans.len() > CELLS {
            return None;
        }
    }
    Some(lines)
}
