//! Consecutive rows as one member has them: all of them, or one shard's. It takes the [steps](Step) that need rows.

use std::ops;
use std::sync::Arc;

use eciton_colony::mix;
use eciton_learn::{Vectors, stop_if_cancelled, vectorised};

use super::column::Range;
use super::histogram::{Bin, Layout};
use super::loss::Objective;
use super::steps::{Of, Step, Tally};
use super::sums::{Sum, Units, largest, size};
use super::table::{Codes, Table};
use super::tree::{Test, Tree};

pub struct Slice {
    vectors: Vectors,
    /// The number of its first row among all. Any other number of a row counts from there.
    first: u32,
    /// The shared columns, and the member's own.
    tables: [Arc<Table>; 2],
    objective: Arc<Objective>,
    learning: Vec<u32>,
    held_out: Vec<u32>,
    totals: Vec<f32>,
    room: Room,
}

/// What is known of the tree that is growing.
#[derive(Default)]
struct Room {
    /// The slopes and the curvatures of each total, and with several outputs, of their mix.
    derivatives: [Vec<f32>; 2],
    mixed: [Vec<f32>; 2],
    /// For each row.
    sums: Vec<Sum>,
    codes: Vec<u8>,
    leaves: Vec<u8>,
    /// The rows that the tree learns from, and each leaf's places among them.
    rows: Vec<u32>,
    places: Vec<ops::Range<usize>>,
    failing: Vec<u32>,
    layout: Layout,
}

/// The rows that are not held out. Both lists ascend.
pub fn learning_rows(rows: usize, held_out: &[u32]) -> Vec<u32> {
    let mut held_out = held_out.iter().peekable();
    (0..rows as u32).filter(|row| held_out.next_if_eq(&row).is_none()).collect()
}

/// The codes of a column, by its number among those of both tables.
fn codes([shared, own]: &[Arc<Table>; 2], column: u32) -> &Codes {
    shared.codes.get(column as usize).unwrap_or_else(|| &own.codes[column as usize - shared.codes.len()])
}

/// Moves the rows that pass to the front, keeps the order of both sides, and says how many have passed.
#[inline(never)]
fn partition(rows: &mut [u32], codes: &[u8], range: Range, failing: &mut Vec<u32>) -> usize {
    failing.resize(failing.len().max(rows.len()), 0);
    let (count, failing, mut passed) = (rows.len(), &mut failing[..rows.len()], 0);
    for first in (0..count).step_by(64) {
        // The tests of some rows come first, so that no move waits for its row's code to load.
        let places = first..count.min(first + 64);
        let test = |bits: u64, &row: &u32| 2 * bits + u64::from(range.holds(codes[row as usize]));
        let mut bits = rows[places.clone()].iter().rfold(0, test);
        for place in places {
            let row = rows[place];
            (rows[passed], failing[place - passed]) = (row, row);
            (passed, bits) = (passed + (bits & 1) as usize, bits >> 1);
        }
    }
    rows[passed..].copy_from_slice(&failing[..count - passed]);
    passed
}

impl Slice {
    /// It has no totals until it is [restarted](Self::restart).
    pub fn new(
        vectors: Vectors,
        first: u32,
        tables: [Arc<Table>; 2],
        objective: Arc<Objective>,
        held_out: Vec<u32>,
    ) -> Self {
        let learning = learning_rows(objective.rows, &held_out);
        Self { vectors, first, tables, objective, learning, held_out, totals: Vec::new(), room: Room::default() }
    }

    /// Takes all trees out of the totals.
    pub fn restart(&mut self, base: &[f32]) {
        self.totals = base.iter().flat_map(|&total| std::iter::repeat_n(total, self.objective.rows)).collect();
    }

    /// Frees the memory that only a growing tree needs.
    pub fn rest(&mut self) {
        self.room = Room::default();
    }

    /// Adds a tree to the totals of all rows.
    pub fn add(&mut self, tree: &Tree) {
        stop_if_cancelled();
        let Self { vectors, tables, objective, totals, room, .. } = self;
        room.codes.resize(objective.rows, 0);
        room.leaves.clear();
        room.leaves.resize(objective.rows, 0);
        vectorised!(vectors, {
            for (number, test) in tree.tests.iter().enumerate() {
                test.apply(number, codes(tables, test.1).dense(&mut room.codes), &mut room.leaves);
            }
            tree.add(&room.leaves, totals);
        });
    }

