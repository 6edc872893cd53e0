//! Attributes as codes: a nominal value's index, or a number's place among the cuts.

use eciton_data::Dataset;
use eciton_learn::description::{Condition, Operator};
use eciton_learn::stop_if_cancelled;
use serde::{Deserialize, Serialize};

use super::ticks::tick;

pub const MISSING: u32 = u32::MAX;
/// With up to this many codes, rows are sorted by counting; with more, from a sorted order that is kept.
const FEW: u32 = 256;

/// True of a row whose code is from `low` to `high`, and so never of a missing value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Term {
    pub attribute: u32,
    pub low: u32,
    pub high: u32,
}

impl Term {
    pub fn equal(attribute: u32, code: u32) -> Self {
        Self { attribute, low: code, high: code }
    }

    pub fn up_to(attribute: u32, code: u32) -> Self {
        Self { attribute, low: 0, high: code }
    }

    pub fn above(attribute: u32, code: u32) -> Self {
        Self { attribute, low: code + 1, high: MISSING - 1 }
    }

    #[inline]
    pub fn holds(self, code: u32) -> bool {
        code.wrapping_sub(self.low) <= self.high.wrapping_sub(self.low)
    }
}

pub struct Cuts {
    /// For each numeric attribute, the values on either side of each of its cuts; `None` for a nominal one.
    sides: Vec<Option<Vec<(f64, f64)>>>,
    /// For each column of ticks, its one value.
    ticks: Vec<Option<f64>>,
}

impl Cuts {
    /// Hands each column's codes to `take`, so only one need be in memory.
    pub fn new(dataset: &Dataset, bins: u32, mut take: impl FnMut(Column)) -> Self {
        let column = |(index, attribute): (usize, &eciton_data::Attribute)| {
            stop_if_cancelled();
            let cells = dataset.cells.column(index);
            let (column, sides) = match &attribute.values {
                None => Column::numeric(&cells, bins),
                Some(values) => (Column::nominal(&cells, values.len()), Vec::new()),
            };
            take(column);
            (attribute.values.is_none().then_some(sides), tick(cells.into_iter()))
        };
        let (sides, ticks) = dataset.schema.attributes.iter().enumerate().map(column).unzip();
        Self { sides, ticks }
    }

    /// The code of a cell of the rows that were cut.
    pub fn code(&self, attribute: usize, cell: f64) -> u32 {
        match &self.sides[attribute] {
            _ if cell.is_nan() => MISSING,
            Some(sides) => sides.partition_point(|sides| sides.0.total_cmp(&cell).is_lt()) as u32,
            None => cell as u32,
        }
    }

    pub fn is_numeric(&self, attribute: usize) -> bool {
        self.sides[attribute].is_some()
    }

    pub fn has_ticks(&self, attribute: usize) -> bool {
        self.ticks[attribute].is_some()
    }

    pub fn condition(&self, term: Term) -> Condition {
        let (operator, value) = match &self.sides[term.attribute as usize] {
            None => (Operator::Equal, f64::from(term.low)),
            Some(_) if let Some(value) = self.ticks[term.attribute as usize] => (Operator::AtMost, value),
            Some(cuts) if term.low == 0 => (Operator::AtMost, midpoint(cuts[term.high as usize])),
            Some(cuts) => (Operator::Above, midpoint(cuts[term.low as usize - 1])),
        };
        Condition(term.attribute as usize, operator, value)
    }

    /// Two for a range of a number, and otherwise one.
    pub fn conditions(&self, term: Term) -> impl Iterator<Item = Condition> {
        let Term { attribute, low, high } = term;
        let is_range = self.is_numeric(attribute as usize) && low > 0 && high < MISSING - 1;
        let sides =
            if is_range { vec![Term::above(attribute, low - 1), Term::up_to(attribute, high)] } else { vec![term] };
        sides.into_iter().map(|side| self.condition(side))
    }

    /// The highest value of a number that has this code. The code is not its last.
    pub fn highest(&self, attribute: u32, code: u32) -> f64 {
        self.sides[attribute as usize].as_deref().unwrap_or_default()[code as usize].0
    }

