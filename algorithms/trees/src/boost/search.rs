//! Finds a node's best split in its histogram.

use eciton_colony::mix;

use super::column::{LAST, Range};
use super::histogram::{Bin, Layout, Placed};
use super::sums::{Sum, curvature, slope};
use super::table::LANES;

/// Every bit, every second one, every fourth, and so on.
const EVERY: [u64; 7] = [!0, !0 / 0b11, !0 / 0xf, !0 / 0xff, !0 / 0xffff, !0 / 0xffff_ffff, 1];

#[derive(Clone, Copy)]
pub struct Split {
    pub column: usize,
    pub range: Range,
    /// Of the rows that pass.
    pub passing: Sum,
    /// In squared units of slope over units of curvature.
    pub gain: f32,
}

/// What a search is for. Amounts of curvature are in units.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// Of all the node's rows.
    pub all: Sum,
    /// The least curvature of a side, and what is added to it.
    pub least: f32,
    pub ridge: f32,
    /// For each column: 1 if the prediction must rise with it, -1 if it must fall, and otherwise 0.
    pub directions: &'a [f32],
    /// Draws the columns, each with this chance, and about so many of each one's cuts.
    pub seed: u64,
    pub column_share: f64,
    pub cuts: u32,
}

/// How each column of a group is searched.
#[derive(Default)]
struct Lanes {
    /// All bits if a cut takes the codes below it too, and otherwise none.
    is_ordered: [Sum; LANES],
    directions: [f32; LANES],
    /// A cut is tried if these bits of its code are those of `wanted`.
    bits: [u32; LANES],
    wanted: [u32; LANES],
    /// A bit for each code that any column is cut at.
    tried: [u64; 4],
}