    /// A histogram is made in `bins`.
    pub fn take(&mut self, step: &Step, bins: Vec<Bin>) -> Tally {
        let (mut tally, vectors, count) = (Tally { bins, ..Tally::default() }, self.vectors, self.objective.rows);
        let leaves = || self.room.places.iter().map(|places| &self.room.rows[places.clone()]);
        match *step {
            Step::Aim(ref factors) => self.aim(factors),
            Step::Largest(of) => {
                tally.largest.extend(self.derivatives(of).map(|own| vectorised!(vectors, largest(own))))
            }
            Step::Sizes(of, ref units) => {
                let sizes = self.derivatives(of).zip(units).map(|(own, &units)| vectorised!(vectors, size(own, units)));
                tally.sums.extend(sizes);
            }
            Step::Root { units, seed, share, ref groups } => tally.sums.extend(self.root(units, seed, share, groups)),
            Step::Split(test) => tally.sums.push(self.split(test) as i64),
            Step::Histogram(leaf) => {
                let Room { layout, rows, places, sums, .. } = &self.room;
                vectorised!(vectors, layout.fill(&rows[places[usize::from(leaf)].clone()], sums, &mut tally.bins));
            }
            Step::Sums(ref units) => {
                let ([slopes, curvatures], mut sums) = (&self.room.derivatives, vec![0; count]);
                for (units, (slopes, curvatures)) in
                    units.iter().zip(slopes.chunks(count).zip(curvatures.chunks(count)))
                {
                    vectorised!(vectors, units.pack(slopes, curvatures, &mut sums));
                    tally.sums.extend(leaves().map(|rows| rows.iter().map(|&row| sums[row as usize]).sum::<Sum>()));
                }
            }
            Step::Residuals => {
                let pair = |&row: &u32| [self.objective.residual(&self.totals, row), self.objective.weight(row)];
                tally.lists.extend(leaves().map(|rows| rows.iter().flat_map(pair).collect()));
            }
            Step::HeldOutTotals => {
                let held_out = |totals: &[f32]| self.held_out.iter().map(|&row| totals[row as usize]).collect();
                tally.lists.extend(self.totals.chunks(count).map(held_out));
            }
            Step::Totals => tally.lists.extend(self.totals.chunks(count).map(<[f32]>::to_vec)),
        }
        tally
    }

    /// The slopes and then the curvatures, of one output after another.
    fn derivatives(&self, of: Of) -> impl Iterator<Item = &[f32]> {
        let (Room { derivatives, mixed, .. }, count) = (&self.room, self.objective.rows);
        let [slopes, curvatures] =
            if matches!(of, Of::Tree) && self.objective.outputs > 1 { mixed } else { derivatives };
        slopes.chunks(count).zip(curvatures.chunks(count)).flat_map(<[_; 2]>::from)
    }

    fn aim(&mut self, factors: &[f32]) {
        let Self { vectors, objective, totals, room: Room { derivatives, mixed, .. }, .. } = self;
        derivatives.iter_mut().for_each(|own| own.resize(totals.len(), 0.0));
        *mixed = [(); 2].map(|()| vec![0.0; if factors.is_empty() { 0 } else { objective.rows }]);
        vectorised!(vectors, {
            let [slopes, curvatures] = derivatives;
            objective.derive(totals, slopes, curvatures);
            for (output, &factor) in factors.iter().enumerate() {
                for ((mixed, own), factor) in mixed.iter_mut().zip(&*derivatives).zip([factor, factor * factor]) {
                    for (mixed, own) in mixed.iter_mut().zip(&own[output * objective.rows..]) {
                        *mixed += factor * own;
                    }
                }
            }
        });
    }

    /// Whether a row is drawn depends on its number alone, and not on the rows before it.
    fn root(&mut self, units: Units, seed: u64, share: f64, groups: &[bool]) -> [i64; 2] {
        let Self { vectors, first, tables, objective, learning, room, .. } = self;
        let [slopes, curvatures] = if objective.outputs > 1 { &room.mixed } else { &room.derivatives };
        room.sums.resize(objective.rows, 0);
        room.codes.resize(objective.rows, 0);
        vectorised!(vectors, units.pack(slopes, curvatures, &mut room.sums));
        room.rows.clone_from(learning);
        if share < 1.0 {
            let (below, factor, mut count) = ((share * 4_294_967_296.0) as u32, mix(seed) as u32 | 1, 0);
            for &row in &*learning {
                let spread = ((*first + row) ^ seed as u32).wrapping_mul(factor);
                room.rows[count] = row;
                count += usize::from((spread ^ spread >> 15).wrapping_mul(0x846c_a68b) < below);
            }
            room.rows.truncate(count);
        }
        room.layout = Layout::new(tables, groups);
        room.places.clear();
        room.places.push(0..room.rows.len());
        [room.rows.len() as i64, room.rows.iter().map(|&row| room.sums[row as usize]).sum()]
    }

    fn split(&mut self, Test(leaf, column, range): Test) -> usize {
        let Room { codes: room, rows, places, failing, .. } = &mut self.room;
        let ops::Range { start, end } = places[usize::from(leaf)];
        let passed = partition(&mut rows[start..end], codes(&self.tables, column).dense(room), range, failing);
        places[usize::from(leaf)].end = start + passed;
        places.push(start + passed..end);
        passed
    }
}
