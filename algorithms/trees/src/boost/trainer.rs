//! Boosts one member: each new tree takes a Newton step from the totals of those before it.

use eciton_colony::{Purpose, Seed, mix};
use eciton_learn::{stop_if_cancelled, vectorised};

use super::coding;
use super::data::Rows;
use super::growth::{Grower, Leaf, Room, codes};
use super::histogram::Layout;
use super::loss::quantile_of;
use super::settings::BoostSettings;
use super::sums::{Sum, Units};
use super::table::{LANES, Table};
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

/// A member, after some of its trees.
pub struct Member {
    seed: Seed,
    learning: Vec<u32>,
    /// Its own columns, which follow the shared ones.
    pub table: Table,
    pub base: Vec<f32>,
    /// How many trees the totals hold.
    pub trees: usize,
    pub totals: Vec<f32>,
}

impl Member {
    pub fn new(rows: &Rows, number: usize) -> Self {
        let (seed, mut held_out) =
            (rows.seed.child(Purpose::Member, number as u32), rows.held_out[number].iter().peekable());
        let learning = Vec::from_iter((0..rows.size.rows as u32).filter(|row| held_out.next_if_eq(&row).is_none()));
        let table = Table::new(coding::means(&rows.nominals, &rows.objective, &learning, seed), rows.size.rows);
        let base = rows.objective.base(&learning);
        let totals = base.iter().flat_map(|&total| std::iter::repeat_n(total, rows.size.rows)).collect();
        Self { seed, learning, table, base, trees: 0, totals }
    }
}

pub struct Trainer<'a> {
    settings: &'a BoostSettings,
    rows: &'a Rows,
    pub member: Member,
    directions: Vec<f32>,
    room: Room,
    /// For each total.
    slopes: Vec<f32>,
    curvatures: Vec<f32>,
    /// For each row.
    sums: Vec<Sum>,
    leaves: Vec<u8>,
}

impl<'a> Trainer<'a> {
    pub fn new(settings: &'a BoostSettings, rows: &'a Rows, member: Member) -> Self {
        let (count, mut room) = (rows.size.rows, Room::default());
        room.codes = vec![0; count];
        let directions = [rows.directions.clone(), vec![0.0; member.table.columns.len()]].concat();
        let [slopes, curvatures] = [(); 2].map(|()| vec![0.0; member.totals.len()]);
        Self {
            settings,
            rows,
            member,
            directions,
            room,
            slopes,
            curvatures,
            sums: vec![0; count],
            leaves: vec![0; count],
        }
    }

    /// Adds its next tree to the totals of all rows.
    pub fn add(&mut self, tree: &Tree) {
        stop_if_cancelled();
        let Self { rows, member, room, leaves, .. } = self;
        vectorised!(rows.vectors, {
            leaves.fill(0);
            for (number, test) in tree.tests.iter().enumerate() {
                test.apply(number, codes([&rows.table, &member.table], test.1 as usize).dense(&mut room.codes), leaves);
            }
            tree.add(leaves, &mut member.totals);
        });
        member.trees += 1;
    }

    /// Grows its next tree, and adds it.
    pub fn next(&mut self) -> Tree {
        let seed = self.member.seed.child(Purpose::Iteration, self.member.trees as u32);
        let random = &mut seed.stream();
        self.draw_rows(random.bits());
        let units = self.aim(random.bits());
        let ridge = ridge(self.settings, self.rows, units);
        let Self { settings, rows, member, directions, room, sums, .. } = self;
        let tables = [&rows.table, &member.table];
        let share = TREE_COLUMNS as f64 / (LANES * (rows.table.dense.len() + member.table.dense.len())) as f64;
        let layout = Layout::new(tables, || random.unit() < share);
        let (vectors, seed) = (rows.vectors, random.bits());
        let (tests, leaves) = Grower { settings, vectors, tables, layout, directions, sums, units, ridge, seed, room }
            .grow(settings.leaves(&rows.size) as usize);
        let (outputs, mut amounts) = self.steps(&leaves, units);
        let rate = self.settings.rate(&self.rows.size, self.member.trees) as f32;
        amounts.iter_mut().for_each(|amount| *amount *= rate);
        let tree = Tree { tests, outputs, amounts, rows: leaves.iter().map(|leaf| leaf.rows.len() as u32).collect() };
        self.add(&tree);
        tree
    }