    /// The last code that is at most halfway between the values of two codes.
    pub fn halfway(&self, attribute: u32, below: u32, above: u32) -> u32 {
        let between = &self.sides[attribute as usize].as_deref().unwrap_or_default()[below as usize..above as usize];
        let middle = between[0].0.midpoint(between[between.len() - 1].1);
        below + between[1..].partition_point(|sides| sides.0 <= middle) as u32
    }
}

/// Halfway, without the stray last digits that binary fractions leave.
fn midpoint((below, above): (f64, f64)) -> f64 {
    let exact = below.midpoint(above);
    let rounded = format!("{exact:.11e}").parse().unwrap_or(exact);
    [rounded, exact].into_iter().find(|value| (below..above).contains(value)).unwrap_or(below)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Column {
    pub codes: Vec<u32>,
    pub levels: u32,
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
    /// Cuts a column between all distinct values, or with `bins`, at no more than that many quantiles.
    fn numeric(cells: &[f64], bins: u32) -> (Self, Vec<(f64, f64)>) {
        // Integers that sort as the numbers do, with NaN last.
        let key = |cell: f64| {
            if cell.is_nan() { u64::MAX } else { cell.to_bits() ^ ((cell.to_bits() as i64 >> 63) as u64 | 1 << 63) }
        };
        let mut keys: Vec<(u64, u32)> = cells.iter().map(|&cell| key(cell)).zip(0..).collect();
        keys.sort_unstable_by_key(|&(key, _)| key);
        let known = keys.partition_point(|&(key, _)| key != u64::MAX);
        let groups = || keys[..known].chunk_by(|a, b| a.0 == b.0);
        let bins = if groups().count() <= bins as usize { 0 } else { bins as usize };
        let (mut codes, mut cuts, mut below, mut bin) = (vec![MISSING; cells.len()], Vec::new(), 0, 0);
        for group in groups() {
            if below > 0 && (bins == 0 || below * bins / known > bin) {
                cuts.push((cells[keys[below - 1].1 as usize], cells[group[0].1 as usize]));
                bin = below * bins / known;
            }
            group.iter().for_each(|&(_, row)| codes[row as usize] = cuts.len() as u32);
            below += group.len();
        }
        let levels = cuts.len() as u32 + 1;
        let order = if levels > FEW {
            Order::new(keys.iter().map(|&(_, row)| (codes[row as usize], row)).collect())
        } else {
            Order::default()
        };
        (Self { codes, levels, order }, cuts)
    }

    fn nominal(cells: &[f64], values: usize) -> Self {
        let codes = cells.iter().map(|&cell| if cell.is_nan() { MISSING } else { cell as u32 }).collect();
        let mut column = Self { codes, ..Self::empty(values as u32) };
        column.index();
        column
    }

    pub fn empty(levels: u32) -> Self {
        Self { codes: Vec::new(), levels, order: Order::default() }
    }

    /// How many rows have each code.
    pub fn sizes(&self) -> Vec<u32> {
        let mut sizes = vec![0; self.levels as usize];
        self.codes.iter().filter(|&&code| code != MISSING).for_each(|&code| sizes[code as usize] += 1);
        sizes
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
pub struct Columns(pub(super) Vec<Column>);

impl Columns {
    pub fn new(dataset: &Dataset, bins: u32) -> (Self, Cuts) {
        let mut columns = Vec::new();
        let cuts = Cuts::new(dataset, bins, |column| columns.push(column));
        (Self(columns), cuts)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn codes(&self, attribute: u32) -> &[u32] {
        &self.0[attribute as usize].codes
    }

    /// How many codes an attribute has, without that of a missing value.
    pub fn levels(&self, attribute: u32) -> u32 {
        self.0[attribute as usize].levels
    }

    /// Gives each column of ticks two codes: 0 for its value, and 1 for its gaps.
    pub fn fill_ticks(&mut self, cuts: &Cuts) {
        for (_, column) in self.0.iter_mut().enumerate().filter(|(attribute, _)| cuts.has_ticks(*attribute)) {
            let codes = column.codes.iter().map(|&code| u32::from(code == MISSING)).collect();
            *column = Column { codes, levels: 2, order: Order::default() };
        }
    }

    /// How many rows have each code.
    pub fn sizes(&self, attribute: usize) -> Vec<u32> {
        self.0[attribute].sizes()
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

    /// Likewise, in place of what `kept` has.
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
