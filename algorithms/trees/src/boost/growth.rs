//! Grows one boosted tree, always at the leaf whose split gains most.

use eciton_colony::mix;
use eciton_learn::{Invalid, Vectors, vectorised};

use super::column::Range;
use super::histogram::{Bin, Layout};
use super::member::Member;
use super::search::{Search, Split};
use super::settings::BoostSettings;
use super::steps::{Step, Tally};
use super::sums::{Sum, Units, curvature};
use super::tree::Test;
use crate::grow::{Growth, grow};

/// A split tries at least about so many cuts of each number.
const FEWEST_CUTS: u32 = 4;

/// Memory that one tree after another works in.
#[derive(Default)]
pub struct Room {
    histograms: Vec<Vec<Bin>>,
    running: Vec<Bin>,
}

pub struct Grower<'a> {
    pub settings: &'a BoostSettings,
    pub vectors: Vectors,
    pub member: &'a mut Member,
    pub layout: Layout,
    pub directions: &'a [f32],
    pub units: Units,
    /// What is added to the curvature of any rows, in units.
    pub ridge: f32,
    pub seed: u64,
    pub room: &'a mut Room,
    /// Those so far, and why a step could not be taken.
    pub tests: Vec<Test>,
    pub failure: Option<Invalid>,
}

#[derive(Clone)]
pub struct Leaf {
    pub rows: usize,
    pub sum: Sum,
    /// The least and the greatest step that keep the tree monotone.
    pub bounds: [f32; 2],
    number: u8,
}

impl Leaf {
    pub fn root(rows: usize, sum: Sum) -> Self {
        Self { rows, sum, bounds: [f32::MIN, f32::MAX], number: 0 }
    }
}

impl Grower<'_> {
    /// The tree's tests, and its leaves by their numbers.
    pub fn grow(mut self, root: Leaf, most_leaves: usize) -> Result<(Vec<Test>, Vec<Leaf>), Invalid> {
        let histogram = self.histogram(&root);
        let nodes = grow(&mut self, (root, histogram), most_leaves);
        let mut leaves = Vec::from_iter(nodes.into_iter().filter_map(|node| node.kept));
        leaves.sort_unstable_by_key(|leaf| leaf.number);
        self.failure.map_or(Ok((self.tests, leaves)), Err)
    }

    fn take(&mut self, step: Step, bins: Vec<Bin>) -> Option<Tally> {
        self.member.take_into(step, bins).map_err(|cause| self.failure = Some(cause)).ok()
    }

    fn histogram(&mut self, leaf: &Leaf) -> Option<Vec<Bin>> {
        let bins = self.room.histograms.pop().unwrap_or_default();
        self.take(Step::Histogram(leaf.number), bins).map(|tally| tally.bins)
    }

    fn can_split(&self, leaf: &Leaf) -> bool {
        leaf.rows / 2 >= self.settings.min_rows() as usize
    }
}

impl Growth for Grower<'_> {
    /// Only a leaf that may be split has a histogram.
    type Node = (Leaf, Option<Vec<Bin>>);
    type Split = Split;
    type Kept = Option<Leaf>;

    fn choose(&mut self, (leaf, histogram): &mut Self::Node) -> Option<(u32, Split)> {
        let (Self { settings, vectors, layout, directions, ridge, seed, room, tests, .. }, bins) =
            (self, histogram.as_ref()?);
        room.running.resize(256, Bin::default());
        let row = curvature(leaf.sum) / leaf.rows.max(1) as f32;
        let search = Search {
            all: leaf.sum,
            least: ((settings.min_rows() as f32 - 0.5) * row).max(curvature(leaf.sum) * 1e-6),
            ridge: *ridge,
            directions,
            seed: mix(*seed ^ ((tests.len() as u64) << 8 | u64::from(leaf.number))),
            column_share: settings.column_share,
            cuts: (leaf.rows as u32).checked_div(settings.cut_rows).map_or(255, |cuts| cuts.clamp(FEWEST_CUTS, 255)),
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
        let test = Test(leaf.number, split.column as u32, split.range);
        let passed = self.take(Step::Split(test), Vec::new()).map_or(0, |tally| tally.sums[0] as usize);
        self.tests.push(test);
        let Self { directions, units, ridge, .. } = self;
        let (number, [least, most]) = (self.tests.len() as u8, leaf.bounds);
        let mut sides = [
            Leaf { rows: passed, sum: split.passing, ..leaf },
            Leaf { rows: leaf.rows - passed, sum: leaf.sum - split.passing, number, ..leaf },
        ];
        if directions[split.column] != 0.0 && split.range != Range(1, u8::MAX) {
            let [one, other] = sides.each_ref().map(|side| units.step(side.sum, *ridge).clamp(least, most));
            let lower = usize::from(directions[split.column] < 0.0);
            (sides[lower].bounds[1], sides[1 - lower].bounds[0]) = (one.midpoint(other), one.midpoint(other));
        }
        let (larger, mut histograms) = (usize::from(sides[1].rows > sides[0].rows), [None, None]);
        let mut whole = histogram.expect("it was split by its histogram");
        if !is_last
            && self.can_split(&sides[larger])
            && let Some(part) = self.histogram(&sides[1 - larger])
        {
            vectorised!(self.vectors, self.layout.subtract(&mut whole, &part));
            histograms[larger] = Some(whole);
            if self.can_split(&sides[1 - larger]) {
                histograms[1 - larger] = Some(part)
            } else {
                self.room.histograms.push(part)
            }
        } else {
            self.room.histograms.push(whole);
        }
        let ([yes, no], [of_yes, of_no]) = (sides, histograms);
        (None, [(yes, of_yes), (no, of_no)])
    }

    fn leaf(&mut self, (leaf, histogram): Self::Node) -> Option<Leaf> {
        self.room.histograms.extend(histogram);
        Some(leaf)
    }
}
