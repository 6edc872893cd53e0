//! Attributes as codes. A cell's code is the number of its bin.

use eciton_data::Dataset;
use eciton_data::bins::{Binned, Binner, Bins, Cuts, MISSING};
use eciton_learn::{Term, stop_if_cancelled};
use serde::{Deserialize, Serialize};

/// With up to this many codes, rows are sorted by counting; with more, from a sorted order that is kept.
const FEW: u32 = 256;

/// Bins one column at a time: at no more than `bins` quantiles, or with 0, between all values.
pub fn bin_columns(dataset: &Dataset, bins: u32) -> impl Iterator<Item = Binned> {
    let binner = Binner::new(Cuts::Quantiles(bins), dataset.rows(), &dataset.weights);
    dataset.schema.attributes.iter().enumerate().map(move |(index, attribute)| {
        stop_if_cancelled();
        binner.bin(attribute, &dataset.cells.listed(index, None))
    })
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub codes: Vec<u32>,
    pub levels: u32,
    pub is_numeric: bool,
    #[serde(skip)]
    order: Order,
}

#[derive(Clone, Debug, Default)]
struct Order {
    /// (code, row) of all rows, sorted, and each row's place in that.
    sorted: Vec<(u32, u32)>,
    places: Vec<u32>,
}

impl Order {
    fn new(sorted: Vec<(u32, u32)>) -> Self {
        let mut places = vec![0; sorted.len()];
        sorted.iter().zip(0..).for_each(|(&(_, row), place)| places[row as usize] = place);
        Self { sorted, places }
    }
}

impl Column {
    fn new(binned: &Binned) -> Self {
        let order = if binned.bins.count() > FEW { Order::new(binned.by_bin()) } else { Order::default() };
        Self { codes: binned.by_row(), order, ..Self::empty(&binned.bins) }
    }

    pub fn empty(bins: &Bins) -> Self {
        Self { codes: Vec::new(), levels: bins.count(), is_numeric: bins.is_numeric(), order: Order::default() }
    }

    /// Makes the sorted order of a column that needs one and lacks it.
    pub fn index(&mut self) {
        if self.levels > FEW && self.order.sorted.is_empty() {
            let mut sorted: Vec<(u32, u32)> = self.codes.iter().copied().zip(0..).collect();
            sorted.sort_unstable();
            self.order = Order::new(sorted);
        }
    }

    /// Fills `out` with (code, row) by code, missing values last. `marks` is room to work in.
    pub fn sort(&self, rows: &[u32], marks: &mut Vec<u64>, out: &mut Vec<(u32, u32)>) {
        out.resize(rows.len(), (0, 0));
        marks.clear();
        // Reading a mark for every row of the column would cost more than sorting a few.
        if rows.len() <= 12 || self.levels > FEW && rows.len() < self.codes.len() / 1024 {
            out.iter_mut().zip(rows).for_each(|(entry, &row)| *entry = (self.codes[row as usize], row));
            out.sort_unstable();
        } else if self.levels <= FEW {
            marks.resize(self.levels as usize + 2, 0);
            let level = |code: u32| code.min(self.levels) as usize;
            rows.iter().for_each(|&row| marks[level(self.codes[row as usize]) + 1] += 1);
            (1..marks.len()).for_each(|level| marks[level] += marks[level - 1]);
            for &row in rows {
                let (code, next) = (self.codes[row as usize], &mut marks[level(self.codes[row as usize])]);
                out[*next as usize] = (code, row);
                *next += 1;
            }
        } else {
            // A bit for each row's place, read back in order: no comparison, and no pass over rows outside the set.
            marks.resize(self.codes.len().div_ceil(64), 0);
            for place in rows.iter().map(|&row| self.order.places[row as usize] as usize) {
                marks[place / 64] |= 1 << (place % 64);
            }
            let mut next = out.iter_mut();
            for (&word, entries) in marks.iter().zip(self.order.sorted.chunks(64)) {
                let mut bits = word;
                for slot in next.by_ref().take(word.count_ones() as usize) {
                    *slot = entries[bits.trailing_zeros() as usize];
                    bits &= bits - 1;
                }
            }
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Columns(pub Vec<Column>);

impl Columns {
    /// The columns of a dataset, and the bins that their codes stand for.
    pub fn new(dataset: &Dataset, bins: u32) -> (Self, Vec<Bins>) {
        let (columns, bins) = bin_columns(dataset, bins).map(|binned| (Column::new(&binned), binned.bins)).unzip();
        (Self(columns), bins)
    }

    pub fn codes(&self, attribute: u32) -> &[u32] {
        &self.0[attribute as usize].codes
    }

    /// How many codes an attribute has, without that of a missing value.
    pub fn levels(&self, attribute: u32) -> u32 {
        self.0[attribute as usize].levels
    }

    /// Gives each column of ticks two codes: 0 for its value, and 1 for its gaps.
    pub fn fill_ticks(&mut self, bins: &[Bins]) {
        for (column, _) in self.0.iter_mut().zip(bins).filter(|(_, bins)| bins.tick.is_some()) {
            let codes = column.codes.iter().map(|&code| u32::from(code == MISSING)).collect();
            *column = Column { codes, levels: 2, is_numeric: false, order: Order::default() };
        }
    }

    /// Whether a term holds for a row; `None` if the value is missing.
    pub fn test(&self, term: Term, row: u32) -> Option<bool> {
        let code = self.0[term.attribute as usize].codes[row as usize];
        (code != MISSING).then(|| term.holds(code))
    }

    /// The rows that pass a term, and the others.
    pub fn partition(&self, term: Term, missing_passes: bool, mut rows: Vec<u32>) -> (Vec<u32>, Vec<u32>) {
        // The tests come first, all of them, so that no move waits for its row's code to load.
        let passes = |code: u32| u32::from(term.holds(code) | missing_passes & (code == MISSING));
        let codes = self.codes(term.attribute);
        let (mut failing, mut passed) = (Vec::from_iter(rows.iter().map(|&row| passes(codes[row as usize]))), 0);
        for place in 0..rows.len() {
            let (row, passes) = (rows[place], failing[place]);
            (rows[passed], failing[place - passed]) = (row, row);
            passed += passes as usize;
        }
        failing.truncate(rows.len() - passed);
        rows.truncate(passed);
        // In a deep tree, the room that is left over would add up.
        [&mut rows, &mut failing].into_iter().filter(|rows| rows.capacity() > 64).for_each(Vec::shrink_to_fit);
        (rows, failing)
    }

    /// The rows for which a term holds.
    pub fn filter(&self, term: Term, rows: &[u32]) -> Vec<u32> {
        let mut kept = Vec::new();
        self.filter_into(term, rows, &mut kept);
        kept.shrink_to_fit();
        kept
    }

    /// Replaces the contents of `kept` with the rows for which a term holds.
    pub fn filter_into(&self, term: Term, rows: &[u32], kept: &mut Vec<u32>) {
        let (codes, mut count) = (self.codes(term.attribute), 0);
        kept.resize(rows.len(), 0);
        // Without a branch, which would be mispredicted for every other row.
        for &row in rows {
            kept[count] = row;
            count += usize::from(term.holds(codes[row as usize]));
        }
        kept.truncate(count);
    }
}
