//! Boosts one member: each new tree takes a Newton step from the totals of those before it.

use eciton_colony::{Purpose, mix};
use eciton_learn::Invalid;

use super::data::Rows;
use super::growth::{Grower, Leaf, Room};
use super::histogram::Layout;
use super::loss::quantile_of;
use super::member::Member;
use super::settings::BoostSettings;
use super::steps::{Of, Step};
use super::sums::{Units, finest};
use super::table::LANES;
use super::tree::Tree;

/// On wider data, each tree draws about so many of the dense columns.
pub const TREE_COLUMNS: usize = 1000;
/// A tree adds to at most so many outputs: those that gain most by it.
const TREE_OUTPUTS: usize = 64;
/// Of several outputs, each has so much more curvature in every leaf, since the tree was not split for it alone.
const OUTPUT_RIDGE: f32 = 1.0;
/// No step is longer than this, in units of log-odds. Rows that are all but certain have next to no curvature.
const LONGEST_STEP: f32 = 10.0;

/// For classes, any rows have so much more curvature. Without it, a class that a few rows happen to show cleanly would get
/// odds of billions to one.
const CLASS_RIDGE: f32 = 0.1;
/// In the mix of the classes' gradients, each class counts as having so many more rows.
const RARE_ROWS: f32 = 5.0;

fn ridge(settings: &BoostSettings, rows: &Rows, units: Units) -> f32 {
    let of_classes = if rows.size.target.is_number() { 0.0 } else { units.of_curvature(CLASS_RIDGE) };
    (settings.ridge as f32 * units.row + of_classes).max(1.0)
}

pub struct Trainer<'a> {
    settings: &'a BoostSettings,
    rows: &'a Rows,
    pub member: Member,
    directions: Vec<f32>,
    room: Room,
}

impl<'a> Trainer<'a> {
    pub fn new(settings: &'a BoostSettings, rows: &'a Rows, member: Member) -> Self {
        let directions = [rows.directions.clone(), vec![0.0; member.tables[1].columns.len()]].concat();
        Self { settings, rows, member, directions, room: Room::default() }
    }

    /// Grows its next tree, and adds it.
    pub fn next(&mut self) -> Result<Tree, Invalid> {
        let random = &mut self.member.seed.child(Purpose::Iteration, self.member.trees as u32).stream();
        let (seed, factors) = (random.bits(), self.factors(random.bits()));
        self.member.take(Step::Aim(factors))?;
        let units = self.units(Of::Tree)?[0];
        let Self { settings, rows, member, directions, room } = self;
        let dense: usize = member.tables.iter().map(|table| table.dense.len()).sum();
        let groups = Vec::from_iter((0..dense).map(|_| random.unit() < TREE_COLUMNS as f64 / (LANES * dense) as f64));
        let mut draw = |share| member.take(Step::Root { units, seed, share, groups: groups.clone() });
        let mut root = draw(settings.row_share)?.sums;
        // Of a few rows, none may be drawn.
        if root[0] == 0 {
            root = draw(1.0)?.sums;
        }
        let (layout, ridge) = (Layout::new(&member.tables, &groups), ridge(settings, rows, units));
        let (vectors, seed, (tests, failure)) = (rows.vectors, random.bits(), Default::default());
        let (tests, leaves) =
            Grower { settings, vectors, member, layout, directions, units, ridge, seed, room, tests, failure }
                .grow(Leaf::root(root[0] as usize, root[1]), settings.leaves(&rows.size) as usize)?;
        let (outputs, mut amounts) = self.steps(&leaves, units)?;
        let rate = self.settings.rate(&self.rows.size, self.member.trees) as f32;
        amounts.iter_mut().for_each(|amount| *amount *= rate);
        let tree = Tree { tests, outputs, amounts, rows: leaves.iter().map(|leaf| leaf.rows as u32).collect() };
        self.member.add(&tree);
        Ok(tree)
    }

    /// Several outputs are added up, each with a random factor (Iosipoi and Vakhrushev, 2022), so one tree serves them all.
    fn factors(&self, seed: u64) -> Vec<f32> {
        let Rows { objective, size, .. } = self.rows;
        let factor = |output: usize| {
            let factor = (mix(seed ^ output as u64) as i32) as f32 / i32::MAX as f32;
            // A rare class has as much to gain as a common one. Among many labels, the rare ones would be only noise.
            let rarity = || (objective.rows_of(output) as f32 + RARE_ROWS).sqrt() / (size.rows as f32).sqrt();
            if size.target.has_one_class() { factor / rarity() } else { factor }
        };
        (0..objective.outputs).filter(|_| objective.outputs > 1).map(factor).collect()
    }

    fn units(&mut self, of: Of) -> Result<Vec<Units>, Invalid> {
        let finest = Vec::from_iter(self.member.take(Step::Largest(of))?.largest.into_iter().map(finest));
        let sizes = self.member.take(Step::Sizes(of, finest.clone()))?.sums;
        let pairs = finest.as_chunks().0.iter().zip(sizes.as_chunks().0);
        Ok(pairs.map(|(&finest, &sizes)| Units::new(finest, sizes, self.rows.size.rows)).collect())
    }

    /// The outputs that the tree adds to, and for each of them, each leaf's step.
    fn steps(&mut self, leaves: &[Leaf], units: Units) -> Result<(Vec<u32>, Vec<f32>), Invalid> {
        let (settings, rows) = (self.settings, self.rows);
        let longest = if rows.size.target.is_number() { f32::MAX } else { LONGEST_STEP };
        let held = |step: f32, leaf: &Leaf| step.clamp(leaf.bounds[0], leaf.bounds[1]).clamp(-longest, longest);
        if let Some(share) = rows.objective.quantile() {
            let step = |(pairs, leaf): (Vec<f32>, &Leaf)| {
                held(quantile_of(&mut Vec::from_iter(pairs.chunks(2).map(|pair| (pair[0], pair[1]))), share), leaf)
            };
            return Ok((vec![0], self.member.take(Step::Residuals)?.lists.into_iter().zip(leaves).map(step).collect()));
        } else if rows.objective.outputs == 1 {
            let step = |leaf: &Leaf| held(units.step(leaf.sum, ridge(settings, rows, units)), leaf);
            return Ok((vec![0], leaves.iter().map(step).collect()));
        }
        let (units, mut all) = (self.units(Of::Outputs)?, Vec::new());
        let sums = self.member.take(Step::Sums(units.clone()))?.sums;
        for (output, (units, sums)) in (0u32..).zip(units.into_iter().zip(sums.chunks(leaves.len()))) {
            let ridge = ridge(settings, rows, units) + units.of_curvature(OUTPUT_RIDGE);
            let gain = sums.iter().fold(0.0, |gain, &sum| gain + units.gain(sum, ridge));
            let steps = sums.iter().zip(leaves).map(|(&sum, leaf)| held(units.step(sum, ridge), leaf));
            all.push((output, gain, Vec::from_iter(steps)));
        }
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        all.truncate(TREE_OUTPUTS);
        all.sort_by_key(|own| own.0);
        Ok((all.iter().map(|own| own.0).collect(), all.into_iter().flat_map(|own| own.2).collect()))
    }
}
