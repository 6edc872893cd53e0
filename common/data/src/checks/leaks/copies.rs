//! A column that is the target in disguise: under other names, on another scale, or as a code of finer classes.

use eciton_colony::mix;
use rustc_hash::FxHashMap;

use super::evidence::{EVIDENCE, TOO_GOOD, bits};
use crate::{Attribute, Dataset, identifier, quote};

/// A copy may get so large a share wrong of the rows that the commonest answer gets wrong.
const SLIPS: f64 = 0.05;
/// The least correlation of a copy's ranks with those of a numeric target.
const CORRELATION: f64 = 0.999;
/// The columns that a notice names.
const NAMED: usize = 5;

/// The target in some of the rows.
struct Answers {
    /// Each row's answer, numbered from 0, and how many there are.
    codes: Vec<usize>,
    count: usize,
    /// The share of the rows that lack the commonest.
    surprise: f64,
    numbers: Vec<f64>,
    /// With several classes a row: each by the sum of its rows' hashes.
    labels: FxHashMap<u64, usize>,
}

fn row_hash(place: usize) -> u64 {
    mix(place as u64)
}

/// Ties get the mean of their ranks.
fn ranks(values: &[f64]) -> Vec<f64> {
    let (mut order, mut ranks, mut below) = (Vec::from_iter(0..values.len()), vec![0.0; values.len()], 0);
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        tied.iter().for_each(|&place| ranks[place] = below as f64 + (tied.len() - 1) as f64 / 2.0);
        below += tied.len();
    }
    ranks
}

impl Answers {
    fn of(dataset: &Dataset, rows: &[u32]) -> Self {
        let (mut code_of, mut codes) = (FxHashMap::default(), Vec::new());
        let mut sums = vec![0u64; dataset.schema.outputs()];
        for (place, &row) in rows.iter().enumerate() {
            let next = code_of.len();
            codes.push(*code_of.entry(dataset.answer(row as usize)).or_insert(next));
            for &class in dataset.labels().of(row as usize) {
                sums[class as usize] = sums[class as usize].wrapping_add(row_hash(place));
            }
        }
        let mut counts = vec![0; code_of.len()];
        codes.iter().for_each(|&code| counts[code] += 1);
        let surprise = 1.0 - counts.into_iter().max().map_or(1.0, |most: usize| most as f64 / rows.len() as f64);
        let labels = sums.into_iter().zip(0..).filter(|_| dataset.schema.target().has_several_classes()).collect();
        Self { codes, count: code_of.len(), surprise, numbers: dataset.numbers_of(rows), labels }
    }

    /// If the rows with one value have one answer, the number of values. A value's first row is no evidence of that.
    fn follow(&self, values: impl Iterator<Item = u64>) -> Option<usize> {
        let mut pairs = Vec::from_iter(values.zip(self.codes.iter().copied()));
        pairs.sort_unstable();
        let (mut distinct, mut slips) = (0, 0);
        for rows in pairs.chunk_by(|a, b| a.0 == b.0) {
            distinct += 1;
            slips += rows.len() - rows.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or(0);
        }
        let evidence = (pairs.len() - distinct) as f64 * self.surprise;
        (distinct * 3 <= pairs.len() * 2 && evidence >= EVIDENCE && slips as f64 <= SLIPS * evidence)
            .then_some(distinct)
    }

