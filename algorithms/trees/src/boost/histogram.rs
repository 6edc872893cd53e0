//! A node's sums for each code of each column.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::sums::Sum;
use super::table::{Codes, Group, LANES, Table};

/// Rows are added to one group after another, so many at a time. Their codes then stay in the cache.
const AT_ONCE: usize = 1024;
/// How many rows ahead codes are fetched from memory.
const AHEAD: usize = 16;

/// The sums of one code, for each column of a group.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[repr(align(64))]
pub struct Bin(pub [Sum; LANES]);

/// A group among those that a tree may test.
pub struct Placed {
    pub table: Arc<Table>,
    pub group: Group,
    /// The number of its first column among those of all tables.
    pub column: usize,
    /// Its first bin in a histogram.
    pub start: usize,
    /// Its place in its table's rows; `None` for a sparse group.
    place: Option<usize>,
}

/// Where the groups lie in a histogram.
#[derive(Default)]
pub struct Layout {
    pub groups: Vec<Placed>,
    pub bins: usize,
}

impl Layout {
    /// All sparse groups, and the dense ones that are marked.
    pub fn new(tables: &[Arc<Table>; 2], marks: &[bool]) -> Self {
        let (mut groups, mut bins, mut column, mut marks) = (Vec::new(), 0, 0, marks.iter());
        for table in tables {
            let dense = table
                .dense
                .iter()
                .enumerate()
                .filter(|_| marks.next() == Some(&true))
                .map(|(place, group)| (Some(place), group));
            for (place, &group) in dense.chain(table.sparse.iter().map(|group| (None, group))) {
                groups.push(Placed { table: table.clone(), group, column: column + group.first, start: bins, place });
                bins += group.height;
            }
            column += table.columns.len();
        }
        Self { groups, bins }
    }

    /// Fills in the histogram of some rows.
    #[inline(always)]
    pub fn fill(&self, rows: &[u32], sums: &[Sum], bins: &mut Vec<Bin>) {
        // With room for any code after each group's start, no code need be checked.
        bins.resize(bins.len().max(self.bins + 256), Bin::default());
        bins[..self.bins].fill(Bin::default());
        let (mut own, mut all) = ([0; AT_ONCE], 0);
        for rows in rows.chunks(AT_ONCE) {
            for (own, &row) in own.iter_mut().zip(rows) {
                *own = sums[row as usize];
                all += *own;
            }
            for &Placed { ref table, group, start, place, .. } in &self.groups {
                let Some(place) = place else {
                    if group.first == table.sparse[0].first {
                        add_lists(table, rows, &own, &mut bins[start..]);
                    }
                    continue;
                };
                let bins = bins[start..].first_chunk_mut().expect("there is room for any code");
                let (codes, width) = (&table.by_rows[place..], table.dense.len());
                match group.lanes {
                    1 => add_rows::<1>(codes, width, rows, &own, bins),
                    2 => add_rows::<2>(codes, width, rows, &own, bins),
                    3 | 4 => add_rows::<4>(codes, width, rows, &own, bins),
                    5 | 6 => add_rows::<6>(codes, width, rows, &own, bins),
                    _ => add_rows::<LANES>(codes, width, rows, &own, bins),
                }
            }
        }
        for Placed { table, group, start, .. } in self.groups.iter().filter(|placed| placed.place.is_none()) {
            let (bins, mut rest) = (&mut bins[*start..][..group.height], [all; LANES]);
            for bin in &*bins {
                rest = std::array::from_fn(|lane| rest[lane] - bin.0[lane]);
            }
            for (lane, codes) in table.codes[group.first..][..group.lanes].iter().enumerate() {
                if let Codes::Sparse(usual, _) = codes {
                    bins[usize::from(*usual)].0[lane] = rest[lane];
                }
            }
        }
    }

    /// Takes the histogram of some of a node's rows off the node's.
    #[inline(always)]
    pub fn subtract(&self, whole: &mut [Bin], part: &[Bin]) {
        for (whole, part) in whole[..self.bins].iter_mut().zip(part) {
            whole.0 = std::array::from_fn(|lane| whole.0[lane] - part.0[lane]);
        }
    }
}

/// Most of the training's time is spent here. Vectors would only slow it.
///
/// A few rows' codes are loaded before any is added, since a load may have to wait for the places of earlier stores.
#[inline(never)]
fn add_rows<const COUNT: usize>(
    codes: &[[u8; LANES]],
    width: usize,
    rows: &[u32],
    sums: &[Sum],
    bins: &mut [Bin; 256],
) {
    let of_row = |row: u32| u64::from_le_bytes(codes[row as usize * width]);
    let mut add = |codes: u64, sum: Sum| {
        for lane in 0..COUNT {
            let own = &mut bins[usize::from((codes >> (8 * lane)) as u8)].0[lane];
            *own = own.wrapping_add(sum);
        }
    };
    let (fours, rest) = rows.as_chunks::<4>();
    for (place, (four, sums)) in fours.iter().zip(sums.as_chunks::<4>().0).enumerate() {
        for &later in fours.get(place + AHEAD / 4).into_iter().flatten() {
            eciton_learn::prefetch(codes.as_ptr().wrapping_add(later as usize * width));
        }
        let codes = four.map(of_row);
        (0..4).for_each(|row| add(codes[row], sums[row]));
    }
    rest.iter().zip(&sums[4 * fours.len()..]).for_each(|(&row, &sum)| add(of_row(row), sum));
}

#[inline(never)]
fn add_lists(table: &Table, rows: &[u32], sums: &[Sum], bins: &mut [Bin]) {
    for (row, &sum) in rows.iter().map(|&row| row as usize).zip(sums) {
        for &place in &table.places[table.ends[row] as usize..table.ends[row + 1] as usize] {
            bins[place as usize / LANES].0[place as usize % LANES] += sum;
        }
    }
}