    /// Whether a row is drawn depends on its number alone, and not on the rows before it.
    fn draw_rows(&mut self, seed: u64) {
        let (drawn, learning, mut count) = (&mut self.room.rows, &self.member.learning, 0);
        drawn.clone_from(learning);
        if self.settings.row_share < 1.0 {
            let (below, factor) = ((self.settings.row_share * 4_294_967_296.0) as u32, mix(seed) as u32 | 1);
            for &row in learning {
                let spread = (row ^ seed as u32).wrapping_mul(factor);
                drawn[count] = row;
                count += usize::from((spread ^ spread >> 15).wrapping_mul(0x846c_a68b) < below);
            }
            drawn.truncate(count.max(1));
        }
    }

    /// Fills in the sums that the next tree is split by. Several outputs are added up, each with a random factor
    /// (Iosipoi and Vakhrushev, 2022), so one tree serves them all.
    fn aim(&mut self, seed: u64) -> Units {
        let Self { rows, member, slopes, curvatures, sums, .. } = self;
        let count = rows.size.rows;
        vectorised!(rows.vectors, {
            rows.objective.derive(&member.totals, slopes, curvatures);
            if rows.objective.outputs == 1 {
                return Units::pack(slopes, curvatures, sums);
            }
            let [mut slope, mut curvature] = [(); 2].map(|()| vec![0.0; count]);
            for (output, (slopes, curvatures)) in
                slopes.chunks_exact(count).zip(curvatures.chunks_exact(count)).enumerate()
            {
                let mut factor = (mix(seed ^ output as u64) as i32) as f32 / i32::MAX as f32;
                // A rare class has as much to gain as a common one. Among many labels, the rare ones would be only noise.
                if rows.size.target.has_one_class() {
                    factor /= (rows.objective.rows_of(output) as f32 + RARE_ROWS).sqrt() / (count as f32).sqrt();
                }
                for ((slope, curvature), (own_slope, own_curvature)) in
                    slope.iter_mut().zip(&mut curvature).zip(slopes.iter().zip(curvatures))
                {
                    (*slope, *curvature) = (*slope + factor * own_slope, *curvature + factor * factor * own_curvature);
                }
            }
            Units::pack(&slope, &curvature, sums)
        })
    }

    /// The outputs that the tree adds to, and for each of them, each leaf's step.
    fn steps(&mut self, leaves: &[Leaf], units: Units) -> (Vec<u32>, Vec<f32>) {
        let Self { settings, rows, member, room, slopes, curvatures, sums, .. } = self;
        let (objective, count) = (&rows.objective, rows.size.rows);
        let longest = if rows.size.target.is_number() { f32::MAX } else { LONGEST_STEP };
        let held = |step: f32, leaf: &Leaf| step.clamp(leaf.bounds[0], leaf.bounds[1]).clamp(-longest, longest);
        if let Some((share, residual)) = objective.residuals(&member.totals) {
            let step = |leaf: &Leaf| {
                let pairs = room.rows[leaf.rows.clone()].iter().map(|&row| (residual(row), objective.weight(row)));
                held(quantile_of(&mut Vec::from_iter(pairs), share), leaf)
            };
            return (vec![0], leaves.iter().map(step).collect());
        } else if objective.outputs == 1 {
            let step = |leaf: &Leaf| held(units.step(leaf.sum, ridge(settings, rows, units)), leaf);
            return (vec![0], leaves.iter().map(step).collect());
        }
        let mut all = Vec::with_capacity(objective.outputs);
        for (output, (slopes, curvatures)) in
            (0u32..).zip(slopes.chunks_exact(count).zip(curvatures.chunks_exact(count)))
        {
            let units = vectorised!(rows.vectors, Units::pack(slopes, curvatures, sums));
            let (ridge, mut gain) = (ridge(settings, rows, units) + units.of_curvature(OUTPUT_RIDGE), 0.0);
            let step = |leaf: &Leaf| {
                let sum: Sum = room.rows[leaf.rows.clone()].iter().map(|&row| sums[row as usize]).sum();
                gain += units.gain(sum, ridge);
                held(units.step(sum, ridge), leaf)
            };
            let steps = Vec::from_iter(leaves.iter().map(step));
            all.push((output, gain, steps));
        }
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        all.truncate(TREE_OUTPUTS);
        all.sort_by_key(|own| own.0);
        (all.iter().map(|own| own.0).collect(), all.into_iter().flat_map(|own| own.2).collect())
    }
}