    /// Whether each answer has a range of the cells to itself, as in a copy with some noise, or the amount written off.
    fn are_apart(&self, cells: &[f64]) -> bool {
        let mut ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); self.count];
        for (&cell, &code) in cells.iter().zip(&self.codes) {
            ranges[code] = (ranges[code].0.min(cell), ranges[code].1.max(cell));
        }
        ranges.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let repeats = cells.iter().filter(|cell| !cell.is_nan()).count().saturating_sub(self.count);
        ranges.iter().all(|own| own.0 <= own.1)
            && ranges.is_sorted_by(|a, b| a.1 < b.0)
            && repeats as f64 * self.surprise >= EVIDENCE
    }

    /// Whether the cells rise or fall with a numeric target, by Spearman's correlation.
    fn rise_with(&self, cells: &[f64]) -> bool {
        let known = cells.iter().zip(&self.numbers).filter(|(cell, _)| !cell.is_nan());
        let (cells, numbers): (Vec<f64>, Vec<f64>) = known.unzip();
        if cells.len() * 2 < self.numbers.len() || cells.len() as f64 * self.surprise < 2.0 * EVIDENCE {
            return false;
        }
        let (a, b, middle) = (ranks(&cells), ranks(&numbers), (cells.len() - 1) as f64 / 2.0);
        let product = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - middle) * (b - middle)).sum::<f64>();
        product(&a, &b).abs() / (product(&a, &a) * product(&b, &b)).sqrt() >= CORRELATION
    }

    /// Whether the cells that differ from the first are those of the rows with some label, or of the rows without it.
    fn have_label(&self, cells: &[f64]) -> bool {
        let (mut sums, mut others) = ([0u64; 2], 0);
        for (place, &cell) in cells.iter().enumerate() {
            let side = usize::from(bits(cell) != bits(cells[0]));
            (sums[side], others) = (sums[side].wrapping_add(row_hash(place)), others + side);
        }
        others.min(cells.len() - others) as f64 >= EVIDENCE && sums.iter().any(|sum| self.labels.contains_key(sum))
    }
}

enum Leak {
    Copy,
    /// It names a patient or the like, whose rows all have one answer.
    Group,
}

fn leak(attribute: &Attribute, cells: &[f64], answers: &Answers) -> Option<Leak> {
    let (is_nominal, values) = (attribute.values.is_some(), answers.follow(cells.iter().copied().map(bits)));
    // Among many numbers or sets of labels, any column of repeated rows has one answer to a value.
    let are_few = answers.count <= 20 || answers.numbers.is_empty() && answers.labels.is_empty();
    let is_copy = match values {
        Some(values) if are_few && values <= 2 * answers.count => true,
        Some(_) if identifier::is_named(&attribute.name, is_nominal) => return Some(Leak::Group),
        Some(_) if is_nominal => true,
        _ if !answers.labels.is_empty() => answers.have_label(cells),
        // As with the amount of a claim, which only the rows of one class have.
        _ if answers.count == 2 && answers.follow(cells.iter().map(|cell| cell.is_nan().into())).is_some() => true,
        _ if is_nominal => false,
        _ if answers.numbers.is_empty() => answers.are_apart(cells),
        _ => answers.rise_with(cells),
    };
    is_copy.then_some(Leak::Copy)
}

pub(super) fn notice(dataset: &Dataset) -> Option<String> {
    let (rows, cells) = dataset.sample();
    let (answers, mut copies, mut groups) = (Answers::of(dataset, &rows), Vec::new(), Vec::new());
    for (attribute, cells) in dataset.schema.attributes.iter().zip(cells.columns()) {
        match leak(attribute, &cells.to_vec(), &answers) {
            Some(Leak::Copy) => copies.push(quote(&attribute.name)),
            Some(Leak::Group) => groups.push(quote(&attribute.name)),
            None => {}
        }
    }
    let more = if copies.len() > NAMED { format!(" and {} more", copies.len() - NAMED) } else { String::new() };
    let subject = match &copies[..] {
        [] => {
            return groups.first().map(|name| {
                format!(
                    "rows with the same {name} have the same target, so scores {TOO_GOOD}; keep them together by \
                     naming that column as `group` (--group)"
                )
            });
        }
        [only] => format!("the column {only}"),
        _ => format!("each of the columns {}{more}", copies[..copies.len().min(NAMED)].join(", ")),
    };
    Some(format!(
        "{subject} gives the target away, as a copy of it would, so scores {TOO_GOOD}; unless it is known before the \
         target is, leave it out with `ignore` (--ignore)"
    ))
}