impl Search<'_> {
    /// `running` is room for the sums that pass each code's split, of one group.
    #[inline(always)]
    pub fn best(&self, layout: &Layout, bins: &[Bin], running: &mut [Bin]) -> Option<Split> {
        let unsplit = slope(self.all) * slope(self.all) / (curvature(self.all) + self.ridge);
        // Within the precision of a float, a split may seem to gain where it does not.
        let (mut best, mut best_gain) = (None, (unsplit * 1e-5).to_bits() as i32 | 0xff);
        for placed in &layout.groups {
            let (Some(lanes), bins) = (self.lanes(placed), &bins[placed.start..][..placed.group.height]) else {
                continue;
            };
            let mut sums = Bin::default();
            for (running, bin) in running[1..].iter_mut().zip(&bins[1..]) {
                sums.0 = std::array::from_fn(|lane| (sums.0[lane] & lanes.is_ordered[lane]).wrapping_add(bin.0[lane]));
                *running = sums;
            }
            let missing: [Sum; LANES] = std::array::from_fn(|lane| bins[0].0[lane] & lanes.is_ordered[lane]);
            let has_missing = placed.group.has_missing && missing.iter().any(|&sum| sum != 0);
            for (low, start) in [(1, [0; LANES]), (0, missing)].into_iter().take(1 + usize::from(has_missing)) {
                for (lane, found) in self.scan(running, start, &lanes, unsplit).into_iter().enumerate() {
                    if found > best_gain {
                        (best, best_gain) = (Some((placed, lane, Range(low, !found as u8))), found | 0xff);
                    }
                }
            }
        }
        let (placed, lane, range) = best?;
        let (range, passing) = self.settle(placed, lane, range, &bins[placed.start..][..placed.group.height]);
        Some(Split { column: placed.column + lane, range, passing, gain: f32::from_bits(best_gain as u32) })
    }

    /// `None` if none of the group's columns is drawn.
    #[inline(always)]
    fn lanes(&self, Placed { table, group, column, .. }: &Placed) -> Option<Lanes> {
        let mut lanes = Lanes { wanted: [1; LANES], ..Lanes::default() };
        let offset = mix(!self.seed ^ *column as u64) as u32;
        for (lane, own) in table.columns[group.first..][..group.lanes].iter().enumerate() {
            if f64::from(mix(self.seed ^ (column + lane) as u64) as u32) >= self.column_share * 4_294_967_296.0 {
                continue;
            }
            let (codes, is_ordered) = (own.codes() as u32, own.is_ordered());
            let step = if is_ordered { (codes.saturating_sub(2) / self.cuts).next_power_of_two().min(64) } else { 1 };
            (lanes.bits[lane], lanes.wanted[lane]) = (step - 1, offset & (step - 1));
            (lanes.is_ordered[lane], lanes.directions[lane]) = (-Sum::from(is_ordered), self.directions[column + lane]);
            for (first, tried) in (0..codes).step_by(64).zip(&mut lanes.tried) {
                *tried |= EVERY[step.ilog2() as usize] << lanes.wanted[lane] & !u64::MAX.unbounded_shl(codes - first);
            }
        }
        lanes.tried[0] &= !1;
        (lanes.tried != [0; 4]).then_some(lanes)
    }

    /// Each column's best split, as a number that sorts by its gain and then by the earliest code. The gain has the bits
    /// of a float, but for the last byte, which has the code's. The loop over the lanes becomes vectors.
    #[inline(always)]
    fn scan(&self, running: &[Bin], start: [Sum; LANES], lanes: &Lanes, unsplit: f32) -> [i32; LANES] {
        let (all_slope, all_curvature, mut best) = (slope(self.all), curvature(self.all), [0; LANES]);

        for (first, mut tried) in (0..).step_by(64).zip(lanes.tried) {
            while tried != 0 {
                let code = first + tried.trailing_zeros();
                let passing: [Sum; LANES] =
                    std::array::from_fn(|lane| running[code as usize].0[lane].wrapping_add(start[lane]));
                tried &= tried - 1;
                for lane in 0..LANES {
                    let (left, left_size) = (slope(passing[lane]), curvature(passing[lane]));
                    let (right, right_size) = (all_slope - left, all_curvature - left_size);
                    let (left_shrunk, right_shrunk) = (left_size + self.ridge, right_size + self.ridge);
                    let (left_step, right_step) = (left * right_shrunk, right * left_shrunk);
                    let gain = (left * left_step + right * right_step) / (left_shrunk * right_shrunk) - unsplit;
                    let is_allowed = (left_size >= self.least)
                        & (right_size >= self.least)
                        & (lanes.directions[lane] * (right_step - left_step) >= 0.0)
                        & (code & lanes.bits[lane] == lanes.wanted[lane]);
                    best[lane] = best[lane].max(((gain.to_bits() | 0xff) ^ code) as i32 & -i32::from(is_allowed));
                }
            }
        }
        best
    }

    /// Settles what the node's rows leave open: a cut goes halfway between their codes, and if none of them is missing,
    /// a missing cell goes with the heavier side.
    fn settle(&self, placed: &Placed, lane: usize, Range(low, high): Range, bins: &[Bin]) -> (Range, Sum) {
        let of = |code: u8| bins.get(usize::from(code)).map_or(0, |bin| bin.0[lane]);
        if !placed.table.columns[placed.group.first + lane].is_ordered() {
            return (Range(high, high), of(high));
        }
        let passing: Sum = (low..=high).map(of).sum();
        let last = (1..=high).rev().find(|&code| of(code) != 0);
        let next = (high..LAST).map(|code| code + 1).find(|&code| of(code) != 0);
        let is_heavier = of(0) == 0 && 2.0 * curvature(passing) >= curvature(self.all);
        match (last, next) {
            (Some(last), Some(next)) => (Range(if is_heavier { 0 } else { low }, last.midpoint(next - 1)), passing),
            // It sets the missing cells apart.
            _ => (Range(1, LAST), self.all - of(0)),
        }
    }
}
