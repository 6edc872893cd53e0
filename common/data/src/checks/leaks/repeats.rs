//! Rows that were copied, as by oversampling or a join. A copy in another fold is tested on what was learnt by heart.
//!
//! Rows of a few coarse columns also repeat, and so will new ones. Such rows have many neighbours, which differ from
//! them in one cell and mostly share their class. Copies stand alone.

use eciton_colony::mix;
use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::{EVIDENCE, TOO_GOOD, bits};
use crate::Dataset;

/// Of more rows than this, only a share is counted. It is picked by hash, so that equal rows are picked together.
const ROWS: usize = 100_000;
/// The search for neighbours looks at about so many cells.
const CELLS: usize = 500_000;
/// The share of the way from chance to a perfect score that the repeats must give.
const GAIN: f64 = 0.1;

/// Pairs of rows, and how many of them have one answer.
#[derive(Default)]
struct Pairs {
    all: f64,
    agreeing: f64,
}

impl Pairs {
    /// Each pair stands for `weight` of them.
    fn add(&mut self, agrees: bool, weight: u64) {
        self.all += weight as f64;
        self.agreeing += if agrees { weight as f64 } else { 0.0 };
    }

    /// Cohen's kappa: 0 at chance, and 1 if all agree.
    fn kappa(&self, chance: f64) -> f64 {
        (self.agreeing / self.all - chance) / (1.0 - chance)
    }
}

/// Sums of these hash a row, from which a cell can be taken again by subtraction.
fn cell_hash(column: usize, cell: f64) -> u64 {
    mix(bits(cell).wrapping_add(mix(column as u64)))
}

/// Shows `visit` each row's number, its hash and its cells.
fn each_row(dataset: &Dataset, mut visit: impl FnMut(usize, u64, &[f64])) {
    dataset.cells.each_row(|row, cells| {
        let hashes = cells.iter().enumerate().map(|(column, &cell)| cell_hash(column, cell));
        visit(row, hashes.fold(0, u64::wrapping_add), cells);
    });
}

/// Whether a study may test the later of two rows after it has learnt the earlier.
fn are_parted(dataset: &Dataset, earlier: usize, later: usize) -> bool {
    let partition = &dataset.partition;
    match (partition.test_from, partition.folds.as_ref().or(partition.groups.as_ref())) {
        (Some(from), _) => (earlier + 1..=later).contains(&(from as usize)),
        (None, Some(sides)) => sides[earlier] != sides[later],
        (None, None) => true,
    }
}

/// The chance that two rows have one answer.
fn chance(dataset: &Dataset) -> f64 {
    let (mut counts, rows) = (FxHashMap::<u64, u64>::default(), dataset.rows().min(ROWS));
    (0..rows).for_each(|step| *counts.entry(dataset.answer(step * dataset.rows() / rows)).or_default() += 1);
    counts.values().map(|count| count * count).sum::<u64>() as f64 / (rows as f64).powi(2)
}

/// Pairs of different rows that are equal but for one cell.
fn neighbours(dataset: &Dataset, distinct: usize) -> Pairs {
    let step = (distinct * dataset.schema.attributes.len()).div_ceil(CELLS) as u64;
    let (mut pairs, mut firsts, mut counted) = (Pairs::default(), FxHashMap::default(), FxHashSet::default());
    each_row(dataset, |row, hash, cells| {
        let rests = cells.iter().enumerate().map(|(column, &cell)| hash.wrapping_sub(cell_hash(column, cell)));
        for rest in rests.filter(|&rest| mix(rest).is_multiple_of(step) && counted.insert((rest, hash))) {
            let first = *firsts.entry(rest).or_insert(row);
            if first != row {
                pairs.add(dataset.answer(first) == dataset.answer(row), step);
            }
        }
    });
    pairs
}

pub(super) fn notice(dataset: &Dataset) -> Option<String> {
    let (step, mut twins, mut firsts) = (dataset.rows().div_ceil(ROWS) as u64, Pairs::default(), FxHashMap::default());
    each_row(dataset, |row, hash, _| {
        if hash.is_multiple_of(step) {
            let first = *firsts.entry(hash).or_insert(row);
            if first != row && are_parted(dataset, first, row) {
                twins.add(dataset.answer(first) == dataset.answer(row), step);
            }
        }
    });
    let (distinct, chance) = (firsts.len() * step as usize, chance(dataset));
    let tested = dataset.rows() - dataset.partition.test_from.unwrap_or(0) as usize;
    let given_away = twins.all * twins.kappa(chance);
    // A few distinct rows are a table of all cases, and no sample.
    if !(given_away >= EVIDENCE.max(GAIN * tested as f64) && distinct as f64 > 2.0 * EVIDENCE) {
        return None;
    }
    let near = neighbours(dataset, distinct);
    let stand_alone = near.all * 4.0 < distinct as f64;
    let only_twins_agree = dataset.schema.target().has_one_class()
        && dataset.schema.attributes.len() > 2
        && twins.kappa(chance) > 0.9
        && near.kappa(chance).abs() < 0.2;
    let repeats = format!("{}{} of the {tested}", if step > 1 { "about " } else { "" }, twins.agreeing);
    (stand_alone || only_twins_agree).then(|| match dataset.partition.test_from {
        Some(_) => format!("{repeats} test rows repeat a training row, so scores {TOO_GOOD}; remove the repeated rows"),
        None => format!(
            "{repeats} rows repeat an earlier row, and a copy in another fold gives its answer away, so scores \
             {TOO_GOOD}; remove the repeated rows, or keep them together with `group` (--group)"
        ),
    })
}
