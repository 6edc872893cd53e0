//! Grows one boosted tree, always at the leaf whose split gains most.

use std::ops;

use eciton_colony::mix;
use eciton_learn::{Vectors, vectorised};

use super::column::Range;
use super::histogram::{Bin, Layout};
use super::search::{Search, Split};
use super::settings::BoostSettings;
use super::sums::{Sum, Units, curvature};
use super::table::{Codes, Table};
use super::tree::Test;
use crate::grow::{Growth, grow};

/// A split tries at least about so many cuts of each number.
const FEWEST_CUTS: u32 = 4;

/// Memory that one tree after another works in.
#[derive(Default)]
pub struct Room {
    /// The rows that the tree learns from. Those of a node stand together.
    pub rows: Vec<u32>,
    failing: Vec<u32>,
    /// As long as a column.
    pub codes: Vec<u8>,
    histograms: Vec<Vec<Bin>>,
    running: Vec<Bin>,
}

/// The codes of a column, by its number among those of both tables.
pub fn codes([shared, own]: [&Table; 2], column: usize) -> &Codes {
    shared.codes.get(column).unwrap_or_else(|| &own.codes[column - shared.codes.len()])
}

pub struct Grower<'a> {
    pub settings: &'a BoostSettings,
    pub vectors: Vectors,
    pub tables: [&'a Table; 2],
    pub layout: Layout<'a>,
    pub directions: &'a [f32],
    /// Each row's, and their units.
    pub sums: &'a [Sum],
    pub units: Units,
    /// What is added to the curvature of any rows, in units.
    pub ridge: f32,
    pub seed: u64,
    pub room: &'a mut Room,
}

#[derive(Clone)]
pub struct Leaf {
    /// Its places in [`Room::rows`].
    pub rows: ops::Range<usize>,
    pub sum: Sum,
    /// The least and the greatest step that keep the tree monotone.
    pub bounds: [f32; 2],
    number: u8,
}

struct Growing<'a> {
    grower: Grower<'a>,
    tests: Vec<Test>,
}

impl Grower<'_> {
    /// The tree's tests, and its leaves by their numbers.
    pub fn grow(self, most_leaves: usize) -> (Vec<Test>, Vec<Leaf>) {
        let sum = self.room.rows.iter().map(|&row| self.sums[row as usize]).sum();
        let root = Leaf { rows: 0..self.room.rows.len(), sum, bounds: [f32::MIN, f32::MAX], number: 0 };
        let mut growing = Growing { grower: self, tests: Vec::new() };
        let histogram = growing.histogram(&root);
        let nodes = grow(&mut growing, (root, Some(histogram)), most_leaves);
        let mut leaves = Vec::from_iter(nodes.into_iter().filter_map(|node| node.kept));
        leaves.sort_unstable_by_key(|leaf| leaf.number);
        (growing.tests, leaves)
    }
}

impl Growing<'_> {
    fn histogram(&mut self, leaf: &Leaf) -> Vec<Bin> {
        let Grower { vectors, layout, sums, room, .. } = &mut self.grower;
        let mut bins = room.histograms.pop().unwrap_or_default();
        vectorised!(vectors, layout.fill(&room.rows[leaf.rows.clone()], sums, leaf.sum, &mut bins));
        bins
    }

    fn can_split(&self, leaf: &Leaf) -> bool {
        leaf.rows.len() / 2 >= self.grower.settings.min_rows() as usize
    }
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

impl Growth for Growing<'_> {
    /// Only a leaf that may be split has a histogram.
    type Node = (Leaf, Option<Vec<Bin>>);
    type Split = Split;
    type Kept = Option<Leaf>;

    fn choose(&mut self, (leaf, histogram): &mut Self::Node) -> Option<(u32, Split)> {
        let (Grower { settings, vectors, layout, directions, ridge, seed, room, .. }, bins) =
            (&mut self.grower, histogram.as_ref()?);
        room.running.resize(256, Bin::default());
        let row = curvature(leaf.sum) / leaf.rows.len().max(1) as f32;
        let search = Search {
            all: leaf.sum,
            least: ((settings.min_rows() as f32 - 0.5) * row).max(curvature(leaf.sum) * 1e-6),
            ridge: *ridge,
            directions,
            seed: mix(*seed ^ ((self.tests.len() as u64) << 8 | u64::from(leaf.number))),
            column_share: settings.column_share,
            cuts: (leaf.rows.len() as u32)
                .checked_div(settings.cut_rows)
                .map_or(255, |cuts| cuts.clamp(FEWEST_CUTS, 255)),
        };
        // Where none of the drawn cuts gains anything, all are tried.
        let whole = (search.column_share < 1.0 || search.cuts < 255).then_some(Search {
            column_share: 1.0,
            cuts: 255,
            ..search
        });
        let split = [search]
            .into_iter()
            .chain(whole)
            .find_map(|search| vectorised!(vectors, search.best(layout, bins, &mut room.running)))?;
        Some((split.gain.to_bits(), split))
    }

    fn divide(
        &mut self,
        (leaf, histogram): Self::Node,
        split: &Split,
        is_last: bool,
    ) -> (Option<Leaf>, [Self::Node; 2]) {
        let Grower { tables, directions, units, ridge, room, .. } = &mut self.grower;
        let codes = codes(*tables, split.column).dense(&mut room.codes);
        let middle =
            leaf.rows.start + partition(&mut room.rows[leaf.rows.clone()], codes, split.range, &mut room.failing);
        self.tests.push(Test(leaf.number, split.column as u32, split.range));
        let (number, [least, most]) = (self.tests.len() as u8, leaf.bounds);
        let mut sides = [
            Leaf { rows: leaf.rows.start..middle, sum: split.passing, ..leaf },
            Leaf { rows: middle..leaf.rows.end, sum: leaf.sum - split.passing, number, ..leaf },
        ];
        if directions[split.column] != 0.0 && split.range != Range(1, u8::MAX) {
            let [one, other] = sides.each_ref().map(|side| units.step(side.sum, *ridge).clamp(least, most));
            let lower = usize::from(directions[split.column] < 0.0);
            (sides[lower].bounds[1], sides[1 - lower].bounds[0]) = (one.midpoint(other), one.midpoint(other));
        }
        let (larger, mut histograms) = (usize::from(sides[1].rows.len() > sides[0].rows.len()), [None, None]);
        let mut whole = histogram.expect("it was split by its histogram");
        if !is_last && self.can_split(&sides[larger]) {
            let part = self.histogram(&sides[1 - larger]);
            vectorised!(self.grower.vectors, self.grower.layout.subtract(&mut whole, &part));
            histograms[larger] = Some(whole);
            if self.can_split(&sides[1 - larger]) {
                histograms[1 - larger] = Some(part)
            } else {
                self.grower.room.histograms.push(part)
            }
        } else {
            self.grower.room.histograms.push(whole);
        }
        let ([yes, no], [of_yes, of_no]) = (sides, histograms);
        (None, [(yes, of_yes), (no, of_no)])
    }

    fn leaf(&mut self, (leaf, histogram): Self::Node) -> Option<Leaf> {
        self.grower.room.histograms.extend(histogram);
        Some(leaf)
    }
}
